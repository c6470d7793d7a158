"""The `grader` of a notebook in an nbgrader course: it runs the tests that the notebook holds."""

import builtins
import contextlib
import html
import inspect
import io
import signal
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FunctionType

TEST_SECONDS = 10
_WORDED = ("Unanswered", "Crashed", "Malformed", "Wrong")  # The failures of `mlcourse.checks`.


class TooSlow(BaseException):
    """Not an Exception, so that the code under test does not catch it."""


@dataclass(frozen=True, repr=False)
class Verdict:
    """People see the text. nbgrader reads the plain form of a cell's value as its score."""

    score: float
    text: str

    def __repr__(self) -> str:
        return repr(float(self.score))

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.text)}</pre>"


class Question:
    def __init__(self, name: str, points: float, all_or_nothing: bool) -> None:
        self.name, self.points, self.all_or_nothing = name, points, all_or_nothing
        self.tests: list[tuple[FunctionType, float, bool]] = []
        self.passed, self.usable = False, False

    def test(self, points: float, hidden: bool = False) -> Callable[[FunctionType], None]:
        """Add a test. It gets a scope of its own, where no name of the notebook hides `sum`."""
        scope = {"__name__": "test", "__builtins__": builtins}
        return lambda test: self.tests.append((FunctionType(test.__code__, scope), points, hidden))

    def check(self) -> Verdict:
        lost, problems, stopped = 0.0, list[str](), False
        self.usable = True
        for test, points, hidden in sorted(self.tests, key=lambda entry: entry[2]):
            if failure := TooSlow() if stopped else _failure(test):
                kind = type(failure).__name__
                stopped = isinstance(failure, TooSlow | KeyboardInterrupt | SystemExit)
                lost += self.points if self.all_or_nothing else points
                if hidden:
                    problems.append(f"❌ {self.name}: a hidden test fails ({points:g} points).")
                else:
                    self.usable &= kind == "Wrong"
                    text = failure if kind in _WORDED else f"{test.__name__}: {kind}. {failure}"
                    problems.append(f"{'✏️' if kind == 'Unanswered' else '❌'} {text}")
        self.passed = not problems
        text = problems[0] if problems else f"✅ {self.name}: the tests in this cell pass."
        return Verdict(max(0, round(self.points - lost, 5)), text)


class Grader:
    def __init__(self) -> None:
        self._questions: dict[str, Question] = {}

    def question(self, name: str, points: float, all_or_nothing: bool = False) -> None:
        """Begin a question's tests."""
        self._questions[name] = Question(name, points, all_or_nothing)
        self.test = self._questions[name].test

    def check(self, name: str) -> Verdict:
        """Run a question's tests and report the first problem."""
        return self._questions[name].check()

    def ready(self, *names: str) -> bool:
        """Say whether an experiment can run on these answers, and if not, what is still to do."""
        known = [self._questions[name] for name in names if name in self._questions]
        for question in known:
            if not question.passed:
                question.check()
        usable = {question.name for question in known if question.usable}
        if waiting := [name for name in names if name not in usable]:
            print(f"✏️ This cell runs once you have finished and checked: {', '.join(waiting)}.")
        elif wrong := [question.name for question in known if not question.passed]:
            print(f"⚠️ The results below may mislead. These checks fail: {', '.join(wrong)}.")
        return not waiting


def _failure(test: FunctionType) -> BaseException | None:
    """Nothing printed gets out: nbgrader gives 0 for a warning, and a print shows hidden inputs."""
    names, sink = vars(sys.modules["__main__"]), io.StringIO()
    arguments = {
        p: names if p == "env" else names.get(p) for p in inspect.signature(test).parameters
    }
    try:
        with contextlib.redirect_stdout(sink), contextlib.redirect_stderr(sink), _time_limit():
            test(**arguments)
    except BaseException as error:
        return error
    return None


@contextlib.contextmanager
def _time_limit() -> Iterator[None]:
    def stop(*_: object) -> None:
        raise TooSlow(f"Your code ran for more than {TEST_SECONDS} seconds.")

    if sys.platform == "win32":
        yield
        return
    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, TEST_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


grader = Grader()
