"""Brings the files beside the gradebook up to date with it.

Each page ends in a stamp: a digest of all that it was made from. A page whose stamp still holds
is left alone, and the template engine loads only if one does not.
"""

import fcntl
import hashlib
import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from msgspec import json

from autograder.assignment.model import Assignment
from autograder.files import changed, write
from autograder.gradebook.book import Gradebook
from autograder.gradebook.grades import graded_students, grades
from autograder.reports.feedback import Feedback
from autograder.reports.grades_table import GradesTable
from autograder.reports.names import FEEDBACK, feedback_names
from autograder.reports.report import Report

GRADES, REPORT = "grades.csv", "report.html"
_STAMP = b"\n<!-- autograder %s -->\n"
_STAMP_SIZE = len(_STAMP % hashlib.sha256().hexdigest().encode())


def write_outputs(book: Gradebook) -> None:
    """Callers take turns, and each reads the gradebook only once it is their turn."""
    with open(book.folder / ".outputs.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        book.assignment = book.setting("assignment", Assignment) or book.assignment
        table, feedback, report = GradesTable(book.assignment), Feedback(book), Report(book)
        shared = _digest(_code_digest(), feedback.basis())
        everything, names = _digest(shared, report.basis()), feedback_names(graded_students(book))
        _remove_others(book.folder, set(map(_on_disk, names.values())))
        for grade in grades(book, names):
            name, digest = names[grade.record.student], _digest(shared, grade)
            _update(book.folder, name, digest, partial(feedback.page, grade))
            table.add(grade)
            report.add(grade, name)
            everything = _digest(everything, digest)
        _update(book.folder, REPORT, everything, report.page)
        if changed(book.folder, files := {GRADES: table.content()}):
            write(book.folder, files)


def feedback_path(book: Gradebook, student: str) -> Path:
    return book.folder / feedback_names({student, *graded_students(book)})[student]


def _update(folder: Path, name: str, digest: str, page: Callable[[], str]) -> None:
    name, stamp = _on_disk(name), _STAMP % digest.encode()
    if _ending(os.path.join(folder, name)) != stamp:
        content = page().encode() + stamp
        (folder / name).unlink(missing_ok=True)  # Renaming onto a file waits for the disk.
        write(folder, {name: content})


def _on_disk(name: str) -> str:
    """File names are UTF-8, whatever the locale."""
    return os.fsdecode(name.encode())


def _remove_others(folder: Path, names: set[str]) -> None:
    """Remove the pages of students who are gone or renamed, but no file of anybody else's."""
    present = os.listdir(folder / FEEDBACK) if (folder / FEEDBACK).is_dir() else []
    for name in (f"{FEEDBACK}/{file}" for file in present):
        if name not in names and _ending(folder / name).startswith(_STAMP[:16]):
            (folder / name).unlink()


def _ending(path: str | Path) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            file.seek(-_STAMP_SIZE, os.SEEK_END)
            return file.read()
    except OSError:
        return b""


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.encode(parts)).hexdigest()


@cache
def _code_digest() -> str:
    folders = Path(__file__).parent, Path(__file__).parents[1] / "pages"
    files = [file for f in folders for part in ("*.py", "templates/*") for file in f.glob(part)]
    return _digest([file.read_bytes() for file in sorted(files)])
