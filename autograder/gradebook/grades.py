"""Adds results and marks up. Every file and page that shows a total takes it from here."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from autograder.assignment.model import Question
from autograder.gradebook import marks
from autograder.gradebook.book import Gradebook, Record
from autograder.gradebook.marks import Mark


@dataclass
class Grade:
    """None means not graded or not yet marked. It is never a zero."""

    record: Record
    late: bool | None
    scores: dict[str, float] = field(default_factory=dict)
    marks: dict[str, Mark] = field(default_factory=dict)
    unmarked: list[str] = field(default_factory=list)  # Bonus answers with work in them too.
    outdated: list[str] = field(default_factory=list)  # Marked, but changed since.
    autograded: float | None = None
    written: float | None = None
    total: float | None = None

    @property
    def attention(self) -> list[str]:
        """Why a person should look at this submission."""
        record = self.record
        reasons = [f"{record.status}: {record.detail}"] if record.status != "graded" else []
        reasons += record.flags + (record.result.flags if record.result else ())
        return reasons + [f"{name}: changed since it was marked" for name in self.outdated]


def grades(book: Gradebook) -> Iterator[Grade]:
    """Yield every student's grade, in order."""
    due, questions = book.setting("due", datetime), marks.written_questions(book)
    grader_hash = book.setting("grader_hash", str)
    for record in book.records():
        late = record.submitted > due if record.submitted and due else record.late
        grade = Grade(record, late)
        if record.status in ("graded", "grader_error"):
            _add_marks(book, grade, questions)
        # After an interrupted run, a result may come from tests that have since been changed.
        if record.status == "graded" and record.result and record.grader_hash == grader_hash:
            grade.scores |= record.result.scores
            grade.autograded = round(sum(record.result.scores.values()), 5)
        if grade.autograded is not None and grade.written is not None:
            grade.total = round(grade.autograded + grade.written, 5)
        yield grade


def _add_marks(book: Gradebook, grade: Grade, questions: list[Question]) -> None:
    states = marks.states_of(book, grade.record.student)
    for question in questions:
        digest, untouched, mark = states.get(question.name, ("", False, None))
        if mark:
            grade.marks[question.name] = mark
            grade.scores[question.name] = marks.score(question, mark)
            if marks.is_outdated(question, mark, digest):
                grade.outdated.append(question.name)
        elif question.points and not (question.bonus and untouched):
            grade.unmarked.append(question.name)
    if not any(q.name in grade.unmarked for q in questions if not q.bonus):
        grade.written = round(sum(grade.scores.values()), 5)
