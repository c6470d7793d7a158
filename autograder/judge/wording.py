"""Says why a test failed. For a hidden test, nothing that the student's code made gets through."""

from autograder.assignment.model import Case
from autograder.judge.results import UNANSWERED
from autograder.sandbox.peer import builtin_name
from autograder.sandbox.wire import CannotCross
from mlcourse import checks

NOT_RUN = "Not run, because an earlier test of this question had to be stopped."

_PLAIN_DATA = "Tests take numbers, strings, arrays, and tuples, lists, sets and dicts of them."
_VERDICTS: dict[type, str] = {
    checks.Unanswered: UNANSWERED,
    checks.Malformed: "The result has the wrong type or shape.",
    checks.Wrong: "The result is not right.",
}


def explain(error: BaseException, case: Case, secret: bool) -> str:
    reason = _guarded(error) if secret else _open(error)
    return f"{case.failure_message}\n{reason}" if case.failure_message else reason


def _open(error: BaseException) -> str:
    if isinstance(error, CannotCross):
        return f"This cannot cross to the tests: {error}. {_PLAIN_DATA}"
    if type(error) in (*_VERDICTS, checks.Crashed):
        return str(error)[:4000]
    if hasattr(error, "student_line"):
        return f"{type(error).__name__}: {error}{_place(error)}"
    if isinstance(error, AssertionError):
        return str(error)[:4000] or _VERDICTS[checks.Wrong]
    return f"The test could not use the result ({type(error).__name__}: {str(error)[:1000]})."


def _guarded(error: BaseException) -> str:
    cause = error.__cause__ if isinstance(error, checks.Crashed) and error.__cause__ else error
    if isinstance(error, CannotCross):
        return f"A value cannot cross to the tests. {_PLAIN_DATA}"
    if hasattr(cause, "student_line"):
        return f"Your code raised {builtin_name(cause)}{_place(cause)}"
    return _VERDICTS.get(type(error), _VERDICTS[checks.Wrong])


def _place(error: BaseException) -> str:
    line = vars(error)["student_line"]
    return f"\n  at {line}" if line else ""
