"""One submission's code, kept running: after a hang or a crash a new fork takes over."""

import re
import shutil
from collections.abc import Iterable
from typing import Any

import msgspec

from autograder.judge.fork import Fork
from autograder.judge.meter import Meter, Stopped
from autograder.judge.results import CellNote
from autograder.judge.warm import WarmProcess
from autograder.sandbox.channel import Failure
from autograder.sandbox.peer import Remote
from autograder.sandbox.setup import Limits
from autograder.sandbox.wire import CannotCross

MAX_RESTARTS = 50
_LACKS = ("ModuleNotFoundError", "FileNotFoundError", "PermissionError")
_PNG = b"\x89PNG\r\n\x1a\n"
_MAX_FIGURE_BYTES = 20 * 2**20


class _Ran(msgspec.Struct):
    failures: list[Failure]
    figures: list[bytes]
    functions: dict[str, Any]


class Attempt:
    def __init__(self, warm: WarmProcess, limits: Limits, full: bool) -> None:
        self._warm, self._limits, self._full = warm, limits, full
        self._fork: Fork | None = None
        self.meter = Meter(limits)

    def take_up(self, cells: dict[int, str], tested: Iterable[str]) -> None:
        """Begin a notebook. A second one shares the fork of the first, so both must be staff's."""
        self._cells, self._tested = cells, sorted(tested)
        self._skip: list[tuple[int, int]] = []
        self._functions: dict[str, Remote] = {}
        self._hopeless: Stopped | None = None
        self.notes: dict[tuple[int, int], CellNote] = {}
        self.figures: tuple[bytes, ...] | None = None
        self.meter.total = 0
        if self._fork and not self._fork.stopped:
            self._run_notebook(self._fork)

    def running(self) -> Fork:
        """Return a fork that has run the notebook. Raises Stopped if none can."""
        while not self._fork or self._fork.stopped:
            self.close()
            if self._hopeless:
                raise self._hopeless
            self._fork = Fork(self._warm, self.meter, self._quote)
            self._run_notebook(self._fork)
        return self._fork

    def value(self, name: str) -> Any:
        """Return what the notebook has bound to `name`, or None."""
        assert self._fork
        return self._functions.get(name) or self._fork.ask("fetch", name)

    def lacks_something(self, failure: BaseException) -> bool:
        """Say whether a test may have failed for want of what the student's own machine has."""
        cause = failure.__cause__ or failure
        noted = any(note.message.startswith(_LACKS) for note in self.notes.values())
        return type(cause).__name__ in _LACKS or (noted and isinstance(cause, NameError))

    def close(self) -> None:
        if fork := self._fork:
            self._fork = None
            full_disk = shutil.disk_usage(self._warm.home).free < 2**20
            fork.close()
            if fork.stopped:  # That was the student's doing only if the warm process is well.
                Fork(self._warm, Meter(self._limits), self._quote).close()
            if full_disk and shutil.disk_usage(self._warm.home).free < self._limits.disk_mb << 20:
                raise OSError("the disk that holds the scratch folders is full")

    def _run_notebook(self, fork: Fork) -> None:
        at = (0, 0)

        def announce(cell: int, line: int, needed: bool) -> None:
            nonlocal at
            # Student code can call this too, so it may only move on through the notebook.
            if (
                cell in self._cells
                and at < (cell, line)
                and line in range(len(self._cells[cell]) + 1)
            ):
                at = (int(cell), int(line))
                self.meter.allow(self._limits.cell_seconds if needed else self._limits.test_seconds)

        self.meter.allow(self._limits.cell_seconds)
        try:
            reply = fork.ask("run", self._cells, self._tested, self._skip, self._full, announce)
            self._keep(msgspec.convert(reply, _Ran))
        except (Stopped, CannotCross, Exception) as error:
            stop = fork.stopped = error if isinstance(error, Stopped) else Stopped("broke Python")
            self._note(*at, f"This {stop}, so it was left out.")
            if (
                self.meter.exhausted
                or at in (*self._skip, (0, 0))
                or len(self._skip) > MAX_RESTARTS
            ):
                self._hopeless = stop
            self._skip.append(at)

    def _keep(self, ran: _Ran) -> None:
        self._functions = {n: f for n, f in ran.functions.items() if isinstance(f, Remote)}
        if self.figures is None:
            fit = self._full and sum(map(len, ran.figures)) < _MAX_FIGURE_BYTES
            self.figures = tuple(image for image in ran.figures if fit and image.startswith(_PNG))
            for failure in ran.failures[:100]:
                self._note(failure.cell, failure.line, f"{failure.name}: {failure.message}"[:2000])

    def _note(self, cell: int, line: int, message: str) -> None:
        if self.figures is None or (cell, line) not in self.notes:
            self.notes[cell, line] = CellNote(cell, line, self._line(cell, line), message)

    def _line(self, cell: int, line: int) -> str:
        lines = re.split(r"\r\n|\r|\n", self._cells.get(cell, ""))
        return lines[line - 1].strip()[:300] if 0 < line <= len(lines) else ""

    def _quote(self, cell: int, line: int) -> str:
        text = self._line(cell, line)
        return f"cell {cell}, line {line}: {text}" if text else ""
