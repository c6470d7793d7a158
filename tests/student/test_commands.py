"""`check` and `submit`, run from a bundle on real kernels."""

import json
import os
import zipfile

import pytest
from student import course
from student.course import RIGHT, fill_in, mlcourse
from student.damage import markdown, stripped
from support import code

from autograder.files import write
from autograder.release import bundle
from mlcourse.handin import check, commands, declaration, writeup
from mlcourse.handin.lesson import Problem, Work, last_check_marker
from mlcourse.handin.run import Run
from mlcourse.handin.upload import upload_path, write_upload
from mlcourse.notebook import parse, serialise
from mlcourse.verdict import Verdict


def test_check_lists_every_kind_of_standing(notebook):
    fill_in(notebook, double="def double(x):\n    return x[0]", slope=RIGHT["slope"])
    done = mlcourse(notebook.parent, "check", "tiny.ipynb")
    assert done.returncode == 1
    for line in (
        "failed     Exercise 1",
        "line 2: return x[0]",
        "written    Question 2",
        "unanswered Question 3",
        "unanswered Exercise 4",
        "1 written, 1 failed, 2 unanswered.",
    ):
        assert line in done.stdout
    assert "Traceback" not in done.stdout + done.stderr
    assert not (notebook.parent / "hand-in").exists()


def test_a_renamed_and_stripped_notebook_passes_under_any_locale(notebook):
    saved = parse(fill_in(notebook, **RIGHT).read_bytes())
    saved |= {"cells": stripped(saved["cells"]), "metadata": {"kernelspec": {"name": "gone"}}}
    notebook.unlink()
    (notebook.parent / "my work.ipynb").write_bytes(b"\xef\xbb\xbf" + serialise(saved))
    done = mlcourse(notebook.parent, "check", "my work.ipynb", PYTHONIOENCODING="ascii", LC_ALL="C")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "2 passed, 2 written." in done.stdout


def test_submit_packs_the_saved_file_and_a_page_for_each_question(notebook):
    fill_in(notebook, [code("my_own = 'cell'")], **RIGHT)
    done = mlcourse(notebook.parent, "submit", "tiny.ipynb")
    upload = notebook.parent / "hand-in" / "tiny-Zoë-Synthetic-4021.zip"
    assert done.returncode == 0 and str(upload) in done.stdout
    assert "lacks the figures of 1 cell" in done.stdout
    archive = zipfile.ZipFile(upload)
    assert archive.read("tiny.ipynb") == notebook.read_bytes()
    assert b"/Subtype/Image" in (pdf := archive.read("tiny.pdf")).replace(b" ", b"")
    cover, double, slope, linear, square, appendix = course.pdf_pages(pdf)
    assert "Zoë Synthetic" in cover and cover.count("passed") == 2
    assert "Doubling" in double and "nudge" not in double
    assert "read off the ends" in slope and "The last height is 8" in slope and "frac" not in slope
    assert "Because" in linear and "Squaring" in square
    assert "return x + x" in appendix and "my_own" in appendix and "plt.plot" not in appendix


def test_a_hang_a_dead_kernel_and_a_syntax_error_are_named_and_cost_nothing_else(notebook):
    # The loop interrupts itself as the time limit would, which spares this test the wait.
    hang = "def double(x):\n    import signal\n    while True: signal.raise_signal(signal.SIGINT)"
    extra = [code("import os; os._exit(1)"), code("input()"), code("def broken(:")]
    extra.append(code("import sys\n!{sys.executable} -m mlcourse check tiny.ipynb"))
    fill_in(notebook, extra, **RIGHT | {"double": hang})
    said = mlcourse(notebook.parent, "check", "tiny.ipynb").stdout
    assert "double: stopped before it finished" in said and "line 3: while True" in said
    assert "(import os; os._exit(1)) fails: it kills the kernel" in said
    assert "(input()) fails" in said and "SyntaxError" in said
    assert "passed     Exercise 4" in said


def test_an_endless_cell_is_stopped(notebook):
    fill_in(notebook, [code("while True: print('again')")])
    said = mlcourse(notebook.parent, "check", "tiny.ipynb", "--timeout", 3).stdout
    assert "stopped after 3 seconds" in said


