"""What grading one notebook gives. Every text here is safe to show to its student."""

from msgspec import Struct

UNANSWERED = "Not answered."


class CaseResult(Struct, frozen=True):
    name: str
    hidden: bool
    passed: bool
    message: str = ""  # For a hidden test, never a text or a value that the student's code made.


class QuestionResult(Struct, frozen=True):
    name: str
    score: float
    cases: tuple[CaseResult, ...]
    mistake: str | None = None  # The known mistake whose outputs these match,
    hint: str | None = None  # and what to tell the student about it.


class CellNote(Struct, frozen=True):
    """Something that went wrong while the notebook ran. Cells and lines count from 1."""

    cell: int
    line: int
    source: str
    message: str


class Result(Struct, frozen=True):
    questions: tuple[QuestionResult, ...]
    notes: tuple[CellNote, ...] = ()
    flags: tuple[str, ...] = ()  # Why a person should look at this submission.
    figures: tuple[bytes, ...] = ()  # PNG files, kept by a full run.

    @property
    def scores(self) -> dict[str, float]:
        return {question.name: question.score for question in self.questions}


class GraderError(Struct, frozen=True):
    """The grader failed, not the student. This is never a score."""

    message: str
