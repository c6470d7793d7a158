"""Writing cells that stay what they are in a spreadsheet."""

import csv
import io
from collections.abc import Iterable


def text_cell(text: str) -> str:
    """Keep text from being read as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def number_cell(number: float | None) -> str:
    return "" if number is None else f"{round(number, 5):.12g}"


def csv_bytes(rows: Iterable[Iterable[str]]) -> bytes:
    csv.writer(buffer := io.StringIO()).writerows(rows)
    return buffer.getvalue().encode()