def test_a_plain_otter_assignment_is_checked_too(small, tmp_path):
    write(tmp_path, bundle.shared_files() | bundle.lesson_files(small))
    hinge, gram = small.solutions()["hinge"][0], "def gram(X, Z, gamma):\n    return X"
    fill_in(tmp_path / "small.ipynb", hinge=hinge, gram=gram)
    assert "1 passed, 1 failed, 2 unanswered" in mlcourse(tmp_path, "check", "small.ipynb").stdout


@pytest.mark.parametrize("fault", [RuntimeError("no fonts"), KeyboardInterrupt()])
def test_a_pdf_failure_never_blocks_the_hand_in(notebook, monkeypatch, capsys, fault):
    def fail(*_):
        raise fault

    passed = dict.fromkeys(["double", "square"], Verdict("passed", ""))
    monkeypatch.setattr(commands, "run", lambda *_: Run(verdicts=passed))
    monkeypatch.setattr(writeup, "write_up", fail)
    earlier = write_upload(Work.read(fill_in(notebook, **RIGHT)), pdf=b"of earlier answers")
    commands.submit_notebook(fill_in(notebook, slope="Second thoughts."), 60, live=False)
    assert "The PDF was not written" in capsys.readouterr().out
    assert list(earlier.parent.iterdir()) == [earlier]
    assert b"Second thoughts." in zipfile.ZipFile(earlier).read("tiny.ipynb")
    assert "tiny.pdf" not in zipfile.ZipFile(earlier).namelist()


def test_a_check_after_the_last_save_or_a_later_copy_means_stale(notebook):
    work = Work.read(fill_in(notebook, **RIGHT))
    marker = last_check_marker(notebook.parent, "tiny")
    marker.parent.mkdir()
    marker.touch()
    os.utime(marker, (1000, 1000))
    assert not list(check.staleness(work))
    (copy := notebook.with_name("tiny (1).ipynb")).write_bytes(notebook.read_bytes())
    fill_in(copy, slope="Better.")
    os.utime(notebook, (500, 500))
    by_check, by_copy = check.staleness(work)
    assert "you ran a check at" in by_check and "tiny (1).ipynb" in by_copy


def test_a_misplaced_answer_and_a_linked_picture_are_pointed_out(notebook):
    fill_in(notebook, [markdown("It distributes.")], slope="![scan](proof.png)")
    verdicts = dict.fromkeys(["double", "square"], Verdict("to do", ""))
    _, slope, linear, _ = check.standings(Work.read(notebook), Run(verdicts=verdicts))
    assert slope.state == "written" and "will not get proof.png" in slope.detail
    assert linear.state == "unclear" and "right below the question" in linear.detail


@pytest.mark.parametrize(
    "line, name",
    [
        ("**Name:** *Ada O'Neil, 12_34*", "tiny-Ada-O-Neil-12-34.zip"),
        ("**Name:** *your name and student number* 王小明", "tiny-王小明.zip"),
        ("**Name:**\n../../प्रिया", "tiny-प्रिया.zip"),
        ("**Name**: Ada", "tiny-Ada.zip"),
        ("name: Ada\nCollaborators: none", "tiny-Ada.zip"),
    ],
)
def test_the_upload_is_named_after_the_student(notebook, line, name):
    path = upload_path(Work.read(fill_in(notebook, declaration=line)))
    assert path == notebook.parent / "hand-in" / name


def test_giving_a_name_replaces_the_unnamed_upload(notebook):
    assert "Name" in declaration.blanks(Work.read(notebook))
    assert "unnamed" in write_upload(Work.read(notebook), b"pdf").name
    named = write_upload(Work.read(fill_in(notebook, **RIGHT)))
    assert list(named.parent.iterdir()) == [named]


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"", "is empty"),
        (b"%PDF-1.7", "is a PDF"),
        (b'{"cells": [', "is cut off"),
        (b'{"cells": 3}', "not a notebook"),
        (json.dumps({"cells": [code("x = 1")]}).encode(), "matches no lesson"),
    ],
)
def test_a_bad_file_is_explained(notebook, content, cause):
    notebook.write_bytes(content)
    with pytest.raises(Problem, match=cause):
        Work.read(notebook)


def test_a_missing_file_is_one_line(notebook):
    done = mlcourse(notebook.parent, "submit", "nothing.ipynb")
    assert (done.returncode, done.stderr, done.stdout.count("\n")) == (2, "", 1)
