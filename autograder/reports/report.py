"""report.html: the class at a glance, for the instructor."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from autograder.assignment.model import Question
from autograder.gradebook import adjustments
from autograder.gradebook.book import Gradebook
from autograder.gradebook.grades import Grade
from autograder.pages.templating import environment

_BINS = 10
_MISTAKES = 10


@dataclass(slots=True)
class _Student:
    id: str
    name: str
    feedback: str
    status: str
    late: bool | None
    autograded: float | None
    written: float | None
    total: float | None
    attention: list[str]
    remarks: tuple[str, ...]
    notes: list[str]


@dataclass
class _Tally:
    question: Question
    scored: int = 0
    full: int = 0
    points: float = 0
    waiting: int = 0


@dataclass
class _Distribution:
    label: str
    maximum: float
    scores: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def bins(self) -> list[tuple[int, int, int]]:
        """(From, up to, how many), in percent. The last holds full marks and anything above."""
        width, step = self.maximum / _BINS, 100 // _BINS
        counts = Counter(min(int(score / width + 1e-9), _BINS - 1) for score in self.scores)
        return [(i * step, (i + 1) * step, counts[i]) for i in range(_BINS)]


class Report:
    def __init__(self, book: Gradebook) -> None:
        self._assignment, self._adjusted = book.assignment, adjustments.by_student(book)
        self._due, self._policy = book.setting("due", datetime), adjustments.late_policy(book)
        self._tallies = {q.name: _Tally(q) for q in self._assignment.questions}
        self._students: list[_Student] = []
        self._mistakes: dict[tuple[str, str, str], list[_Student]] = defaultdict(list)

    def basis(self) -> object:
        """All that the page depends on, apart from the feedback pages' own basis."""
        return self._adjusted, self._due, self._policy

    def add(self, grade: Grade, feedback: str) -> None:
        record = grade.record
        student = _Student(
            *(record.student, record.name, feedback, record.status, grade.late),
            *(grade.autograded, grade.written, grade.total),
            *(grade.attention, record.remarks, grade.notes),
        )
        self._students.append(student)
        for name, score in grade.scores.items():
            tally = self._tallies[name]
            tally.scored, tally.points = tally.scored + 1, tally.points + score
            tally.full += score >= tally.question.points
        for name in () if grade.adjustments.total else (*grade.unmarked, *grade.outdated):
            self._tallies[name].waiting += 1
        for result in grade.result.questions if grade.result else ():
            if result.mistake:
                self._mistakes[result.name, result.mistake, result.hint or ""].append(student)

    def page(self) -> str:
        listed = {student.id for student in self._students}
        mistakes = sorted(self._mistakes.items(), key=lambda pair: (-len(pair[1]), pair[0]))
        return (
            environment(__package__)
            .get_template("report.html")
            .render(
                title=self._assignment.title or self._assignment.name,
                students=self._students,
                statuses=Counter(student.status for student in self._students).most_common(),
                due=self._due,
                policy=self._policy,
                distribution=self._distribution(),
                tallies=self._tallies,
                mistakes=mistakes[:_MISTAKES],
                awaited={s: made for s, made in self._adjusted.items() if s not in listed},
            )
        )

    def _distribution(self) -> _Distribution | None:
        """Totals would show only a part of the class until marking is done."""
        label, maximum = "Totals", self._assignment.maximum
        scores = [student.total for student in self._students]
        if any(s.total is None and s.autograded is not None for s in self._students):
            label, scores = "Autograded points", [student.autograded for student in self._students]
            maximum = sum(q.points for q in self._assignment.coded if not q.bonus)
        known = [score for score in scores if score is not None]
        return _Distribution(label, maximum, known) if known and maximum else None
