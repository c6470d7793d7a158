"""Turns a master into an `Assignment`."""

import ast
import re
from collections import Counter
from pathlib import Path
from typing import Any

import msgspec
import nbformat
import yaml

from autograder.assignment import otter_api
from autograder.assignment.course_cells import with_course_cells
from autograder.assignment.lessons import mistakes_file
from autograder.assignment.model import Assignment, Notebook, Question, RubricItem
from autograder.assignment.otter_api import MasterCell
from autograder.assignment.reference import Reference
from autograder.assignment.variants import read_variants
from autograder.errors import Refusal
from mlcourse.answers import PLACEHOLDER, fingerprint, is_answer, question_of, released_id

_HEADING = re.compile(r"^#+ +(.+)", re.MULTILINE)
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_FAULTS = (*otter_api.MasterError, OSError, SyntaxError, yaml.YAMLError, msgspec.ValidationError)


def read_master(path: Path) -> nbformat.NotebookNode:
    """Read a master, whether Jupytext percent text or a notebook."""
    import jupytext  # After Otter, which has imported it without its server extension.

    try:
        text = path.read_text(encoding="utf-8-sig")
        master = jupytext.reads(text, "py:percent" if path.suffix.lower() == ".py" else "ipynb")
        return nbformat.NotebookNode(master, cells=master.cells)  # Any JSON object gets this far.
    except (*_FAULTS, AttributeError, nbformat.ValidationError) as error:
        raise Refusal(f"{path} cannot be read as an Otter master: {error}") from error


def load(path: Path, master: nbformat.NotebookNode | None = None) -> Assignment:
    """Run Otter Assign on the master at `path`. One that was already read is used up."""
    try:
        assignment = _assign(master or read_master(path), path)
    except _FAULTS as error:
        raise Refusal(f"{path}: {error}") from error
    variants = read_variants(mistakes_file(path), assignment.solutions())
    # In the very form that a gradebook gives back, so that the two hash alike.
    stored = msgspec.json.encode(msgspec.structs.replace(assignment, variants=variants))
    return msgspec.json.decode(stored, type=Assignment)


def _assign(master: nbformat.NotebookNode, path: Path) -> Assignment:
    sections = _label_cells(master)
    assign = otter_api.Assign(master, path)
    if assign.doctests:
        raise ValueError(
            "its tests are doctests, which cannot run apart from the student's code. Set "
            "`tests: {ok_format: false}` in the assignment config and make each test a function."
        )
    if not sections:
        raise ValueError("it has no Otter questions. Give the master, not a released notebook.")
    solved, blank = assign.notebook(solved=True), assign.notebook(solved=False)
    _label_placeholders(solved, blank)
    reference = Reference(solved["cells"])
    questions = tuple(_question(cells, assign, reference) for cells in sections.values())
    config = assign.config
    name = config.name or path.stem
    coded = [question.name for question in questions if question.cases]
    seed, seed_variable = assign.seeding
    return Assignment(
        name=name,
        title=_title(solved["cells"][:3], name),
        questions=questions,
        blank=_finished(blank, name, questions),
        solved=_finished(solved, name, questions),
        public_test_files={q: assign.test_file(q, hidden=False) for q in coded},
        test_files={q: assign.test_file(q, hidden=True) for q in coded},
        files=_read_files(path.parent, config.files),
        staff_files=_read_files(path.parent, config.autograder_files),
        inputs=(*config.files, *config.autograder_files, *filter(None, [config.config_file])),
        seed=seed,
        seed_variable=seed_variable,
    )


def _label_cells(master: nbformat.NotebookNode) -> dict[str, list[MasterCell]]:
    """Note each cell's question in its metadata, and return the cells by question."""
    master.cells = otter_api.unfenced(master.cells)
    sections: dict[str, list[MasterCell]] = {}
    for entry in otter_api.outline(master):
        if isinstance(entry.question, dict) and not entry.dropped:
            name = str(entry.question.get("name"))
            sections.setdefault(name, []).append(entry)
            if sections[name][0].question is not entry.question:
                raise ValueError(f"cell {entry.number}: a second question is named {name}")
            shown = "otter_include" in entry.cell.metadata.get("tags", ())
            answer = entry.block in ("solution", "prompt") and not shown
            entry.cell.metadata["mlcourse"] = {"question": name, "answer": answer}
    return sections


