"""The assignments as an nbgrader course. Each question's tests are one cell, named after it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from autograder.assignment.model import Assignment, Case, Notebook, Question
from autograder.release.files import Files, under
from autograder.release.support import helper_for
from mlcourse.answers import Cell, fingerprint, is_answer, question_of, released_id
from mlcourse.notebook import serialise

CONFIG = "nbgrader_config.py"

_SHIPPED = Path(__file__).with_name("shipped")
_SETUP = "from scoring import grader"
_HAND_IN = """\
## Hand in

Restart the kernel, run all cells and save. Then submit in the way that your course uses. Keep \
this notebook's file name and its answer cells: nbgrader finds your work by them."""

_MAKES_GRADER = re.compile(r"^grader = (otter\.Notebook|Grader)\(", re.MULTILINE)
_CHECKS = re.compile(r'grader\.check\(".*"\)')
_HANDS_IN = re.compile(r"(#.*\n)?grader\.(submit|export|check_all)\(.*\)")
_SOLUTION_MARKER = re.compile(r".*(BEGIN|END) SOLUTION.*\n?")
_REGION = re.compile(r"### BEGIN (SOLUTION|HIDDEN TESTS)\n.*?### END \1\n?", re.DOTALL)


def obstacle(assignment: Assignment) -> str | None:
    """Return why nbgrader could not give this assignment's scores, if there is a reason."""
    if assignment.staff_files:
        return "nbgrader would hand its autograder_files to students"
    if assignment.seed is not None:
        return "nbgrader cannot seed each cell as Otter does"
    return None


def course_files(assignments: Sequence[Assignment]) -> Files:
    """Return a course folder, in which `nbgrader generate_assignment NAME` is the next step."""
    files = {CONFIG: (_SHIPPED / CONFIG).read_bytes()}
    for assignment in assignments:
        notebook = {f"{assignment.name}.ipynb": serialise(source_notebook(assignment))}
        files |= under(f"source/{assignment.name}", _beside(assignment) | notebook)
    return files


def source_notebook(assignment: Assignment) -> Notebook:
    cells = list(_cells(assignment))
    metadata = {
        "kernelspec": assignment.blank["metadata"]["kernelspec"],
        "mlcourse": {"lesson": assignment.name, "fingerprint": fingerprint(cells)},
    }
    return {**assignment.blank, "cells": cells, "metadata": metadata}


def released_notebook(assignment: Assignment) -> Notebook:
    """Return the cells that `generate_assignment` makes with the course's configuration."""
    source = source_notebook(assignment)
    cells = [
        {**cell, "source": _REGION.sub("", cell["source"])}
        if "nbgrader" in cell["metadata"]
        else cell
        for cell in source["cells"]
    ]
    return {**source, "cells": cells}


def as_submission(assignment: Assignment, notebook: Notebook) -> Notebook:
    """Return nbgrader's released notebook with the answer cells of `notebook`, one of ours."""
    typed = (c for c in notebook["cells"] if is_answer(c) and c not in assignment.blank["cells"])
    answers = {cell.get("id"): cell["source"] for cell in typed}
    released = released_notebook(assignment)
    cells = [{**c, "source": answers.get(c["id"], c["source"])} for c in released["cells"]]
    return {**released, "cells": cells}


def _beside(assignment: Assignment) -> Files:
    """nbgrader copies these for every student, so the data set goes only where it is used."""
    code = "\n".join(c["source"] for c in assignment.solved["cells"] if c["cell_type"] == "code")
    helper = {
        name: content
        for name, content in helper_for(assignment).items()
        if not name.endswith(".npz") or Path(name).stem in code
    }
    return {**assignment.files, **helper, "scoring.py": (_SHIPPED / "scoring.py").read_bytes()}


