"""Which names a notebook's statements bind and read, and so which statements an answer needs."""

import __future__

import ast
import re
import symtable
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

# Magics that only watch the code they wrap. Unwrapped, it keeps its names and line numbers.
_WATCHERS = re.compile(r"\A(\s*)%%(?:time|capture|prun)\b.*|^([ \t]*)%time +", re.MULTILINE)
_GLOBAL_RANDOM = re.compile(r"\brandom\.(?!default_rng|Generator|SeedSequence)")
_RANDOM_STATE = "<random state>"
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


@dataclass(frozen=True)
class Step:
    """Top-level statements that run together, with the global names that they touch."""

    nodes: tuple[ast.stmt, ...]
    binds: frozenset[str]
    reads: frozenset[str]
    provided: bool = False

    @property
    def line(self) -> int:
        return self.nodes[0].lineno

    @property
    def only_defines(self) -> bool:
        return all(isinstance(node, _DEFINITIONS) for node in self.nodes)

    @property
    def imports(self) -> bool:
        return any(isinstance(node, ast.Import | ast.ImportFrom) for node in self.nodes)

    @cached_property
    def definitions(self) -> frozenset[str]:
        """The names bound by `def`, `class` and `import`."""
        names = set()
        for node in self.nodes:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                names.add(node.name)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                names |= {alias.asname or alias.name.split(".")[0] for alias in node.names}
        return frozenset(names)

    def run(self, namespace: dict[str, object], filename: str) -> None:
        is_lazy = namespace.get("annotations") is __future__.annotations  # It lasts, as in Jupyter.
        flags = is_lazy * __future__.annotations.compiler_flag
        exec(compile(ast.Module(list(self.nodes), []), filename, "exec", flags), namespace)


def parse(source: str) -> tuple[str, ast.Module]:
    """Return a cell as plain Python, and its tree. Raises SyntaxError."""
    try:
        return source, ast.parse(source)
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        unwrapped = _WATCHERS.sub(lambda found: found[1] or found[2] or "", source)
        blank_lines = unwrapped[: len(unwrapped) - len(unwrapped.lstrip())].count("\n")
        python = "\n" * blank_lines + TransformerManager().transform_cell(unwrapped)
        return python, ast.parse(python)


def steps(source: str, provided: bool = False) -> list[Step]:
    """Split a cell into its statements; those that share a line stay together."""
    python, tree = parse(source)
    lines = re.split(r"\r\n|\r|\n", python)
    groups: list[list[ast.stmt]] = []
    for node in tree.body:
        if groups and node.lineno == groups[-1][-1].end_lineno:
            groups[-1].append(node)
        else:
            groups.append([node])
    starts = [0, *(group[-1].end_lineno for group in groups)]
    return [
        Step(tuple(group), *_global_names("\n".join(lines[start:end])), provided)
        for group, start, end in zip(groups, starts, starts[1:])
    ]


def merged(parts: Sequence[Step]) -> Step:
    """Join steps that must run together or not at all."""
    if len(parts) == 1:
        return parts[0]
    return Step(
        nodes=tuple(node for part in parts for node in part.nodes),
        binds=frozenset().union(*(part.binds for part in parts)),
        reads=frozenset().union(*(part.reads for part in parts)),
        provided=parts[0].provided,
    )


def data_names(program: Sequence[Step]) -> set[str]:
    """Return the names of values that can change in place: not modules, functions or classes."""
    return {_RANDOM_STATE}.union(*(step.binds - step.definitions for step in program))


def needed(program: Sequence[Step], names: Iterable[str], given: Iterable[int] = ()) -> set[int]:
    """Return the positions of the steps on which `names` and the `given` steps may depend.

    A step counts if it binds a name in use, or could change data in place before a later use.
    """
    data = data_names(program)
    last_use = dict.fromkeys(names, -1)
    tested, chosen, pending = data & last_use.keys(), set[int](), set(given)
    while True:
        for position in pending:
            step = program[position]
            when = len(program) if step.definitions else position  # A function reads when called.
            last_use |= {name: max(when, last_use.get(name, -1)) for name in step.reads}
        chosen |= pending
        pending = {
            position
            for position, step in enumerate(program)
            if position not in chosen
            and (
                not last_use.keys().isdisjoint(step.binds)
                or any(last_use.get(name, -1) > position for name in step.reads & data)
                or (not step.provided and not tested.isdisjoint(step.reads))
            )
        }
        if not pending:
            return chosen


def settings(program: Sequence[Step]) -> list[int]:
    """Return the provided steps that may matter anywhere: imports, `sys` and calls on modules."""
    modules = set[str]().union(*(step.definitions for step in program if step.imports))
    others = set[str]().union(*(step.binds for step in program)) - modules
    return [
        position
        for position, step in enumerate(program)
        if step.provided
        and (step.imports or "sys" in step.reads or not (step.binds or step.reads & others))
    ]


def _global_names(python: str) -> tuple[frozenset[str], frozenset[str]]:
    binds, reads = set(), {_RANDOM_STATE} if _GLOBAL_RANDOM.search(python) else set()
    tables = [top := symtable.symtable(python, "cell", "exec")]
    for table in tables:
        tables += table.get_children()
        for symbol in table.get_symbols():
            if table is top or (symbol.is_global() and not _is_own(symbol)):
                if symbol.is_assigned() or symbol.is_imported():
                    binds.add(symbol.get_name())
                if symbol.is_referenced():
                    reads.add(symbol.get_name())
    return frozenset(binds), frozenset(reads)


def _is_own(symbol: symtable.Symbol) -> bool:
    """`symtable` mistakes the locals of a function named "top" for globals."""
    return (symbol.is_assigned() or symbol.is_parameter()) and not symbol.is_declared_global()
