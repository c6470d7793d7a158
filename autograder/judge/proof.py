"""The master's own answers must earn everything before anyone else's are judged."""

from autograder.assignment.model import Assignment
from autograder.errors import Refusal
from autograder.judge.job import Job, code_cells
from autograder.judge.results import GraderError, Result


def reference_job(assignment: Assignment, seed: int = 0) -> Job:
    """The released notebook with only its answers filled in."""
    return Job(code_cells(assignment.solved_with()["cells"]), seed=seed, explain_hidden=True)


def shortfalls(result: Result | GraderError, apart_from: str | None = None) -> list[str]:
    """Return why `result` is not full marks."""
    if isinstance(result, GraderError):
        return [result.message]
    return [
        f"fails {question.name}/{case.name}: {case.message}"
        for question in result.questions
        for case in question.cases
        if not case.passed and question.name != apart_from
    ]


def require_full_marks(assignment: Assignment, result: Result | GraderError) -> None:
    """Refuse to go on if the reference's `result` shows that no score could be trusted."""
    if isinstance(result, GraderError):
        raise Refusal(f"Nothing was graded. {result.message}")
    if faults := shortfalls(result):
        notes = [f"cell {note.cell}, `{note.source}`: {note.message}" for note in result.notes]
        raise Refusal(
            f"Nothing was graded: the solutions of {assignment.name} do not pass its own tests.\n"
            + "\n".join(notes + faults)
            + "\nIf they rely on a side effect of a provided cell, pass --full. If they need more "
            "time or memory, see the limits in `autograder grade --help`."
        )
