"""Files as spreadsheets save them read as the clean ones do. Every student here is synthetic."""

import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import Refusal
from autograder.export import canvas, moodle, table
from autograder.export.roster import read_roster
from autograder.export.table import number, plain_id

MOODLE = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments"
CANVAS = "Student,ID,Section,small (7)"

names = st.text("Aé ,;'\"|-ß", min_size=1, max_size=8).map(lambda name: f"N{name}n")
styles = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t"),
        "newline": st.sampled_from(["\n", "\r\n", "\r"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "title": st.sampled_from([[], [["Homework 3"]], [["sep=;"]], [["Course:", "ML"], []]]),
        "case": st.sampled_from([str, str.upper, str.lower]),
        "margin": st.integers(0, 2),
        "gaps": st.booleans(),
    }
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("files") / "file.csv"


def saved(path, style, header, body):
    buffer, margin = io.StringIO(), [""] * style["margin"]
    writer = csv.writer(
        buffer,
        delimiter=style["separator"],
        lineterminator=style["newline"],
        quoting=style["quoting"],
    )
    writer.writerows(style["title"])
    for row in [style["case"](header).split(","), *body]:
        writer.writerows([margin + row + margin, *[["", ""]] * style["gaps"]])
    path.write_bytes(buffer.getvalue().encode(style["encoding"]))
    return path


@given(styles, st.lists(names, min_size=1, max_size=4), st.sampled_from(["12", "12.00", "12,0"]))
def test_any_style_reads_the_same(path, small, style, people, maximum):
    expected = [(str(i), name) for i, name in enumerate(people, 1)]
    body = [["Points Possible", "", "", maximum], *([name, i, "A", ""] for i, name in expected)]
    sheets = [canvas.read_sheet(saved(path, style, CANVAS, body), small, None)]
    body = [[f"Participant {i}", name, "Done", "", maximum, "-", "a\nb"] for i, name in expected]
    sheets.append(moodle.read_sheet(saved(path, style, MOODLE, body)))
    assert [sheet.maximum for sheet in sheets] == [12, 12]
    roster = read_roster(saved(path, style, "Student ID,Name", [list(pair) for pair in expected]))
    for read in (roster, *(sheet.people for sheet in sheets)):
        assert [(person.id, person.name) for person in read] == expected


@given(
    st.sampled_from(["", CANVAS, MOODLE, "id,name", "a,b,c,d,e,f"]),
    st.lists(st.sampled_from([*',,,\n";-\0', "Participant 1", "12", "1,5", "Points Possible"])),
    st.binary(max_size=4),
)
def test_damage_gives_a_message_or_a_result(path, small, header, pieces, junk):
    path.write_bytes(f"{header}\n{''.join(pieces)}".encode() + junk)
    readers = (
        read_roster,
        lambda path: moodle.read_sheet(path).people,
        lambda path: canvas.read_sheet(path, small, None).people,
    )
    for read in readers:
        with suppress(Refusal):
            assert all(person.id for person in read(path))


@given(st.integers(0, 10**7), st.sampled_from([",.", ".,", " ,"]))
def test_numbers_in_any_locale(hundredths, marks):
    cell = f"{hundredths / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert number(cell) == hundredths / 100


def test_what_is_no_number():
    assert [number(cell) for cell in ("", "-", "EX", "nan", "B+", "50%", ".")] == [None] * 7


@pytest.mark.parametrize(
    "cell", ["4021", "4021.0", "4021,00", "4,021", "4 021", "'4021", '="4021"']
)
def test_an_id_that_was_taken_for_a_number(cell):
    assert plain_id(cell) == "4021"


@pytest.mark.parametrize(
    "content, message",
    [
        (b"", "not a Canvas gradebook"),
        (b"PK\x03\x04", "Save the sheet as CSV"),
        (MOODLE.encode(), "not a Canvas gradebook"),
        (f"{CANVAS}\nJane,1.23E+13,A,".encode(), "rounded an id"),
        (f"{CANVAS}\nDoe, Jane,11,A,5".encode(), "more cells than the header"),
        (f'{CANVAS}\n"Doe, Jane,11,A,\nAl,12,A,'.encode(), "never closed"),
        (b"Student,ID,Section,Current Score\nJane,1,A,", "Publish the assignment"),
    ],
)
def test_a_message_names_the_cause(path, small, content, message):
    path.write_bytes(content)
    with pytest.raises(Refusal, match=message):
        canvas.read_sheet(path, small, None)


def test_a_huge_file_is_refused_unread(path):
    with open(path, "wb") as file:
        file.truncate((table.MAX_MB << 20) + 1)
    with pytest.raises(Refusal, match="over 100 MB"):
        read_roster(path)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("student,name,total\njd,Jane Doe,5", ("jd", "Jane Doe")),
        ('Student,ID\nPoints Possible,\n"Doe, Jane",11', ("11", "Doe, Jane")),
        ("No.,Surname,First name,E-mail\n1,Doe,Jane,j@x.edu", ("j@x.edu", "Doe, Jane")),
        ("NetID,Section\njd,A\njd,B", ("jd", "")),
        ("Name\nJane Doe", ("Jane Doe", "Jane Doe")),
    ],
)
def test_rosters(path, text, expected):
    path.write_text(text)
    assert [(person.id, person.name) for person in read_roster(path)] == [expected]
