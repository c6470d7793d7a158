"""Each slip that Otter lets through stops the release before anything is written."""

import re

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.assignment.master import read_master
from autograder.errors import Refusal
from autograder.release.build import release
from autograder.release.leaks import leaks
from mlcourse.notebook import serialise

BEGIN, END = "    # BEGIN SOLUTION\n", "    # END SOLUTION\n"
BODY = "    shortfall = np.maximum(0, 1 - y * (X @ w))\n    return float(np.mean(shortfall))\n"
SOLUTION, PROMPT = BEGIN + BODY + END, "# Why is the mean hinge loss convex in $w$?"
ANSWER = "# Every term is the larger of two affine functions of $w$, so it is convex, and averaging"
TEST, IMPORT = "def test_one_point(hinge, np):", "# %%\nimport numpy as np\n"
TWO_LINES = "    s = np.maximum(0,\n        1 - y * (X @ w))  # SOLUTION\n    return s\n"
FIRST_LINE = "    s = np.maximum(0,  # SOLUTION\n        1 - y * (X @ w))\n    return s\n"

# The edit, a text of the cell at fault, and a part of the message.
TRAPS = {
    "no space": (BEGIN, "    #BEGIN SOLUTION\n", "def hinge", "does not recognise"),
    "lower case": (SOLUTION, SOLUTION.lower(), "def hinge", "does not recognise"),
    "lower-case line": (SOLUTION, "    return y  # solution\n", "def hinge", "does not recognise"),
    "last line marked": (SOLUTION, TWO_LINES, "def hinge", "only a part"),
    "first line marked": (SOLUTION, FIRST_LINE, "def hinge", "only a part"),
    "never closed": (END, "", "def hinge", "do not pair up"),
    "unmarked cell": (SOLUTION, BODY, "def hinge", "would go to students"),
    "unmarked line": (END, END + "    return w\n\nslack = 1 - 2\n", "def hinge", "go to students"),
    "raw cell": (END, END + "\n# %% [raw]\n# Clip at zero.\n", "Clip at zero", "raw cell"),
    "fence": (ANSWER, "# ```otter\n# It is convex.\n# ```\n" + ANSWER, "It is convex", "fence"),
    "outside a block": (IMPORT, IMPORT + "k = 3  # SOLUTION\n", "k = 3", "outside a solution"),
    "marker in text": (PROMPT, PROMPT + " Maxima. # SOLUTION", "Maxima", "has no effect"),
    "block marker": ("# # BEGIN SOLUTION", "# # BEGIN_SOLUTION", "BEGIN_SOL", "block marker"),
    "ignore": (IMPORT, "# %%\n# ignore warnings\nimport numpy as np\n", "warnings", "drops a cell"),
    "hidden": (TEST, "# One hidden layer\n" + TEST, "hidden layer", "hides it"),
    "quote": (
        TEST,
        f'""" # BEGIN TEST CONFIG\nfailure_message: Say "no"\n""" # END TEST CONFIG\n{TEST}',
        "failure_message",
        "invalid test file",
    ),
    "same name": ("test_random_points", "test_one_point", "rng(101)", "replaces the first"),
    "parameter": ("points(hinge, np)", "points(hinge, np, reference)", "rng(101)", "a parameter"),
    "syntax": (TEST, TEST[:-1], "test_one_point", "not valid Python"),
}


def refusal(path, out):
    with pytest.raises(Refusal) as refused:
        release([path], out / "dist")
    assert not (out / "dist").exists()
    return str(refused.value)


@pytest.mark.parametrize("old, new, in_cell, fault", TRAPS.values(), ids=TRAPS)
def test_a_trap_is_refused_by_cell(master, tmp_path, old, new, in_cell, fault):
    path = master((old, new))
    number = next(n for n, c in enumerate(read_master(path).cells, 1) if in_cell in c.source)
    assert re.search(rf"^small.py, cell {number} .*{fault}", refusal(path, tmp_path), re.MULTILINE)


