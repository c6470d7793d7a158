"""Writing cells that stay what they are in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]{0,40}[-=+@＝＋－＠]|\s{41})")


def text_cell(text: str) -> str:
    """Keep text from being read as a formula, also by a spreadsheet that splits it at `;`."""
    return text if text == "-" else _FORMULA.sub(r"\1'", text)


def number_cell(number: float | None) -> str:
    return "" if number is None else f"{round(number, 5):.12g}"


def csv_bytes(rows: Iterable[Iterable[str]], encoding: str = "utf-8") -> bytes:
    csv.writer(buffer := io.StringIO()).writerows(rows)
    return buffer.getvalue().encode(encoding)
