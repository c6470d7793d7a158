"""A list of the class, from a registrar or an LMS."""

from pathlib import Path

from autograder.errors import Refusal
from autograder.export.people import Person
from autograder.export.table import is_titled, plain_id, read_table, whole_id

_OWNER = "(student|user|sis|sisuser|sislogin|login|canvas|net|university|campus|matriculation)"
_ID = f"{_OWNER}?id(number|entifier)?|{_OWNER}(number|no)|username|login|sid|uid"
_EMAIL = "(student)?e?mail(address)?"
_NAME = "(student|full)?name"
_FIRST, _LAST = "(first|given|fore)names?", "(last|family|sur)name"
_TITLES = f"{_ID}|{_EMAIL}|{_NAME}|{_LAST}|student"


def read_roster(path: Path) -> list[Person]:
    table = read_table(
        path,
        lambda row: any(is_titled(title, _TITLES) for title in row),
        "a roster: it needs a header with a column such as ID, Username, Email or Name",
    )
    ids, email = table.columns(_ID), table.column(_EMAIL)
    names = table.columns(_LAST)[:1] + table.columns(_FIRST)[:1] or table.columns(_NAME)[:1]
    # `Student` holds the name in Canvas's files, and the id in grades.csv.
    (names if ids and not names else ids).extend(table.columns("student"))
    people: dict[tuple[str, ...], Person] = {}
    for row in table.rows:
        known_as = [whole_id(table, row[i]) for i in ids[:1]] + [plain_id(row[i]) for i in ids[1:]]
        address = "" if email is None else row[email]
        known_as, name = list(filter(None, [*known_as, address])), _name([row[i] for i in names])
        if known_as or (name and not ids and email is None):
            person = Person((known_as or [name])[0], name, known_as[1:], address)
            people.setdefault((name, *known_as), person)  # Some lists repeat a row per section.
    if not people:
        raise Refusal(f"{path} lists no students.")
    return list(people.values())


def _name(parts: list[str]) -> str:
    return ", ".join(filter(None, parts))
