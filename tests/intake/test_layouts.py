"""Each layout of download, and who is who in it."""

from datetime import UTC, datetime

import pytest
from downloads import put, under, zipped

from autograder.errors import Refusal
from autograder.intake.download import open_download

NB = '{"cells": []}'


def opened(path):
    return open_download(path, "small")


def owners(download):
    """The students in order, each with the names of their files."""
    return sorted((u.student, *sorted(e.name for e in u.entries)) for u in download.uploads)


def students(path):
    return sorted(upload.student for upload in opened(path).uploads)


@pytest.fixture(params=["folder", "zip", "wrapped", "zip of a folder", "zip in a folder"])
def read(request, tmp_path):
    """Open the same files in each way that an instructor may hold them."""

    def read(files):
        path = {
            "folder": lambda: put(tmp_path / "stats 5", files),
            "zip": lambda: put(tmp_path / "stats 5.zip", files),
            "wrapped": lambda: put(tmp_path / "got", under("stats 5", files)),
            "zip of a folder": lambda: put(
                tmp_path / "got.zip", under("stats 5", files) | {"__MACOSX/._stats 5": "x"}
            ),
            "zip in a folder": lambda: put(tmp_path / "got/submissions.zip", files).parent,
        }[request.param]()
        return opened(path)

    return read


def test_canvas(read):
    download = read(
        {
            "doejane_LATE_4021_99310_hw1-2.ipynb": NB,
            "doejane_LATE_4021_99311_write up.pdf": "",
            "doejane_4022_99312_20231234_hw.ipynb": NB,
            "王芳_late_4023_99313_作业.ipynb": NB,
            "team_7_4024_99314_03_lesson.ipynb": NB,
            "_4025_99315_small_2027_10_01T10_15_30_123456.zip": "",
            "roe_4026_text.html": "",
            "poe_4027_99316_x_9_assignsubmission_file_a.ipynb": NB,
            "e-mailed.ipynb": NB,
            "roster.csv": "",
        }
    )
    assert {u.student: (u.layout, u.name, u.late, len(u.entries)) for u in download.uploads} == {
        "4021": ("Canvas", "doejane", True, 2),
        "4022": ("Canvas", "doejane", False, 1),
        "4023": ("Canvas", "王芳", True, 1),
        "4024": ("Canvas", "team_7", False, 1),
        "4025": ("Canvas", "", False, 1),
        "4026": ("Canvas", "roe", False, 1),
        "4027": ("Canvas", "poe", False, 1),
        "e-mailed": ("plain", "", None, 1),
    }
    assert [path.split("/")[-1] for path in download.left_out] == ["roster.csv"]


def test_canvas_anonymous(read):
    download = read({"LATE_anon_aB3xZ_99310_hw.ipynb": NB, "anon_Ab3xZ_99311_hw.ipynb": NB})
    assert {u.student: u.late for u in download.uploads} == {"aB3xZ": True, "Ab3xZ": False}


def test_moodle(read):
    download = read(
        {
            "Jane Doe_12_assignsubmission_file/hw/a.ipynb": NB,
            "Jane Doe_12_assignsubmission_onlinetext/onlinetext.html": "",
            "Jane Doe_13_assignsubmission_file_/b.ipynb": NB,
            "Ζωή Π_14_assignsubmission_file_Al_12_assignsubmission_file_c.ipynb": NB,
            "jd_7_Jo Dee_15_assignsubmission_file/d.ipynb": NB,
            "Default group_assignsubmission_file/e.ipynb": NB,
        }
    )
    assert download.layout == "Moodle"
    assert {u.student: (u.name, len(u.entries)) for u in download.uploads} == {
        "12": ("Jane Doe", 2),
        "13": ("Jane Doe", 1),
        "14": ("Ζωή Π", 1),
        "15": ("jd_7_Jo Dee", 1),
        "Default group": ("Default group", 1),
    }


def test_blackboard(read):
    first, second = "attempt_2027-03-01-09-00-00", "attempt_2027-03-02-10-30-00"
    download = read(
        {
            f"HW_1_j_doe_{first}.txt": "Name: Jane Doe (j_doe)\r\n",
            f"HW_1_j_doe_{first}_old.ipynb": NB,
            f"HW_1_j_doe_{second}.txt": "\ufeffName: Jane Doe (j_doe)\r\n",
            f"HW_1_j_doe_{second}_new.ipynb": NB,
            f"HW_1_j_wu_{first}.txt": "姓名：吴 (j_wu)\n文件:\n\tFilename: HW_1_5f3a.ipynb\n",
            "HW_1_5f3a.ipynb": NB,
            f"HW_1_j_roe_{first}_no receipt.ipynb": NB,
        }
    )
    assert owners(download) == [
        ("j_doe", f"HW_1_j_doe_{second}_new.ipynb"),
        ("j_roe", f"HW_1_j_roe_{first}_no receipt.ipynb"),
        ("j_wu", "HW_1_5f3a.ipynb"),
    ]
    assert not download.left_out
    uploads = {upload.student: upload for upload in download.uploads}
    assert (uploads["j_doe"].name, uploads["j_wu"].name) == ("Jane Doe", "吴")
    assert uploads["j_doe"].submitted == datetime(2027, 3, 2, 10, 30).astimezone()
    assert "2027-03-01" in uploads["j_doe"].remarks[0]


