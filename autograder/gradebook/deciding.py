"""Checks and stores what staff decide with `penalty`, `extend` and `override`."""

import difflib
import math
from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec.structs import replace

from autograder.errors import Refusal
from autograder.gradebook import adjustments
from autograder.gradebook.adjustments import Adjustments, Extension, LatePolicy, Override, Penalty
from autograder.gradebook.book import Gradebook


def set_policy(book: Gradebook, policy: LatePolicy | None, due: datetime | None) -> int:
    """Return how many submissions it cannot judge, because nothing says whether they were late."""
    with book.transaction():
        if due:
            book.set("due", due)
        adjustments.set_late_policy(book, policy)
        if not policy:
            return 0
        _check_points(policy.percent, 100, "--percent")
        _check_points(policy.at_most, 100, "--at-most")
        _check_points(policy.grace_minutes, 10**6, "--grace")
        has_due = bool(book.setting("due", datetime))
        known = [(bool(r.submitted), r.late is not None) for r in book.records()]
        unknown = sum(not (flagged or (timed and has_due)) for timed, flagged in known)
        if not has_due and any(timed for timed, _ in known):
            raise Refusal("No deadline is known. Give it with --due.")
        if unknown == len(known):
            raise Refusal(
                "This download says neither when work came in nor whether it was late. "
                "Name the late students: autograder penalty DIR STUDENT... --percent P --reason R"
            )
        return unknown


def set_penalty(book: Gradebook, students: Sequence[str], penalty: Penalty | None) -> None:
    if penalty:
        _check_points(penalty.percent, 100, "--percent")
    _change(book, students, False, lambda _, made: replace(made, penalty=penalty), not penalty)


def set_extension(
    book: Gradebook, students: Sequence[str], extension: Extension | None, missing: bool
) -> None:
    due = book.setting("due", datetime)
    if extension and extension.until and due and extension.until <= due:
        raise Refusal(f"That is no later than the class's deadline, {due:%Y-%m-%d %H:%M %z}.")

    def change(student: str, made: Adjustments) -> Adjustments:
        return replace(made, extension=extension)

    _change(book, students, missing, change, not extension)


def set_override(
    book: Gradebook,
    students: Sequence[str],
    question: str | None,
    decision: tuple[float, str] | None,
    missing: bool,
) -> None:
    """Set a question's points, or with `question` None the total. `decision` is (points, why)."""
    limits = {q.name: q.points for q in book.assignment.questions}
    if decision:
        if question is not None and question not in limits:
            raise Refusal(f"There is no question {question!r}. Choose from: {', '.join(limits)}.")
        _check_points(
            decision[0], limits[question] if question else sum(limits.values()), "--points"
        )

    def change(student: str, made: Adjustments) -> Adjustments:
        digest = adjustments.work_digest(book, book.record(student), question)
        override = Override(*decision, digest) if decision else None
        if question is None:
            return replace(made, total=override)
        questions = {name: other for name, other in made.questions.items() if name != question}
        return replace(made, questions=questions | ({question: override} if override else {}))

    _change(book, students, missing, change, not decision)


def _change(
    book: Gradebook,
    students: Sequence[str],
    missing: bool,
    change: Callable[[str, Adjustments], Adjustments],
    is_removal: bool,
) -> None:
    """Change all of them, or none."""
    with book.transaction():
        stored, submitted = adjustments.by_student(book), set(book.students())
        for student in dict.fromkeys(students):
            if missing and student in submitted and not is_removal:
                raise Refusal(
                    f"{student} has handed work in. Leave out --missing, or that student."
                )
            if not (student in submitted or student in stored or (missing and student.strip())):
                raise Refusal(_unknown(book, student))
            before = stored.get(student) or Adjustments()
            if (after := change(student, before)) == before and is_removal:
                raise Refusal(f"{student} has no such adjustment to remove. See report.html.")
            adjustments.save(book, student, after)


def _unknown(book: Gradebook, student: str) -> str:
    known = {
        text.casefold(): f"{record.student} {record.name}".strip()
        for record in book.records()
        for text in (record.student, record.name)
    }
    close = {known[text]: None for text in difflib.get_close_matches(student.casefold(), known)}
    guess = f" Close to it: {', '.join(map(repr, close))}." if close else ""
    return (
        f"No submission has the id {student!r}, as in the first column of grades.csv.{guess} "
        "For a student who has handed in nothing, `extend` and `override` take --missing."
    )


def _check_points(value: float, most: float, option: str) -> None:
    if not (math.isfinite(value) and 0 <= value <= round(most, 5)):
        raise Refusal(f"{option} must lie between 0 and {most:g}.")