def _label_placeholders(solved: Notebook, blank: Notebook) -> None:
    """Otter adds a cell to type in before each written solution. The staff copy needs none."""
    cells = solved["cells"]
    is_new = [cell["source"] == PLACEHOLDER and not question_of(cell) for cell in cells]
    owners = (
        next(filter(None, map(question_of, cells[i:]))) for i, new in enumerate(is_new) if new
    )
    for cell in blank["cells"]:
        if cell["source"] == PLACEHOLDER and not question_of(cell):
            cell["metadata"]["mlcourse"] = {"question": next(owners), "answer": True}
    solved["cells"] = [cell for cell, new in zip(cells, is_new) if not new]


def _question(
    section: list[MasterCell], assign: otter_api.Assign, reference: Reference
) -> Question:
    config = section[0].question or {}
    name = config["name"]
    try:
        tests = [_function_text(e.cell.source) for e in section if e.block == "tests"]
        assign.rewrite_tests(name, tests, reference.inline)
        cases = assign.cases(name)
        rubric = msgspec.convert(config.get("rubric", ()), tuple[RubricItem, ...])
        points = sum(c.points for c in cases) if cases else float(config.get("points") or 0)
    except _FAULTS as error:
        raise ValueError(f"question {name}, from cell {section[0].number}: {error}") from error
    if hidden := sum(case.points for case in cases if case.hidden):
        assign.note_on_pass(name, f"Points that remain in hidden tests: {hidden:g} of {points:g}.")
    prompt, answer = ([e.cell for e in section if e.block == b] for b in ("question", "solution"))
    return Question(
        name=name,
        title=_title(prompt, name),
        points=round(points, 5),
        cases=cases,
        rubric=rubric,
        bonus=bool(config.get("bonus")),
        all_or_nothing=bool(config.get("all_or_nothing")),
        prompt=_as_markdown(prompt),
        model_answer=_as_markdown(answer),
        syllabus=config.get("syllabus", {}),
    )


def _function_text(test_cell: str) -> str:
    """Otter would print the function anew, in a way that depends on the version of Python."""
    functions = (node for node in ast.parse(test_cell).body if isinstance(node, ast.FunctionDef))
    return ast.get_source_segment(test_cell, next(functions)) or ""


def _finished(notebook: Notebook, name: str, questions: tuple[Question, ...]) -> Notebook:
    """Add the course's cells, and replace all that would differ from run to run."""
    cells = with_course_cells(notebook["cells"], name, questions)
    seen = Counter[str]()
    for cell in cells:
        cell["source"] = "".join(cell["source"])
        kept = ("mlcourse", "editable", "deletable", "otter", "tags")
        cell["metadata"] = {key: value for key, value in cell["metadata"].items() if key in kept}
        if cell["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
        # An answer cell keeps its id through a corrected release; any other, while its text stays.
        identity = f"answer {question_of(cell)}" if is_answer(cell) else cell["source"]
        seen[identity] += 1
        cell["id"] = released_id(identity, seen[identity])
    metadata = {
        "kernelspec": _KERNEL,
        "otter": {"assignment_name": name},
        "mlcourse": {"lesson": name, "fingerprint": fingerprint(cells)},
    }
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _title(cells: list[Any], default: str) -> str:
    texts = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    return next((found[1] for found in map(_HEADING.search, texts) if found), default)


def _as_markdown(cells: list[Any]) -> str:
    return "\n\n".join(
        f"```python\n{cell.source}\n```" if cell.cell_type == "code" else cell.source
        for cell in cells
    )


def _read_files(folder: Path, names: list[str]) -> dict[str, bytes]:
    files = {}
    for path in (folder / name for name in names):
        base = path.parent if path.is_dir() else folder
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            if ".." in file.relative_to(base).parts:
                raise ValueError(f"{file} is outside the master's folder")
            files[file.relative_to(base).as_posix()] = file.read_bytes()
    return files
