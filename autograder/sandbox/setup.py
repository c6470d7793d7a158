"""What the judge and the warm process agree on."""

from typing import Literal

import msgspec

Mode = Literal["landlock", "user", "none"]

# The functions that a new fork lends, in the order of their handles.
SERVICES = ("run", "fetch", "has", "global_state", "set_global_state")
# A judge opens with a scratch folder's path; the fork answers with its process id, or a refusal.
GREETING_SIZE = 4096


class Limits(msgspec.Struct, frozen=True):
    """What one submission may use. Seconds count CPU time, and time spent asleep."""

    test_seconds: float = 10.0  # One test, or one statement that no answer needs.
    cell_seconds: float = 60.0  # One statement that an answer needs.
    total_seconds: float = 600.0
    memory_mb: int = 2048
    disk_mb: int = 1024
    threads: int = 128


class Setup(msgspec.Struct, frozen=True):
    """All that the warm process is told."""

    mode: Mode
    limits: Limits
    secrets: list[bytes]  # Paths to keep closed, even inside a library's folder.
    provided: list[str]  # The release's code cells that students do not fill in,
    starters: list[str]  # and those that they do.
    seed: int | None
    seed_variable: str | None
