"""The notebook's `grader`: Otter runs the public tests, and this words the outcome."""

import re
import sys
from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import otter
from IPython.display import display

from mlcourse import BUNDLE
from mlcourse.checks import own_line
from mlcourse.handin import live
from mlcourse.handin.lesson import last_check_marker
from mlcourse.verdict import Verdict

_FAILURE = re.compile(r"^(\w+): (.*)", re.MULTILINE | re.DOTALL)
_STATES = {"Unanswered": "to do", "Crashed": "broken", "Malformed": "broken", "Wrong": "wrong"}

_stopped: dict[str, Verdict] = {}  # Checks that had to be interrupted, and would hang again.


class Grader:
    """Checks the answers of one lesson, whatever its notebook is called."""

    def __init__(self, lesson: str, tests: str | None = None) -> None:
        self.lesson, self._folder = lesson, Path.cwd()
        beside = self._folder / "tests" / lesson
        self._tests = Path(tests or (beside if beside.is_dir() else BUNDLE / "tests" / lesson))
        # Otter would read whatever lone notebook lies here, and fail if that one is damaged.
        with TemporaryDirectory() as empty, chdir(empty):
            self._otter = otter.Notebook(tests_dir=str(self._tests))
        self._passed: set[str] = set()

    def check(self, question: str) -> Verdict:
        """Run a question's public tests and report the first problem."""
        self._note_the_time()
        _stopped.pop(question, None)
        self._passed.discard(question)
        try:
            outcome = self._otter.check(question, global_env=vars(sys.modules["__main__"]))
        except FileNotFoundError:
            advice = "Check the spelling, and keep the course's tests folder beside the notebook."
            return Verdict("broken", f"{question}: no such test in {self._tests}.\n  {advice}")
        except KeyboardInterrupt as error:
            return _stopped.setdefault(question, _interrupted(question, error))
        verdict = _verdict(question, outcome.test_case_results)
        if verdict.state == "passed":
            self._passed.add(question)
        return verdict

    def ready(self, *questions: str) -> bool:
        """Say whether an experiment can run on these answers, and if not, what is still to do."""
        states = {q: self._latest(q).state for q in questions if q not in self._passed}
        if waiting := [q for q, state in states.items() if state in ("to do", "broken")]:
            print(f"✏️ This cell runs once you have finished: {', '.join(waiting)}.")
        elif wrong := [q for q, state in states.items() if state == "wrong"]:
            print(f"⚠️ The results below may mislead. These checks fail: {', '.join(wrong)}.")
        return not waiting

    def submit(self, notebook: str | None = None) -> None:
        """Hand this notebook in. Does nothing unless a person is running it."""
        live.hand_in(self.lesson, self._folder, notebook)

    def publish(self, question: str) -> None:
        """Send a question's verdict to the program that runs this kernel."""
        display(self._latest(question).as_output(), raw=True)

    def _latest(self, question: str) -> Verdict:
        return _stopped.get(question) or self.check(question)

    def _note_the_time(self) -> None:
        """A check that is later than the last save shows that the saved copy is stale."""
        if live.is_attended():
            with suppress(OSError):
                marker = last_check_marker(self._folder, self.lesson)
                marker.parent.mkdir(exist_ok=True)
                marker.touch()


def _verdict(question: str, results: list[Any]) -> Verdict:
    for result in results:
        if not result.passed:
            found = _FAILURE.search(result.message)
            kind, text = found.groups() if found else ("", result.message)
            if kind in _STATES:
                return Verdict(_STATES[kind], text)
            if kind == "AssertionError":  # From a test that is written without mlcourse.checks.
                return Verdict("wrong", f"{question}: {result.message.removeprefix('❌ ')}")
            text = f"{question}: the check could not use what came back ({kind}: {text})."
            return Verdict("broken", text)
    notes = [result.test_case.success_message for result in results]
    return Verdict(
        "passed", " ".join([f"{question}: the public tests pass.", *filter(None, notes)])
    )


def _interrupted(question: str, error: KeyboardInterrupt) -> Verdict:
    return Verdict(
        "broken",
        f"{question}: stopped before it finished.\n  At        {own_line(error)}\n"
        "  A check takes a few seconds at most. Look for a loop that never ends, then check again.",
    )