def _cells(assignment: Assignment) -> Iterator[Cell]:
    cells = _without_otter(assignment.blank["cells"])
    questions = {question.name: question for question in assignment.questions}
    solutions = {name: iter(sources) for name, sources in assignment.solutions().items()}
    last = {question_of(cell): cell for cell in cells}
    answers = Counter[str]()
    for cell in cells:
        question = questions.get(question_of(cell) or "")
        if question and is_answer(cell):
            answers[question.name] += 1
            solution = (
                next(solutions.get(question.name, iter(())), "")
                if cell["cell_type"] == "code"
                else _model_answer(question)
            )
            yield _answer_cell(cell, question, answers[question.name], solution)
        else:
            yield cell
        if question and question.cases and last[question.name] is cell:
            yield _tests_cell(question)


def _without_otter(released: Sequence[Cell]) -> list[Cell]:
    """Swap the cells that make, check and hand in with our `grader` or Otter's."""
    cells = list[Cell]()
    for cell in released:
        generated = cell["cell_type"] == "code" and cell["metadata"].get("editable") is False
        if generated and _HANDS_IN.fullmatch(cell["source"]):
            ends = re.findall("<!-- END QUESTION -->\n*", cells[-1]["source"])
            text = "" if "check_all" in cell["source"] else _HAND_IN
            cells[-1] = {**cells[-1], "source": "".join([*ends, text])}
        elif not (generated and _CHECKS.fullmatch(cell["source"])):
            cells.append(cell)
    setup = _code_cell(_SETUP, _role("grader-setup", locked=True))
    makers = (i for i, cell in enumerate(cells) if _MAKES_GRADER.search(cell["source"]))
    at = next((i for i in makers if cells[i]["metadata"].get("editable") is False), None)
    return [setup, *cells] if at is None else [*cells[:at], setup, *cells[at + 1 :]]


def _answer_cell(cell: Cell, question: Question, number: int, solution: str) -> Cell:
    """The starter, then the solution. A written question's points go with its first cell."""
    if question.written:
        name = question.name if number == 1 else f"{question.name}-{number}"
        role = _role(name, solution=True, grade=True, points=question.points * (number == 1))
    else:
        role = _role(f"{question.name}-answer-{number}", solution=True)
    source = f"{cell['source']}\n{_region('SOLUTION', _SOLUTION_MARKER.sub('', solution))}"
    return {**cell, "source": source, "metadata": {**cell["metadata"], "nbgrader": role}}


def _model_answer(question: Question) -> str:
    items = (f"- {item.points:g}: {item.text}" for item in question.rubric)
    return "\n".join([question.model_answer, "", *items]).strip()


def _tests_cell(question: Question) -> Cell:
    strict = ", all_or_nothing=True" if question.all_or_nothing else ""
    parts = [
        f"{_SETUP}\n\ngrader.question({question.name!r}, points={question.points}{strict})\n\n"
    ]
    parts += [_test(case) for case in question.cases if not case.hidden]
    if hidden := [_test(case) for case in question.cases if case.hidden]:
        parts.append(_region("HIDDEN TESTS", "".join(hidden)) + "\n")
    parts.append(f"grader.check({question.name!r})")
    role = _role(question.name, grade=True, locked=True, points=question.points)
    return _code_cell("".join(parts), role)


def _test(case: Case) -> str:
    hidden = ", hidden=True" if case.hidden else ""
    return f"@grader.test(points={case.points!r}{hidden})\n{case.source.strip()}\n\n"


def _region(kind: str, text: str) -> str:
    return f"### BEGIN {kind}\n{text}\n### END {kind}"


def _role(name: str, **settings: Any) -> dict[str, Any]:
    flags = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    return {"schema_version": 3, "grade_id": re.sub(r"[^\w-]", "_", name), **flags, **settings}


def _code_cell(source: str, role: dict[str, Any]) -> Cell:
    return {
        "cell_type": "code",
        "id": released_id(f"nbgrader {role['grade_id']}"),
        "metadata": {"nbgrader": role},
        "source": source,
        "outputs": [],
        "execution_count": None,
    }
