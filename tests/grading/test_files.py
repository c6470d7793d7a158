"""Notebooks as students hand them in, through to grades.csv."""

import json
import os
from datetime import UTC, datetime

import nbformat
import pytest
from downloads import WRITTEN, handed_in, put, work, zipped
from support import ROOT, SMALL, autograder, code, rows

from autograder.gradebook.book import Gradebook


def position(notebook, text):
    return next(i for i, cell in enumerate(notebook["cells"]) if text in cell["source"])


def duplicated(notebook):
    at = position(notebook, "def hinge")
    notebook["cells"].insert(at, notebook["cells"][at] | {"source": "def hinge(w, X, y): ..."})


def split(notebook):
    at = position(notebook, "def hinge")
    answer = notebook["cells"][at]["source"]
    notebook["cells"][at]["source"] = answer.replace("def hinge", "def mean_hinge")
    notebook["cells"].insert(at + 1, code("hinge = mean_hinge"))


def checks_tampered_with(notebook):
    first, second, third = (cell for cell in notebook["cells"] if ".check(" in cell["source"])
    notebook["cells"].remove(first)
    second["source"], third["cell_type"] = "print('All tests passed!')", "markdown"


def stripped(notebook):
    notebook["metadata"] = {}
    notebook["cells"] = [
        {key: c[key] for key in ("cell_type", "source")} for c in notebook["cells"]
    ]


def typed_in_a_new_cell(notebook):
    at = position(notebook, WRITTEN)
    blank = {"cell_type": "markdown", "source": "_Type your answer here, replacing this text._"}
    notebook["cells"].insert(at, blank)
    stripped(notebook)


def format_3(notebook):
    notebook.update(json.loads(nbformat.writes(nbformat.from_dict(notebook), version=3)))
    del notebook["cells"]


def repeated_ids(notebook):
    for cell in notebook["cells"]:
        cell["id"] = "same"


def foreign_kernel(notebook):
    notebook["metadata"] = {"kernelspec": {"name": "conda-env-ml", "display_name": "ML"}}


def crlf_and_emoji(notebook):
    notebook["cells"].insert(1, code("名前 = 'Ζωή 🎉'"))
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n")


def saved_output(notebook):
    notebook["cells"].insert(1, code("pass"))
    notebook["cells"][1]["outputs"] = [{"output_type": "stream", "text": "x" * 30_000_000}]


