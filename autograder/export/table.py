"""Reads a CSV file as spreadsheets save it: any separator, title rows, empty rows, padding."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bs4.dammit import UnicodeDammit

from autograder.errors import Refusal

MAX_MB = 100
_TITLE_ROWS = 30
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GROUPED = re.compile(r"\d{1,3}([,.'\s])\d{3}(\1\d{3})*")


@dataclass
class Table:
    path: Path
    header: list[str]
    rows: list[list[str]]  # Each as long as the header.

    def columns(self, pattern: str) -> list[int]:
        return [i for i, title in enumerate(self.header) if is_titled(title, pattern)]

    def column(self, pattern: str) -> int | None:
        return next(iter(self.columns(pattern)), None)


def is_titled(title: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, squeezed(title)))


def squeezed(title: str) -> str:
    """Drop a title's case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", title.casefold())


def read_table(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    """Return what lies under the header. `expected` ends the sentence "PATH is not ..."."""
    text = _text(path)
    csv.field_size_limit(MAX_MB << 20)
    found = {
        separator: header
        for separator in ",;\t|"
        if (header := next(filter(is_header, islice(_rows(text, separator), _TITLE_ROWS)), None))
    }
    if not found:
        raise Refusal(f"{path} is not {expected}.")
    separator = max(found, key=lambda separator: len(found[separator]))
    header = found[separator]
    titled = [position for position, title in enumerate(header) if title]
    start, end = titled[0], titled[-1] + 1
    rows, body = _rows(text, separator, strict=True), []
    try:
        next(row for row in rows if row == header)
        for row in rows:
            if any(row[len(header) :]):
                raise Refusal(
                    f"{path}: the row that starts {row[start][:60]!r} has more cells than the "
                    f"header. Put quotes around a cell that holds {separator!r}."
                )
            if row != header and any(cells := row[start:end]):
                body.append(cells + [""] * (end - start - len(cells)))
    except csv.Error as error:
        raise Refusal(f"{path} is cut short, or has a quote that is never closed.") from error
    return Table(path, header[start:end], body)


def number(cell: str) -> float | None:
    """Read points. As in Canvas, the last `.` or `,` is the decimal mark."""
    found = re.fullmatch(r"(-?[\d.,]*?)(?:[.,](\d+))?", re.sub(r"[\s']", "", cell[:40]), re.ASCII)
    whole = re.sub(r"[.,]", "", found[1]) if found else ""
    return float(f"{whole}.{found[2] or 0}") if found and (whole.strip("-") or found[2]) else None


def plain_id(cell: str) -> str:
    """Undo what a spreadsheet does to an id that it takes for a number, or is told not to."""
    cell = re.sub(r"""^'|^="(.*)"$""", r"\1", cell)
    if _GROUPED.fullmatch(cell):
        return re.sub(r"\D", "", cell)
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell)


def whole_id(table: Table, cell: str) -> str:
    """Return `plain_id`, unless digits have been lost for good."""
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", cell, re.IGNORECASE):
        raise Refusal(
            f"{table.path}: a spreadsheet has rounded an id to {cell}. "
            "Use the file as it was downloaded, or format that column as text."
        )
    return plain_id(cell)


def _text(path: Path) -> str:
    if not path.is_file():
        raise Refusal(f"{path} is not a file.")
    if path.stat().st_size > MAX_MB << 20:
        raise Refusal(f"{path} is over {MAX_MB} MB, far more than a list of students needs.")
    content = path.read_bytes()
    if content.startswith(_WORKBOOKS):
        raise Refusal(f"{path} is a workbook or a zip. Save the sheet as CSV, and give that file.")
    return UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def _rows(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
        if any(cells := [cell.strip() for cell in row]):
            yield cells
