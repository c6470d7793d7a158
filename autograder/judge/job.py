"""What a judge is given."""

from collections.abc import Sequence
from dataclasses import dataclass

from mlcourse.answers import Cell


@dataclass(frozen=True)
class Job:
    """A notebook's code cells, by number. Only an audit sets the rest."""

    cells: dict[int, str]
    only: str | None = None  # One question instead of all.
    seed: int = 0
    explain_hidden: bool = False  # Word hidden failures in full: never for a student's eyes.


def code_cells(cells: Sequence[Cell]) -> dict[int, str]:
    """Return the sources to run, by their cell's number in the notebook."""
    return {
        number: cell["source"]
        for number, cell in enumerate(cells, 1)
        if cell["cell_type"] == "code" and "otter_ignore" not in cell["metadata"].get("tags", ())
    }
