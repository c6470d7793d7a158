"""The cells that every lesson of the course shares: its front matter and its hand-in."""

from collections.abc import Sequence
from typing import Any

from autograder.assignment.model import Assignment, Question

MARKER = "<!-- COURSE FRONT MATTER -->"

_HOW_TO = """\
Replace each `...` with your code, run the cell, then run the check below it. A check runs the \
public tests. Hidden tests try other inputs after you hand in, so write code that is right in \
general. Answer written questions in the cell that says so, with mathematics between `$` signs. \
Add as many cells of your own as you like."""

_DECLARATION = """\
**Name:** *your name and student number*

**Collaborators:** *who you discussed this lesson with, or "none"*

**Sources:** *books, pages and tools that you used, AI assistants included, or "none"*

**Honour statement:** I wrote these answers myself, I can explain each of them, and I have listed \
all the help that I had. *Type "I agree" here.*"""

_SETUP = """\
try:
    from mlcourse.grader import Grader
except ImportError:  # Colab, or another hosted notebook.
    import runpy
    import zipfile

    # Not found? Upload student.zip. On your own computer, begin with `python start.py` instead.
    runpy.run_path(zipfile.ZipFile("student.zip").extract("start.py"))["set_up_hosted"]()
    from mlcourse.grader import Grader

grader = Grader("{name}")"""

_HAND_IN = """\
## Hand in

Restart the kernel and run all cells, so that your figures are up to date. The last cell saves the \
notebook, runs it once more from the top, and lists what is still to do. It then writes a zip into \
the folder `hand-in`, with this notebook and a PDF of your answers inside. **Upload that zip \
yourself:** nothing is sent for you. You can run the cell as often as you like."""


def with_course_cells(
    cells: list[dict[str, Any]], name: str, questions: Sequence[Question]
) -> list[dict[str, Any]]:
    """Expand the front-matter marker and add the hand-in. A master without it is left alone."""
    at = next((i for i, cell in enumerate(cells) if cell["source"].strip() == MARKER), None)
    if at is None:
        return cells
    declaration = _cell("markdown", _DECLARATION)
    declaration["metadata"] = {"mlcourse": {"question": "declaration", "answer": True}}
    front = [
        _cell("markdown", f"## Points\n\n{_points_table(questions)}\n\n{_HOW_TO}"),
        declaration,
        _cell("code", _SETUP.format(name=name)),
    ]
    hand_in = [_cell("markdown", _HAND_IN), _cell("code", "grader.submit()")]
    return [*cells[:at], *front, *cells[at + 1 :], *hand_in]


def is_course_lesson(assignment: Assignment) -> bool:
    """Say whether the notebook uses the course's `grader` rather than Otter's own."""
    setup = _SETUP.format(name=assignment.name)
    return any(cell["source"] == setup for cell in assignment.blank["cells"])


def _points_table(questions: Sequence[Question]) -> str:
    rows = ["| Question | Graded by | Points |", "|:--|:--|--:|"]
    for q in questions:
        points = f"{'+' if q.bonus else ''}{q.points:g}"
        rows.append(f"| {q.title} | {'a marker' if q.written else 'tests'} | {points} |")
    total, bonus = (sum(q.points for q in questions if q.bonus is b) for b in (False, True))
    rows.append(f"| **Total** | | **{total:g}**{f' + {bonus:g} bonus' if bonus else ''} |")
    return "\n".join(rows)


def _cell(kind: str, source: str) -> dict[str, Any]:
    cell = {
        "cell_type": kind,
        "metadata": {"deletable": False, "editable": False},
        "source": source,
    }
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell
