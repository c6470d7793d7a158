"""Reads a lesson's mistakes and alternative answers."""

import tomllib
from pathlib import Path

import msgspec

from autograder.assignment.model import Variant
from autograder.errors import Refusal


class _Alternative(msgspec.Struct, forbid_unknown_fields=True):
    question: str
    name: str
    code: str | None = None
    replace: list[tuple[str, str]] = []


class _Mistake(_Alternative, kw_only=True):
    hint: str


class _File(msgspec.Struct, forbid_unknown_fields=True):
    mistake: list[_Mistake] = []
    alternative: list[_Alternative] = []


def read_variants(path: Path, solutions: dict[str, list[str]]) -> tuple[Variant, ...]:
    """Apply each entry of the file, if there is one, to its question's solved cells."""
    if not path.is_file():
        return ()
    try:
        entries = msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), _File)
        return tuple(_apply(entry, solutions) for entry in entries.mistake + entries.alternative)
    except (ValueError, msgspec.ValidationError) as error:
        raise Refusal(f"{path}: {error}") from error


def _apply(entry: _Alternative, solutions: dict[str, list[str]]) -> Variant:
    where = f"{entry.question}/{entry.name}"
    if entry.question not in solutions:
        raise ValueError(f"{where}: the master has no such question")
    if (entry.code is None) == (not entry.replace):
        raise ValueError(f"{where}: give either `code` or `replace`")
    source = entry.code or "\n\n".join(solutions[entry.question])
    for old, new in entry.replace:
        if source.count(old) != 1:
            raise ValueError(f"{where}: {old!r} occurs {source.count(old)} times in the solution")
        source = source.replace(old, new)
    return Variant(entry.question, entry.name, source, getattr(entry, "hint", None))
