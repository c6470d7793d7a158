"""What `release` writes, and what it leaves alone."""

import os
import zipfile

import jupytext
import nbformat
import pytest
from support import SMALL, autograder, code, save

from autograder.assignment import lessons
from autograder.errors import Refusal
from autograder.release import build
from autograder.release.files import read_tree
from autograder.release.leaks import leaks
from mlcourse.notebook import parse

COURSE = (
    "# %%\nimport numpy",
    "# %% [markdown]\n# <!-- COURSE FRONT MATTER -->\n\n# %%\nimport numpy",
)
NO_INIT = ("export_cell: false", "export_cell: false\n# init_cell: false")
REWORDED = ("Mean hinge loss", "The hinge loss")


@pytest.fixture
def lesson(master, tmp_path, monkeypatch):
    """Like `master`, for lessons of a course in `tmp_path`."""
    monkeypatch.setattr(lessons, "SOLUTIONS", tmp_path / "solutions")
    monkeypatch.setattr(build, "NOTEBOOKS", tmp_path / "notebooks")
    monkeypatch.setattr(build, "DOCS", tmp_path / "docs")
    return lambda *edits, name="one": master(COURSE, NO_INIT, *edits, name=name)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "dist"


def zipped(out):
    with zipfile.ZipFile(out / "student.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def notebooks_in(files):
    return sorted(name for name in files if name.endswith(".ipynb"))


def type_into(path):
    notebook = parse(path.read_bytes())
    save({**notebook, "cells": [*notebook["cells"], code("my_answer = 42")]}, path)
    return path.read_bytes()


def test_two_runs_write_the_same_bytes(master, tmp_path):
    path, trees = master(COURSE, NO_INIT), []
    for seed, zone in (("1", "UTC"), ("2", "Asia/Tokyo")):
        environment = os.environ | {"PYTHONHASHSEED": seed, "TZ": zone}
        autograder("release", path, "--out", tmp_path / seed, env=environment)
        trees.append(read_tree(tmp_path / seed))
    assert trees[0].keys() == trees[1].keys()
    assert [name for name in trees[0] if trees[0][name] != trees[1][name]] == []
    assert trees[0].keys() >= {
        "student.zip",
        "student/small.ipynb",
        "staff/small.ipynb",
        "staff/small.html",
        "staff/otter/small.zip",
        "gradescope/small.zip",
        "nbgrader/source/small/small.ipynb",
    }


def test_the_zip_is_the_student_folder_and_holds_no_secret(lesson, out, small):
    build.release([lesson()], out)
    assert zipped(out) == read_tree(out / "student")
    assert not any(name.startswith("autograder") for name in zipped(out))
    assert not list(leaks([small], zipped(out))) and list(leaks([small], read_tree(out / "staff")))
    nbformat.validate(nbformat.read(out / "student/one.ipynb", 4))


def test_check_finds_drift_and_writes_nothing(lesson, out, tmp_path):
    build.release([lesson()], out)
    before = read_tree(tmp_path / "notebooks")
    assert "up to date" in build.release([lesson()], tmp_path / "other", check=True)
    with pytest.raises(Refusal, match="notebooks/one.ipynb is out of date"):
        build.release([lesson(REWORDED)], tmp_path / "other", check=True)
    assert read_tree(tmp_path / "notebooks") == before and not (tmp_path / "other").exists()


def test_a_renamed_question_leaves_no_old_test(lesson, out, tmp_path):
    build.release([lesson()], out)
    build.release([lesson(("name: gram", "name: kernel"))], out)
    for files in (zipped(out), read_tree(out / "student"), read_tree(tmp_path / "notebooks")):
        assert "tests/one/kernel.py" in files and "tests/one/gram.py" not in files


@pytest.mark.parametrize(
    "folder", ["notebooks", "dist/student", "dist/staff", "dist/nbgrader/source/one"]
)
def test_typed_answers_are_never_overwritten(lesson, out, tmp_path, folder):
    build.release([lesson()], out)
    type_into(path := tmp_path / folder / "one.ipynb")
    changed, before = lesson(REWORDED), read_tree(tmp_path)
    with pytest.raises(Refusal, match=f"{folder}/one.ipynb holds somebody's edits"):
        build.release([changed], out)
    assert read_tree(tmp_path) == before
    path.unlink()
    build.release([changed], out)
    assert b"The hinge loss" in path.read_bytes()


def test_a_notebook_that_was_only_run_is_replaced_and_a_damaged_one_is_not(lesson, out):
    build.release([lesson()], out)
    notebook = parse((path := out / "student/one.ipynb").read_bytes())
    notebook["cells"][-1]["execution_count"] = 7
    save({**notebook, "cells": [*notebook["cells"], code("")]}, path)
    build.release([lesson(REWORDED)], out)
    path.write_bytes(path.read_bytes()[:-99])
    with pytest.raises(Refusal, match="somebody's edits"):
        build.release([lesson(REWORDED)], out)


def test_week_by_week_the_zip_keeps_what_was_released_and_gains_nothing_else(lesson, out):
    one, two, _ = (lesson(name=name) for name in ("one", "two", "three"))
    build.release([one], out)
    first = zipped(out)
    type_into(out / "student/one.ipynb")
    (out / "student/notes.txt").write_text("private")
    lesson(REWORDED)
    assert "now holds: one, two." in build.release([two], out)
    assert notebooks_in(zipped(out)) == ["one.ipynb", "two.ipynb"]
    assert first.items() <= zipped(out).items() and "notes.txt" not in zipped(out)
    (out / "student/one.ipynb").unlink()
    build.release([two], out)
    assert not [name for name in zipped(out) if name.startswith(("one", "tests/one"))]


def test_the_instructors_nbgrader_files_stay(lesson, out):
    build.release([lesson()], out)
    own = [out / "nbgrader" / name for name in ("nbgrader_config.py", "gradebook.db")]
    for path in own:
        path.write_text("mine")
    build.release([lesson(REWORDED)], out)
    assert [path.read_text() for path in own] == ["mine", "mine"]


def test_a_foreign_notebook_master_with_its_own_files(master, out):
    text = master(("export_cell: false", "files: [a.csv]\n# autograder_files: [key.csv]"))
    jupytext.write(jupytext.read(text), path := text.with_suffix(".ipynb"))
    text.with_name("a.csv").write_text("1,2")
    text.with_name("key.csv").write_text("3")
    assert "small is left out of the nbgrader course" in build.release([path], out)
    assert {"small.ipynb", "tests/hinge.py", "a.csv"} <= zipped(out).keys()
    assert [name for name in read_tree(out) if name.endswith("key.csv")] == ["staff/key.csv"]
    assert not (build.NOTEBOOKS / "small.ipynb").exists()


def test_masters_that_would_overwrite_each_other_are_refused(master, out):
    with pytest.raises(Refusal, match="both named small"):
        build.release([SMALL, master()], out)
    build.release([SMALL], out)
    with pytest.raises(Refusal, match="small and other both have a tests/hinge.py"):
        build.release([master(("0.75", "0.5"), name="other")], out)
