"""`update` loses nothing."""

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from student import course, damage
from student.course import MASTER, RIGHT, fill_in, mlcourse
from student.damage import RELEASE, SLOTS, WRITTEN, markdown, stripped
from support import code

from autograder.files import write
from autograder.release.files import read_tree, under, zip_bytes
from mlcourse.answers import find_answers, text_of
from mlcourse.handin.lesson import Problem, Work
from mlcourse.handin.merge import Merge
from mlcourse.handin.update import update
from mlcourse.notebook import parse, serialise

CORRECTED = (
    MASTER.replace("and how can you tell?", "in units per step?")
    .replace("x=3).equals(6,", "x=4).equals(8,")
    .replace("np.arange(5)", "np.arange(6)")
    .replace("def double(x):", 'def double(x):\n    """Return twice x."""')
    .replace("name: square", "name: cube")
    .replace("Squaring", "Cubing")
    .replace("Return the product of a number with itself.", "Raise a number to the third power.")
    .replace("square", "cube")
    .replace("x * x", "x**3")
)


@pytest.fixture
def corrected(tmp_path):
    (path := tmp_path / "student.zip").write_bytes(zip_bytes(course.bundle_files(CORRECTED)))
    return path


def sources(path):
    return [cell["source"] for cell in parse(path.read_bytes())["cells"]]


def test_answers_own_cells_and_tests_arrive_with_a_backup_and_a_summary(notebook, corrected):
    folder = notebook.parent
    fill_in(notebook, [code("scratch = 1"), markdown("My note.")], **RIGHT)
    renamed, before = notebook.rename(folder / "my work.ipynb"), read_tree(folder)
    done = mlcourse(folder, "update", renamed.name, corrected)
    assert done.returncode == 0, done.stdout + done.stderr
    nbformat.validate(nbformat.read(renamed, 4))
    assert {*RIGHT.values(), "scratch = 1", "My note."} <= set(sources(renamed))
    assert "in units per step?" in "".join(sources(renamed))
    assert "how can you tell" not in "".join(sources(renamed))
    assert "def cube(x):\n    ..." in sources(renamed)
    assert "x=4" in (folder / "tests/tiny/double.py").read_text()
    assert {path.stem for path in folder.glob("tests/tiny/*.py")} == {"double", "cube"}
    assert not notebook.exists()
    (backup,) = (folder / "backups").iterdir()
    assert read_tree(folder) | read_tree(backup) | before == read_tree(folder) | read_tree(backup)
    for said in (
        "Cubing",
        "+ What is the slope",
        "its starter changed",
        "is gone",
        "tiny/double.py",
    ):
        assert said in done.stdout

    after = read_tree(folder)
    assert "up to date" in update(renamed, corrected)[0] and read_tree(folder) == after


def test_a_second_copy_is_updated_after_the_tests_were(notebook, corrected):
    (copy := notebook.with_name("copy.ipynb")).write_bytes(fill_in(notebook, **RIGHT).read_bytes())
    update(notebook, corrected)
    update(copy, corrected)
    assert sources(copy) == sources(notebook)
    assert len(list((notebook.parent / "backups").iterdir())) == 2


def test_a_folder_brings_new_lessons_and_leaves_begun_ones_alone(notebook, tmp_path):
    def lesson(name, text):
        return {
            f"{name}.ipynb": text,
            f"tests/{name}/release.json": text,
            f"tests/{name}/q.py": text,
        }

    write(notebook.parent, lesson("begun", b"mine"))
    files = course.bundle_files(CORRECTED) | lesson("begun", b"new") | lesson("next", b"new")
    write(tmp_path / "download", under("student", files | {"mlcourse/extra.py": b""}))
    said = update(notebook, tmp_path / "download")
    expected = lesson("begun", b"mine") | lesson("next", b"new") | {"mlcourse/extra.py": b""}
    assert expected.items() <= read_tree(notebook.parent).items()
    assert "begun is corrected too" in said[-1]


