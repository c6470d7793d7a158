"""Penalties, extensions and overrides, through their commands."""

from datetime import UTC, datetime, timedelta

import pytest
from gradebooks import WRITTEN, hand_in
from msgspec.structs import replace
from support import rows
from typer.testing import CliRunner

from autograder.cli.main import app
from autograder.errors import Refusal
from autograder.gradebook.grades import grades
from autograder.reports.outputs import feedback_path

DUE = datetime(2027, 3, 1, 17, tzinfo=UTC)


def run(book, command, line):
    arguments = [command, str(book.folder), *line.split()]
    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def totals(book):
    return {student: row["total"] for student, row in rows(book.folder).items()}


def only(book):
    (grade,) = grades(book)
    return grade


@pytest.mark.parametrize(
    "options, minutes, total",
    [
        ("", 0, "12"),
        ("", 1, "10.8"),
        ("", 5000, "10.8"),
        ("--grace 15", 15, "12"),
        ("--grace 15", 16, "10.8"),
        ("--per-day", 24 * 60, "10.8"),
        ("--per-day", 24 * 60 + 1, "9.6"),
        ("--per-day --at-most 25", 10**4, "9"),
        ("--per-day", 10**5, "0"),
    ],
)
def test_class_penalty(book, options, minutes, total):
    hand_in(book, "a", submitted=DUE + timedelta(minutes=minutes))
    run(book, "penalty", f"--percent 10 --due {DUE.isoformat()} {options}")
    assert totals(book) == {"a": total}


def test_a_reader_can_follow_the_total(book):
    hand_in(book, "a", hinge=1, late=True)
    hand_in(book, "b", late=False)
    run(book, "penalty", "--percent 100 --reason Syllabus")
    row = rows(book.folder)["a"]
    assert [row[c] for c in ("autograded", "written", "penalty", "total")] == ["8", "2", "10", "0"]
    assert "Syllabus" in row["notes"]
    assert "10 earned, less 10 for lateness" in feedback_path(book, "a").read_text()
    run(book, "penalty", "--remove")
    assert totals(book) == {"a": "10", "b": "12"} and "notes" not in rows(book.folder)["a"]


def test_days_are_never_guessed_from_a_flag(book):
    hand_in(book, "a", late=True)
    run(book, "penalty", "--percent 10 --per-day")
    assert totals(book) == {"a": ""} and only(book).unsettled and only(book).attention
    run(book, "penalty", "a --percent 25 --reason Three")
    assert totals(book) == {"a": "9"} and not only(book).unsettled


def test_a_penalty_that_could_apply_to_nobody_is_refused(book):
    hand_in(book, "a")
    with pytest.raises(Refusal, match="Name the late students"):
        run(book, "penalty", "--percent 10")
    hand_in(book, "a", submitted=DUE)
    with pytest.raises(Refusal, match="--due"):
        run(book, "penalty", "--percent 10")
    assert not book.setting("late_policy", object)


def test_extensions(book):
    for student in ("kept", "missed", "excused", "none"):
        hand_in(book, student, submitted=DUE + timedelta(days=3))
    hand_in(book, "flagged", late=True)
    run(book, "penalty", f"--percent 10 --per-day --due {DUE.isoformat()}")
    run(book, "extend", "kept flagged --until 2027-03-04T18:00+01:00 --reason Ill")
    run(book, "extend", "missed --until 2027-03-03T17:00Z --reason Ill")
    run(book, "extend", "excused --reason Ill")
    assert totals(book) == {"missed": "10.8", "none": "8.4"} | dict.fromkeys(
        ["kept", "excused", "flagged"], "12"
    )
    assert rows(book.folder)["kept"]["late"] == "no"
    with pytest.raises(Refusal, match="no later than"):
        run(book, "extend", "none --until 2026-03-04 --reason Typo")


def test_an_extension_can_come_before_the_work(book):
    hand_in(book, "a", late=True)
    run(book, "penalty", "--percent 50")
    run(book, "extend", "b --missing --reason Travel")
    assert list(totals(book)) == ["a"] and "Travel" in (book.folder / "report.html").read_text()
    hand_in(book, "b", late=True)
    assert [grade.total for grade in grades(book)] == [6, 12]


def test_a_total_is_final_but_a_question_still_pays_the_penalty(book):
    for student in "ab":
        hand_in(book, student, hinge=0, items=None, late=True)
    run(book, "penalty", "--percent 50")
    run(book, "override", "a --points 11 --reason Oral")
    run(book, "override", "b --question hinge --points 2 --reason Typo")
    assert totals(book) == {"a": "11", "b": ""}
    run(book, "override", f"b --question {WRITTEN} --points 1 --reason Paper")
    assert totals(book) == {"a": "11", "b": "4"}
    assert not any(grade.unsettled for grade in grades(book))
    run(book, "override", "b --question hinge --remove")
    assert totals(book)["b"] == "2"


def test_an_override_settles_unreadable_and_missing_work(book):
    hand_in(book, "a", status="unreadable", detail="it is a PDF")
    assert only(book).attention
    run(book, "override", "a --points 5 --reason Read")
    run(book, "override", "b --missing --points 0 --reason Nothing")
    assert totals(book) == {"a": "5", "b": "0"}
    assert rows(book.folder)["b"]["status"] == "missing" and rows(book.folder)["a"]["hinge"] == ""
    assert not any(grade.attention or grade.unsettled for grade in grades(book))
    run(book, "override", "b --remove")
    assert totals(book) == {"a": "5"} and not feedback_path(book, "b").exists()


def test_an_override_survives_regrading_but_is_doubted_after_new_work(book):
    run(book, "override", "a --missing --points 0 --reason Nothing")
    hand_in(book, "a")
    assert only(book).total == 0 and "new work" in only(book).unsettled[0]
    run(book, "override", "a --points 6 --reason Half")
    book.set("grader_hash", "later")
    hand_in(book, "a", grader_hash="later")
    assert only(book).total == 6 and not only(book).unsettled
    hand_in(book, "a", grader_hash="later", answer="rewritten")
    assert only(book).unsettled


def test_an_override_of_a_question_that_is_gone_is_doubted(book, small):
    hand_in(book, "a")
    run(book, "override", f"a --question {WRITTEN} --points 1 --reason Paper")
    book.set("assignment", replace(small, questions=tuple(small.coded)))
    assert only(book).total == 10 and "no longer" in only(book).unsettled[0]


@pytest.mark.parametrize(
    "command, line, message",
    [
        ("override", "jdoe --points 5", "--reason"),
        ("override", "jdoe --reason R", "either"),
        ("override", "jdoe --points 120 --reason R", "between 0 and 12"),
        ("override", "jdoe --points nan --reason R", "between"),
        ("override", "jdoe --points 4 --question hinge --reason R", "between 0 and 3"),
        ("override", "jdoe --points 1 --question hing --reason R", "hinge, gram"),
        ("override", "jdoe jdo --points 1 --reason R", "Close to it: 'jdoe Jane Doe'"),
        ("override", "jdoe --missing --points 0 --reason R", "has handed work in"),
        ("override", "jdoe --remove", "no such"),
        ("penalty", "jdoe --percent 10 --per-day --reason R", "the class's"),
        ("penalty", "--percent -5", "between"),
        ("extend", "jdoe", "--reason"),
    ],
)
def test_a_slip_changes_nothing(book, command, line, message):
    hand_in(book, "jdoe", "Jane Doe", late=True)
    with pytest.raises(Refusal, match=message):
        run(book, command, line)
    assert only(book).total == 12 and not only(book).notes
