"""Decides which of a test's parameters are the student's, and computes the others."""

import ast
import copy
import re
from contextlib import suppress
from dataclasses import replace
from types import FunctionType, ModuleType
from typing import Any

from autograder import dataflow
from autograder.assignment.model import Assignment, Case, Question
from autograder.dataflow import Step
from autograder.errors import Refusal
from autograder.sandbox import randomness
from mlcourse.answers import is_answer, question_of


def parameters(case: Case) -> list[str]:
    (function,) = ast.parse(case.source).body
    assert isinstance(function, ast.FunctionDef)
    return [parameter.arg for parameter in function.args.args + function.args.kwonlyargs]


class Provided:
    """The judge's own values: all that the master's answers neither bind nor feed into."""

    def __init__(self, assignment: Assignment) -> None:
        program, cells, ends = _program(assignment)
        theirs = {name for step in program if not step.provided for name in step.binds}
        ours: list[int] = []
        bound: set[str] = set()
        self._own: dict[str, set[str]] = {}
        self.tested: dict[str, set[str]] = {}
        data = dataflow.data_names(program)
        for position, step in enumerate([*program, None]):
            for question in (q for q in assignment.coded if ends[q.name] == position):
                names = _names_used(question, bound | theirs)
                self._own[question.name] = names & (bound - theirs)
                self.tested[question.name] = names - self._own[question.name]
            if step and step.provided and theirs.isdisjoint(step.reads):
                ours.append(position)
                bound |= step.binds
            elif step:
                theirs |= step.binds | (_changed_in_place(step) & data)
        self._namespace: dict[str, Any] = {"__name__": "provided"}
        self._snapshots: dict[str, dict[str, Any]] = {}
        self._evaluate(assignment, {p: program[p] for p in ours}, cells, ends)

    def fresh(self, question: str) -> dict[str, Any]:
        """Return new copies of the question's provided values, as at its place in the master."""
        values = {name: _copy(value) for name, value in self._snapshots[question].items()}
        self._namespace.update(values)  # Provided functions see the same copies.
        return {name: values[name] for name in self._own[question] if name in values}

    def _evaluate(
        self, assignment: Assignment, ours: dict[int, Step], cells: list[int], ends: dict[str, int]
    ) -> None:
        positions, steps = list(ours), list(ours.values())
        chosen = {name: dataflow.needed(steps, own) for name, own in self._own.items()}
        on_path = [i for i, step in enumerate(steps) if "sys" in step.reads and not step.binds]
        pending = sorted(dataflow.needed(steps, (), on_path).union(*chosen.values()))
        previous = -1
        for question in assignment.coded:
            while pending and positions[pending[0]] < ends[question.name]:
                index = pending.pop(0)
                if (cell := cells[positions[index]]) != previous:
                    randomness.seed_cell(self._namespace, assignment.seed, assignment.seed_variable)
                previous = cell
                try:
                    steps[index].run(self._namespace, f"<master cell {cell}>")
                except Exception as error:
                    line = ast.unparse(steps[index].nodes[0]).splitlines()[0]
                    raise Refusal(f"The master's statement `{line}` fails: {error!r}") from error
            reached = {name for i in chosen[question.name] for name in steps[i].binds}
            self._snapshots[question.name] = {
                name: _copy(self._namespace[name]) for name in reached & self._namespace.keys()
            }


def _program(assignment: Assignment) -> tuple[list[Step], list[int], dict[str, int]]:
    """Return the solved notebook's steps, the cell of each, and where each question ends."""
    starters = "\n".join(cell["source"] for cell in assignment.blank["cells"] if is_answer(cell))
    program, cells, ends = list[Step](), list[int](), dict[str, int]()
    for number, cell in enumerate(assignment.solved["cells"], 1):
        if cell["cell_type"] == "code":
            with suppress(SyntaxError):
                for step in dataflow.steps(cell["source"]):
                    given = not is_answer(cell) or _is_given_import(step, starters)
                    program.append(replace(step, provided=given))
                    cells.append(number)
        ends[question_of(cell) or ""] = len(program)
    return program, cells, {q.name: ends.get(q.name, len(program)) for q in assignment.coded}


def _is_given_import(step: Step, starters: str) -> bool:
    """A module is the judge's own even where an answer cell imports it."""
    return all(
        isinstance(node, ast.Import)
        or (isinstance(node, ast.ImportFrom) and ast.unparse(node) in starters)
        for node in step.nodes
    )


def _names_used(question: Question, known: set[str]) -> set[str]:
    """A test that takes `env` may use any name that it mentions."""
    names = set()
    for case in question.cases:
        names |= (asked := set(parameters(case)))
        if "env" in asked:
            names |= known.intersection(re.findall(r"\w+", case.source))
    return names - {"env"}


def _changed_in_place(step: Step) -> set[str]:
    """The names in `x[i] = ...`, `x.a = ...` and `x.method(...)` as a statement."""
    names = set()
    for node in (n for top in step.nodes if not step.only_defines for n in ast.walk(top)):
        match node:
            case (
                ast.Subscript(ast.Name(name), ctx=ast.Store())
                | ast.Attribute(ast.Name(name), ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
            ):
                names.add(name)
    return names


def _copy(value: Any) -> Any:
    if isinstance(value, ModuleType | FunctionType):
        return value
    try:
        return copy.deepcopy(value)
    except TypeError:  # An open file, say.
        return value
