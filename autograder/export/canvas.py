"""The file from Canvas's Grades > Export."""

import re
from pathlib import Path

from autograder.assignment.model import Assignment
from autograder.errors import Refusal
from autograder.export.people import Person
from autograder.export.sheet import Sheet
from autograder.export.table import (
    Table,
    is_titled,
    number,
    plain_id,
    read_table,
    squeezed,
    whole_id,
)

_NAMES = ("Student", "LastName", "FirstName")
_OTHER_IDS = ("SIS User ID", "SIS Login ID", "Integration ID")
_IDENTITY = (*_NAMES, "ID", *_OTHER_IDS, "Root Account", "Section")  # As the import wants them.
_ASSIGNMENT = re.compile(r"(.*?)\s*\((\d+)\)", re.DOTALL)


def read_sheet(path: Path, assignment: Assignment, column: str | None) -> Sheet:
    table = read_table(path, _is_header, "a Canvas gradebook: no row has Student, ID and Section")
    identity = {t: i for t in _IDENTITY if (i := table.column(squeezed(t))) is not None}
    target = _target(table, assignment, column)
    heading, maximum = [[*identity, table.header[target]]], None
    people: dict[tuple[str, ...], Person] = {}
    for row in table.rows:
        cells = {title: row[position] for title, position in identity.items()}
        name = ", ".join(cells[title] for title in _NAMES if cells.get(title))
        if cells["ID"]:
            cells["ID"] = whole_id(table, cells["ID"])
            others = [plain_id(cells.get(title, "")) for title in _OTHER_IDS]
            person = Person(cells["ID"], name, others, cells=[*cells.values(), row[target]])
            people.setdefault((person.id, name, row[target]), person)
        elif is_titled(name, "pointspossible") and (maximum := number(row[target])) is not None:
            heading[1:] = [["Points Possible", *[""] * (len(identity) - 1), f"{maximum:.2f}"]]
    return Sheet(
        "Canvas", table.header[target], maximum, heading, list(people.values()), len(identity)
    )


def _is_header(row: list[str]) -> bool:
    wanted = "student|lastname", "id", "section"
    return all(any(is_titled(title, pattern) for title in row) for pattern in wanted)


def _target(table: Table, assignment: Assignment, column: str | None) -> int:
    """Only a column that staff name, or that is titled as the lesson is, gets its grades."""
    titles = {i: found for i, t in enumerate(table.header) if (found := _ASSIGNMENT.fullmatch(t))}
    wanted = set(map(squeezed, [column] if column else [assignment.name, assignment.title]))
    chosen = [i for i, found in titles.items() if column in found.group(0, 1, 2)] or [
        i for i, found in titles.items() if wanted & set(map(squeezed, found.group(0, 1)))
    ]
    if len(chosen) == 1:
        return chosen[0]
    if not titles:
        raise Refusal(
            f"{table.path} has no assignment's column. Publish the assignment in Canvas, "
            "and export the gradebook again."
        )
    listing = "".join(f"\n  {titles[i][0]}" for i in chosen or titles)
    raise Refusal(
        f"{table.path} has {len(chosen) or 'no'} columns titled {column or assignment.name!r}. "
        f"Give --column the title or the number of one of these:{listing}"
    )
