"""Notebooks that stock `otter assign` released get the scores that stock `otter run` gives."""

import json
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_raw_cell
from support import BIN, autograder, rows

CONFIG = """\
# ASSIGNMENT CONFIG
name: parity
export_cell: false
generate: true
files: [weights.txt]
tests: {ok_format: false, files: true}"""
PROVIDED = """\
import numpy as np
weights = np.loadtxt("weights.txt")
def double(x):
    return 2 * x"""

# name: (the solution, a partly right answer, a public test's body, a hidden test's body)
QUESTIONS = {
    "scale": (
        "def scale(a, items, table):\n    a *= 2; items.append(1); table['k'] = a",
        "def scale(a, items, table):\n    a *= 2; items = items + [1]",
        "a = np.ones(4); scale(a[:2], [], {}); assert list(a) == [2, 2, 1, 1]",
        "a, i, t = np.ones(1), [], {}; scale(a, i, t); assert i == [1] and t['k'] is a",
    ),
    "draw": (
        "def draw(rng):\n    return rng.normal(size=2)",
        "def draw(rng):\n    import copy; return copy.deepcopy(rng).normal(size=2)",
        "assert draw(np.random.default_rng(0)).shape == (2,)",
        "r = np.random.default_rng(1); draw(r)\n"
        "    assert r.normal() == np.random.default_rng(1).normal(size=3)[2]",
    ),
    "child": (
        "def child(rng):\n    return rng.spawn(1)[0].random()",
        "def child(rng):\n    return rng.random()",
        "assert 0 < child(np.random.default_rng(0)) < 1",
        "r, s = np.random.default_rng(7), np.random.default_rng(7)\n"
        "    assert [child(r), child(r)] == [c.random() for c in s.spawn(2)]",
    ),
    "visit": (
        "def visit(f, rng):\n    seen = []; f(seen, rng); return seen, rng.random()",
        "def visit(f, rng):\n    f([], rng); return [], rng.random()",
        "calls = []; visit(lambda s, r: calls.append(1), np.random.default_rng(2)); assert calls",
        "a, b = np.random.default_rng(3).random(2)\n"
        "    assert visit(lambda s, r: s.append(r.random()), np.random.default_rng(3)) == ([a], b)",
    ),
    "refuse": (
        "def refuse(x):\n    if x < 0: raise ValueError('negative')\n    return x",
        "def refuse(x):\n    if x < 0: raise KeyError('negative')\n    return x",
        "assert refuse(1) == 1",
        "try: refuse(-1)\n    except ValueError as e: assert str(e) == 'negative'\n"
        "    else: assert False",
    ),
    "rescue": (
        "def rescue(f):\n    try: return f()\n    except ZeroDivisionError: return 'caught'",
        "def rescue(f):\n    return f()",
        "assert rescue(lambda: 3) == 3",
        "assert rescue(lambda: 1 / 0) == 'caught'",
    ),
    "adder": (
        "def adder(n):\n    return lambda x: x + n",
        "def adder(n):\n    return lambda x: x + 1",
        "assert adder(1)(1) == 2",
        "assert adder(5)(1) == 6",
    ),
    "amount": (
        "amount = double(weights).sum()",
        "amount = weights.sum()",
        "assert isinstance(amount, np.floating)",
        "assert env['amount'] == env['derived'] - 1 == double(weights.sum())",
    ),
    "noise": (
        "def noise():\n    print('drawn'); return np.random.rand()",
        "def noise():\n    return np.random.rand()",
        "np.random.seed(4); x = noise(); np.random.seed(4); assert x == np.random.rand()",
        "import contextlib, io\n"
        "    with contextlib.redirect_stdout(out := io.StringIO()): noise()\n"
        "    assert out.getvalue() == 'drawn\\n'",
    ),
}
ALL_OR_NOTHING = "adder"
DERIVED = "derived = amount + 1"  # A provided cell that is computed from an answer.


def master(config=CONFIG):
    cells = [new_raw_cell(config), new_code_cell(PROVIDED)]
    for name, (solution, _, public, hidden) in QUESTIONS.items():
        header = f"name: {name}\npoints: 3\nall_or_nothing: {name == ALL_OR_NOTHING}"
        signature = f"({name}, np, weights, double, env):\n    "
        cells += [
            new_raw_cell(f"# BEGIN QUESTION\n{header}"),
            new_raw_cell("# BEGIN SOLUTION"),
            new_code_cell(f"# {name}\n# BEGIN SOLUTION\n{solution}\n# END SOLUTION"),
            new_raw_cell("# END SOLUTION"),
            *([new_code_cell(DERIVED)] if name == "amount" else []),
            new_raw_cell("# BEGIN TESTS"),
            new_code_cell(f"def test_public{signature}{public}"),
            new_code_cell(f"# HIDDEN\ndef test_hidden{signature}{hidden}"),
            new_raw_cell("# END TESTS"),
            new_raw_cell("# END QUESTION"),
        ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def otter(folder, *arguments):
    done = subprocess.run([BIN / "otter", *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parity")
    (folder / "weights.txt").write_text("1 2 4")
    (folder / "class").mkdir()
    nbformat.write(master(), folder / "parity.ipynb")
    otter(folder, "assign", "parity.ipynb", "dist", "--no-run-tests", "--no-pdfs")
    for student, column in {"right": 0, "partly": 1, "blank": None}.items():
        notebook = nbformat.read(folder / "dist" / "student" / "parity.ipynb", 4)
        for cell in notebook.cells if column is not None else ():
            if answers := QUESTIONS.get(cell.source.split("\n")[0].removeprefix("# ")):
                cell.source = answers[column]
        nbformat.write(notebook, folder / "class" / f"{student}.ipynb")
    return folder


def test_same_scores_as_otter_run(folder):
    (autograder_zip,) = (folder / "dist" / "autograder").glob("*.zip")
    autograder("grade", "parity.ipynb", "class", "--out", "default", cwd=folder)
    autograder("grade", "parity.ipynb", "class", "--out", "full", "--full", cwd=folder)
    assert rows(folder / "default") == rows(folder / "full")
    for student, total in {"right": 27, "partly": 12, "blank": 0}.items():
        otter(folder, "run", f"class/{student}.ipynb", "-a", autograder_zip, "--no-logo")
        tests = json.loads((folder / "results.json").read_text())["tests"]
        theirs = {test["name"]: test["score"] for test in tests if "score" in test}
        assert {
            name: float(rows(folder / "default")[student][name]) for name in QUESTIONS
        } == theirs
        assert sum(theirs.values()) == total


def test_a_doctest_master_gets_a_message_and_no_zero(folder):
    nbformat.write(master(CONFIG.replace("format: false", "format: true")), folder / "doc.ipynb")
    done = autograder("grade", "doc.ipynb", "class", "--out", "doc", cwd=folder, check=False)
    assert done.returncode == 1 and "doctests" in done.stderr
    assert not (folder / "doc" / "grades.csv").exists()


def test_a_master_whose_answer_cannot_cross_gets_a_message_and_no_zero(folder):
    notebook = nbformat.writes(master()).replace(
        "amount = double(weights).sum()", "amount = object()"
    )
    (folder / "model.ipynb").write_text(notebook)
    done = autograder("grade", "model.ipynb", "class", "--out", "model", cwd=folder, check=False)
    assert done.returncode == 1 and "cannot cross" in done.stderr and "amount" in done.stderr
    assert not (folder / "model" / "grades.csv").exists()
