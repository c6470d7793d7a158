"""Grading into the same folder again does only what changed, and loses nothing."""

import shutil

import pytest
from downloads import WRITTEN, put, work
from support import SMALL, autograder, rows

from autograder.gradebook import marks
from autograder.gradebook.book import Gradebook


def mark(out, student):
    with Gradebook(out) as book:
        digest = book.answer(student, "why_convex").digest
        marks.save_mark(book, student, "why_convex", marks.Mark(digest, ("pieces", "mean")))
    return digest


@pytest.fixture
def files(small):
    return {"ada_101_5001_a.ipynb": work(small, "sum"), "bo_102_5002_b.ipynb": work(small)}


@pytest.fixture
def first(files, grade, tmp_path):
    """A download that has been graded, with Ada's answer marked."""
    grade(download := put(tmp_path / "first.zip", files))
    mark(tmp_path / "out", "101")
    return download


def test_an_unchanged_download_is_not_even_read(first, grade, tmp_path, monkeypatch):
    stored = (tmp_path / "out/gradebook.sqlite").read_bytes()
    monkeypatch.setattr("autograder.grading.batch.Files", None)
    assert "Run now: 0 of 2" in grade(first)[0]
    assert (tmp_path / "out/gradebook.sqlite").read_bytes() == stored


def test_unpacking_the_download_changes_nothing(first, files, grade, tmp_path):
    summary, table = grade(put(tmp_path / "unpacked", files))
    assert "Run now: 0 of 2" in summary and "replaced" not in summary
    assert table["101"]["total"] == "10"


def test_an_edit_of_the_same_size_is_seen(small, grade, tmp_path):
    grade(put(tmp_path / "in", {"ada.ipynb": work(small)}))
    summary, _ = grade(put(tmp_path / "in", {"ada.ipynb": work(small, "uphill")}))
    assert "Scores that moved:\n  ada: descend 4 -> 0" in summary


def test_a_new_download_grades_only_new_work_and_keeps_marks(small, first, grade, tmp_path):
    files = {"ada_LATE_101_5007_a-1.ipynb": work(small), "cy_103_5003_c.ipynb": work(small)}
    summary, table = grade(put(tmp_path / "second.zip", files))
    assert "Run now: 2 of 3" in summary and "101: hinge 1 -> 3" in summary
    assert "101: ada_101_5001_a.ipynb -> ada_LATE_101_5007_a-1.ipynb" in summary
    assert "Not in this download, and kept:\n  102" in summary
    assert (table["101"]["total"], table["101"]["late"]) == ("12", "yes")
    assert "moved" not in grade(tmp_path / "second.zip")[0]


@pytest.mark.parametrize("name", ["101.ipynb", "ada_LATE_101_5007_a.ipynb"])
def test_the_first_download_does_not_undo_a_late_file(small, first, grade, tmp_path, name):
    grade(put(tmp_path, {name: work(small)}) / name)
    summary, table = grade(first)
    assert table["101"]["total"] == "12" and "so not taken:\n  101" in summary


def test_an_old_download_does_not_undo_a_newer_one(small, first, grade, tmp_path):
    old = {"ada_101_4000_a.ipynb": work(small, "uphill"), "cy_103_4001_c.ipynb": work(small)}
    _, table = grade(put(tmp_path / "old.zip", old))
    assert [row["autograded"] for row in table.values()] == ["8", "10", "10"]


def test_a_changed_answer_is_flagged_and_the_marked_one_kept(small, first, grade, tmp_path):
    late = put(tmp_path, {"101.ipynb": work(small, "sum", written="It just is.")}) / "101.ipynb"
    summary, _ = grade(late)
    assert "Run now: 0 of 2" in summary and "why_convex: changed since it was marked" in summary
    with Gradebook(tmp_path / "out") as book:
        digest = marks.mark_of(book, "101", "why_convex").answer_digest
        assert book.earlier_answer("101", "why_convex", digest).parts[0].source == WRITTEN


def test_a_damaged_resubmission_is_flagged_and_can_be_undone(first, files, grade, tmp_path):
    second = put(tmp_path / "second.zip", {"ada_101_5007_a.ipynb": "", "bo_102_5008_b.pdf": ""})
    grade(second)
    summary, table = grade(second)
    assert (table["101"]["status"], table["101"]["total"]) == ("unreadable", "")
    assert "this replaces ada_101_5001_a.ipynb, which earned 8 autograded points" in summary
    assert grade(put(tmp_path / "in", files) / "ada_101_5001_a.ipynb")[1]["101"]["total"] == "10"
    assert grade(second)[1]["101"]["total"] == "10"


def test_moved_scores_are_listed_after_an_interruption(small, first, grade, tmp_path, monkeypatch):
    late = put(tmp_path, {"101.ipynb": work(small)}) / "101.ipynb"
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr("autograder.grading.run.write_outputs", None)
        grade(late)
    summary, _ = grade(late)
    assert "Run now: 0 of 2" in summary and "101: hinge 1 -> 3" in summary


def test_a_fixed_test_regrades_all_keeps_marks_and_lists_what_moved(files, tmp_path):
    master, out = shutil.copy(SMALL, tmp_path), tmp_path / "out"
    autograder("grade", master, put(tmp_path / "in.zip", files), "--out", out, "--jobs=1")
    mark(out, "101")
    (tmp_path / "small.py").write_text(SMALL.read_text().replace("(7, 20, 55)", "(1,)"))
    only_bo = put(tmp_path / "in", files) / "bo_102_5002_b.ipynb"
    summary = autograder("grade", master, only_bo, "--out", out, "--jobs=1").stdout
    assert "Run now: 2 of 2" in summary and "Scores that moved:\n  101: hinge 1 -> 3\n\n" in summary
    assert rows(out)["101"]["total"] == "12"


def test_the_demo_is_graded_like_any_class(tmp_path):
    autograder("demo", SMALL, "--students=3", "--out", tmp_path, "--jobs=1")
    assert [row["status"] for row in rows(tmp_path).values()] == ["graded"] * 3
    again = autograder("grade", SMALL, tmp_path / "submissions", "--out", tmp_path)
    assert "Run now: 0 of 3" in again.stdout
