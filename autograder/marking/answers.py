"""A student's answer, laid out for the marker."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from markupsafe import Markup

from autograder.gradebook.book import Gradebook
from autograder.intake.written import Part, WrittenAnswer
from autograder.pages.markup import as_typed, render, without_picture_data
from mlcourse.answers import QUESTION_EDGE

MAX_CELLS = 100  # A longer answer is shown as it was typed, which takes no time.
MAX_CHARACTERS = 30_000
MAX_PICTURES = 60


@dataclass
class Picture:
    address: str
    is_drawing: bool  # An SVG, which can take for ever to draw.


class AnswerView:
    """The cells as HTML, each followed by those of its pictures that its text does not place."""

    def __init__(self, book: Gradebook, answer: WrittenAnswer, address: Callable[[str], str]):
        self._book, self._address = book, address
        self._room, self.left_out = MAX_PICTURES, 0
        self.sure, self.is_empty = answer.sure, not answer.parts
        self.source = source_of(answer)
        self.is_long = len(answer.parts) > MAX_CELLS or len(self.source) > MAX_CHARACTERS
        if self.is_long:
            digests = (d for p in answer.parts for d in (*p.attachments.values(), *p.figures))
            self.cells = [(as_typed(self.source), self.pictures(digests))]
        else:
            self.cells = [self._cell(part) for part in answer.parts]
        self.figures = self.pictures(answer.figures)

    def pictures(self, digests: Iterable[str]) -> list[Picture]:
        distinct = list(dict.fromkeys(digests))
        shown = distinct[: self._room]
        self._room -= len(shown)
        self.left_out += len(distinct) - len(shown)
        return [Picture(self._address(digest), self._is_drawing(digest)) for digest in shown]

    def _cell(self, part: Part) -> tuple[Markup, list[Picture]]:
        if part.kind == "markdown":
            named = list(part.attachments.items())[:MAX_PICTURES]
            placeable = {
                f"attachment:{name}": self._address(digest)
                for name, digest in named
                if not self._is_drawing(digest)
            }
            html = render(QUESTION_EDGE.sub("", part.source), placeable)
        else:
            html = as_typed(part.source)
        unplaced = [d for d in part.attachments.values() if self._address(d) not in html]
        output = as_typed(part.output) if part.output else ""
        return html + output, self.pictures([*unplaced, *part.figures])

    def _is_drawing(self, digest: str) -> bool:
        query = "SELECT 1 FROM images WHERE digest = ? AND mime = 'image/svg+xml'"
        return bool(self._book.db.execute(query, [digest]).fetchall())


def source_of(answer: WrittenAnswer) -> str:
    texts = (text for part in answer.parts for text in (part.source, part.output) if text)
    return without_picture_data("\n\n".join(texts))
