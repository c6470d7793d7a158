"""Finds a student's answers in a notebook, however damaged, by lining it up with its release.

Cells are nbformat 4 dicts whose `source` is one string.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

Cell = Mapping[str, Any]

PLACEHOLDER = "_Type your answer here, replacing this text._"
_COMMENT = re.compile(r"<!-- (?:BEGIN|END) QUESTION -->")
_SIMILAR = 0.6  # The share of its words that an edited cell keeps.


@dataclass(frozen=True)
class Answer:
    """Where one question was answered. If not `sure`, `cells` is the whole region around it."""

    cells: tuple[int, ...]
    sure: bool
    untouched: bool


def question_of(cell: Cell) -> str | None:
    """Return the question that a released cell belongs to."""
    return cell["metadata"].get("mlcourse", {}).get("question")


def is_answer(cell: Cell) -> bool:
    """Say whether a released cell is one for the student to fill in."""
    return bool(cell["metadata"].get("mlcourse", {}).get("answer"))


def text_of(cell: Cell) -> str:
    """Return a cell's source without the differences that editors introduce."""
    return "\n".join(line.rstrip() for line in cell["source"].splitlines()).strip("\n")


def fingerprint(cells: Sequence[Cell]) -> str:
    """Return a digest that changes when somebody types into these cells or adds one."""
    return hashlib.sha256(repr([t for cell in cells if (t := text_of(cell))]).encode()).hexdigest()


def align(release: Sequence[Cell], cells: Sequence[Cell]) -> dict[int, int]:
    """Map the positions of released cells to those of their copies, edited or not, in `cells`."""
    pairs: dict[int, int] = {}
    for key in (_unique_text, lambda cell: cell.get("id")):
        ours, theirs = _index(release, key), _index(cells, key)
        taken = set(pairs.values())
        for value, i in ours.items():
            if i not in pairs and value in theirs and theirs[value] not in taken:
                pairs[i] = theirs[value]
    for i, cell in enumerate(release):
        if i not in pairs and not is_answer(cell):
            taken = set(pairs.values())
            free = [j for j in _gap(pairs, i, len(cells)) if j not in taken]
            likeness, j = max(((_likeness(cell, cells[j]), -j) for j in free), default=(0, 0))
            if likeness >= _SIMILAR:
                pairs[i] = -j
    return pairs


def find_answers(release: Sequence[Cell], cells: Sequence[Cell]) -> dict[str, Answer]:
    """Return what the student wrote between each question's prompt and the next given cell."""
    pairs = align(release, cells)
    given = {i: j for i, j in pairs.items() if not is_answer(release[i])}
    owners = {j: i for i, j in pairs.items()}
    slots: dict[str, list[int]] = {}
    for i, cell in enumerate(release):
        if is_answer(cell):
            slots.setdefault(question_of(cell) or "", []).append(i)

    answers = {}
    for question, own in slots.items():
        found, sure = {pairs[i] for i in own if i in pairs}, True
        for i in own:
            before, after = _neighbours(given, i, len(release))
            rivals = {question_of(c) for c in release[before + 1 : after] if is_answer(c)}
            gap = _gap(given, i, len(cells))
            loose = {j for j in gap if j not in owners}
            found |= loose
            in_order = after == len(release) or given[after] == gap.stop
            sure &= in_order and (rivals == {question} or not loose)
            # Some type their answer into the prompt above the answer cell or the text below it.
            for k in (before, after):
                if k in given and abs(k - i) == 1 and _was_added_to(release[k], cells[given[k]]):
                    found.add(given[k])
                    sure = False
        starters = {"", *(text_of(release[i]) for i in own)}
        written = [j for j in sorted(found) if _is_written(cells[j], starters)]
        answers[question] = Answer(tuple(written), sure, untouched=not written)
    return answers


def _neighbours(pairs: Mapping[int, int], i: int, size: int) -> tuple[int, int]:
    before = next((k for k in range(i - 1, -1, -1) if k in pairs), -1)
    return before, next((k for k in range(i + 1, size) if k in pairs), size)


def _gap(pairs: Mapping[int, int], i: int, size: int) -> range:
    """The student's cells from the copy of the last cell before `i` up to the next known one."""
    start = pairs.get(_neighbours(pairs, i, i)[0], -1) + 1
    return range(start, min((j for j in pairs.values() if j >= start), default=size))


def _unique_text(cell: Cell) -> str | None:
    text = text_of(cell)
    return text if text != PLACEHOLDER else None


def _index(cells: Sequence[Cell], key: Any) -> dict[str, int]:
    """Positions by key, for the keys that occur once."""
    seen: dict[str, list[int]] = {}
    for position, cell in enumerate(cells):
        if value := key(cell):
            seen.setdefault(value, []).append(position)
    return {value: positions[0] for value, positions in seen.items() if len(positions) == 1}


def _likeness(released: Cell, cell: Cell) -> float:
    if text_of(released) == text_of(cell):
        return 2
    ours = released["source"].split()
    theirs = cell["source"].split()[: 2 * len(ours) + 50]
    if len(ours) < 5 or released["cell_type"] != cell["cell_type"]:
        return 0
    kept = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return sum(block.size for block in kept if block.size > 2) / len(ours)


def _was_added_to(released: Cell, cell: Cell) -> bool:
    if released["cell_type"] != "markdown":
        return False
    ours, theirs = ("".join(_COMMENT.sub("", c["source"]).split()) for c in (released, cell))
    return len(theirs) > len(ours) or bool(cell.get("attachments") and theirs != ours)


def _is_written(cell: Cell, starters: set[str]) -> bool:
    return _COMMENT.sub("", text_of(cell)).strip("\n") not in starters