GRADESCOPE = """---
submission_1:
  :submitters:
  - :name: Ada
    :sid: '007'
    :email: ada@example.edu
  - :name: Zoë
    :sid:
    :email: zoe@example.edu
  :created_at: 2027-03-01 17:05:00.123456000 -08:00
  :results:
    output: |
      text

      :submitters: []
    tests:
    - name: 'q1

'
  :history:
  - :created_at: 2027-02-01 17:05:00.000000000 Z
  :score: 1.0
...
---
submission_2:
  :history: []
  :submitters: [{":name": Bo, ":sid": "9", ":email": bo@example.edu}]
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: 2027-03-01 10:00:00.000000000 Z
submission_3:
  :submitters: [{":name": Bo, ":sid": "9", ":email": bo2@example.edu}]
  :created_at: soon
"""


def test_gradescope(read):
    files = {f"submission_{n}/{n}.ipynb": NB for n in (1, 2, 4)}
    download = read(under("assignment_5_export", files | {"submission_metadata.yml": GRADESCOPE}))
    assert owners(download) == [
        ("007", "1.ipynb"),
        ("bo2@example.edu",),
        ("bo@example.edu", "2.ipynb"),
        ("submission_4", "4.ipynb"),
        ("zoe@example.edu", "1.ipynb"),
    ]
    uploads = {upload.student: upload for upload in download.uploads}
    assert uploads["007"].email == "ada@example.edu"
    assert uploads["007"].remarks == ["Handed in with Zoë."]
    assert uploads["007"].submitted == datetime(2027, 3, 2, 1, 5, 0, 123456, UTC)
    assert uploads["bo@example.edu"].submitted == datetime(2027, 3, 1, 10, tzinfo=UTC)
    assert "cannot read the time 'soon'" in uploads["bo2@example.edu"].flags[0]


def test_a_damaged_gradescope_index_is_refused(tmp_path):
    with pytest.raises(Refusal, match="submission_metadata.yml"):
        opened(put(tmp_path, {"submission_metadata.yml": "a: [", "submission_1/a.ipynb": NB}))


def test_nbgrader(read):
    submitted = {
        "ada/small/small.ipynb": NB,
        "ada/small/timestamp.txt": "2027-03-01 17:05:00.000000 UTC",
        "ada/ps0/ps0.ipynb": NB,
        "ada/ps0/timestamp.txt": "2027-04-01 17:05:00.000000 UTC",
        "bo/small/small.ipynb": NB,
        "cy/ps0/ps0.ipynb": NB,
    }
    download = read(under("submitted", submitted) | {"source/small/small.ipynb": NB})
    assert owners(download) == [("ada", "small.ipynb"), ("bo", "small.ipynb")]
    assert download.uploads[0].times == {"small": datetime(2027, 3, 1, 17, 5, tzinfo=UTC)}
    left_out = sorted("/".join(path.split("/")[-2:]) for path in download.left_out)
    assert left_out == ["ada/ps0", "cy/ps0", "source/small"]


def test_plain(read):
    download = read(
        {
            "ada.ipynb": NB,
            "ada.pdf": "",
            "bo.ipynb.json": NB,
            "cy.v2": NB,
            "di/deep/x.ipynb": NB,
            "ed.zip": zipped({"x.ipynb": NB}),
            "flo.pdf": "",
            "gus/": "",
            "hal/.DS_Store": "",
            "notes.txt": "",
        }
    )
    assert owners(download) == [
        ("ada", "ada.ipynb", "ada.pdf"),
        ("bo", "bo.ipynb.json"),
        ("cy.v2", "cy.v2"),
        ("di", "x.ipynb"),
        ("ed", "ed.zip"),
        ("flo", "flo.pdf"),
        ("gus", ""),
        ("hal", ""),
    ]
    assert [path.split("/")[-1] for path in download.left_out] == ["notes.txt"]


@pytest.mark.parametrize(
    "stems",
    [
        ["hw_1_2", "hw_1_3"],
        ["hw_1_2_ada", "hw_1_3_bo", "hw_2_4_cy"],
        ["ada_1_2_final", "bo_1_2_final"],
        ["ada_2027_301_hw", "bo_2027_301_hw"],
        ["stats_3_1001_ada", "stats_3_1002_bo"],
        ["cs189_2027_1001_ada", "cs189_2027_1002_bo"],
        ["ada_2027_03_01T10_15_30_123456", "bo_2027_11_12T10_16_31_123457"],
        ["small", "small (1)", "small (2)"],
        ["Copy of small", "Copy of small (1)"],
        ["ada_draft", "bo_draft"],
    ],
)
def test_names_that_only_look_like_canvas_or_like_copies(read, stems):
    download = read({f"{stem}.ipynb": NB for stem in stems})
    assert sorted(upload.student for upload in download.uploads) == sorted(stems)


