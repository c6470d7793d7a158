"""Adds results, marks and adjustments up. Every file and page with a total takes it from here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from autograder.assignment.model import Question
from autograder.gradebook import adjustments, marks
from autograder.gradebook.adjustments import Adjustments
from autograder.gradebook.book import Gradebook, Record
from autograder.gradebook.marks import Mark
from autograder.judge.results import Result


@dataclass
class Grade:
    """None means not graded or not yet marked. It is never a zero."""

    record: Record
    adjustments: Adjustments
    result: Result | None = None  # The record's, if it comes from the tests as they are now.
    late: bool | None = None
    scores: dict[str, float] = field(default_factory=dict)
    marks: dict[str, Mark] = field(default_factory=dict)
    unmarked: list[str] = field(default_factory=list)  # Bonus answers with work in them too.
    outdated: list[str] = field(default_factory=list)  # Marked, but changed since.
    autograded: float | None = None
    written: float | None = None
    penalty: float | None = 0  # The points taken off for lateness.
    total: float | None = None
    notes: list[str] = field(default_factory=list)  # The adjustments, in words for the student.
    doubts: list[str] = field(default_factory=list)  # Adjustments that staff must look at again.

    @property
    def attention(self) -> list[str]:
        """Why a person should look at this submission. An override says that one has."""
        record, reasons = self.record, []
        if not self.adjustments.total:
            if record.status != "graded" and self.total is None:
                reasons.append(f"{record.status}: {record.detail}")
            reasons += record.flags + (record.result.flags if record.result else ())
            reasons += [f"{name}: changed since it was marked" for name in self.outdated]
        return reasons + self.doubts

    @property
    def unsettled(self) -> list[str]:
        """Why the total is not a final grade."""
        if self.adjustments.total:
            return self.doubts
        record = self.record
        if self.autograded is None and record.status != "graded":
            return [f"{record.status}: {record.detail}", *self.doubts]
        reasons = ["the tests have changed since it was graded"] * (self.autograded is None)
        reasons += [f"not marked: {', '.join(self.unmarked)}"] * bool(self.unmarked)
        reasons += [f"changed since marking: {', '.join(self.outdated)}"] * bool(self.outdated)
        return reasons + self.doubts


def graded_students(book: Gradebook) -> list[str]:
    """Return those who handed work in, and those who did not but have an override."""
    adjusted = adjustments.by_student(book).items()
    return sorted({*book.students(), *(s for s, made in adjusted if made.total or made.questions)})


def grades(book: Gradebook, students: Iterable[str] | None = None) -> Iterator[Grade]:
    """Yield these students' grades, or everybody's, in order."""
    rules, adjusted = _Rules(book), adjustments.by_student(book)
    for student in graded_students(book) if students is None else students:
        record = book.record(student) or Record(student, "", "missing", "nothing was handed in")
        yield rules.grade(record, adjusted.get(student) or Adjustments())


class _Rules:
    def __init__(self, book: Gradebook) -> None:
        self._book, self._maximum = book, book.assignment.maximum
        self._coded, self._written = book.assignment.coded, marks.written_questions(book)
        self._names = {question.name for question in book.assignment.questions}
        self._due, self._policy = book.setting("due", datetime), adjustments.late_policy(book)
        self._grader_hash = book.setting("grader_hash", str)

    def grade(self, record: Record, made: Adjustments) -> Grade:
        grade = Grade(record, made)
        # After an interrupted run, a result may come from tests that have since been changed.
        if record.status == "graded" and record.result and record.grader_hash == self._grader_hash:
            grade.result = record.result
            grade.scores |= record.result.scores
        if record.status in ("graded", "grader_error"):
            self._add_marks(grade)
        self._override_questions(grade)
        self._charge_lateness(grade)
        if grade.scores or grade.result:
            grade.autograded = _sum(grade, self._coded)
            grade.written = _sum(grade, self._written)
        if made.total:
            grade.total, grade.penalty = made.total.points, 0
            grade.notes.append(f"Total set to {grade.total:g}: {made.total.reason}")
            self._check_work(grade, None, made.total.work_digest)
        elif grade.autograded is None or grade.written is None or grade.penalty is None:
            grade.total = None
        else:
            earned = round(grade.autograded + grade.written, 5)
            grade.penalty = min(grade.penalty, earned)
            grade.total = round(earned - grade.penalty, 5)
        return grade

    def _add_marks(self, grade: Grade) -> None:
        states = marks.states_of(self._book, grade.record.student)
        for question in self._written:
            digest, untouched, mark = states.get(question.name, ("", False, None))
            if question.name in grade.adjustments.questions:
                continue
            if mark:
                grade.marks[question.name] = mark
                grade.scores[question.name] = marks.score(question, mark)
                if marks.is_outdated(question, mark, digest):
                    grade.outdated.append(question.name)
            elif question.points and not (question.bonus and untouched):
                grade.unmarked.append(question.name)

    def _override_questions(self, grade: Grade) -> None:
        for name, override in grade.adjustments.questions.items():
            if name in self._names:
                grade.scores[name] = override.points
                grade.notes.append(f"{name} set to {override.points:g}: {override.reason}")
            if grade.adjustments.total:
                continue
            if name in self._names:
                self._check_work(grade, name, override.work_digest)
            else:
                grade.doubts.append(f"{name} has an override, but is no longer a question")

    def _check_work(self, grade: Grade, question: str | None, digest: str) -> None:
        if digest != adjustments.work_digest(self._book, grade.record, question):
            grade.doubts.append(
                f"new work came in after the override of {question or 'the total'}; "
                "repeat the override or remove it"
            )

    def _charge_lateness(self, grade: Grade) -> None:
        record, made, policy = grade.record, grade.adjustments, self._policy
        extension, deadline = made.extension, self._due
        if extension:
            grade.notes.append(str(extension))
            deadline = extension.until and max(extension.until, deadline or extension.until)
        lateness = record.submitted - deadline if record.submitted and deadline else None
        if lateness is not None:
            grade.late = lateness.total_seconds() > 0
        else:  # The LMS's flag cannot tell whether an extension was kept, so it counts as kept.
            grade.late = False if extension else record.late
        if made.total:
            return
        if made.penalty:
            self._charge(grade, made.penalty.percent, made.penalty.reason)
        elif policy and grade.late and lateness is not None:
            if days := policy.days(lateness):
                percent = min(policy.percent * (days if policy.per_day else 1), policy.at_most)
                counted = f"{days} day{'s' * (days > 1)} late" * policy.per_day
                self._charge(grade, percent, "; ".join(filter(None, [counted, policy.reason])))
        elif policy and grade.late and policy.per_day:
            grade.penalty = None
            grade.doubts.append("late by an unknown number of days; set this student's penalty")
        elif policy and grade.late:
            self._charge(grade, min(policy.percent, policy.at_most), policy.reason)

    def _charge(self, grade: Grade, percent: float, reason: str) -> None:
        grade.penalty = round(self._maximum * percent / 100, 5)
        because = f": {reason}" if reason else ""
        grade.notes.append(f"Late penalty of {percent:g}% of {self._maximum:g} points{because}")


def _sum(grade: Grade, questions: list[Question]) -> float | None:
    if any(q.points and not q.bonus and q.name not in grade.scores for q in questions):
        return None
    return round(sum(grade.scores.get(question.name, 0) for question in questions), 5)
