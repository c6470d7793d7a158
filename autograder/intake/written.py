"""Cuts a student's written answers, with their pictures, out of the notebook for marking."""

import binascii
import hashlib
from itertools import islice
from typing import Any

from msgspec import Struct

from autograder.assignment.model import Assignment
from autograder.intake.choice import Choice
from mlcourse.answers import PLACEHOLDER, Cell, text_of
from mlcourse.notebook import mapping, text

DECLARATION = "declaration"  # Of collaborators. It is shown to markers, but is no question.
MAX_IMAGES_MB = 50  # Of one student.
MAX_OUTPUT = 5000  # Characters of one cell's printed output.
_MAX_FIGURES = 6
_MAX_OUTPUTS = 50
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")


class Image(Struct, frozen=True):
    mime: str  # As the student's file claims it.
    content: bytes


class Part(Struct, frozen=True):
    """One cell of an answer. Images are named by their digest."""

    kind: str
    source: str
    attachments: dict[str, str] = {}
    figures: tuple[str, ...] = ()
    output: str = ""


class WrittenAnswer(Struct, frozen=True):
    digest: str  # Changes when the student changes what they wrote or pasted.
    parts: tuple[Part, ...]
    sure: bool  # If not, the parts are the whole region around the question.
    untouched: bool
    figures: tuple[str, ...] = ()  # The student's figures just above the question.


class WrittenWork:
    """One student's answers by question, and the images that they name."""

    def __init__(self, assignment: Assignment, choice: Choice) -> None:
        self.images: dict[str, Image] = {}
        self.answers: dict[str, WrittenAnswer] = {}
        self._room = MAX_IMAGES_MB << 20
        questions = [question.name for question in assignment.written]
        for question in questions + [DECLARATION] * (DECLARATION in choice.answers):
            found = choice.answers.get(question)
            positions = found.cells if found else ()
            parts = tuple(self._part(choice.cells[position]) for position in positions)
            content = [
                (text_of({"source": p.source}), sorted(p.attachments.values())) for p in parts
            ]
            self.answers[question] = WrittenAnswer(
                hashlib.sha256(repr(content).encode()).hexdigest(),
                parts,
                sure=bool(found and found.sure),
                untouched=bool(found and found.untouched),
                figures=self._figures_above(choice.cells, positions[0]) if positions else (),
            )

    def _part(self, cell: Cell) -> Part:
        attachments = cell.get("attachments", {})
        pasted = {text(name): self._keep(mapping(bundle)) for name, bundle in attachments.items()}
        printed = (text(o.get("text") or _data(o).get("text/plain")) for o in _outputs(cell))
        return Part(
            cell["cell_type"],
            cell["source"].replace(PLACEHOLDER, ""),
            {name: digest for name, digest in pasted.items() if digest},
            self._figures(cell),
            "".join(printed)[:MAX_OUTPUT],
        )

    def _figures_above(self, cells: list[Cell], position: int) -> tuple[str, ...]:
        """The nearest figures, looking back no further than the prompt and a few cells."""
        nearby = cells[max(0, position - 5) : position]
        bundles = [_data(output) for cell in nearby for output in _outputs(cell)]
        nearest = islice(filter(None, map(self._keep, reversed(bundles))), _MAX_FIGURES)
        return tuple(nearest)[::-1]

    def _figures(self, cell: Cell) -> tuple[str, ...]:
        return tuple(filter(None, (self._keep(_data(output)) for output in _outputs(cell))))

    def _keep(self, bundle: dict[str, Any]) -> str | None:
        mime = next((m for m in _PICTURES if m in bundle), None)
        if mime is None:
            return None
        encoded = text(bundle[mime])
        try:
            content = encoded.encode() if "<" in encoded[:200] else binascii.a2b_base64(encoded)
        except ValueError:
            return None
        digest = hashlib.sha256(content).hexdigest()
        if digest not in self.images:
            if len(content) > self._room:
                return None
            self._room -= len(content)
            self.images[digest] = Image(mime, content)
        return digest


def _data(output: dict[str, Any]) -> dict[str, Any]:
    return mapping(output.get("data"))


def _outputs(cell: Cell) -> list[dict[str, Any]]:
    return cell.get("outputs", [])[:_MAX_OUTPUTS]
