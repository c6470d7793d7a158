"""Holds Otter's internals to what `otter_api` relies on. Run this first after changing its pin."""

import subprocess
import zipfile

import jupytext
import nbformat
import pytest
from support import BIN, ROOT, SMALL

from autograder.assignment import otter_api
from autograder.assignment.master import load, read_master
from mlcourse.answers import text_of


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """One master through `otter_api`, and through the `otter assign` command."""
    folder = tmp_path_factory.mktemp("otter")
    text = SMALL.read_text(encoding="utf-8").replace("reference.", "")
    text = text.replace("export_cell: false", "export_cell: false\n# generate: {seed: 7}")
    master = jupytext.reads(text, "py:percent")
    master.metadata = {"kernelspec": {"display_name": "", "language": "python", "name": "python3"}}
    nbformat.write(master, folder / "small.ipynb")
    command = [BIN / "otter", "assign", "small.ipynb", "dist", "--no-run-tests", "--no-pdfs"]
    subprocess.run(command, cwd=folder, check=True, timeout=900)
    return load(folder / "small.ipynb"), folder / "dist"


def scored(test_file):
    cases = otter_api.ExceptionTestFile.from_string(test_file).test_cases
    return [(case.body.test_func.__name__, case.hidden, case.points) for case in cases]


@pytest.mark.parametrize("view, folder", [("blank", "student"), ("solved", "autograder")])
def test_notebooks_are_those_of_otter_assign(both, view, folder):
    ours, theirs = getattr(both[0], view), nbformat.read(both[1] / folder / "small.ipynb", 4)
    texts = [text_of(cell) for cell in theirs.cells]
    if view == "solved":  # The staff copy has no cell to type a written answer in.
        texts = [text for text in texts if not text.startswith("_Type your answer")]
    assert [text_of(cell) for cell in ours["cells"]] == texts


def test_tests_and_points_are_those_of_otter_assign(both):
    ours, dist = both
    for question in ours.coded:
        name = question.name
        theirs = scored((dist / "autograder/tests" / f"{name}.py").read_text())
        assert scored(ours.test_files[name]) == theirs
        assert [(case.name, case.hidden, case.points) for case in question.cases] == theirs
        assert scored(ours.public_test_files[name]) == [case for case in theirs if not case[1]]


def test_the_zip_has_the_files_and_the_seed_of_otter_assign(both):
    ours, dist = both
    made = otter_api.autograder_zip(ours.test_files, {"seed": ours.seed}, ["numpy==2"])
    with zipfile.ZipFile(next(dist.glob("autograder/*.zip"))) as theirs:
        assert sorted(made) == sorted(theirs.namelist())
        assert made["run_otter.py"] == theirs.read("run_otter.py")
    assert b'"seed": 7' in made["otter_config.json"] and b"numpy==2" in made["environment.yml"]


def test_the_outline_places_each_cell():
    outline = otter_api.outline(read_master(SMALL))
    first = [(entry.number, entry.block) for entry in outline if entry.question][:4]
    assert first == [(5, "question"), (7, "solution"), (10, "tests"), (11, "tests")]
    assert outline[-1].question["rubric"][0]["id"] == "pieces"


@pytest.mark.parametrize(
    "source, starter",
    [
        ("x = 1 + 2  # SOLUTION", "x = ..."),
        ("# BEGIN SOLUTION\nx = 1\n# END SOLUTION", "..."),
        ("x = 1  # SOLUTION NO PROMPT", ""),
        ("x = 1  # solution", "x = 1  # solution"),
        ("x = (1 +\n2)  # SOLUTION", "x = (1 +\n..."),
    ],
)
def test_which_markers_remove_a_solution(source, starter):
    assert otter_api.without_solutions(source) == starter


def test_one_module_knows_otters_internals():
    files = [*ROOT.glob("autograder/**/*.py"), *ROOT.glob("mlcourse/**/*.py")]
    users = [path.name for path in files if "from otter" in path.read_text(encoding="utf-8")]
    assert users == ["otter_api.py"]
