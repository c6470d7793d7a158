"""How a class is to be judged."""

from dataclasses import dataclass

from autograder.sandbox.setup import Limits


@dataclass(frozen=True)
class Options:
    jobs: int | None = None  # Every core, by default.
    full: bool = False
    confined: bool = True
    limits: Limits = Limits()
    scheduler: str | None = None  # The address of a Dask cluster to judge on.
