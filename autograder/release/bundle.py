"""What students get: notebooks, public tests and the helper package with its data."""

from pathlib import Path

import mlcourse
from autograder.assignment.course_cells import is_course_lesson
from autograder.assignment.model import Assignment
from autograder.release.files import Files, notebook_bytes, read_tree, under
from mlcourse import DATA


def tests_folder(assignment: Assignment) -> str:
    """Where the notebook's `grader` looks for its test files."""
    return f"tests/{assignment.name}" if is_course_lesson(assignment) else "tests"


def lesson_files(assignment: Assignment, solved: bool = False) -> Files:
    """One notebook and what goes beside it. The solved one comes with the hidden tests too."""
    tests = assignment.test_files if solved else assignment.public_test_files
    return {
        f"{assignment.name}.ipynb": notebook_bytes(
            assignment.solved if solved else assignment.blank
        ),
        **{f"{tests_folder(assignment)}/{name}.py": text.encode() for name, text in tests.items()},
        **assignment.files,
        **(assignment.staff_files if solved else {}),
    }


def helper_package() -> Files:
    """`mlcourse` with the data inside it, importable from the folder that it is put in."""
    package = read_tree(Path(mlcourse.__file__).parent) | under("data", read_tree(DATA))
    return under("mlcourse", package)


def shared_files() -> Files:
    """The part of the bundle that belongs to no one lesson."""
    return helper_package()
