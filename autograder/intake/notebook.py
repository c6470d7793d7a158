"""Reads a student's notebook within limits, so that no file can exhaust the grader."""

import re
from contextlib import suppress
from dataclasses import dataclass

from msgspec import DecodeError, Raw, Struct, json

from autograder.intake.entries import Entry, Unreadable
from mlcourse.answers import Cell
from mlcourse.notebook import NotANotebook, mapping, parse, text

MAX_CODE_MB = 5
MAX_WORDS = 1_000_000
MAX_SAVED_OUTPUT_MB = 10  # Of one cell. More is left out.
MAX_VALUES = 5_000_000  # In the JSON, apart from such output.

_START = re.compile(rb'\W{0,3}\s*\{\s*"(cells|metadata|nbformat|nbformat_minor|worksheets)"')
_NOTHING = Raw(b"null")


class _CellOutline(Struct):
    cell_type: Raw
    source: Raw = _NOTHING
    id: Raw = _NOTHING
    metadata: Raw = _NOTHING
    attachments: Raw = _NOTHING
    outputs: Raw = _NOTHING


class _Outline(Struct):
    """A notebook whose parts are still JSON."""

    cells: list[_CellOutline]
    metadata: Raw = _NOTHING


@dataclass(frozen=True)
class StudentNotebook:
    cells: list[Cell]
    lesson: str | None  # The assignment that its metadata names.


def may_be_notebook(entry: Entry) -> bool:
    try:
        return ".ipynb" in entry.name.lower() or bool(_START.match(entry.read(200)))
    except Unreadable:
        return False


def read_notebook(content: bytes, name: str) -> StudentNotebook:
    """Return cells in nbformat 4 with one string as source, or raise Unreadable."""
    if len(content) > MAX_SAVED_OUTPUT_MB << 20 and b"{" in content[:100]:
        content = _without_huge_outputs(content)
        if content.count(b",") + content.count(b"[") + content.count(b"{") > MAX_VALUES:
            raise Unreadable(f"{name} holds more than {MAX_VALUES:,} values")
    try:
        notebook = parse(content)
    except NotANotebook as error:
        raise Unreadable(f"{name} {error}") from error
    cells = notebook["cells"]
    if not any(cell["source"].strip() for cell in cells):
        raise Unreadable(f"{name} is an empty notebook")
    if sum(len(c["source"]) for c in cells if c["cell_type"] == "code") > MAX_CODE_MB << 20:
        raise Unreadable(f"{name} holds more than {MAX_CODE_MB} MB of code")
    sources = " ".join(cell["source"] for cell in cells)
    if len(sources) > MAX_WORDS and len(sources.split(None, MAX_WORDS)) > MAX_WORDS:
        raise Unreadable(f"{name} holds more than {MAX_WORDS:,} words")
    for cell in cells:
        if not isinstance(cell["metadata"].get("tags", []), list):
            del cell["metadata"]["tags"]
    lesson = mapping(notebook["metadata"].get("otter")).get("assignment_name")
    return StudentNotebook(cells, text(lesson)[:100] if isinstance(lesson, str) else None)


def _without_huge_outputs(content: bytes) -> bytes:
    """Cut out what endless printing leaves, without making an object of each line."""
    with suppress(DecodeError, UnicodeError, RecursionError):
        notebook = json.decode(content.removeprefix(b"\xef\xbb\xbf"), type=_Outline)
        for cell in notebook.cells:
            if len(cell.outputs) > MAX_SAVED_OUTPUT_MB << 20:
                cell.outputs = _NOTHING
        return json.encode(notebook)
    return content
