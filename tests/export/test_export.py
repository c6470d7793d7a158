"""From a gradebook and an LMS's file to the file to import. Every student here is synthetic."""

import csv
import os
from datetime import datetime

import pytest
from gradebooks import hand_in
from msgspec.structs import replace
from support import BIN, SMALL, autograder, save

from autograder.errors import Refusal
from autograder.export.run import Request, export
from autograder.gradebook import deciding, marks
from autograder.gradebook.adjustments import LatePolicy
from autograder.gradebook.book import Gradebook

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Midterm (70),Three functions (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,50.00,12.00,(read only)
"Doe, Jane",11,007,jdoe,A,44.00,,88
"Müller, Jörg",12,11,jm,A,31.00,,62
"Lee, Kim",13,903,klee,B,,EX,
"Lee, Kim",14,904,klee2,B,20.00,7.50,40
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Online text,Last modified (grade),Feedback comments
Participant 11,Jane Doe,jdoe@example.edu,Submitted,,12.00,Yes,"1 March 2027, 9:00 AM",=1+1,-,
Participant 12,Jörg Müller,jm@example.edu,Submitted,,12.00,Yes,-,,"1 March 2027, 9:30 AM",- See me
Participant 13,Kim Lee,klee@example.edu,Submitted,,12.00,No,-,,-,
Participant 14,Al Ng,al@example.edu,No submission,,12.00,Yes,-,,-,
"""
GERMAN = """\
ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;\
Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar
Teilnehmer/in11;Jane Doe;jdoe@example.edu;Abgegeben;;12,00;Ja;Montag, 1. März 2027, 09:00;-;Gut
Teilnehmer/in12;Jörg Müller;jm@example.edu;Abgegeben;9,50;12,00;Ja;-;01.03.27 09:30;
"""


def run(book, to, download=None, roster=None, **options):
    """Return the printed account, and the rows that were written."""
    paths = {}
    for name, text in {"download": download, "roster": roster}.items():
        if text:
            paths[name] = book.folder / f"{name}.csv"
            paths[name].write_text(text, encoding="utf-8")
    account = export(book, Request(to, **paths, **options))
    with open(book.folder / f"for_{to}.csv", encoding="utf-8", newline="") as file:
        return account, list(csv.reader(file))


def canvas(book, download=CANVAS, **options):
    account, rows = run(book, "canvas", download, **options)
    return account, {row[1]: row[-1] for row in rows[1:] if row[1]}


def moodle(book, download=MOODLE, **options):
    account, rows = run(book, "moodle", download, **options)
    return account, {row[0]: row[4] for row in rows[1:]}


def listed(account, title):
    section = next((part for part in account.split("\n\n") if part.startswith(title)), "")
    return [line.strip() for line in section.splitlines()[1:]]


def test_canvas_gets_one_column_and_only_the_rows_that_change(book):
    for student in ("11", "13", "14", "99"):
        hand_in(book, student, hinge=1.5, layout="Canvas")
    account, rows = run(book, "canvas", CANVAS)
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Three functions (71)"],
        ["Points Possible", "", "", "", "", "12.00"],
        ["Doe, Jane", "11", "007", "jdoe", "A", "10.5"],
    ]
    assert listed(account, "Handed in nothing") == ["12 (Müller, Jörg)"]
    assert listed(account, "Match no row") == ["99"]
    assert listed(account, "Excused") == ["13 (Lee, Kim)"]
    assert listed(account, "Have another grade") == ["14 (Lee, Kim): 7.50 there, 10.5 here"]
    assert canvas(book, replace=True)[1] == {"11": "10.5", "14": "10.5"}
    assert (book.folder / "download.csv").read_text(encoding="utf-8") == CANVAS


def test_the_column_is_never_guessed(book):
    hand_in(book, "11", layout="Canvas")
    renamed = CANVAS.replace("Three functions", "HW 1")
    with pytest.raises(Refusal, match=r"(?s)--column.*Midterm \(70\).*HW 1 \(71\)"):
        canvas(book, renamed)
    for column in ("hw1", "71", "HW 1 (71)"):
        assert canvas(book, renamed, column=column)[1] == {"11": "12"}
    with pytest.raises(Refusal, match="2 columns"):
        canvas(book, renamed.replace("Midterm", "HW 1"), column="HW 1")


def test_another_maximum_needs_a_decision(book):
    hand_in(book, "11", hinge=2, layout="Canvas")
    out_of_ten = CANVAS.replace("12.00", "10.00")
    with pytest.raises(Refusal, match="out of 12 points.*out of 10"):
        canvas(book, out_of_ten)
    assert canvas(book, out_of_ten, scale=True)[1] == {"11": "9.17"}
    assert canvas(book, out_of_ten, scale=False)[1] == {"11": "10"}
    with pytest.raises(Refusal, match="no points possible"):
        canvas(book, CANVAS.replace("12.00", "0.00"), scale=True)


def test_bonus_points_are_capped_and_listed(book, small):
    bonus = replace(small.written[0], bonus=True)
    book.set("assignment", replace(small, questions=(*small.coded, bonus)))
    hand_in(book, "11", layout="Canvas")
    out_of_ten = CANVAS.replace("12.00", "10.00")
    account, points = canvas(book, out_of_ten)
    assert points == {"11": "10"} and listed(account, "Capped") == ["11: 12 -> 10"]
    assert canvas(book, out_of_ten, cap=False)[1] == {"11": "12"}
    hand_in(book, "12", layout="Canvas", items=None)
    with pytest.raises(Refusal, match="12: not marked"):
        canvas(book, out_of_ten)


@pytest.mark.parametrize(
    "fields, reason",
    [
        ({"items": None}, "not marked: why_convex"),
        ({"answer": "rewritten"}, "changed since marking"),
        ({"status": "grader_error", "detail": "disk full"}, "disk full"),
        ({"status": "unreadable", "detail": "a PDF"}, "a PDF"),
        ({"status": "wrong_assignment"}, "wrong_assignment"),
        ({"grader_hash": "earlier"}, "tests have changed"),
    ],
)
def test_only_final_grades_leave(book, fields, reason):
    hand_in(book, "11", layout="Canvas")
    if "answer" in fields:
        hand_in(book, "12")
    hand_in(book, "12", layout="Canvas", **fields)
    for to, download in (("canvas", CANVAS), ("nbgrader", None)):
        with pytest.raises(Refusal, match=reason):
            run(book, to, download)
    assert not list(book.folder.glob("for_*"))
    account, points = canvas(book, partial=True)
    assert points == {"11": "12"} and reason in listed(account, "Not final")[0]
    deciding.set_override(book, ["12"], None, (3, "Read on paper"), False)
    assert canvas(book)[1] == {"11": "12", "12": "3"}


def test_a_missing_student_gets_a_zero_only_by_override(book):
    hand_in(book, "12", layout="Canvas")
    deciding.set_override(book, ["jdoe", "14"], None, (0, "Nothing"), True)
    account, points = canvas(book, replace=True)
    assert points == {"11": "0", "12": "12", "14": "0"}
    assert listed(account, "Handed in nothing") == ["13 (Lee, Kim)"]


@pytest.mark.parametrize(
    "student, fields, row",
    [
        ("JDoe", {}, "11"),
        ("7", {}, "11"),
        ("12", {}, "12"),
        ("jorg_muller", {}, "12"),
        ("11", {}, None),  # Jane's Canvas id, and Jörg's SIS id.
        ("Kim Lee", {}, None),
        ("11", {"layout": "Gradescope"}, "12"),
        ("555", {"layout": "Gradescope", "name": "Jane Doe"}, None),
        ("11", {"layout": "Moodle", "name": "Jane Doe"}, "11"),
        ("12", {"layout": "Moodle", "name": "Somebody Else"}, None),
        ("55", {"layout": "Canvas", "name": "doejane"}, None),
    ],
)
def test_which_row_a_submission_gets(book, student, fields, row):
    hand_in(book, "klee2", layout="plain", hinge=0)
    hand_in(book, student, **{"layout": "plain"} | fields)
    account, points = canvas(book, replace=True)
    assert points == {"14": "9"} | ({row: "12"} if row else {})
    assert len(listed(account, "Match no row")) == (row is None)


def test_a_row_claimed_twice_gets_neither_grade(book):
    for student in ("jdoe", "007", "jm"):
        hand_in(book, student, layout="plain")
    account, points = canvas(book)
    assert points == {"12": "12"} and len(listed(account, "Match no row")) == 2
    assert "Doe" not in "".join(listed(account, "Handed in nothing"))


def test_moodle_keeps_what_its_import_needs_and_no_comment(book):
    for student, name in (("11", "Jane Q Doe"), ("12", "Jörg Müller"), ("13", "Kim Lee")):
        hand_in(book, student, name, hinge=0.5, layout="Moodle")
    account, rows = run(book, "moodle", MOODLE)
    header, *given = (row[:-1] for row in csv.reader(MOODLE.splitlines()))
    given[0][4] = given[1][4] = "9.5"
    given[0][8] = "'=1+1"
    assert rows == [header, *given[:2]]
    assert listed(account, "Excused") == ["13 (Kim Lee)"]
    assert listed(account, "Handed in nothing") == ["14 (Al Ng): No submission"]


def test_moodle_in_another_language(book):
    hand_in(book, "11", "Jane Doe", hinge=1.25, layout="Moodle")
    hand_in(book, "jm", hinge=0.5, layout="plain")
    account, rows = run(book, "moodle", GERMAN)
    assert rows[0] == GERMAN.splitlines()[0].split(";")[:-1] and "same there: 1" in account
    assert [(row[0], row[4]) for row in rows[1:]] == [("Teilnehmer/in11", "10.25")]


def test_a_participant_number_is_no_other_number(book):
    hand_in(book, "11", "Team 3", layout="Moodle")
    hand_in(book, "12", layout="plain")
    with pytest.raises(Refusal, match="No submission matches"):
        moodle(book)
    hand_in(book, "14", "Participant", layout="Moodle")
    account, points = moodle(book)
    assert points == {"Participant 14": "12"}
    assert "11 (Team 3): that id belongs to 11 (Jane Doe)" in listed(account, "Match no row")


def test_a_scale_is_refused(book):
    hand_in(book, "11", "Jane Doe", layout="Moodle")
    with pytest.raises(Refusal, match="not on a scale"):
        moodle(book, MOODLE.replace("Maximum Grade", "Scale").replace("12.00", '"Fail,Pass"'))


def test_a_roster_joins_two_kinds_of_id(book):
    hand_in(book, "s0042", layout="Blackboard")
    roster = "Username,Email\ns0042,JDOE@example.edu\ns0043,al@example.edu\ns0044,new@example.edu\n"
    account, points = moodle(book, roster=roster)
    assert points == {"Participant 11": "12"} and listed(account, "In the roster") == ["s0044"]


def test_a_roster_never_leads_to_a_namesake_or_a_stranger(book):
    hand_in(book, "klee2", layout="plain")
    hand_in(book, "55", "doejane", layout="Canvas")  # Has left the course.
    hand_in(book, "al", layout="plain")  # Has the roster id 11, which Canvas gives to others.
    roster = "Username,ID,Name\njdoe,007,Jane Doe\nal,11,Al Ng\n"
    assert canvas(book, roster=roster, replace=True)[1] == {"14": "12"}


def test_nbgrader(book):
    time = datetime.fromisoformat("2027-03-01T18:30+01:00")
    hand_in(book, "jdoe", layout="nbgrader", submitted=time)
    hand_in(book, "=guest", layout="nbgrader")
    deciding.set_policy(book, LatePolicy(25), time.replace(minute=0))
    roster = "id,first_name,last_name,email\njdoe,Jane,Doe,j@example.edu\nal,Al,Ng,\n"
    account, rows = run(book, "nbgrader", roster=roster)
    assert [",".join(row) for row in rows[1:]] == [
        "small,2027-03-01 17:00:00,,'=guest,,,,12.0,0.0,12.0,12.0",
        "small,2027-03-01 17:00:00,2027-03-01 17:30:00,jdoe,Doe,Jane,j@example.edu,"
        "12.0,3.0,9.0,12.0",
    ]
    assert listed(account, "Handed in nothing") == ["al (Ng, Al)"]


def test_the_columns_are_those_of_nbgrader_itself(book, tmp_path, monkeypatch):
    from nbgrader import api
    from nbgrader.plugins import CsvExportPlugin

    monkeypatch.setenv("PATH", str(BIN), prepend=os.pathsep)  # nbgrader runs alembic.
    with api.Gradebook("sqlite:///:memory:") as theirs:
        CsvExportPlugin(to=str(tmp_path / "theirs.csv")).export(theirs)
    hand_in(book, "a")
    assert run(book, "nbgrader")[1][0] == (tmp_path / "theirs.csv").read_text().strip().split(",")


def test_no_input_is_overwritten(book):
    hand_in(book, "11", layout="Canvas")
    (book.folder / "grades.csv").touch()
    (book.folder / "link.csv").symlink_to("download.csv")
    for name in ("download.csv", "link.csv", "grades.csv", "gradebook.sqlite"):
        with pytest.raises(Refusal, match="--out"):
            canvas(book, out=book.folder / name)
    assert (book.folder / "download.csv").read_text(encoding="utf-8") == CANVAS


def test_from_a_download_to_canvas_with_a_regrade_between(tmp_path, small):
    download, out, sheet = tmp_path / "in", tmp_path / "out", tmp_path / "Grades.csv"
    save(small.solved_with(), download / "doejane_LATE_11_501_small.ipynb")
    save(small.solved_with(), download / "mullerjorg_LATE_12_502_small.ipynb")
    sheet.write_text(CANVAS, encoding="utf-8")
    autograder("grade", SMALL, download, "--out", out, "--jobs", 1)
    refused = autograder("export", out, "--to", "canvas", sheet, check=False)
    assert refused.returncode == 1 and "2 of 2 grades are not final" in refused.stderr
    with Gradebook(out) as book:
        digest = book.answer("11", "why_convex").digest
        marks.save_mark(book, "11", "why_convex", marks.Mark(digest, ("mean",)))
    autograder("penalty", out, "--percent", 25)
    autograder("extend", out, 12, "--reason", "Ill")
    autograder("override", out, 12, "--question", "why_convex", "--points", 2, "--reason", "Oral")
    autograder("grade", SMALL, download, "--out", out, "--jobs", 1, "--test-seconds", 9)
    autograder("export", out, "--to", "canvas", sheet)
    assert (out / "for_canvas.csv").read_text(encoding="utf-8").splitlines()[2:] == [
        '"Doe, Jane",11,007,jdoe,A,8',
        '"Müller, Jörg",12,11,jm,A,12',
    ]
