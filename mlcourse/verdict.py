"""The outcome of one question's public tests."""

from dataclasses import dataclass
from typing import Any

MIME = "application/x.mlcourse.verdict+json"
SIGNS = {"passed": "✅", "to do": "✏️", "broken": "❌", "wrong": "❌"}


@dataclass(frozen=True, repr=False)
class Verdict:
    """`passed`, `to do`, `broken` (no experiment could run on it) or `wrong`, and why."""

    state: str
    text: str

    def __repr__(self) -> str:
        return f"{SIGNS[self.state]} {self.text}"

    def as_output(self) -> dict[str, Any]:
        """The form in which it leaves a kernel."""
        return {MIME: {"state": self.state, "text": self.text}}
