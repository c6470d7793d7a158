"""A synthetic class, built from a lesson's own solutions, mistakes and alternatives."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from autograder.assignment.master import load
from autograder.assignment.model import Assignment, Notebook, Question
from autograder.errors import Refusal
from autograder.files import write
from autograder.gradebook.book import FILE, Gradebook
from autograder.grading.run import grade
from autograder.judge.options import Options
from mlcourse.answers import is_answer, question_of
from mlcourse.notebook import serialise

_PREFIX = "synthetic_"


def run(master: Path, size: int, out: Path, options: Options) -> str:
    """Make a class in `out/submissions`, grade it into `out`, and return the summary."""
    if (out / FILE).exists():
        with Gradebook(out) as book:
            if not all(student.startswith(_PREFIX) for student in book.students()):
                raise Refusal(f"{out} holds the grades of a real class. Choose another --out.")
            earlier = book.setting("assignment", Assignment)
    else:
        earlier = None
    assignment = load(master)
    if earlier and earlier.name != assignment.name:
        raise Refusal(f"{out} holds the demo of {earlier.name}. Choose another --out.")
    write_class(assignment, size, out / "submissions")
    summary = grade(master, out / "submissions", out, options)
    return f"Made {size} synthetic students in {out / 'submissions'}.\n{summary}"


def synthetic_class(
    assignment: Assignment, size: int, seed: int = 0
) -> Iterator[tuple[str, Notebook]]:
    """Yield (student, notebook). No two share the text of an answer that they worked on."""
    for number in range(1, size + 1):
        student = f"{_PREFIX}{number:04}"
        yield student, _notebook(assignment, student, random.Random(f"{seed} {number}"))


def write_class(assignment: Assignment, size: int, folder: Path, seed: int = 0) -> None:
    """Write a synthetic class into a folder that holds nobody's real work."""
    if folder.is_dir() and any(not path.name.startswith(_PREFIX) for path in folder.glob("[!.]*")):
        raise Refusal(f"{folder} holds other files than synthetic ones. Choose another --out.")
    for student, notebook in synthetic_class(assignment, size, seed):
        write(folder, {f"{student}.ipynb": serialise(notebook)})


def _notebook(assignment: Assignment, student: str, rng: random.Random) -> Notebook:
    skill, solutions = rng.betavariate(5, 1.5), assignment.solutions()
    answers = {}
    for question in assignment.coded:
        variants = [v for v in assignment.variants if v.question == question.name]
        if rng.random() < skill:
            options = [
                solutions.get(question.name, []),
                *([v.source] for v in variants if not v.hint),
            ]
        else:
            options = [[v.source] for v in variants if v.hint] if rng.random() < 0.8 else []
        if options:
            answers[question.name] = [f"{source}\n# {student}" for source in rng.choice(options)]
    notebook = assignment.filled_in(answers)
    written = {question.name: question for question in assignment.written}
    for position, cell in enumerate(notebook["cells"]):
        asked = written.get(question_of(cell) or "")
        if asked and is_answer(cell) and rng.random() < (0.2 if asked.bonus else 0.5 + skill / 2):
            notebook["cells"][position] = {**cell, "source": _prose(asked, skill, rng)}
    return notebook


def _prose(question: Question, skill: float, rng: random.Random) -> str:
    """The model answer, cut short for a weaker student."""
    paragraphs = re.split(r"\n\n+", question.model_answer)
    kept = len(paragraphs) if rng.random() < skill else rng.randint(1, len(paragraphs))
    return "\n\n".join([*paragraphs[:kept], f"*(Synthetic answer {rng.randrange(10**6)}.)*"])
