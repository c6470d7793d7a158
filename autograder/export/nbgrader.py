"""The CSV file that `nbgrader export` writes."""

from collections.abc import Iterable
from datetime import UTC, datetime

from autograder.export.entries import Entry
from autograder.export.people import Person
from autograder.gradebook.book import Gradebook
from autograder.reports.spreadsheet import csv_bytes, text_cell

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)


def grades_file(book: Gradebook, final: Iterable[tuple[Entry, Person | None]]) -> bytes:
    """Each entry comes with its row of the roster, if it has one."""
    assignment, due = book.assignment, book.setting("due", datetime)
    rows, maximum = [list(COLUMNS)], assignment.maximum
    for entry, listed in final:
        record, total = entry.record, entry.total or 0
        person = listed or Person(record.student)
        last, _, first = (person.name or record.name).partition(",")
        texts = [assignment.name, _utc(due), _utc(record.submitted), person.id]
        texts += [last, first.strip(), person.email or record.email]
        numbers = round(total + entry.penalty, 5), entry.penalty, total, maximum
        rows.append([*map(text_cell, texts), *(str(float(number)) for number in numbers)])
    return csv_bytes(rows)


def _utc(time: datetime | None) -> str:
    return str(time.astimezone(UTC).replace(tzinfo=None)) if time else ""
