"""All that is released of one master. Lessons are built side by side, one on each core."""

from dataclasses import dataclass
from pathlib import Path

from autograder.assignment.master import load, read_master
from autograder.assignment.model import Assignment
from autograder.errors import Refusal
from autograder.release import bundle, lint, nbgrader
from autograder.release.files import Files, under
from autograder.release.gradescope import gradescope_zip
from autograder.release.solutions_page import solutions_page
from autograder.release.stock_otter import otter_zip
from mlcourse.notebook import serialise


@dataclass(frozen=True)
class Lesson:
    assignment: Assignment
    student: Files  # The notebook, and what goes beside it.
    via_nbgrader: Files  # What students would get from nbgrader.
    staff: Files  # By their paths under --out.


def build_lesson(path: Path, for_staff: bool) -> Lesson | list[str]:
    """Return the lesson, or the master's faults."""
    try:
        master = read_master(path)
        if faults := list(lint.cell_faults(path, master)):
            return faults
        assignment = load(path, master)
    except Refusal as refusal:
        return [str(refusal)]
    theirs = serialise(nbgrader.released_notebook(assignment))
    return list(lint.question_faults(assignment)) or Lesson(
        assignment,
        bundle.lesson_files(assignment),
        {f"nbgrader/release/{assignment.name}.ipynb": theirs},
        _staff_files(assignment) if for_staff else {},
    )


def _staff_files(assignment: Assignment) -> Files:
    name, fits_nbgrader = assignment.name, not nbgrader.obstacle(assignment)
    return {
        **under("staff", bundle.lesson_files(assignment, solved=True)),
        f"staff/{name}.html": solutions_page(assignment),
        f"staff/otter/{name}.zip": otter_zip(assignment),
        f"gradescope/{name}.zip": gradescope_zip(assignment),
        **under("nbgrader", nbgrader.course_files([assignment] if fits_nbgrader else [])),
    }