@pytest.mark.parametrize(
    "old, new, fault",
    [
        ("points: [1, 2]", "points: [0, 0]", "hinge: it is worth 0 points"),
        ("# points: 2", "# points: 3", "does not add up"),
        ("id: mean", "id: pieces", "share an id"),
        ("name: gram", "name: hinge", "a second question is named hinge"),
        ("points: [1, 2]", "points: [1, 2, 3]", "question hinge"),
        ("points: [1, 2]", "points: [1, 2", "cell 4: the question's config is not YAML"),
        ("# name: hinge\n", "", "cell 4: the question's config has no"),
        ("# name: hinge\n# points: [1, 2]", "# just words", "cell 4: the question's config has no"),
        ("# # END QUESTION", "# Nothing", "small.py"),
        ("ok_format: false", "ok_format: true", "doctests"),
        ("export_cell: false", "export_cel: false", "export_cel"),
        ("export_cell: false", "files: [absent.csv]", "absent.csv"),
        ("name: small", "name: ../small", "cannot be a file name"),
        ("name: hinge", "name: a/hinge", "a/hinge"),
        ("reference.hinge", "reference.hing", "reference.hing, which nothing defines"),
        ("[1])), 0.75)", "[1])), reference.hinge(1, 1, 1))", "public test test_one_point"),
        (TEST + "\n    assert", "assert", "question hinge"),
    ],
)
def test_a_bad_master_gets_a_clear_message(master, tmp_path, old, new, fault):
    assert fault in refusal(master((old, new)), tmp_path)


@pytest.mark.parametrize(
    "old, new, secret",
    [
        (IMPORT, f"{IMPORT}\ndef f(w, X, y):\n{BODY}", "the solution to hinge"),
        (TEST, f"{TEST}\n    w = X = y = 0\n{BODY}", "tests/hinge.py holds the solution to hinge"),
        (PROMPT, f"{PROMPT}\n{ANSWER.upper()}", "the solution to why_convex"),
        (PROMPT, f"{PROMPT}\n# `def test_rectangular(gram, np):`", "a hidden test of gram"),
    ],
)
def test_a_leak_is_refused(master, tmp_path, old, new, secret):
    assert secret in refusal(master((old, new)), tmp_path)


def test_a_support_file_is_scanned_too(master, tmp_path):
    path = master(("export_cell: false", "files: [helpers.py]"))
    path.with_name("helpers.py").write_text(f"def f(w, X, y):\n{BODY}")
    assert "helpers.py holds the solution to hinge" in refusal(path, tmp_path)


def test_one_lesson_may_not_give_away_another(master, tmp_path):
    other = master(
        (BODY, "    return 1\n"), (IMPORT, f"{IMPORT}\ndef f(w, X, y):\n{BODY}"), name="two"
    )
    with pytest.raises(Refusal, match="two.ipynb, cell 3, holds the solution to hinge of small"):
        release([master(), other], tmp_path / "dist")


def test_a_solution_is_found_in_outputs_and_metadata(small):
    cell = {**small.blank["cells"][0], "outputs": [{"output_type": "stream", "text": [BODY]}]}
    for change in ({"cells": [cell]}, {"metadata": {"note": BODY}}):
        assert list(leaks([small], {"a.ipynb": serialise(small.blank | change)}))
    assert not list(leaks([small], {"a.ipynb": serialise(small.blank)}))


def test_a_rubric_is_a_secret(small):
    text = "Each term of the sum is a maximum of two affine functions, and so it is convex."
    item = msgspec.structs.replace(small.written[0].rubric[0], text=text)
    question = msgspec.structs.replace(small.written[0], rubric=(item,))
    assignment = msgspec.structs.replace(small, questions=(question,))
    assert "the rubric of why_convex" in next(leaks([assignment], {"notes.md": text.encode()}))


@given(st.lists(st.sampled_from([" ", "  ", "\n", "\n# ", "\t"]), min_size=20, max_size=20))
def test_layout_does_not_hide_a_solution(small, gaps):
    text = "".join(word + gap for word, gap in zip(BODY.split(), gaps))
    assert list(leaks([small], {"notes.txt": text.encode()}))
