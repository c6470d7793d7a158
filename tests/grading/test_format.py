"""The gradebook's file: what was stored in format 1 opens whole, and other files are refused."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from downloads import WRITTEN, put, work

from autograder.errors import Refusal
from autograder.gradebook import marks
from autograder.gradebook.book import FILE, Gradebook
from autograder.gradebook.grades import grades


def write(folder, script):
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / FILE)) as db:
        db.executescript(script)
    return folder


@pytest.fixture
def out(tmp_path):
    return write(tmp_path / "out", Path(__file__).with_name("format_1.sql").read_text("utf-8"))


def is_within(stored, read):
    if isinstance(stored, dict):
        return all(key in read and is_within(value, read[key]) for key, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(read) and all(map(is_within, stored, read))
    return stored == read


def test_format_1_opens_whole(out):
    with Gradebook(out) as book:
        assert [grade.total for grade in grades(book)] == [6.75, 7.75, 5]
        for query, read in {
            "SELECT value FROM settings WHERE key = 'assignment'": [book.assignment],
            "SELECT record FROM submissions ORDER BY student": list(book.records()),
            "SELECT record FROM earlier_submissions": book.earlier("102"),
            "SELECT mark FROM marks": list(marks.marks_for(book, "why_convex").values()),
        }.items():
            stored = [json.loads(value) for (value,) in book.db.execute(query)]
            assert stored and is_within(stored, json.loads(msgspec.json.encode(read)))
        (picture,) = book.answer("101", "why_convex").parts[0].attachments.values()
        assert book.image(picture).content == b"plot"
        marked = marks.mark_of(book, "102", "why_convex").answer_digest
        assert book.earlier_answer("102", "why_convex", marked).parts[0].source == WRITTEN


def test_grading_carries_on_in_format_1(small, grade, out, tmp_path):
    _, table = grade(put(tmp_path, {"102.ipynb": work(small)}) / "102.ipynb")
    assert [row["total"] for row in table.values()] == ["6.75", "11.75", "5"]
    assert "changed since it was marked" not in table["102"]["notes"]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("CREATE TABLE t (x); PRAGMA user_version=2", "has format version 2"),
        ("CREATE TABLE t (x)", "a database, but not a gradebook"),
    ],
)
def test_another_database_is_refused_and_left_alone(tmp_path, script, message):
    content = (write(tmp_path, script) / FILE).read_bytes()
    with pytest.raises(Refusal, match=message):
        Gradebook(tmp_path, create=True)
    assert (tmp_path / FILE).read_bytes() == content


def test_a_damaged_gradebook_is_refused(tmp_path):
    (tmp_path / FILE).write_text("student,total\n" * 100)
    with pytest.raises(Refusal, match="cannot be opened as a gradebook"):
        Gradebook(tmp_path, create=True)
