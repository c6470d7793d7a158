"""Finds the slips in a master that Otter would turn into a leak or a broken test without a word."""

import ast
import re
import tokenize
from collections.abc import Iterator
from io import StringIO
from pathlib import Path

from nbformat import NotebookNode

from autograder import dataflow
from autograder.assignment import otter_api
from autograder.assignment.model import Assignment
from autograder.assignment.otter_api import MasterCell
from autograder.errors import Refusal

_LIKE_A_MARKER = re.compile(
    r"#+\s*((begin|end)[\s_-]*(solution|prompt)\b.*|solution(\s+no\s+prompt)?\W*)$", re.IGNORECASE
)
_LIKE_A_BLOCK = re.compile(r"\W*(begin|end)[\W_]*(solution|tests|question)", re.IGNORECASE)
_FILE_NAME = re.compile(r'[^./\\:*?"<>|][^/\\:*?"<>|]*')
_BLOCK_MARKER = re.compile(r"\s*# (BEGIN SOLUTION( NO PROMPT)?|END SOLUTION)\s*")
_LINE_MARKER = re.compile(r".*\S.*# ?SOLUTION\s*|.*# (SOLUTION NO PROMPT|(BEGIN|END) PROMPT)\s*")
_SCAFFOLD = re.compile(r"^[^\n]*# BEGIN PROMPT.*?# END PROMPT[^\n]*", re.DOTALL | re.MULTILINE)
_MESSAGE = re.compile(r"^(?:success|failure)_message:\s*(.*)", re.MULTILINE)


def cell_faults(path: Path, master: NotebookNode) -> Iterator[str]:
    """Yield a message, naming the cell, for each fault that shows in the master's text."""
    tests: set[tuple[str, str]] = set()
    try:
        outline = otter_api.outline(master)
    except ValueError as error:
        raise Refusal(f"{path.name}, {error}") from error
    for entry in outline:
        try:
            faults = list(_faults(entry, tests))
        except (SyntaxError, tokenize.TokenError, AssertionError) as error:
            faults = [f"it is not valid Python, or its markers do not pair up ({error})"]
        first_line = entry.cell.source.strip().split("\n")[0][:60]
        yield from (
            f"{path.name}, cell {entry.number} ({first_line}): {fault}." for fault in faults
        )


def question_faults(assignment: Assignment) -> Iterator[str]:
    """Yield a message for each question whose name or points will not do."""
    for name in (assignment.name, *(question.name for question in assignment.questions)):
        if not _FILE_NAME.fullmatch(name):
            yield f"{assignment.name}: `{name}` cannot be a file name. Use letters, digits and `_`."
    for question in assignment.questions:
        where, ids = f"{assignment.name}, question {question.name}", [i.id for i in question.rubric]
        if not question.points:
            yield f"{where}: it is worth 0 points, so any answer would pass."
        if question.rubric and abs(sum(i.points for i in question.rubric) - question.points) > 1e-6:
            yield f"{where}: its rubric does not add up to its {question.points:g} points."
        if len(set(ids)) < len(ids):
            yield f"{where}: two rubric items share an id."


def _faults(entry: MasterCell, tests: set[tuple[str, str]]) -> Iterator[str]:
    kind, source = entry.cell.cell_type, entry.cell.source
    if entry.dropped:
        if not re.fullmatch(r"#+\s*ignore\s*#*\s*", source.split("\n")[0], re.IGNORECASE):
            yield "Otter drops a cell that starts with `# ignore`. Reword the comment"
    elif kind == "raw" and entry.block == "solution":
        yield "a raw cell or an `otter` fence inside a solution block goes to students"
    elif kind == "raw" and _LIKE_A_BLOCK.match(source):
        yield "Otter does not recognise this block marker. Write it as `# BEGIN SOLUTION`"
    elif entry.block == "solution" and entry.fenced:
        yield "give the `otter` fences around a solution cells of their own"
    elif entry.block == "tests" and kind == "code":
        yield from _test_faults(entry, tests)
    elif kind == "code":
        yield from _marker_faults(source, entry.block == "solution")
    elif entry.block != "solution" and re.search(r"(BEGIN|END) SOLUTION|# ?SOLUTION\b", source):
        yield "a solution marker in text has no effect. Use a solution block"


def _marker_faults(source: str, in_solution: bool) -> Iterator[str]:
    lines = source.split("\n")
    markers = [(n, line) for n, line in enumerate(lines, 1) if _LIKE_A_MARKER.search(line)]
    for number, line in markers:
        if not (_BLOCK_MARKER.fullmatch(line) or _LINE_MARKER.fullmatch(line)):
            yield f"Otter does not recognise the marker on line {number}: `{line.strip()}`"
            return
        if not in_solution:
            yield f"line {number} is marked as a solution outside a solution block"
            return
    if in_solution:
        marked = {n for n, line in markers if re.search(r"\S.*# ?SOLUTION", line)}
        for statement in _logical_lines(source):
            if statement & marked and not statement <= marked:
                yield f"only a part of the statement on line {min(statement)} is marked"
                return
        starter = otter_api.without_solutions(_SCAFFOLD.sub("", source))
        for node in _given_away(dataflow.parse(starter)[1].body):
            yield (
                f"`{ast.unparse(node).splitlines()[0]}` is not marked and would go to students. "
                "Mark it, or put it between `# BEGIN PROMPT` and `# END PROMPT`"
            )


def _logical_lines(source: str) -> Iterator[set[int]]:
    """Yield the numbers of the lines that hold each statement."""
    lines: set[int] = set()
    for token in tokenize.generate_tokens(StringIO(source).readline):
        if token.type == tokenize.NEWLINE:
            yield lines
            lines = set()
        elif token.string.strip() and token.type != tokenize.COMMENT:
            lines |= set(range(token.start[0], token.end[0] + 1))


def _given_away(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the statements of a starter cell that are more than a frame to fill in."""
    for node in body:
        match node:
            case ast.FunctionDef() | ast.ClassDef():
                yield from _given_away(node.body)
            case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Raise():
                pass
            case ast.Expr(ast.Constant() | ast.Name()) | ast.Return(None | ast.Name()):
                pass
            case ast.Return(ast.Tuple(parts)) if all(isinstance(p, ast.Name) for p in parts):
                pass
            case ast.Assign(value=ast.Constant(value)) if value is ...:
                pass
            case _:
                yield node


def _test_faults(entry: MasterCell, tests: set[tuple[str, str]]) -> Iterator[str]:
    source = entry.cell.source
    first = source.split("\n")[0].strip().lower()
    if re.match(r"#.*\bhidden\b", first) and not re.fullmatch(r"[# ]+hidden( test)?[# ]*", first):
        yield "the word `hidden` in its first comment hides it. Write `# HIDDEN`, or reword it"
    for message in _MESSAGE.findall(source):
        if re.search(r'["\\]', message[1:-1] if re.fullmatch('".*"', message) else message):
            yield 'a `"` or a backslash in a message makes an invalid test file'
    for function in ast.parse(source).body:
        if isinstance(function, ast.FunctionDef):
            key = (str((entry.question or {}).get("name")), function.name)
            if key in tests:
                yield f"a second test named {function.name} replaces the first"
            if any(parameter.arg == "reference" for parameter in function.args.args):
                yield "`reference` is not a parameter: use `reference.NAME` in the test's body"
            tests.add(key)
