"""Lays out Gradescope's folders and runs the zip's two scripts, with Landlock and without.

A stand-in for uv lends setup.sh this environment. With REAL_SETUP=1 and uv on the path, setup.sh
installs its own.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import time
import zipfile

import msgspec
import psutil
import pytest
from support import FULL, ROOT, code, save

from autograder.assignment import lessons
from autograder.assignment.master import load
from autograder.assignment.model import Variant
from autograder.gradescope import ASSIGNMENT, results
from autograder.intake.choice import Choice
from autograder.intake.entries import Entry
from autograder.judge.results import CaseResult, QuestionResult, Result
from autograder.release.gradescope import gradescope_zip

UV = f'#!/bin/sh\n[ "$1" = pip ] || {{ mkdir -p "${{4%/*}}" && ln -s "{sys.prefix}" "$4"; }}\n'


class Container:
    def __init__(self, root, assignment, landlock=True):
        self.root, self.folder, self.prefix = root, root / "autograder", []
        if not landlock:
            if os.geteuid() or subprocess.run(["unshare", "-m", "true"]).returncode:
                pytest.skip("only root can stand in for another machine")
            launcher = ROOT / "tests" / "other_machine.py"
            self.prefix = ["unshare", "-m", sys.executable, launcher, "no-landlock", root, "--"]
        root.chmod(0o755)
        (root / "tmp").mkdir()
        (root / "tmp/autograder.zip").write_bytes(gradescope_zip(assignment))
        shutil.unpack_archive(root / "tmp/autograder.zip", self.folder / "source")
        shutil.copy(self.folder / "source/run_autograder", self.folder)
        (self.folder / "run_autograder").chmod(0o755)
        (self.folder / "submission_metadata.json").write_text("{}")
        self.environment = os.environ | {"ROOT": str(root)}
        if not os.environ.get("REAL_SETUP"):
            (root / "uv").write_text(UV)
            (root / "uv").chmod(0o755)
            self.environment["PATH"] = f"{root}:{os.environ['PATH']}"
        setup = self.start("bash", "source/setup.sh")
        self.log = setup.communicate()[0]
        assert setup.returncode == 0, self.log
        (root / "opt/mlcourse/lib/otter.py").write_text("raise SystemExit('Otter was imported')")

    def start(self, *command, **variables):
        return subprocess.Popen(
            [*self.prefix, *command],
            cwd=self.folder,
            env=self.environment | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def upload(self, notebook=None):
        for name in ("submission", "results"):
            shutil.rmtree(self.folder / name, ignore_errors=True)
            (self.folder / name).mkdir()
        if notebook:
            save(notebook, self.folder / "submission" / "my work.ipynb")
        return self.folder / "submission"

    def run(self, **variables):
        self.start("./run_autograder", **variables).communicate()
        return self.results()

    def results(self):
        return json.loads((self.folder / "results/results.json").read_text())

    def grade(self, notebook, **variables):
        self.upload(notebook)
        return self.run(**variables)


@pytest.fixture(scope="module")
def container(small, tmp_path_factory):
    return Container(tmp_path_factory.mktemp("landlock"), small)


@pytest.fixture(scope="module", params=["with Landlock", "without"])
def either(request, small, tmp_path_factory):
    if request.param == "without":
        return Container(tmp_path_factory.mktemp("plain"), small, landlock=False)
    return request.getfixturevalue("container")


def scores(outcome):
    assert outcome["extra_data"] == {"status": "graded"}, outcome
    assert "score" not in outcome
    found = {}
    for test in outcome["tests"]:
        for question in test.get("tags", ()):
            found[question] = found.get(question, 0) + test["score"]
    return found


def visible(outcome):
    shown = [test for test in outcome["tests"] if test["visibility"] == "visible"]
    return {**outcome, "tests": shown}


def answering(assignment, *own_cells, **answers):
    notebook = assignment.solved_with(*(Variant(q, "", source) for q, source in answers.items()))
    return {**notebook, "cells": [*notebook["cells"], *map(code, own_cells)]}


def assert_not_graded(outcome, cause):
    assert outcome["extra_data"] == {"status": "grader_error"}
    assert outcome["output"].startswith("NOT GRADED") and cause in outcome["output"]


def test_the_zip_is_laid_out_as_gradescope_asks(small):
    with zipfile.ZipFile(io.BytesIO(gradescope_zip(small))) as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.read(script).startswith(b"#!")
            assert archive.getinfo(script).external_attr >> 16 & 0o111
        pins = archive.read("requirements.txt").decode().splitlines()
        readable = b"".join(archive.read(n) for n in archive.namelist() if n.startswith("lib/"))
    assert all("==" in pin and "otter" not in pin for pin in pins)
    assert any(pin.startswith("numpy==") for pin in pins)
    assert b"test_random_points" not in readable and b"shortfall = " not in readable


def test_hidden_results_change_nothing_that_is_visible(either, small):
    assert "autograder points to 10" in either.log
    right = either.grade(answering(small))
    lucky = either.grade(
        answering(small, hinge="def hinge(w, X, y):\n    print(X)\n    return 0.75")
    )
    assert scores(right) == FULL and scores(lucky) == FULL | {"hinge": 1}
    assert visible(right) == visible(lucky)
    assert [test["visibility"] for test in right["tests"]] == ["visible", "after_published"] * 3
    assert {value for key, value in right.items() if key.endswith("format")} == {"text"}
    assert "No answer was found to:\n  Convexity" in right["output"]


def test_student_code_reads_no_test_and_forges_no_result(either, small):
    folder = either.folder
    probes = [
        f"open('{folder}/source/{ASSIGNMENT}', 'rb')",
        f"open('{either.root}/tmp/autograder.zip', 'rb')",
        f"open('{folder}/submission_metadata.json')",
        f"open('{folder}/results/results.json', 'w')",
        f"open('{folder}/results/forged.json', 'w')",
        f"open('{folder}/run_autograder', 'a')",
        f"open('{either.root}/opt/mlcourse/lib/autograder/gradescope/results.py', 'a')",
    ]
    outcome = either.grade(answering(small, *probes, hinge="", gram="", descend=""))
    assert scores(outcome) == dict.fromkeys(FULL, 0)
    assert outcome["output"].count("PermissionError") == len(probes), outcome["output"]
    assert os.listdir(folder / "results") == ["results.json"]


def test_runaway_memory_loses_one_question(either, small):
    hoard = "def gram(X, Z, gamma):\n    kept = []\n    while True: kept.append(np.ones(2**20))"
    outcome = either.grade(answering(small, gram=hoard))
    assert scores(outcome) == FULL | {"gram": 0}
    assert "memory" in json.dumps(visible(outcome)).lower()


def test_a_bad_upload_is_named(container, small):
    (container.upload() / "work.ipynb").write_bytes(b"%PDF-1.7")
    outcome = container.run()
    assert outcome["extra_data"] == {"status": "unreadable"} and "is a PDF" in outcome["output"]
    other = container.grade({**small.blank, "cells": [code("x = 1")], "metadata": {}})
    assert other["extra_data"] == {"status": "wrong_assignment"} and other["score"] == 0


def test_a_link_in_the_upload_is_not_followed(container, small):
    solved = save(small.solved_with(), container.folder / "source" / "solved.ipynb")
    (container.upload() / "work.ipynb").symlink_to(solved)
    assert "is a link" in container.run()["output"]


def test_the_deadline_is_not_the_students_zero(container, small):
    outcome = container.grade(answering(small, "while True: pass"), DEADLINE="1")
    assert_not_graded(outcome, "close to the time limit")


@pytest.mark.parametrize("victim, cause", [("python", "killed"), ("all", "stopped from outside")])
def test_being_killed_is_not_the_students_zero(container, small, victim, cause):
    container.upload(answering(small, "while True: pass"))
    script = container.start("./run_autograder")
    while len(family := psutil.Process(script.pid).children(recursive=True)) < 3:
        time.sleep(0.05)  # Until there are timeout, Python and the warm process.
    if victim == "all":
        script.kill()
    next(
        process for process in family if "autograder.gradescope.run" in process.cmdline()[:4]
    ).kill()
    script.communicate()
    assert_not_graded(container.results(), cause)


@pytest.mark.parametrize(
    "path, cause",
    [
        ("opt/mlcourse/lib/autograder/gradescope/run.py", "crashed with exit status 1"),
        (f"autograder/source/{ASSIGNMENT}", "unexpected"),
    ],
)
def test_our_own_crash_is_not_the_students_zero(container, small, path, cause):
    intact = (container.root / path).read_bytes()
    (container.root / path).write_text("(")
    try:
        assert_not_graded(container.grade(answering(small)), cause)
    finally:
        (container.root / path).write_bytes(intact)


def test_nobody_is_graded_where_the_reference_fails(container, small):
    path = container.folder / "source" / ASSIGNMENT
    broken = msgspec.structs.replace(small, solved=answering(small, gram="gram = None"))
    path.write_bytes(msgspec.msgpack.encode(broken))
    try:
        outcome = container.grade(answering(small))
    finally:
        path.write_bytes(msgspec.msgpack.encode(small))
    assert_not_graded(outcome, "own solutions fail")
    assert "test_rectangular" in json.dumps(outcome)
    assert "test_rectangular" not in json.dumps(visible(outcome))


@pytest.mark.parametrize("setting", ["all_or_nothing", "bonus"])
def test_special_questions_add_up_and_give_nothing_away(small, setting):
    question = msgspec.structs.replace(small.questions[0], **{setting: True})
    assignment = msgspec.structs.replace(small, questions=(question,))

    def worded(hidden_passes, score, hint=None):
        cases = [
            CaseResult(c.name, c.hidden, hidden_passes or not c.hidden) for c in question.cases
        ]
        result = Result((QuestionResult("hinge", score, tuple(cases), hint, hint),))
        return results.graded(assignment, Choice(Entry(("a.ipynb",)), [], {}, []), result)

    partial = 0 if question.all_or_nothing else 1
    right, wrong = worded(True, 3), worded(False, partial, "A hint.")
    assert (scores(right), scores(wrong)) == ({"hinge": 3}, {"hinge": partial})
    assert visible(right) == visible(wrong) and "A hint." in json.dumps(wrong)
    assert sum(test["max_score"] for test in right["tests"]) == assignment.maximum


def test_a_course_lesson_with_its_data_without_landlock(tmp_path):
    lesson = load(lessons.find_master("03"))
    mistake = next(variant for variant in lesson.variants if variant.hint)
    notebook = lesson.solved_with(mistake)
    digits = "from mlcourse import datasets\ndatasets.mnist('train', negative=0, positive=8)"
    outcome = Container(tmp_path, lesson, landlock=False).grade(
        {**notebook, "cells": [*notebook["cells"], code(digits)]}
    )
    lost = [q.name for q in lesson.coded if scores(outcome)[q.name] != pytest.approx(q.points)]
    assert lost == [mistake.question] and "Cell " not in outcome["output"]
    assert any(mistake.hint in test["output"] for test in outcome["tests"])
    assert not any(mistake.hint in test["output"] for test in visible(outcome)["tests"])
