"""Runs one student's notebook, statement by statement, and then hands out its names."""

import ast
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from itertools import takewhile
from typing import Any

import msgspec
from IPython.core.error import UsageError

from autograder import dataflow
from autograder.dataflow import Step
from autograder.sandbox import randomness
from autograder.sandbox.channel import Failure
from autograder.sandbox.peer import CELL_FILE, describe
from autograder.sandbox.shell import Figures
from mlcourse.answers import text_of

# These come from being graded, not from the student's mistake: the rest of the cell still runs.
_NOT_THEIR_FAULT = (ImportError, OSError, EOFError, SystemExit, UsageError)
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
MAX_FAILURES = 100


class Runner:
    """Made once in the warm process, from the released notebook's provided cells."""

    def __init__(
        self,
        namespace: dict[str, Any],
        provided: Iterable[str],
        seed: tuple[int | None, str | None],
    ) -> None:
        self._namespace, self._seed = namespace, seed
        self._unused = dict(namespace)
        self._steps = cache(dataflow.steps)  # The known mistakes differ in one cell each.
        self._figures = Figures()
        self._absent: set[str] = set()  # What skipped or excused statements would have bound.
        self._provided: dict[str, list[Step]] = {}
        for source in provided:
            with suppress(SyntaxError):
                self._provided[text_of({"source": source})] = dataflow.steps(source, provided=True)

    def preload(self, starters: Iterable[str]) -> None:
        """Import what the release imports, so that no fork has to."""
        steps = [step for cell in self._provided.values() for step in cell]
        for source in starters:
            with suppress(SyntaxError):
                steps += dataflow.steps(source)
        for step in steps:
            if step.imports and step.only_defines:
                with suppress(Exception):
                    step.run({}, "<release>")
        self._figures.show()

    def run(
        self,
        cells: dict[int, str],
        tested: list[str],
        skip: list[tuple[int, int]],
        full: bool,
        announce: Callable[[int, int, bool], None],
    ) -> dict[str, Any]:
        """Run the numbered cells, leaving out the statements at `skip` (cell, line).

        `announce(cell, line, needed)` comes before each statement that could hang or crash.
        """
        self._namespace.clear()
        self._namespace.update(self._unused)
        self._absent.clear()
        randomness.seed_everything(0)
        self._figures.keep = full
        failures: list[Failure] = []
        program = self._parse(cells, failures)
        needed = self._needed([steps for _, steps in program], tested)
        previous, abandoned = 0, 0
        for position, (cell, steps) in enumerate(program):
            if cell != previous:
                self._show_figures()
                randomness.seed_cell(self._namespace, *self._seed)
            previous, wanted = cell, full or position in needed
            for step in steps:
                if (step.provided and not wanted) or (cell, step.line) in skip:
                    self._absent |= step.binds
                elif cell != abandoned:
                    if not _is_harmless(step):
                        announce(cell, step.line, wanted)
                    abandoned = abandoned if self._run_step(step, cell, failures) else cell
        self._show_figures()
        return {
            "failures": [msgspec.structs.astuple(failure) for failure in failures[:MAX_FAILURES]],
            "figures": self._figures.images,
            "functions": {name: f for name in tested if callable(f := self.fetch(name))},
        }

    def fetch(self, name: str) -> Any:
        return self._namespace.get(name)

    def has(self, name: str) -> bool:
        return name in self._namespace

    def _parse(
        self, cells: dict[int, str], failures: list[Failure]
    ) -> list[tuple[int, list[Step]]]:
        """Below its opening imports, a provided cell is run or skipped whole."""
        program = []
        for cell, source in cells.items():
            if provided := self._provided.get(text_of({"source": source})):
                opening = list(takewhile(lambda step: step.imports, provided))
                program += [(cell, steps) for steps in (opening, provided[len(opening) :]) if steps]
                continue
            try:
                program += [(cell, [step]) for step in self._steps(source)]
            except _UNPARSABLE as error:
                name, line = type(error).__name__, getattr(error, "lineno", None) or 1
                failures.append(Failure(name, name, str(getattr(error, "msg", error)), cell, line))
        return program

    def _needed(self, program: list[list[Step]], tested: list[str]) -> set[int]:
        units = [dataflow.merged(steps) for steps in program]
        return dataflow.needed(units, tested, dataflow.settings(units))

    def _run_step(self, step: Step, cell: int, failures: list[Failure]) -> bool:
        """Return whether the rest of the cell should run."""
        try:
            step.run(self._namespace, CELL_FILE.format(cell))
        except MemoryError:
            raise
        except BaseException as error:
            follows = isinstance(error, NameError) and error.name in self._absent
            if not follows:
                failures.append(describe(error))
                failures[-1].cell, failures[-1].line = cell, _own_line(failures[-1], cell, step)
            if not follows and not isinstance(error, _NOT_THEIR_FAULT):
                return False
            self._absent |= step.binds
            if len(step.nodes) == 1 and isinstance(step.nodes[0], ast.Import):
                self._import_the_rest(step.nodes[0])
        return True

    def _import_the_rest(self, statement: ast.Import) -> None:
        for alias in statement.names:
            with suppress(ImportError):
                exec(f"import {ast.unparse(alias)}", self._namespace)

    def _show_figures(self) -> None:
        with suppress(Exception):
            self._figures.show()


def _own_line(failure: Failure, cell: int, step: Step) -> int:
    return failure.line if failure.cell == cell else step.line


def _is_harmless(step: Step) -> bool:
    """A provided import or a plain `def` cannot hang."""
    return (step.provided and step.only_defines) or all(
        isinstance(node, ast.FunctionDef)
        and not node.decorator_list
        and all(
            isinstance(d, ast.Constant | None) for d in node.args.defaults + node.args.kw_defaults
        )
        for node in step.nodes
    )
