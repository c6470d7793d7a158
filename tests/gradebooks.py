"""Gradebooks of the small assignment, filled in without running any code. All are synthetic."""

from contextlib import contextmanager

import pytest
from support import FULL

from autograder.gradebook import marks
from autograder.gradebook.book import Gradebook, Record
from autograder.intake.written import WrittenAnswer
from autograder.judge.results import CaseResult, QuestionResult, Result

WRITTEN = "why_convex"


@contextmanager
def new_book(folder, assignment):
    folder.mkdir(parents=True, exist_ok=True)
    with Gradebook(folder, create=True) as book:
        book.db.execute("PRAGMA synchronous=OFF")
        book.set("assignment", assignment)
        book.set("grader_hash", "now")
        yield book


def hand_in(book, student, name="", *, hinge=3, items=("pieces", "mean"), answer="a", **fields):
    """By default the work is right and marked, for 12 points. With `items` None it is unmarked."""
    results = [
        QuestionResult(q, score, (CaseResult("test_it", False, score == FULL[q], "Wrong."),))
        for q, score in (FULL | {"hinge": hinge}).items()
    ]
    graded = {"status": "graded", "grader_hash": "now", "result": Result(tuple(results))}
    record = Record(student, name, **({} if "status" in fields else graded) | fields)
    is_read = record.status in ("graded", "grader_error")
    answers = {WRITTEN: WrittenAnswer(answer, (), sure=True, untouched=False)} if is_read else {}
    book.store(record, {1: f"hinge = {hinge}"} if is_read else {}, answers, {})
    if is_read and items is not None and not marks.mark_of(book, student, WRITTEN):
        marks.save_mark(book, student, WRITTEN, marks.Mark(answer, items))


@pytest.fixture(name="book")
def book_fixture(tmp_path, small):
    with new_book(tmp_path / "out", small) as book:
        yield book
