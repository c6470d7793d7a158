"""grades.csv, and keeping every file in step with the gradebook."""

import csv
import io
import os
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from gradebooks import WRITTEN, hand_in
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace
from support import rows

from autograder.gradebook import deciding, marks
from autograder.gradebook.adjustments import Extension, LatePolicy
from autograder.gradebook.book import Gradebook
from autograder.reports.names import feedback_names
from autograder.reports.outputs import feedback_path, write_outputs
from autograder.reports.spreadsheet import csv_bytes, text_cell


def pages(book):
    return [*book.folder.glob("*.csv"), *book.folder.rglob("*.html")]


def test_columns_and_blanks(book):
    hand_in(book, "1", "李雷", items=None)
    hand_in(book, "2", "=1+1", status="unreadable", detail="empty")
    write_outputs(book)
    assert (book.folder / "grades.csv").read_bytes().decode().splitlines() == [
        "\ufeffstudent,name,status,late,hinge,gram,descend,why_convex,autograded,written,total",
        "1,李雷,graded,,3,3,4,,10,,",
        "2,'=1+1,unreadable,,,,,,,,",
    ]


def test_a_question_may_be_called_total(book, small):
    book.set(
        "assignment",
        replace(small, questions=(*small.coded, replace(small.written[0], name="total"))),
    )
    hand_in(book, "a", items=None)
    write_outputs(book)
    assert "total (question)" in rows(book.folder)["a"]


CHANGES = {
    "result": lambda book: hand_in(book, "a", hinge=0, late=True),
    "name": lambda book: hand_in(book, "a", "Ada", late=True),
    "answer": lambda book: hand_in(book, "a", answer="new", late=True),
    "rubric": lambda book: marks.set_item_points(book, WRITTEN, "mean", 0.5),
    "tests": lambda book: book.set("grader_hash", "later"),
    "title": lambda book: book.set("assignment", replace(book.assignment, title="New")),
    "policy": lambda book: deciding.set_policy(book, LatePolicy(10), None),
    "awaited": lambda book: deciding.set_extension(book, ["z"], Extension(None, "Ill"), True),
    "namesake": lambda book: hand_in(book, "A"),
    "cut short": lambda book: feedback_path(book, "a").write_text("<html>"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_updating_gives_what_writing_afresh_gives(book, change):
    hand_in(book, "a", late=True)
    write_outputs(book)
    CHANGES[change](book)
    write_outputs(book)
    updated = {path: path.read_bytes() for path in pages(book)}
    for path in updated:
        path.unlink()
    write_outputs(book)
    assert updated == {path: path.read_bytes() for path in pages(book)}


def test_only_what_changed_is_written_and_other_files_stay(book):
    hand_in(book, "a")
    hand_in(book, "b")
    write_outputs(book)
    (book.folder / "feedback" / "letter.html").write_text("From the instructor. " * 20)
    before = pages(book)
    for path in before:
        os.utime(path, (0, 0))
    hand_in(book, "b", hinge=1)
    write_outputs(book)
    written = {path.name for path in before if path.stat().st_mtime}
    assert written == {"b.html", "grades.csv", "report.html"}


def test_an_unchanged_class_loads_no_heavy_library(book):
    hand_in(book, "a")
    write_outputs(book)
    script = """import sys, pathlib
from autograder.reports.outputs import Gradebook, write_outputs
write_outputs(Gradebook(pathlib.Path(sys.argv[1])))
assert not {"numpy", "jinja2", "bs4", "markdown_it"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script, book.folder], check=True)


def test_writers_at_the_same_time_leave_the_latest_state(book):
    def work(number):
        with Gradebook(book.folder) as own:
            hand_in(own, f"s{number}")
            write_outputs(own)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(18)))
    assert len(rows(book.folder)) == len(list((book.folder / "feedback").iterdir())) == 18


@given(st.sets(st.text() | st.text("aAéEe\u0301./\\ ", max_size=3), max_size=12))
@example({"..", "../x", "CON", "nul.txt", "Ada", "ada", "é", "e\u0301", "字" * 300, "a/b", "a_b"})
def test_feedback_names_are_safe_and_distinct(students):
    names = [name.removeprefix("feedback/") for name in feedback_names(students).values()]
    assert len({unicodedata.normalize("NFD", name).lower() for name in names}) == len(students)
    for name in names:
        assert not set(name) & set('/\\:*?"<>|\0\n') and len(name.encode()) < 240
        assert name.split(".")[0].lower() not in ("", "con", "nul")


def test_an_ordinary_id_names_its_file():
    for student in ("4021", "Jane Doe", "j.doe@example.edu", "李雷"):
        assert feedback_names([student]) == {student: f"feedback/{student}.html"}


@given(st.lists(st.text('=+-@;,\t\r\n "a1', max_size=8), min_size=1, max_size=3))
def test_no_cell_is_a_formula_with_any_separator(texts):
    content = csv_bytes([map(text_cell, texts)]).decode()
    for separator in ",;\t":
        for row in csv.reader(io.StringIO(content, newline=""), delimiter=separator):
            for cell in row:
                assert not cell.lstrip().startswith(("=", "+", "@"))
                assert not cell.lstrip().startswith("-") or "-" in texts
