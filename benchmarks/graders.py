"""The three graders. Each is set up in a new folder, untimed, and then grades from a cold start."""

import json
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook as NbgraderBook

from autograder.assignment.model import Assignment, Notebook
from autograder.files import write
from autograder.gradebook.book import Gradebook
from autograder.judge.pool import cores
from autograder.release import nbgrader as course
from autograder.release.stock_otter import otter_zip
from benchmarks.commands import on_every_core, run
from mlcourse.notebook import serialise

Class = dict[str, Notebook]


@dataclass(frozen=True)
class Graded:
    seconds: float
    scores: dict[str, dict[str, float]]
    start_up: float = 0  # The part of `seconds` that a larger class would not repeat.

    def seconds_for(self, students: int) -> float:
        return self.start_up + (self.seconds - self.start_up) * students / len(self.scores)


def ours(master: Path, students: Class, folder: Path, *options: str) -> Graded:
    write(folder / "class", {f"{name}.ipynb": serialise(work) for name, work in students.items()})
    cost = run(["autograder", "grade", master, "class", "--out", "out", *options], folder)
    with Gradebook(folder / "out") as book:
        scores = {r.student: r.result.scores if r.result else {} for r in book.records()}
    return Graded(cost.seconds, scores)


def otter(assignment: Assignment, students: Class, folder: Path) -> Graded:
    """`otter run` takes one notebook, so there is one of it on each core."""
    file = f"{assignment.name}.ipynb"
    write(folder, {f"{name}/{file}": serialise(work) for name, work in students.items()})
    write(folder, {"autograder.zip": otter_zip(assignment)})
    command = ["otter", "run", "--autograder", folder / "autograder.zip", file]
    seconds = on_every_core([(command, folder / name) for name in students])
    scores = {}
    for name in students:
        tests = json.loads((folder / name / "results.json").read_bytes())["tests"]
        scores[name] = {test["name"]: test["score"] for test in tests if "score" in test}
    return Graded(seconds, scores)


def nbgrader(assignment: Assignment, students: Class, folder: Path) -> Graded:
    """nbgrader uses one core, so each core gets a course of its own with a share of the class."""
    name, lanes = assignment.name, min(cores(), len(students))
    shares = {folder / str(lane): list(students)[lane::lanes] for lane in range(lanes)}
    for root, share in shares.items():
        write(root, course.course_files([assignment]))
        for student in share:
            work = serialise(course.as_submission(assignment, students[student]))
            write(root, {f"submitted/{student}/{name}/{name}.ipynb": work})
    on_every_core([(["nbgrader", "generate_assignment", name], root) for root in shares])
    jobs = [(["nbgrader", "autograde", name], root) for root in shares]
    seconds, start_up = on_every_core(jobs), on_every_core(jobs)  # The second finds nothing to do.
    scores = {}
    for root, share in shares.items():
        with NbgraderBook(f"sqlite:///{root / 'gradebook.db'}") as book:
            for student in share:
                scores[student] = {
                    q.name: book.find_grade(q.name, name, name, student).score
                    for q in assignment.coded
                }
    return Graded(seconds, scores, start_up)
