"""Runs stock `otter run` with the zip that `release` puts under staff/."""

import io
import json
import subprocess
import zipfile

import msgspec
import pytest
from support import BIN, save

from autograder.assignment import lessons
from autograder.assignment.master import load
from autograder.release.stock_otter import otter_zip


def test_otter_grades_a_course_lesson_with_only_the_zip(tmp_path):
    lesson = load(lessons.find_master("03"))
    mistake = next(variant for variant in lesson.variants if variant.hint)
    cells = [c for c in lesson.solved_with(mistake)["cells"] if "grader.ready" not in c["source"]]
    # Otter copies the zip's files beside the notebook, where they come before this checkout's.
    cells[-1] = {
        **cells[-1],
        "source": "import mlcourse, pathlib\n"
        f"pathlib.Path('{tmp_path}/data').write_text(f'{{mlcourse.DATA}} {{len(y_train)}}')",
    }
    save({**lesson.blank, "cells": cells}, tmp_path / "work.ipynb")
    (tmp_path / "autograder.zip").write_bytes(otter_zip(lesson))
    subprocess.run([BIN / "otter", "run", "work.ipynb"], cwd=tmp_path, check=True, timeout=900)
    tests = json.loads((tmp_path / "results.json").read_text())["tests"][1:]
    assert {t["name"]: t["max_score"] for t in tests} == pytest.approx(
        {question.name: question.points for question in lesson.coded}
    )
    assert [t["name"] for t in tests if t["score"] < t["max_score"]] == [mistake.question]
    assert "submission/mlcourse/data " in (tmp_path / "data").read_text()


def test_a_plain_master_gets_its_seed_and_files_and_no_course(small):
    changes = {"seed": 0, "files": {"a.csv": b"1"}, "staff_files": {"b.csv": b"2"}}
    with zipfile.ZipFile(
        io.BytesIO(otter_zip(msgspec.structs.replace(small, **changes)))
    ) as zipped:
        assert json.loads(zipped.read("otter_config.json")) == {"seed": 0}
        assert [n for n in zipped.namelist() if "files/" in n] == ["files/a.csv", "files/b.csv"]