@pytest.mark.parametrize(
    "content, cause",
    [(b"PK cut", "not a whole zip"), (zip_bytes({"a.txt": b""}), "holds no release of tiny")],
)
def test_a_bad_release_changes_nothing(notebook, tmp_path, content, cause):
    before = read_tree(notebook.parent)
    (tmp_path / "new.zip").write_bytes(content)
    with pytest.raises(Problem, match=cause):
        update(notebook, tmp_path / "new.zip")
    assert read_tree(notebook.parent) == before


def test_a_stripped_notebook_gets_its_labels_back(notebook, corrected):
    saved = parse(fill_in(notebook, **RIGHT).read_bytes())
    notebook.write_bytes(serialise(saved | {"cells": stripped(saved["cells"]), "metadata": {}}))
    update(notebook, corrected)
    work = Work.read(notebook)
    for question in ("double", "slope", "linear"):
        cell = work.cells_of(question)[0]
        assert (cell["source"], cell["metadata"]["mlcourse"]["question"]) == (
            RIGHT[question],
            question,
        )


def test_a_deleted_starter_does_not_come_back_to_replace_the_answer():
    cells = damage.answered([])
    del cells[SLOTS["accuracy"]]
    cells.insert(4, code("def accuracy(w, X, y):\n    return 1"))
    merged = Merge(RELEASE, RELEASE, cells).cells
    assert [c["source"] for c in merged] == [c["source"] for c in cells]


def test_a_correction_runs_after_the_students_edit_of_that_cell():
    cells, at = damage.answered([]), SLOTS["accuracy"] + 1
    cells[at]["source"] += "\nprint('mine')"
    new = damage.corrected(RELEASE, [at])
    merged = Merge(RELEASE, new, cells).cells
    assert [c["source"] for c in merged[at : at + 2]] == [cells[at]["source"], new[at]["source"]]


def test_a_provided_cell_that_the_student_repeats_stays_repeated():
    cells = damage.answered([])
    cells.insert(20, code(cells[SLOTS["accuracy"] + 1]["source"]))
    merged = Merge(RELEASE, RELEASE, cells).cells
    assert [c["source"] for c in merged] == [c["source"] for c in cells]


def test_outputs_and_pasted_pictures_are_kept():
    cells, printed = damage.answered(["accuracy"]), [{"output_type": "stream", "text": "1"}]
    cells[SLOTS["accuracy"]]["outputs"] = printed
    cells[SLOTS[WRITTEN[0]]]["attachments"] = pasted = {"a.png": {"image/png": "AAAA"}}
    merged = Merge(RELEASE, damage.corrected(RELEASE, range(len(RELEASE))), cells).cells
    assert merged[SLOTS["accuracy"]]["outputs"] == printed
    assert merged[SLOTS[WRITTEN[0]]]["attachments"] == pasted


positions = st.sets(st.integers(0, len(RELEASE) - 1), max_size=12)


@given(damage.recipes(), positions, positions, st.booleans())
@settings(max_examples=150)
def test_nothing_typed_is_lost_whatever_happened_to_either_side(recipe, reworded, removed, known):
    _, cells = damage.damaged(*recipe)
    new = [c for i, c in enumerate(damage.corrected(RELEASE, reworded)) if i not in removed]
    merged = Merge(RELEASE if known else new, new, cells, known).cells
    kept = set(map(text_of, merged))
    assert set(map(text_of, cells)) - set(map(text_of, RELEASE)) - {""} <= kept
    assert {text_of(cell) for cell in new if "# Corrected" in cell["source"]} <= kept
    assert len({cell["id"] for cell in merged}) == len(merged)


@given(damage.recipes([damage.into_new_cell, damage.retype, damage.split, damage.note]), positions)
@settings(max_examples=100)
def test_answers_stay_with_their_questions(recipe, reworded):
    questions, cells = damage.damaged(*recipe)
    new = damage.corrected(RELEASE, reworded)
    merged = Merge(RELEASE, new, cells).cells
    found = find_answers(new, merged)
    for question in questions.intersection(WRITTEN):
        assert set(damage.holding(merged, question)) <= set(found[question].cells)
