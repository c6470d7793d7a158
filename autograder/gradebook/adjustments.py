"""Staff's late penalties, extensions and overrides. Grading never touches them."""

import hashlib
import math
from datetime import datetime, timedelta

from msgspec import Struct, json

from autograder.gradebook import marks
from autograder.gradebook.book import Gradebook, Record


class LatePolicy(Struct, frozen=True):
    """The penalty for the whole class, in percent of the lesson's maximum."""

    percent: float
    per_day: bool = False
    grace_minutes: float = 0
    at_most: float = 100
    reason: str = ""

    def days(self, lateness: timedelta) -> int:
        """Count each day that was started, once the grace period is over."""
        if lateness <= timedelta(minutes=self.grace_minutes):
            return 0
        return math.ceil(lateness / timedelta(days=1))

    def __str__(self) -> str:
        text = f"{self.percent:g}% of the maximum"
        text += " for each day or part of one" if self.per_day else " for late work"
        text += f", at most {self.at_most:g}%" if self.at_most < 100 else ""
        return text + (f", with {self.grace_minutes:g} minutes' grace" * bool(self.grace_minutes))


class Penalty(Struct, frozen=True):
    """One student's penalty, in place of the class's."""

    percent: float
    reason: str

    def __str__(self) -> str:
        return f"Late penalty of {self.percent:g}%: {self.reason}"


class Extension(Struct, frozen=True):
    until: datetime | None  # None excuses any lateness.
    reason: str

    def __str__(self) -> str:
        until = f"Extension until {self.until:%Y-%m-%d %H:%M %z}" if self.until else ""
        return f"{until or 'Lateness excused'}: {self.reason}"


class Override(Struct, frozen=True):
    points: float
    reason: str
    work_digest: str  # Of the work that it was decided on.


class Adjustments(Struct, frozen=True, omit_defaults=True):
    """All that staff have decided about one student."""

    extension: Extension | None = None
    penalty: Penalty | None = None
    total: Override | None = None
    questions: dict[str, Override] = {}


def late_policy(book: Gradebook) -> LatePolicy | None:
    return book.setting("late_policy", LatePolicy | None)


def set_late_policy(book: Gradebook, policy: LatePolicy | None) -> None:
    book.set("late_policy", policy)


def by_student(book: Gradebook) -> dict[str, Adjustments]:
    rows = book.db.execute("SELECT student, adjustments FROM adjustments ORDER BY 1")
    return {student: json.decode(stored, type=Adjustments) for student, stored in rows}


def save(book: Gradebook, student: str, adjustments: Adjustments) -> None:
    if adjustments == Adjustments():
        book.db.execute("DELETE FROM adjustments WHERE student = ?", [student])
    else:
        row = student, json.encode(adjustments)
        book.db.execute("REPLACE INTO adjustments VALUES (?, ?)", row)


def work_digest(book: Gradebook, record: Record | None, question: str | None) -> str:
    """Return a digest that changes when the student hands in other work for a question, or any."""
    if record is None or record.status == "missing":
        return ""
    answers = {name: state[0] for name, state in marks.states_of(book, record.student).items()}
    code = list(book.code(record.student).values())
    work = [code, sorted(answers.items())] if question is None else answers.get(question, code)
    return hashlib.sha256(json.encode(work)).hexdigest()
