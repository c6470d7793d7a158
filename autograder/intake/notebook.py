"""Reads a notebook as students hand them in: any version, and not always valid."""

import json
import re
from dataclasses import dataclass
from typing import Any

from autograder.intake.entries import Entry, Unreadable
from mlcourse.answers import Cell

CHECKPOINTS = ".ipynb_checkpoints"
MAX_CELLS = 5000
MAX_CODE_MB = 5

_NOTEBOOK_START = re.compile(
    rb'\W{0,3}\s*\{\s*"(cells|metadata|nbformat|nbformat_minor|worksheets)"'
)
_OTHER_FORMATS = {b"%PDF": "a PDF", b"<": "a web page", b"PK": "a zip or an office document"}


@dataclass(frozen=True)
class StudentNotebook:
    cells: list[Cell]
    lesson: str | None  # The assignment that its metadata names.


def may_be_notebook(entry: Entry) -> bool:
    try:
        return ".ipynb" in entry.name.lower() or bool(_NOTEBOOK_START.match(entry.read(200)))
    except Unreadable:
        return False


def read_notebook(content: bytes, name: str) -> StudentNotebook:
    """Return cells in nbformat 4 with one string as source, or raise Unreadable."""
    try:
        document = json.loads(content, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"{name} {_what_it_is(content)}") from error
    try:
        if "worksheets" in document:
            import nbformat

            document = nbformat.convert(nbformat.reader.reads(json.dumps(document)), 4)
        if len(document["cells"]) > MAX_CELLS:
            raise Unreadable(f"{name} has more than {MAX_CELLS:,} cells")
        cells = [_cell(cell) for cell in document["cells"]]
        lesson = _mapping(_mapping(document.get("metadata")).get("otter")).get("assignment_name")
    except Unreadable:
        raise
    except Exception as error:  # Any shape of JSON can arrive, and nbformat raises many things.
        raise Unreadable(f"{name} is JSON, but not a notebook") from error
    if (
        sum(len(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        > MAX_CODE_MB << 20
    ):
        raise Unreadable(f"{name} holds more than {MAX_CODE_MB} MB of code")
    return StudentNotebook(cells, lesson if isinstance(lesson, str) else None)


def text(value: Any) -> str:
    """Join nbformat's lists of lines into text that can be stored."""
    joined = "".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return joined.replace("\r\n", "\n").encode(errors="replace").decode()


def _cell(cell: dict[str, Any]) -> Cell:
    tags, outputs = _mapping(cell.get("metadata")).get("tags"), cell.get("outputs")
    return {
        "cell_type": text(cell.get("cell_type")),
        "id": text(cell.get("id")),
        "source": text(cell.get("source")).removeprefix("\ufeff"),
        "metadata": {"tags": tags if isinstance(tags, list) else []},
        "outputs": [_mapping(output) for output in outputs] if isinstance(outputs, list) else [],
        "attachments": _mapping(cell.get("attachments")),
    }


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _what_it_is(content: bytes) -> str:
    start = content[:1000].removeprefix(b"\xef\xbb\xbf").lstrip()
    for signature, kind in _OTHER_FORMATS.items():
        if start.startswith(signature):
            return f"is {kind}, not a notebook"
    if start.startswith(b"{"):
        return "is cut off or damaged: it is not complete JSON"
    return "is not a notebook" if start else "is empty"
