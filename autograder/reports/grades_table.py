"""grades.csv."""

from autograder.assignment.model import Assignment
from autograder.gradebook.grades import Grade
from autograder.reports.spreadsheet import csv_bytes, number_cell, text_cell

_BEFORE = ("student", "name", "status", "late")
_AFTER = ("autograded", "written", "total")
_EXPLAINING = ("penalty", "notes")  # Present once any total needs them.
_LATE = {True: "yes", False: "no", None: ""}


class GradesTable:
    def __init__(self, assignment: Assignment) -> None:
        self._names = [question.name for question in assignment.questions]
        self._rows: list[list[str]] = []

    def add(self, grade: Grade) -> None:
        record = grade.record
        scores = [*map(grade.scores.get, self._names), grade.autograded, grade.written, grade.total]
        notes = [*grade.notes, *grade.doubts]
        notes += [f"{name} changed since it was marked" for name in grade.outdated]
        self._rows.append(
            [
                *(text_cell(record.student), text_cell(record.name)),
                *(record.status, _LATE[grade.late]),
                *map(number_cell, [*scores, grade.penalty]),
                text_cell(" | ".join(notes)),
            ]
        )

    def content(self) -> bytes:
        """The byte-order mark is what makes Excel read names in every script."""
        taken = (*_BEFORE, *_AFTER, *_EXPLAINING)
        titles = [f"{name} (question)" if name.lower() in taken else name for name in self._names]
        header = [*_BEFORE, *map(text_cell, titles), *_AFTER]
        header += _EXPLAINING if any(row[-1] for row in self._rows) else ()
        return csv_bytes([header, *(row[: len(header)] for row in self._rows)], "utf-8-sig")
