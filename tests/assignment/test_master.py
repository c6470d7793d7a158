"""From a master to an `Assignment`."""

import jupytext
import msgspec
import numpy as np
import pytest
from support import SMALL

from autograder.assignment import lessons
from autograder.assignment.master import load
from autograder.assignment.model import Assignment
from autograder.errors import Refusal
from mlcourse.answers import PLACEHOLDER, is_answer
from mlcourse.notebook import serialise


def test_questions_points_and_rubric(small):
    cases = {q.name: [(case.hidden, case.points) for case in q.cases] for q in small.questions}
    assert cases["descend"] == [(False, 1), (True, 3)] and cases["why_convex"] == []
    assert (small.title, small.maximum) == ("Three functions", 12)
    assert [item.id for item in small.written[0].rubric] == ["pieces", "mean"]


def test_students_get_starters(small):
    answers = [cell["source"] for cell in small.blank["cells"] if is_answer(cell)]
    assert answers[0] == "def hinge(w, X, y):\n    ..." and answers[-1] == PLACEHOLDER


def test_a_hidden_test_carries_its_own_reference(small):
    hidden, scope = small.questions[0].cases[1], {}
    exec(hidden.source, scope)
    scope[hidden.name](lambda w, X, y: np.clip(1 - y * (X @ w), 0, None).mean(), np)
    with pytest.raises(AssertionError):
        scope[hidden.name](lambda w, X, y: 0.75, np)


def test_an_assignment_survives_as_data(small):
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(small), type=Assignment) == small


@pytest.mark.parametrize("form", ["ipynb", "windows"])
def test_the_form_of_the_master_changes_nothing(small, tmp_path, form):
    if form == "ipynb":
        jupytext.write(jupytext.read(SMALL), path := tmp_path / "small.ipynb")
    else:
        content = b"\xef\xbb\xbf" + SMALL.read_bytes().replace(b"\n", b"\r\n")
        (path := tmp_path / "small.py").write_bytes(content)
    loaded = load(path)
    assert (loaded.blank, loaded.questions) == (small.blank, small.questions)


@pytest.mark.parametrize("content", [b"", b"{", b"[]", b"{}", b'{"nbformat": 4}', b"\xff\xfe\x00"])
@pytest.mark.parametrize("name", ["master.py", "master.ipynb"])
def test_a_file_that_is_no_master_is_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Refusal, match=name):
        load(tmp_path / name)


def test_a_released_notebook_is_no_master(small, tmp_path):
    (tmp_path / "small.ipynb").write_bytes(serialise(small.blank))
    with pytest.raises(Refusal, match="not a released notebook"):
        load(tmp_path / "small.ipynb")


def test_a_lesson_by_number_or_name():
    assert len({lessons.find_master(name) for name in ("5", "05", "kernels", "05_kernels")}) == 1
    with pytest.raises(Refusal, match="05_kernels"):
        lessons.find_master("99")
