"""Moodle's grading worksheet. Titles that are not English are told apart by what is under them."""

import re
from collections.abc import Callable
from pathlib import Path

from autograder.errors import Refusal
from autograder.export.people import Person
from autograder.export.sheet import Sheet
from autograder.export.table import Table, is_titled, number, read_table

_EXPECTED = "a Moodle grading worksheet"
_IDENTIFIER = re.compile(r"(\D+?)\s*(\d+)")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_TIME = re.compile(r"-|(?=.*\d{4}|.*\d[./-]\d).{0,60}\d[:.h]\s?\d\d.{0,20}")


def read_sheet(path: Path) -> Sheet:
    table = read_table(path, _is_header, f"{_EXPECTED}: it has no header with its columns")
    identifier = table.column("identifier") or 0
    table.rows = [row for row in table.rows if _IDENTIFIER.fullmatch(row[identifier][:100])]
    if not table.rows:
        raise Refusal(f"{path} is not {_EXPECTED}: no row starts like 'Participant 12'.")
    grade, maximum = _grade_columns(table)
    # The comments come after this column. Moodle leaves them alone only if they are left out.
    modified = _find(table, "lastmodifiedgrade", _is_times, after=grade, last=True)
    if modified is None:
        raise Refusal(f"{path} has no 'Last modified (grade)' column, which Moodle needs.")
    kept = [i for i in range(max(identifier, grade, modified) + 1) if not _is_comment(table, i)]
    status = table.column("status")
    name = _find(table, "fullname", lambda _: status != 1)
    email = _find(table, "emailaddress", _is_emails)
    other_ids, changeable = table.columns("idnumber|username"), table.column("gradecanbechanged")
    people: dict[tuple[str, ...], Person] = {}
    locked = set()
    for row in table.rows:
        alias, participant = _IDENTIFIER.findall(row[identifier])[0]
        person = Person(participant, alias=alias, cells=[row[i] for i in kept])
        person.name, person.email, person.status = (
            "" if i is None else row[i] for i in (name, email, status)
        )
        person.other_ids = [row[i] for i in other_ids]
        person = people.setdefault((participant, row[grade]), person)
        if changeable is not None and is_titled(row[changeable], "no|false"):
            locked.add(person)
    return Sheet(
        "Moodle",
        table.header[grade],
        maximum,
        [[table.header[i] for i in kept]],
        list(people.values()),
        kept.index(grade),
        frozenset(locked),
    )


def _is_header(row: list[str]) -> bool:
    has_titles = all(any(is_titled(t, wanted) for t in row) for wanted in ("identifier", "grade"))
    return has_titles or len(set(filter(None, row))) >= 6


def _grade_columns(table: Table) -> tuple[int, float]:
    """The maximum is the last column with one number all the way down. The grade is before it."""
    maximum = _find(table, "maximumgrade", _is_one_number, after=1, last=True)
    points = None if maximum is None else {number(row[maximum]) for row in table.rows}
    if maximum is None or not points or len(points) > 1 or not (value := points.pop()):
        raise Refusal(
            f"{table.path} has no 'Maximum Grade' column with one number in it. "
            "The assignment must be graded in points, not on a scale."
        )
    if (grade := table.column("grade")) is None:
        grade = maximum - 1
        if any(row[grade].strip("-") and number(row[grade]) is None for row in table.rows):
            raise Refusal(
                f"{table.path}: the grades should be just before {table.header[maximum]!r}. "
                "Use the worksheet as it was downloaded."
            )
    return grade, value


def _find(
    table: Table, title: str, fits: Callable[[list[str]], bool], after: int = 0, last: bool = False
) -> int | None:
    """Return the column with this English title or, in another language, with such cells."""
    if table.columns("identifier") and table.columns("grade") and table.columns("maximumgrade"):
        return table.column(title)
    positions = range(after + 1, len(table.header))[:: -1 if last else 1]
    return next((i for i in positions if fits([row[i] for row in table.rows])), None)


def _is_comment(table: Table, position: int) -> bool:
    return is_titled(table.header[position], "feedbackcomments")


def _is_one_number(cells: list[str]) -> bool:
    return len(values := set(map(number, cells))) == 1 and None not in values


def _is_times(cells: list[str]) -> bool:
    return any(cells) and all(_TIME.fullmatch(cell[:100]) for cell in cells if cell)


def _is_emails(cells: list[str]) -> bool:
    return any(cells) and all(_EMAIL.fullmatch(cell[:300]) for cell in cells if cell)
