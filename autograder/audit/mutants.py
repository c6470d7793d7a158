"""Small mechanical edits to a reference solution, to find what its tests do not notice."""

import ast
import copy
from collections.abc import Iterator

from autograder.assignment.model import Assignment, Variant

_OPERATORS: dict[type, type] = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult,
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd,
    ast.USub: ast.UAdd, ast.And: ast.Or, ast.Or: ast.And,
}  # fmt: skip
_PAIRS = "sum:mean max:min maximum:minimum argmax:argmin any:all zeros:ones ceil:floor"
_NAMES = {a: b for pair in _PAIRS.split() for a, b in (pair.split(":"), pair.split(":")[::-1])}


def mutants(assignment: Assignment) -> Iterator[Variant]:
    """Yield each coded question's solution with one edit. The name is the line as edited."""
    solutions = assignment.solutions()
    for question in assignment.coded:
        tree = ast.parse("\n\n".join(solutions.get(question.name, [])))
        original = ast.unparse(tree).splitlines()
        for position in range(len(list(ast.walk(tree)))):
            mutant = copy.deepcopy(tree)
            if _edit(list(ast.walk(mutant))[position]):
                source = ast.unparse(mutant)
                old, new = next(p for p in zip(original, source.splitlines()) if p[0] != p[1])
                yield Variant(question.name, f"{old.strip()}  ->  {new.strip()}", source)


def _edit(node: ast.AST) -> bool:
    match node:
        case ast.BinOp() | ast.AugAssign() | ast.UnaryOp() | ast.BoolOp() if (
            type(node.op) in _OPERATORS
        ):
            node.op = _OPERATORS[type(node.op)]()
        case ast.Compare(ops=[first, *_]) if type(first) in _OPERATORS:
            node.ops[0] = _OPERATORS[type(first)]()
        case ast.Constant(bool(value)):
            node.value = not value
        case ast.Constant(int(value) | float(value)):
            node.value = 0 if value == 1 else value + 1  # This also swaps axes 0 and 1.
        case ast.Attribute(attr=name) if name in _NAMES:
            node.attr = _NAMES[name]
        case ast.Attribute(attr="T"):
            node.attr = "real"  # For a real array, no transpose.
        case _:
            return False
    return True
