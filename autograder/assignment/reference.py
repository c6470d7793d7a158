"""Copies the master's solution into the hidden tests that name it as `reference.NAME`."""

import ast
from collections.abc import Iterable
from contextlib import suppress

from autograder import dataflow
from mlcourse.answers import Cell, is_answer


class Reference:
    """The solved notebook's statements, from which a test takes those that it needs."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self._program: list[dataflow.Step] = []
        for cell in cells:
            if cell["cell_type"] == "code":
                with suppress(SyntaxError):
                    self._program += dataflow.steps(cell["source"], provided=not is_answer(cell))
        self._bound = {name for step in self._program for name in step.binds}

    def inline(self, test: str, hidden: bool) -> str:
        """Return the test with a local `reference`, in a scope apart from the student's names."""
        (function,) = ast.parse(test).body
        assert isinstance(function, ast.FunctionDef)
        if "reference" not in dataflow.steps(test)[0].reads:
            return test
        names = sorted({
            node.attr
            for node in ast.walk(function)
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "reference"
        })  # fmt: skip
        if not hidden:
            raise ValueError(f"the public test {function.name} uses the reference solution")
        if unknown := [name for name in names if name not in self._bound]:
            raise ValueError(f"{function.name} uses reference.{unknown[0]}, which nothing defines")
        scope, call = ast.parse(
            "def _reference():\n"
            "    from types import SimpleNamespace\n"
            f"    return SimpleNamespace({', '.join(f'{name}={name}' for name in names)})\n"
            "reference = _reference()"
        ).body
        assert isinstance(scope, ast.FunctionDef)
        positions = sorted(dataflow.needed(self._program, names))
        scope.body[:0] = [node for position in positions for node in self._program[position].nodes]
        function.body[:0] = [scope, call]
        return ast.unparse(function)
