"""One assignment's grades as an LMS gave them out, cut down to what its import needs."""

from collections.abc import Mapping
from dataclasses import dataclass

from autograder.export.people import Person
from autograder.reports.spreadsheet import csv_bytes, number_cell, text_cell


@dataclass
class Sheet:
    lms: str
    title: str  # Of the column to fill in.
    maximum: float | None
    heading: list[list[str]]
    people: list[Person]
    grade_column: int
    locked: frozenset[Person] = frozenset()

    def current(self, person: Person) -> str:
        cell = person.cells[self.grade_column]
        return "" if cell == "-" else cell

    def filled_in(self, points: Mapping[Person, float]) -> bytes:
        """Return a file with these people's rows alone: a row that is not there changes nothing."""
        rows = [list(map(text_cell, row)) for row in self.heading]
        for person in self.people:
            if person in points:
                rows.append(list(map(text_cell, person.cells)))
                rows[-1][self.grade_column] = number_cell(points[person])
        return csv_bytes(rows)
