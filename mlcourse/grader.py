"""The notebook's `grader`: Otter runs the public tests, and this words the outcome."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import otter

_FAILURE = re.compile(r"^(\w+): (.*)", re.MULTILINE | re.DOTALL)
_STATES = {"Unanswered": "to do", "Crashed": "broken", "Malformed": "broken", "Wrong": "wrong"}
_SIGNS = {"passed": "✅", "to do": "✏️", "broken": "❌", "wrong": "❌"}


@dataclass(frozen=True, repr=False)
class Verdict:
    """One question's public tests: `passed`, `to do`, `broken` or `wrong`, and why."""

    state: str
    text: str

    def __repr__(self) -> str:
        return f"{_SIGNS[self.state]} {self.text}"


class Grader:
    """Checks the answers of one lesson, whatever its notebook is called."""

    def __init__(self, lesson: str) -> None:
        self.lesson = lesson
        self._otter = otter.Notebook(tests_dir=str(Path("tests", lesson).resolve()))
        self._verdicts: dict[str, Verdict] = {}

    def check(self, question: str) -> Verdict:
        """Run a question's public tests and report the first problem."""
        outcome = self._otter.check(question, global_env=vars(sys.modules["__main__"]))
        self._verdicts[question] = _verdict(question, outcome.test_case_results)
        return self._verdicts[question]

    def ready(self, *questions: str) -> bool:
        """Say whether an experiment can run on these answers, and if not, what is still to do."""
        states = {question: self._state(question) for question in questions}
        if waiting := [q for q, state in states.items() if state in ("to do", "broken")]:
            print(f"✏️ This cell runs once you have finished: {', '.join(waiting)}.")
        elif wrong := [q for q, state in states.items() if state == "wrong"]:
            print(f"⚠️ The results below may mislead. These checks fail: {', '.join(wrong)}.")
        return not waiting

    def submit(self, notebook: str | None = None) -> None:
        """Hand this notebook in. Does nothing unless a person is running it."""
        from mlcourse.handin.live import hand_in

        hand_in(self.lesson, notebook)

    def _state(self, question: str) -> str:
        known = self._verdicts.get(question)
        return "passed" if known and known.state == "passed" else self.check(question).state


def _verdict(question: str, results: list[Any]) -> Verdict:
    for result in results:
        if not result.passed:
            found = _FAILURE.search(result.message)
            kind, text = found.groups() if found else ("", result.message)
            if kind not in _STATES:
                text = f"{question}: the check could not use what came back ({kind}: {text})."
            return Verdict(_STATES.get(kind, "broken"), text)
    notes = [result.test_case.success_message for result in results]
    return Verdict(
        "passed", " ".join([f"{question}: the public tests pass.", *filter(None, notes)])
    )
