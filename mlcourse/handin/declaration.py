"""Reads the cell at the top of a lesson: name, collaborators, sources and honour statement."""

import re

from mlcourse.answers import Cell, question_of
from mlcourse.handin.lesson import Work

QUESTION = "declaration"
_FIELD = re.compile(r"\*\*([\w ]+):\*\*((?:(?!\*\*[\w ]+:\*\*).)*)", re.DOTALL)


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
    text = "\n".join(cell["source"] for cell in cells)
    return {label: value.strip() for label, value in _FIELD.findall(text)}
