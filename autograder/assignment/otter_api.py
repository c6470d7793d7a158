"""Every use of Otter's internals. `tests/assignment/test_otter_contract.py` holds them to it."""

import json
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import nbformat
import yaml

from autograder.assignment.imports import sparing
from autograder.assignment.model import Case, Notebook

with sparing(
    postponed=["dill", "ipylab", "nbconvert", "pandas"],
    absent=["jupyter_client", "jupyter_server", "tornado"],
):
    from otter import generate
    from otter.assign import blocks, solutions, utils
    from otter.assign.assignment import Assignment as Config
    from otter.assign.notebook_transformer import NotebookTransformer
    from otter.assign.tests_manager import AssignmentTestsManager
    from otter.test_files import ExceptionTestFile
from autograder.files import write

MasterError = (utils.AssignNotebookFormatException, AssertionError, TypeError, ValueError)


@dataclass(frozen=True)
class MasterCell:
    """A cell of the master, and where Otter takes it to be."""

    number: int
    cell: Any
    question: dict[str, Any] | None  # The config of the question around it.
    block: str | None  # "question", "prompt", "solution" or "tests".
    dropped: bool  # Otter leaves it out of every notebook.
    fenced: bool  # Its cell in the master mixes text with an `otter` fence.


def outline(master: nbformat.NotebookNode) -> list[MasterCell]:
    """Return the master's content cells, without those that only open and close blocks."""
    found, open_blocks, question = [], list[str](), None
    for number, original in enumerate(master.cells, 1):
        pieces = unfenced([original])
        for cell in pieces:
            dropped = utils.is_ignore_cell(cell)
            begins, ends = (None, None) if dropped else (_edge(cell, False), _edge(cell, True))
            if begins:
                open_blocks.append(begins)
                question = _config(cell.source, number) if begins == "question" else question
            elif ends:
                del open_blocks[-1:]
            elif not blocks.is_assignment_config_cell(cell):
                block = open_blocks[-1] if open_blocks else None
                inside = question if block else None
                found.append(MasterCell(number, cell, inside, block, dropped, len(pieces) > 1))
    return found


def unfenced(cells: list[nbformat.NotebookNode]) -> list[nbformat.NotebookNode]:
    """Give each `otter`-fenced block of a Markdown cell a raw cell of its own."""
    return blocks.extract_all_fenced_otter_cells(cells)


def without_solutions(source: str) -> str:
    """Return a solution cell as students get it."""
    lines = solutions.remove_ignored_lines(source.split("\n"))
    return "\n".join(solutions.replace_solutions(lines, "python"))


class Assign:
    """One run of Otter Assign, in memory. Cells keep the metadata that they have in the master."""

    def __init__(self, master: nbformat.NotebookNode, path: Path) -> None:
        self.config = Config(require_valid_keys=True)
        self.config.master, self.config.lang = path.with_suffix(".ipynb"), "python"
        self._tests = AssignmentTestsManager(self.config)
        with chdir(path.parent):
            self._views = NotebookTransformer(self.config, self._tests).transform_notebook(master)

    @property
    def doctests(self) -> bool:
        return bool(self.config.tests.ok_format) and self._tests.any_tests()

    @property
    def seeding(self) -> tuple[int | None, str | None]:
        if self.config.seed and self.config.seed.variable:
            return self.config.seed.autograder_value, self.config.seed.variable
        settings = self.config.generate
        return (settings.seed, settings.seed_variable) if settings else (None, None)

    def notebook(self, solved: bool) -> Notebook:
        view = self._views.transformed_nb if solved else self._views._get_sanitized_nb()
        self._views._add_nbmeta_config(view)
        return json.loads(json.dumps(view))

    def rewrite_tests(
        self, question: str, sources: list[str], edit: Callable[[str, bool], str]
    ) -> None:
        """Replace each of the question's tests by `edit(source, hidden)`."""
        for case, source in zip(self._tests._tests_by_question[question], sources, strict=True):
            case.body = edit(source, case.hidden)

    def note_on_pass(self, question: str, note: str) -> None:
        """Add to what a student reads when the last public test passes."""
        for case in [c for c in self._tests._tests_by_question[question] if not c.hidden][-1:]:
            case.success_message = f"{case.success_message or ''} {note}".strip()

    def test_file(self, question: str, hidden: bool) -> str:
        """Return a question's test file, with or without its hidden tests; empty if it has none."""
        info = self._tests._create_test_file_info(question)
        if not info["test_cases"]:
            return ""
        if not hidden:
            scored = ExceptionTestFile.resolve_test_file_points(info["points"], info["test_cases"])
            info |= {"points": None, "test_cases": [c for c in scored if not c.hidden]}
        return self._tests._format_test(**info)

    def cases(self, question: str) -> tuple[Case, ...]:
        """Return the tests and their points as `otter run` would load them."""
        if not (text := self.test_file(question, hidden=True)):
            return ()
        written = self._tests._tests_by_question[question]
        sources = {case.body.split("def ", 1)[1].split("(")[0]: case.body for case in written}
        return tuple(
            Case(
                name := c.body.test_func.__name__,
                sources[name],
                c.hidden,
                c.points,
                c.failure_message,
            )
            for c in ExceptionTestFile.from_string(text).test_cases
        )


def autograder_zip(
    tests: dict[str, str], config: dict[str, Any], requirements: list[str]
) -> dict[str, bytes]:
    """Return the content of the zip that `otter generate` makes. Support files go in `files/`."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        inputs = {f"tests/{name}.py": text.encode() for name, text in tests.items()}
        inputs["otter_config.json"] = json.dumps(config).encode()
        inputs["requirements.txt"] = "\n".join(requirements).encode()
        write(Path(), inputs)
        generate.main(python_version="3.11")
        with zipfile.ZipFile("autograder.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}


@lru_cache(maxsize=200)  # A release outlines a master twice, and YAML is slow.
def _config(source: str, number: int) -> dict[str, Any]:
    try:
        config = blocks.get_cell_config(nbformat.NotebookNode(cell_type="raw", source=source))
    except yaml.YAMLError as error:
        raise ValueError(f"cell {number}: the question's config is not YAML: {error}") from error
    if not isinstance(config, dict) or "name" not in config:
        raise ValueError(f"cell {number}: the question's config has no `name:` line")
    return config


def _edge(cell: nbformat.NotebookNode, end: bool) -> str | None:
    kinds = (kind for kind in blocks.BlockType if blocks.is_block_boundary_cell(cell, kind, end))
    return next((kind.value for kind in kinds), None)