@pytest.mark.parametrize(
    ("file", "student"),
    [
        ("doejane_42_99310_hw.ipynb", "42"),
        ("doejane_4021_99310_20231234_hw.ipynb", "4021"),
        ("Jane Doe_12_assignsubmission_file/hw.ipynb", "12"),
        ("HW_1_jdoe_attempt_2027-03-01-09-00-00_hw.ipynb", "jdoe"),
        ("submitted/ada/small/small.ipynb", "ada"),
        ("ada.ipynb", "ada"),
        ("ada/hw3/small.ipynb", "ada"),
        ("hw_1_2_ada.ipynb", "hw_1_2_ada"),
    ],
)
@pytest.mark.parametrize("download", ["submissions", "submissions.zip"])
def test_a_download_of_one_student(tmp_path, download, file, student):
    assert students(put(tmp_path / download, {file: NB})) == [student]


COURSE_FOLDER = {
    "small.ipynb": NB,
    "small-Copy1.ipynb": NB,
    "Untitled.ipynb": NB,
    "05_kernels.ipynb": NB,
    "report.pdf": "",
    "backups/small.ipynb": NB,
    "hand-in/small-Ada.zip": zipped({"small.ipynb": NB}),
    "mlcourse/plots.py": "",
    ".ipynb_checkpoints/small-checkpoint.ipynb": NB,
}


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("ada.zip", {"mine.ipynb": NB}),
        ("ada.zip", {"one.ipynb": NB, "two.ipynb": NB, "__zip_filename__": ""}),
        ("ada.zip", {"perceptron.ipynb": NB, "ada-answers.pdf": "", "figures/a.png": ""}),
        ("ada.zip", COURSE_FOLDER),
        ("ada.zip", under("course", COURSE_FOLDER)),
        ("ada", COURSE_FOLDER),
    ],
)
def test_one_students_own_zip_or_folder(tmp_path, name, files):
    download = opened(put(tmp_path / name, files))
    assert [(u.student, u.alone) for u in download.uploads] == [("ada", True)]
    assert not download.left_out


def test_one_students_zip_or_folder_from_an_lms(tmp_path):
    files = {"hw.ipynb": NB, "experiments.ipynb": NB}
    assert students(put(tmp_path / "doe_4021_99310_hw.zip", files)) == ["4021"]
    assert students(put(tmp_path / "Jo_12_assignsubmission_file", {"a.ipynb": NB})) == ["12"]


def test_a_small_class_is_not_one_student(tmp_path):
    assert students(put(tmp_path / "got.zip", {"ada.ipynb": NB, "bo.pdf": ""})) == ["ada", "bo"]
    unnamed = {"small.ipynb": NB, "Untitled.ipynb": NB}
    assert students(put(tmp_path / "submissions.zip", unnamed)) == ["Untitled", "small"]


def test_students_in_subfolders(tmp_path):
    many = {f"monday/{name}.ipynb": NB for name in ("ed", "flo", "gus", "hal", "ivy")}
    versions = {f"jo/jo_{n}.ipynb": NB for n in range(6)}
    files = {"ada.ipynb": NB, "late/bo.ipynb": NB, "Section A/cy.ipynb": NB, "Section A/di/a": ""}
    expected = ["ada", "bo", "cy", "di", "ed", "flo", "gus", "hal", "ivy", "jo"]
    assert students(put(tmp_path, files | many | versions)) == expected


def test_two_downloads_side_by_side(tmp_path):
    put(tmp_path / "submissions.zip", {"ada_101_5001_a.ipynb": NB, "bo_102_5002_b.ipynb": NB})
    put(tmp_path / "submissions (1).zip", {"ada_101_5009_c.ipynb": NB, "cy_103_5003_d.ipynb": NB})
    assert owners(opened(tmp_path)) == [
        ("101", "ada_101_5009_c.ipynb"),
        ("102", "bo_102_5002_b.ipynb"),
        ("103", "cy_103_5003_d.ipynb"),
    ]


def test_a_students_files_cannot_change_the_layout(tmp_path):
    files = {
        "ada/submission_metadata.yml": "a: [",
        "ada/hw/timestamp.txt": "2020-01-01",
        "ada/Bo_1_assignsubmission_file/a.ipynb": NB,
        "bo.zip": zipped({"ada_101_5001_a.ipynb": NB, "cy_102_5002_b.ipynb": NB}),
        "cy/small.ipynb": NB,
    }
    download = opened(put(tmp_path, files))
    assert (download.layout, students(tmp_path)) == ("plain", ["ada", "bo", "cy"])


def test_a_download_with_nothing_in_it_is_refused(tmp_path):
    with pytest.raises(Refusal, match="no submissions, only notes.txt"):
        opened(put(tmp_path / "empty", {"notes.txt": ""}))
    with pytest.raises(Refusal, match="cut-off zip. Download it again"):
        opened(put(tmp_path, {"cut.zip": zipped({"a.ipynb": NB})[:-30]}) / "cut.zip")
