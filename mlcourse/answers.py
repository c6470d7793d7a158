"""Finds a student's answers in a notebook, however damaged, by lining it up with its release.

Cells are nbformat 4 dicts whose `source` is one string.
"""

import hashlib
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Any

Cell = Mapping[str, Any]

PLACEHOLDER = "_Type your answer here, replacing this text._"
QUESTION_EDGE = re.compile(r"<!-- (?:BEGIN|END) QUESTION -->")
_NEAR = 2  # Cells.
_BINDING = re.compile(r"^(?:def +(\w+)|(\w+) *=)", re.MULTILINE)
_SIMILAR = 0.5  # The share of its three-word phrases that an edited cell keeps.


@dataclass(frozen=True)
class Answer:
    """Where one question was answered. If not `sure`, `cells` is all that was typed around it."""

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
    return "\n".join(map(str.rstrip, cell["source"].splitlines())).strip("\n")


def bound_names(*cells: Cell) -> set[str]:
    """Return the functions and values that code cells define, also where they do not parse."""
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    return {function or value for function, value in _BINDING.findall(code)}


def fingerprint(cells: Sequence[Cell]) -> str:
    """Return a digest that changes when somebody types into these cells or adds one."""
    return hashlib.sha256(repr([t for cell in cells if (t := text_of(cell))]).encode()).hexdigest()


def released_id(identity: str, occurrence: int = 1) -> str:
    """Return a released cell's id. The identity of a provided cell is its source."""
    return hashlib.sha256(f"{occurrence} {identity}".encode(errors="replace")).hexdigest()[:12]


def is_pristine(cell: Cell) -> bool:
    """Say whether this is a provided cell as some release had it, perhaps an earlier one."""
    return cell.get("id") == released_id(cell["source"]) and not cell.get("attachments")


def align(release: Sequence[Cell], cells: Sequence[Cell]) -> dict[int, int]:
    """Map the positions of released cells to those of their copies, edited or not, in `cells`."""
    pairs: dict[int, int] = {}
    ours, theirs = _index(release, _id), _index(cells, _id)
    for key, i in ours.items():
        if key in theirs and release[i]["source"] == cells[theirs[key]]["source"]:
            pairs[i] = theirs[key]
    for key_of in (_given_source, _given_text, _id, _label):
        if len(pairs) < len(release) and (theirs := _index(cells, key_of, pairs.values())):
            ours = _index(release, key_of, pairs)
            pairs |= {i: theirs[key] for key, i in ours.items() if key in theirs}
    for match in (_by_elimination, _by_likeness, _by_text, _by_place):
        if len(pairs) < len(release):
            taken = set(pairs.values())
            for (a, x), (b, y) in pairwise(_in_order(pairs, len(release), len(cells))):
                if b > a + 1 and (missing := [i for i in range(a + 1, b) if i not in pairs]):
                    free = {j: cells[j] for j in range(x + 1, y) if j not in taken}
                    pairs |= match({i: release[i] for i in missing}, free, a)
    return pairs


def find_answers(release: Sequence[Cell], cells: Sequence[Cell]) -> dict[str, Answer]:
    """Return what the student wrote between each question's prompt and the next given cell."""
    search = _Search(release, cells)
    search.between_landmarks()
    search.behind_strays()
    search.inside_given_cells()
    search.anywhere()
    return {
        question: Answer(tuple(sorted(found)), question not in search.unsure, untouched=not found)
        for question, found in search.found.items()
    }


