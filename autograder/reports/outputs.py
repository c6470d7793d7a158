"""Brings the files beside the gradebook up to date with it."""

from collections.abc import Iterator
from pathlib import Path

from autograder.files import changed, write
from autograder.gradebook.book import Gradebook
from autograder.gradebook.grades import grades
from autograder.reports.names import feedback_names
from autograder.reports.spreadsheet import csv_bytes, number_cell, text_cell


def write_outputs(book: Gradebook) -> None:
    files = {"grades.csv": csv_bytes(_rows(book))}
    write(book.folder, {name: files[name] for name in changed(book.folder, files)})


def feedback_path(book: Gradebook, student: str) -> Path:
    return book.folder / feedback_names({student, *book.students()})[student]


def _rows(book: Gradebook) -> Iterator[list[str]]:
    names = [question.name for question in book.assignment.questions]
    yield [
        "student",
        "name",
        "status",
        "late",
        *map(text_cell, names),
        "autograded",
        "written",
        "total",
    ]
    for grade in grades(book):
        record = grade.record
        late = {True: "yes", False: "no", None: ""}[grade.late]
        numbers = [*map(grade.scores.get, names), grade.autograded, grade.written, grade.total]
        identity = [text_cell(record.student), text_cell(record.name), record.status, late]
        yield identity + [number_cell(number) for number in numbers]
