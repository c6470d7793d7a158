"""What students get: notebooks, public tests, the helper package with its data, and a launcher."""

from importlib import metadata
from pathlib import Path

import mlcourse
from autograder.assignment.course_cells import is_course_lesson
from autograder.assignment.model import Assignment
from autograder.release.files import Files, read_tree, under
from mlcourse import DATA
from mlcourse.handin.lesson import Question, Release, record_path
from mlcourse.notebook import serialise

# Which of the package's dependencies students need. The versions are the package's own.
STUDENT_LIBRARIES = (
    *("clarabel", "matplotlib", "numpy", "qpsolvers", "scikit-learn", "scipy", "tqdm"),  # Lessons.
    *("ipykernel", "ipylab", "ipython", "ipywidgets", "jupyterlab", "otter-grader"),  # Notebooks.
    *("nbclient", "nbformat", "pypandoc-binary", "typst"),  # The hand-in.
)


def tests_folder(assignment: Assignment) -> str:
    """Where the notebook's `grader` looks for its test files."""
    return f"tests/{assignment.name}" if is_course_lesson(assignment) else "tests"


def lesson_files(assignment: Assignment, solved: bool = False) -> Files:
    """One notebook and what goes beside it. The solved one comes with the hidden tests too."""
    tests = assignment.test_files if solved else assignment.public_test_files
    return {
        f"{assignment.name}.ipynb": serialise(assignment.solved if solved else assignment.blank),
        **{f"{tests_folder(assignment)}/{name}.py": text.encode() for name, text in tests.items()},
        record_path(assignment.name): _release(assignment).record(),
        **assignment.files,
        **(assignment.staff_files if solved else {}),
    }


def helper_package() -> Files:
    """`mlcourse` with the data inside it, importable from the folder that it is put in."""
    package = read_tree(Path(mlcourse.__file__).parent) | under("data", read_tree(DATA))
    return under("mlcourse", package)


def requirements() -> list[str]:
    """The students' libraries, pinned as the staff's are."""
    pins = {pin.partition("==")[0]: pin for pin in metadata.requires("mlcourse") or ()}
    return [pins[name] for name in STUDENT_LIBRARIES]


def shared_files() -> Files:
    """The part of the bundle that belongs to no one lesson."""
    return {
        **helper_package(),
        **read_tree(Path(__file__).with_name("bundle_files")),
        "requirements.txt": "".join(f"{pin}\n" for pin in requirements()).encode(),
    }


def _release(assignment: Assignment) -> Release:
    """What the student's commands need to know, all of it on show in the notebook."""
    questions = [Question(q.name, q.title, q.written, q.bonus) for q in assignment.questions]
    folder = tests_folder(assignment)
    return Release(assignment.name, assignment.title, folder, questions, assignment.blank)
