"""Carries a student's answers and own cells into a corrected release of their lesson."""

import difflib
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from mlcourse.answers import (
    QUESTION_EDGE,
    Cell,
    align,
    bound_names,
    is_answer,
    is_pristine,
    text_of,
)

_GIVEN_METADATA = ("mlcourse", "editable", "deletable")
_SHOWN_LINES = 12


class Merge:
    """Nothing typed is dropped. `cells` began as `old` if that is `known`, or else as any release.

    The result has the order of `new`, and a student's own cell stays below the cell it followed.
    """

    def __init__(
        self, old: Sequence[Cell], new: Sequence[Cell], cells: Sequence[Cell], known: bool = True
    ) -> None:
        self._old, self._new, self._theirs, self._known = old, new, cells, known
        self._released = {text_of(cell) for cell in (*old, *new)}
        self._former = align(new, old)
        direct, earlier = align(new, cells), align(old, cells)
        free = {k: j for k, j in earlier.items() if j not in direct.values()}
        self._pairs = {i: free[k] for i, k in self._former.items() if k in free} | direct
        self.notes: list[str] = []  # What the student should look at.
        self.own = 0
        self.cells = list(map(_completed, self._merged()))

    def changes(self) -> Iterator[str]:
        """Yield what differs between the two releases."""
        for i, cell in enumerate(self._new):
            if i not in self._former:
                yield f"New: {_summary(cell)}"
            elif difference := _difference(self._old[self._former[i]], cell):
                yield f"Changed: {_summary(cell)}\n{difference}"
        for i in sorted(set(range(len(self._old))) - set(self._former.values())):
            yield f"Removed: {_summary(self._old[i])}"

    def _merged(self) -> Iterator[dict[str, Any]]:
        owners, below, anchor = {j: i for i, j in self._pairs.items()}, defaultdict(list), -1
        repeatable = {
            text_of(c) for c in self._new if c["cell_type"] == "code" and not is_answer(c)
        }
        for j, cell in enumerate(self._theirs):
            if j in owners:
                anchor = owners[j]
            elif self._is_typed(cell) or text_of(cell) in repeatable:
                below[anchor].append(_as_own(cell))
                self.own += 1
        bound = bound_names(*filter(self._is_typed, self._theirs))
        yield from below[-1]
        for i, released in enumerate(self._new):
            theirs = self._theirs[self._pairs[i]] if i in self._pairs else None
            if theirs and (self._is_typed(theirs) or text_of(theirs) == text_of(released)):
                yield from self._reconciled(i, theirs)
            elif theirs or not (is_answer(released) and bound_names(released) & bound):
                yield dict(released)
            else:  # The empty starter would replace the answer, which is in another cell.
                self.notes.append(f"Left out, as you define it elsewhere: {_summary(released)}")
            yield from below[i]

    def _reconciled(self, i: int, theirs: Cell) -> Iterator[dict[str, Any]]:
        released = self._new[i]
        same = i in self._former and text_of(self._old[self._former[i]]) == text_of(released)
        corrected = not same or not (self._known or is_answer(released))
        conflict = corrected and text_of(theirs) != text_of(released)
        if not conflict or is_answer(released):
            metadata = theirs["metadata"] | released["metadata"]
            yield {**theirs, "id": released["id"], "metadata": metadata}
            if conflict:
                self.notes.append(
                    f"Your answer is kept, but its starter changed: {_summary(released)}"
                )
            return
        self.notes.append(f"Your copy of this cell differs, so both are kept: {_summary(released)}")
        # The correction must run last, and typed text stay beside the answer cell it was meant for.
        follows_answer = i > 0 and is_answer(self._new[i - 1])
        is_prompt = i + 1 < len(self._new) and is_answer(self._new[i + 1])
        both = [_as_own(theirs), dict(released)]
        first = theirs["cell_type"] == "code" or (follows_answer and not is_prompt)
        yield from both if first else reversed(both)

    def _is_typed(self, cell: Cell) -> bool:
        is_new = text_of(cell) and text_of(cell) not in self._released and not is_pristine(cell)
        return bool(is_new or cell.get("attachments"))


def _as_own(cell: Cell) -> dict[str, Any]:
    """With a new id, since its own may be missing, repeated or a released cell's."""
    metadata = {k: v for k, v in cell["metadata"].items() if k not in _GIVEN_METADATA}
    return {**cell, "id": uuid.uuid4().hex, "metadata": metadata}


def _completed(cell: dict[str, Any]) -> dict[str, Any]:
    return {"outputs": [], "execution_count": None} | cell if cell["cell_type"] == "code" else cell


def _summary(cell: Cell) -> str:
    line = QUESTION_EDGE.sub("", cell["source"]).strip("# \n").split("\n")[0]
    return line if len(line) <= 70 else f"{line[:69]}…"


def _difference(old: Cell, new: Cell) -> str:
    lines = difflib.unified_diff(text_of(old).split("\n"), text_of(new).split("\n"), n=0)
    changed = [f"    {line[0]} {line[1:]}" for line in list(lines)[2:] if line[0] != "@"]
    return "\n".join(changed[:_SHOWN_LINES] + ["    …"] * (len(changed) > _SHOWN_LINES))
