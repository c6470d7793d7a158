"""Provided experiments are skipped unless an answer needs them, or --full is given."""

import pytest
from msgspec.structs import replace
from support import FULL, code

from autograder.assignment.model import Variant
from autograder.judge.job import Job, code_cells
from autograder.judge.options import Options
from autograder.judge.pool import Pool

EXPERIMENT = "import matplotlib.pyplot as plt\nslow = plt.plot([1, 2])\nraise ValueError('it ran')"
PROVIDED = ["table = {'margin': 0}", "table['margin'] = 1", EXPERIMENT]
USES_TABLE = "def hinge(w, X, y):\n    return np.maximum(0, table['margin'] - y * (X @ w)).mean()"


@pytest.fixture(scope="module")
def lesson(small):
    def extended(notebook):
        return {**notebook, "cells": [*notebook["cells"], *map(code, PROVIDED)]}

    return replace(small, blank=extended(small.blank), solved=extended(small.solved))


def grade(lesson, *notebooks, full=False):
    with Pool(Options(jobs=1, full=full)) as pool:
        pool.start(lesson)
        jobs = [(n, Job(code_cells(notebook["cells"]))) for n, notebook in enumerate(notebooks)]
        return [result for _, result in sorted(pool.grade(jobs), key=lambda pair: pair[0])]


def test_only_needed_and_changed_cells_run(lesson):
    changed, follows = lesson.solved_with(), lesson.solved_with()
    changed["cells"][-1] = code(EXPERIMENT.replace("2", "3"))
    follows["cells"].append(code("print(slow)"))
    needy = lesson.solved_with(Variant("hinge", "", USES_TABLE))
    results = grade(lesson, lesson.solved_with(), needy, follows, changed)
    assert [result.scores for result in results] == [FULL] * 4
    assert [[n.message for n in r.notes] for r in results] == [[], [], [], ["ValueError: it ran"]]


def test_full_runs_everything_and_keeps_the_figures(lesson):
    (result,) = grade(lesson, lesson.solved_with(), full=True)
    assert result.scores == FULL
    assert [note.message for note in result.notes] == ["ValueError: it ran"]
    assert [figure[:4] for figure in result.figures] == [b"\x89PNG"]
