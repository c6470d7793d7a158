"""Reads a notebook as students save it: any version, and not always valid."""

import json
from typing import Any

MAX_CELLS = 5000

_OTHER_FORMATS = {b"%PDF": "a PDF", b"<": "a web page", b"PK": "a zip or an office document"}


class NotANotebook(ValueError):
    """The text says what the file is instead, and reads on from its name: "is empty"."""


def parse(content: bytes) -> dict[str, Any]:
    """Return the whole notebook in format 4. nbformat would refuse much that Jupyter opens.

    The notebook and each cell have a dict as `metadata`. A cell has one string as `cell_type` and
    as `source`, and where it has them, a list of dicts as `outputs` and a dict as `attachments`.
    """
    try:
        notebook = json.loads(content, strict=False)
    except (ValueError, RecursionError) as error:
        raise NotANotebook(_what_it_is(content)) from error
    try:
        if "worksheets" in notebook:
            import nbformat

            notebook = nbformat.convert(nbformat.reader.reads(json.dumps(notebook)), 4)
        if not isinstance(cells := notebook["cells"], list):
            raise TypeError(cells)
        cells = [_cell(cell) for cell in cells[: MAX_CELLS + 1]]
    except Exception as error:  # Any shape of JSON can arrive, and nbformat raises many things.
        raise NotANotebook("is JSON, but not a notebook") from error
    if len(cells) > MAX_CELLS:
        raise NotANotebook(f"has more than {MAX_CELLS:,} cells")
    return {**notebook, "cells": cells, "metadata": mapping(notebook.get("metadata"))}


def serialise(notebook: dict[str, Any]) -> bytes:
    """Lay a notebook out as Jupyter saves it."""
    cells = [{**c, "source": c["source"].splitlines(keepends=True)} for c in notebook["cells"]]
    saved = json.dumps({**notebook, "cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{saved}\n".encode(errors="backslashreplace")


def text(value: Any) -> str:
    """Join nbformat's lists of lines into text that can be stored."""
    joined = "".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return joined.replace("\r\n", "\n").encode(errors="replace").decode()


def mapping(value: Any) -> dict[str, Any]:
    """Return `value` if it is the dict that it should be, or else an empty one."""
    return value if isinstance(value, dict) else {}


def _cell(cell: dict[str, Any]) -> dict[str, Any]:
    cell["cell_type"] = text(cell.get("cell_type"))
    cell["source"] = text(cell.get("source")).removeprefix("\ufeff")
    cell["metadata"] = mapping(cell.get("metadata"))
    if "outputs" in cell:
        outputs = cell["outputs"]
        cell["outputs"] = list(map(mapping, outputs)) if isinstance(outputs, list) else []
    if "attachments" in cell:
        cell["attachments"] = mapping(cell["attachments"])
    return cell


def _what_it_is(content: bytes) -> str:
    start = content[:1000].removeprefix(b"\xef\xbb\xbf").lstrip()
    for signature, kind in _OTHER_FORMATS.items():
        if start.startswith(signature):
            return f"is {kind}, not a notebook"
    if start.startswith(b"{"):
        return "is cut off or damaged: it is not complete JSON"
    return "is not a notebook" if start else "is empty"