class _Search:
    """Positions `i`, `a` and `b` are in the release; `j`, `x` and `y` in the student's copy."""

    def __init__(self, release: Sequence[Cell], cells: Sequence[Cell]) -> None:
        self.release, self.cells, self.pairs = release, cells, align(release, cells)
        self.owners = {j: i for i, j in self.pairs.items()}
        self.slots = {i: question_of(c) or "" for i, c in enumerate(release) if is_answer(c)}
        self.found: dict[str, set[int]] = {question: set() for question in self.slots.values()}
        self.unsure: set[str] = set()
        # A cell that shows nothing is no landmark: students type on either side of it.
        self.given = {
            i: j
            for i, j in self.pairs.items()
            if i not in self.slots and QUESTION_EDGE.sub("", release[i]["source"]).strip()
        }
        self.landmarks = _in_order(self.given, len(release), len(cells))
        own = [j for j in range(len(cells)) if j not in self.owners]
        known = {text_of(c): i for i, c in enumerate(release) if i not in self.slots} if own else {}
        self.repeats = {j: known[text] for j in own if (text := text_of(cells[j])) in known}
        starters = {"", PLACEHOLDER, *(_squeezed(release[i]) for i in self.slots)}
        self.loose = {j for j in own if j not in self.repeats and _is_written(cells[j], starters)}
        self.extended = {
            j
            for i, j in self.pairs.items()
            if i not in self.slots and _was_added_to(release[i], cells[j])
        }
        self.filled = set()
        for i, question in self.slots.items():
            blank = {"", _squeezed(release[i])}
            if i in self.pairs and _is_written(cells[self.pairs[i]], blank):
                self.filled.add(self.pairs[i])
                self.found[question].add(self.pairs[i])

    def between_landmarks(self) -> None:
        """Claim the student's own cells for each question whose answer belongs there."""
        for (a, x), (b, y) in pairwise(self.landmarks):
            if slots := [i for i in range(a + 1, b) if i in self.slots]:
                questions, region = {self.slots[i] for i in slots}, range(x + 1, y)
                loose = self.loose.intersection(region)
                guests = [j for j in region if not a < self.owners.get(j, slots[0]) < b]
                mixed = len(questions) > 1 or guests
                unpaired = any(i not in self.pairs for i in slots)
                for question in questions:
                    self._claim(question, loose, sure=not (mixed and loose))
                    self._claim(question, self.filled.intersection(guests))
                    if mixed and unpaired:  # Its text may have been merged into another's cell.
                        self._claim(question, self.filled.intersection(region))
                    self.unsure |= {self.slots[i] for i in slots if self._is_outside(i, region)}

    def behind_strays(self) -> None:
        """Claim the cells that follow a moved or repeated prompt, or a moved answer."""
        placed = {j for _, j in self.landmarks}
        strays = {j: i for i, j in self.given.items() if j not in placed} | self.repeats
        moved = {j: i for j, i in self.owners.items() if self.slots.get(i) in self.unsure}
        for j, i in (strays | moved).items():
            if question := self.slots.get(i) or self.slots.get(i + 1):
                following = range(j + 1, len(self.cells))
                run = takewhile(
                    lambda k: k not in self.repeats and self.owners.get(k) not in self.given,
                    following,
                )
                self._claim(question, self.loose.intersection(run))

    def inside_given_cells(self) -> None:
        """Some type their answer into the prompt, or into the cell below the answer's."""
        for j in self.extended:
            i = self.owners[j]
            questions = {question_of(self.release[i]), self.slots.get(i + 1)}
            appended = text_of(self.cells[j]).startswith(text_of(self.release[i]))
            if not (appended and i + 1 in self.slots):
                questions.add(self.slots.get(i - 1))
            for question in self.found.keys() & questions:
                self._claim(question, {j})

    def anywhere(self) -> None:
        """Unless a written answer is surely found, add the prose that no other one needs."""
        written = {i: q for i, q in self.slots.items() if self._is_prose(i)}
        sure = [self.found[q] for q in written.values() if q not in self.unsure]
        needed = {j for found in sure if len(found) == 1 for j in found}
        typed = self.loose | self.extended | self.filled
        prose = {j for j in typed if self.cells[j]["cell_type"] != "code"}
        for i, question in written.items():
            if question not in self.unsure and self.found[question] & (prose | self.filled):
                continue
            self._claim(question, prose - needed)
            if i not in self.pairs:  # Its cell is gone: moved, or merged into a neighbour.
                self._claim(question, prose - self.filled)
                above = max(j for a, j in self.landmarks if a < i)
                self._claim(question, {j for j in typed if abs(j - above) <= _NEAR})

    def _claim(self, question: str, positions: set[int], sure: bool = False) -> None:
        if positions and not sure:
            self.unsure.add(question)
        self.found[question] |= positions

    def _is_outside(self, i: int, region: range) -> bool:
        return i in self.pairs and self.pairs[i] not in region

    def _is_prose(self, i: int) -> bool:
        return self.release[i]["cell_type"] == "markdown"


def _id(cell: Cell) -> object:
    return cell.get("id")


def _given_source(cell: Cell) -> object:
    return _distinctive(cell["source"])


