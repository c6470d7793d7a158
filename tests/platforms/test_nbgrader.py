"""Runs the real nbgrader on the course that `release` writes."""

import csv
import subprocess

import msgspec
import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.api import Gradebook
from support import BIN, FULL, code, save

from autograder.assignment import lessons
from autograder.assignment.master import load
from autograder.assignment.model import Variant
from autograder.files import write
from autograder.judge.job import Job, code_cells
from autograder.judge.options import Options
from autograder.judge.pool import Pool
from autograder.release import nbgrader
from autograder.release.files import read_tree
from autograder.release.leaks import leaks
from mlcourse.answers import PLACEHOLDER, text_of
from mlcourse.notebook import parse

NOISY = """def hinge(w, X, y):
    import logging, sys
    print("a note", X, file=sys.stderr), logging.warning("another"), np.log(np.zeros(1))
    return np.maximum(0, 1 - y * (X @ w)).mean()
sum = max = round = grader = 0"""
HANGS = "def gram(X, Z, gamma):\n    while len(X) > 1: pass\n    return 1 / np.e"


def run(folder, *arguments):
    done = subprocess.run(
        [BIN / "nbgrader", *arguments], cwd=folder, capture_output=True, text=True, timeout=900
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def hand_in(folder, assignment, student, notebook):
    path = folder / "submitted" / student / assignment.name / f"{assignment.name}.ipynb"
    save(notebook, path)


def their_scores(folder, assignment, student):
    with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
        names = assignment.name, assignment.name, student
        return {q.name: book.find_grade(q.name, *names).score for q in assignment.coded}


def our_scores(assignment, notebooks):
    with Pool(Options(jobs=1)) as pool:
        pool.start(assignment)
        jobs = ((name, Job(code_cells(notebook["cells"]))) for name, notebook in notebooks.items())
        return {name: result.scores for name, result in pool.grade(jobs)}


@pytest.fixture(scope="module")
def graded(small, tmp_path_factory):
    """A course after `autograde`, and what our own judge makes of the same answers."""
    strict = msgspec.structs.replace(small.questions[2], all_or_nothing=True)
    small = msgspec.structs.replace(small, questions=(*small.questions[:2], strict, *small.written))
    folder = tmp_path_factory.mktemp("nbgrader")
    write(folder, nbgrader.course_files([small]))
    run(folder, "generate_assignment", "small")
    notebooks = {
        "right": small.solved_with(Variant("hinge", "", NOISY)),
        "partly": small.solved_with(
            Variant("hinge", "", "def hinge(w, X, y):\n    print(X)\n    return 0.75"),
            Variant("gram", "", HANGS),
            Variant("descend", "", "def descend(*arguments):\n    return 0.5"),
        ),
        "other": small.solved_with(*(variant for variant in small.variants if not variant.hint)),
        "blank": small.blank,
    }  # fmt: skip
    for student, notebook in notebooks.items():
        submission = nbgrader.as_submission(small, notebook)
        if student == "right":
            cells = [c for c in submission["cells"] if "grader.check('gram')" not in c["source"]]
            assert len(cells) == len(submission["cells"]) - 1
            submission["cells"] = [
                {**c, "source": "Because."} if text_of(c) == PLACEHOLDER else c for c in cells
            ]
        hand_in(folder, small, student, submission)
    run(folder, "autograde", "small")
    return folder, our_scores(small, notebooks)


def test_scores_are_ours(graded, small):
    """Despite warnings, shadowed built-ins, a deleted test cell and a hang."""
    folder, ours = graded
    assert ours == {
        "right": FULL,
        "other": FULL,
        "partly": {"hinge": 1, "gram": 1, "descend": 0},
        "blank": dict.fromkeys(FULL, 0),
    }
    assert {student: their_scores(folder, small, student) for student in ours} == ours
    run(folder, "export")
    with open(folder / "grades.csv", encoding="utf-8") as file:
        totals = {r["student_id"]: (r["score"], r["max_score"]) for r in csv.DictReader(file)}
    assert totals == {
        "right": ("10.0", "12.0"),
        "other": ("10.0", "12.0"),
        "partly": ("2.0", "12.0"),
        "blank": ("0.0", "12.0"),
    }


def test_a_written_answer_waits_for_a_marker(graded):
    with Gradebook(f"sqlite:///{graded[0]}/gradebook.db") as book:
        grades = [book.find_grade("why_convex", "small", "small", s) for s in ("right", "blank")]
        assert [(g.needs_manual_grade, g.max_score) for g in grades] == [(True, 2), (False, 2)]


def test_feedback_shows_no_hidden_test(graded):
    run(graded[0], "generate_feedback", "small", "--student", "partly")
    page = (graded[0] / "feedback/partly/small/small.html").read_text(encoding="utf-8")
    assert "test_one_point" in page and "a hidden test fails" in page
    assert "test_random_points" not in page and "shortfall" not in page


def test_validate_tells_blank_from_right(graded):
    assert "Success" in run(graded[0], "validate", "source/small/small.ipynb")
    assert "VALIDATION FAILED" in run(graded[0], "validate", "release/small/small.ipynb")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assignments = [load(master) for master in lessons.all_masters()]
    write(folder, nbgrader.course_files(assignments))
    run(folder, "generate_assignment", "*")
    return folder, assignments


def test_nothing_leaks_into_the_release_that_nbgrader_generates(course):
    folder, assignments = course
    for assignment in assignments:
        name = f"{assignment.name}.ipynb"
        released = read_tree(folder / "release" / assignment.name)
        assert list(leaks([assignment], released)) == []
        assert list(leaks([assignment], read_tree(folder / "source" / assignment.name)))
        # `release` scans its own forecast of this notebook.
        real, forecast = parse(released[name]), nbgrader.released_notebook(assignment)
        assert list(map(text_of, real["cells"])) == list(map(text_of, forecast["cells"]))


def test_an_untouched_lesson_runs_to_the_end(course):
    folder, (assignment, *_) = course
    home = folder / "release" / assignment.name
    notebook = nbformat.read(home / f"{assignment.name}.ipynb", 4)
    notebook.cells.append(nbformat.from_dict(code("import sys; assert 'otter' not in sys.modules")))
    notebook.cells[-1].id = "last"
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": home}}).execute()
    shown = str([cell.get("outputs") for cell in notebook.cells])
    assert "not answered yet" in shown and "This cell runs once you have finished" in shown


def test_a_lesson_with_mistakes_and_a_bonus_gets_our_scores_and_its_figures(course):
    folder, (_, assignment, *_) = course
    mistakes = {variant.question: variant for variant in assignment.variants if variant.hint}
    notebook = assignment.solved_with(*list(mistakes.values())[1::3])
    hand_in(folder, assignment, "a", nbgrader.as_submission(assignment, notebook))
    run(folder, "autograde", assignment.name)
    ours = our_scores(assignment, {"a": notebook})["a"]
    assert their_scores(folder, assignment, "a") == ours
    assert any(ours[q.name] for q in assignment.coded if q.bonus)
    assert any(ours[q.name] < q.points for q in assignment.coded)
    executed = folder / "autograded" / "a" / assignment.name / f"{assignment.name}.ipynb"
    assert b"image/png" in executed.read_bytes()
