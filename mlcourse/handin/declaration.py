"""Reads the cell at the top of a lesson: name, collaborators, sources and honour statement."""

import re

from mlcourse.answers import Cell, question_of
from mlcourse.handin.lesson import Work

QUESTION = "declaration"
_LABEL = re.compile(
    r"^\**(Name|Collaborators|Sources|Honour statement)(?::\*\*|\*\*:|:)", re.MULTILINE | re.I
)


def blanks(work: Work) -> list[str]:
    """Return the fields that are empty or as they were released."""
    released, typed = _released(work), _fields(work.cells_of(QUESTION))
    if work.cells_of(QUESTION):  # Whoever rewrote a label has dealt with it.
        return [label for label, text in typed.items() if text in ("", released.get(label))]
    return list(released)


def name(work: Work) -> str:
    """Return what the student gave as their name, if anything."""
    typed = _fields(work.cells_of(QUESTION)).get("Name", "")
    typed = typed.replace(_released(work).get("Name", "").strip("*"), "")
    return typed.strip("*_ \n").split("\n")[0].strip("*_ ")


def _released(work: Work) -> dict[str, str]:
    return _fields([cell for cell in work.release.cells if question_of(cell) == QUESTION])


def _fields(cells: list[Cell]) -> dict[str, str]:
    _, *parts = _LABEL.split("\n".join(cell["source"] for cell in cells))
    return {label.capitalize(): text.strip() for label, text in zip(parts[::2], parts[1::2])}