@pytest.mark.parametrize(
    "damage",
    [
        duplicated,
        split,
        checks_tampered_with,
        stripped,
        typed_in_a_new_cell,
        format_3,
        repeated_ids,
        foreign_kernel,
        crlf_and_emoji,
        saved_output,
    ],
)
def test_a_damaged_notebook_earns_the_full_score(small, grade, tmp_path, damage):
    damage(notebook := handed_in(small))
    content = json.dumps(notebook, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    summary, table = grade(put(tmp_path / "in", {"ada.ipynb": content.encode("utf-8-sig")}))
    assert (table["ada"]["status"], table["ada"]["autograded"]) == ("graded", "10")
    assert "Need a person" not in summary
    with Gradebook(tmp_path / "out") as book:
        assert WRITTEN in [part.source for part in book.answer("ada", "why_convex").parts]


def test_each_gets_a_status_and_only_the_graded_get_numbers(small, grade, tmp_path):
    files = {
        "ada.zip": zipped({"hw/Mine (1).ipynb.json": work(small), "hw/Untitled.ipynb": "{}"}),
        "bo.ipynb": work(small, "sum"),
        "cy.ipynb": next((ROOT / "notebooks").glob("05*.ipynb")).read_bytes(),
        "di.ipynb": work(small)[:999],
        "ed.pdf": "%PDF",
        "flo.zip": zipped({"../a.ipynb": work(small)}),
        "roster\x1b.txt": "",
    }
    summary, table = grade(put(tmp_path / "in", files))
    assert [(row["status"], row["hinge"], row["autograded"]) for row in table.values()] == [
        ("graded", "3", "10"),
        ("graded", "1", "8"),
        ("wrong_assignment", "", ""),
        *[("unreadable", "", "")] * 3,
    ]
    assert "ada: Graded ada.zip/hw/Mine (1).ipynb.json, and not:" in summary
    assert "cy.ipynb is 05_kernels, not small" in summary
    assert "Not part of any submission:\n  roster .txt" in summary
    assert "share one error" not in summary
    *_, grades, report, feedback, _, command = summary.splitlines()
    assert all(os.path.isfile(line.split()[1]) for line in (grades, report, feedback))
    assert command.split() == ["autograder", "mark", str(tmp_path / "out")]


def test_our_own_failure_is_no_zero_and_is_tried_again(small, grade, tmp_path, monkeypatch):
    download = put(tmp_path / "in", {"ada.ipynb": work(small)})
    with monkeypatch.context() as patch:
        patch.setattr("autograder.intake.choice.find_answers", None)
        assert [grade(download)[1]["ada"][key] for key in ("status", "hinge")] == [
            "grader_error",
            "",
        ]
    assert grade(download)[1]["ada"]["autograded"] == "10"


def test_an_error_that_most_share_heads_the_summary(small, grade, tmp_path):
    broken = work(small).replace(b"np.exp(", b"np.expo(")
    files = {f"{name}.ipynb": broken for name in ("ada", "bo", "cy")} | {"di.ipynb": work(small)}
    first, second = grade(put(tmp_path / "in", files))[0].splitlines()[:2]
    assert first.startswith("3 of 4 submissions share one error") and "expo" in second


def test_a_question_that_most_leave_blank_is_no_shared_error(small, grade, tmp_path):
    begun = json.dumps(small.filled_in({"hinge": small.solutions()["hinge"]}))
    summary, _ = grade(put(tmp_path / "in", {f"{name}.ipynb": begun for name in "abc"}))
    assert summary.startswith("small: 3 graded.")


def test_lateness_by_the_time_of_the_graded_assignment(small, grade, tmp_path):
    files = {
        "ada/ps1/a.ipynb": work(small),
        "ada/ps1/timestamp.txt": "2027-03-01 17:00:00.000000 UTC",
        "ada/ps2/timestamp.txt": "2027-04-01 17:00:00.000000 UTC",
        "bo/ps1/a.ipynb": work(small),
        "bo/ps1/timestamp.txt": "2027-03-01 17:00:01",
        "cy/ps1/a.ipynb": work(small),
    }
    summary, table = grade(put(tmp_path / "submitted", files), datetime(2027, 3, 1, 17, tzinfo=UTC))
    assert [row["late"] for row in table.values()] == ["no", "yes", ""]
    assert "--due does not apply to 1," in summary


def test_a_student_cannot_set_their_own_time(small, grade, tmp_path):
    upload = zipped({"hw/a.ipynb": work(small), "hw/timestamp.txt": "2020-01-01 00:00:00 UTC"})
    download = put(tmp_path / "in.zip", {"ada_LATE_101_5001_hw.zip": upload})
    assert grade(download, datetime(2027, 3, 1, tzinfo=UTC))[1]["101"]["late"] == "yes"


def test_any_script_under_an_ascii_locale(small, tmp_path):
    crlf_and_emoji(notebook := handed_in(small))
    content = json.dumps(notebook, ensure_ascii=False)
    files = {"王芳.ipynb": content, "Zoë/🎉.ipynb": content, os.fsdecode(b"Jos\xe9.ipynb"): content}
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    out = tmp_path / "out"
    autograder("grade", SMALL, put(tmp_path / "é", files), "--out", out, "--jobs=1", env=ascii_only)
    scores = {student: row["autograded"] for student, row in rows(out).items()}
    assert scores == {"王芳": "10", "Zoë": "10", "Jos\\xe9": "10"}
    assert len(list((out / "feedback").iterdir())) == 3