def _given_text(cell: Cell) -> object:
    return _distinctive(text_of(cell))


def _distinctive(text: str) -> str | None:
    return text if text != PLACEHOLDER and not QUESTION_EDGE.fullmatch(text) else None


def _label(cell: Cell) -> object:
    label = (cell.get("metadata") or {}).get("mlcourse")
    return isinstance(label, dict) and label.get("answer") and label.get("question")


def _index(
    cells: Sequence[Cell], key_of: Callable[[Cell], object], paired: Iterable[int] = ()
) -> dict[str, int]:
    """The positions of unpaired cells by key, for the keys that occur once."""
    skipped, seen = set(paired), defaultdict(list)
    for position, cell in enumerate(cells):
        if position not in skipped and isinstance(key := key_of(cell), str) and key:
            seen[key].append(position)
    return {key: positions[0] for key, positions in seen.items() if len(positions) == 1}


def _in_order(pairs: Mapping[int, int], released: int, size: int) -> list[tuple[int, int]]:
    """The longest run of pairs that keep their order, from before the start to past the end."""
    ends: list[int] = []
    ranked = []
    for i, j in [(-1, -1), *sorted(pairs.items()), (released, size)]:
        rank = bisect_left(ends, j)
        ends[rank : rank + 1] = [j]
        ranked.append((rank, i, j))
    run: list[tuple[int, int]] = []
    for rank, i, j in reversed(ranked):
        if rank == len(ends) - len(run) - 1:
            run.append((i, j))
    return run[::-1]


def _by_elimination(missing: dict[int, Cell], free: dict[int, Cell], start: int) -> dict[int, int]:
    """The usual case, and a quick one: the only cell where only an answer cell belongs."""
    return _by_place(missing, free, start) if len(free) == 1 else {}


def _by_likeness(missing: dict[int, Cell], free: dict[int, Cell], start: int) -> dict[int, int]:
    """Pair edited cells with the released cells that they keep most of, the best first."""
    phrases = {i: _phrases(c) for i, c in missing.items() if c["source"] != PLACEHOLDER}
    holders = defaultdict(list)
    for i, held in phrases.items():
        for phrase in held if len(held) > 2 else ():
            holders[phrase].append(i)
    ranked = []
    for j, cell in free.items() if holders else ():
        for i, kept in Counter(i for p in _phrases(cell) for i in holders.get(p, ())).items():
            if (share := kept / len(phrases[i])) >= _SIMILAR:
                ranked.append((-share, i, j))
    pairs: dict[int, int] = {}
    taken = set()
    for _, i, j in sorted(ranked):
        if i not in pairs and j not in taken and missing[i]["cell_type"] == free[j]["cell_type"]:
            pairs[i] = j
            taken.add(j)
    return pairs


def _by_text(missing: dict[int, Cell], free: dict[int, Cell], start: int) -> dict[int, int]:
    """Pair cells whose text occurs more than once, in order."""
    copies = defaultdict(list)
    for j in reversed(free):
        copies[text_of(free[j])].append(j)
    return {i: same.pop() for i, cell in missing.items() if (same := copies[text_of(cell)])}


def _by_place(missing: dict[int, Cell], free: dict[int, Cell], start: int) -> dict[int, int]:
    """Pair an answer cell with the first of its kind below its prompt."""
    if (slot := missing.get(start + 1)) and is_answer(slot):
        for j, cell in free.items():
            if cell["cell_type"] == slot["cell_type"] and len(missing) == 1:
                return {start + 1: j} if not is_pristine(cell) else {}
    return {}


def _phrases(cell: Cell) -> set[tuple[str, str, str]]:
    words = QUESTION_EDGE.sub("", cell["source"]).split()
    return set(zip(words, words[1:], words[2:]))


def _squeezed(cell: Cell) -> str:
    return " ".join(QUESTION_EDGE.sub("", cell["source"]).split())


def _is_written(cell: Cell, starters: set[str]) -> bool:
    typed = _squeezed(cell) not in starters
    return bool(cell.get("attachments")) or (typed and not is_pristine(cell))


def _was_added_to(released: Cell, cell: Cell) -> bool:
    if released["source"] == cell["source"] or is_pristine(cell):
        return False
    return bool(Counter(_squeezed(cell).split()) - Counter(_squeezed(released).split()))
