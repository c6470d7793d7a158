"""Two students never merge, and one student keeps one row from run to run."""

import pytest
from downloads import put, work, zipped

from autograder.gradebook.book import Gradebook


def scores(graded):
    return {student: row["autograded"] for student, row in graded[1].items()}


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_namesakes_stay_apart(small, grade, tmp_path):
    right, wrong = work(small), work(small, "sum")
    files = [
        *{"ada.ipynb": right, "ada/x.ipynb": wrong, "ada.zip": zipped({"x.ipynb": ""})}.items(),
        *{"Ada.ipynb": wrong, "ada (2).ipynb": right}.items(),
        *{"Zoë.ipynb": right, "Zoe\u0308.ipynb": wrong}.items(),
        *[("bo.ipynb", right), ("bo.ipynb", wrong)],
    ]
    graded = grade(put(tmp_path / "in.zip", files))
    assert scores(graded) == {
        **{"ada": "10", "ada (3)": "8", "ada (4)": "", "Ada": "8", "ada (2)": "10"},
        **{"Zoë": "8", "Zoë (2)": "10", "bo": "10", "bo (2)": "8"},
    }
    assert "ada (3): ada/ has the id of another submission, ada, and was graded apart" in graded[0]
    assert grade(tmp_path / "in.zip")[1] == graded[1]


def test_a_newcomer_does_not_take_a_namesakes_row(small, grade, tmp_path):
    grade(put(tmp_path / "in", {"ada/x.ipynb": work(small)}))
    put(tmp_path / "in", {"ada.ipynb": work(small, "sum")})
    assert scores(grade(tmp_path / "in")) == {"ada": "10", "ada (2)": "8"}


def test_late_files_with_the_lessons_name_stay_apart(small, grade, tmp_path):
    first = put(tmp_path / "mail 1", {"small.ipynb": work(small)}) / "small.ipynb"
    second = put(tmp_path / "mail 2", {"small.ipynb": work(small, "sum")}) / "small.ipynb"
    grade(first)
    assert scores(grade(second)) == {"small": "10", "small (2)": "8"}
    second.write_bytes(work(small, "uphill"))
    assert scores(grade(second)) == {"small": "10", "small (2)": "6"}


def test_one_number_in_two_systems_is_two_students(small, grade, tmp_path):
    grade(put(tmp_path / "canvas.zip", {"ada_101_5001_a.ipynb": work(small)}))
    moodle = {"Bo_101_assignsubmission_file/a.ipynb": work(small, "sum")}
    assert scores(grade(put(tmp_path / "moodle.zip", moodle))) == {"101": "10", "101 (2)": "8"}


def test_a_new_name_is_the_same_student(small, grade, tmp_path):
    for name in ("Participant", "Ada"):
        _, table = grade(put(tmp_path / name, {f"{name}_7_assignsubmission_file/a": work(small)}))
        assert [(student, row["name"]) for student, row in table.items()] == [("7", name)]


def test_a_late_file_named_by_the_id_is_that_students(small, grade, tmp_path):
    index = "s_1:\n  :submitters: [{':name': Ada, ':sid': '7', ':email': ada@example.edu}]"
    grade(put(tmp_path / "in.zip", {"submission_metadata.yml": index, "s_1/a.pdf": ""}))
    assert scores(grade(put(tmp_path, {"7.ipynb": work(small)}) / "7.ipynb")) == {"7": "10"}
    with Gradebook(tmp_path / "out") as book:
        record = book.record("7")
    assert (record.layout, record.name, record.email) == ("Gradescope", "Ada", "ada@example.edu")


def test_a_blackboard_file_without_its_receipt_finds_its_owner(small, grade, tmp_path):
    def attempt(user, day, ending):
        return f"HW_{user}_attempt_2027-03-0{day}-09-00-00{ending}"

    files = {attempt(user, 1, "_a.ipynb"): work(small, "sum") for user in ("doe", "j_doe")}
    grade(put(tmp_path / "in.zip", files))
    for user in ("j_doe", "k_doe"):
        late = attempt(user, 2, "_a.ipynb")
        graded = grade(put(tmp_path, {late: work(small)}) / late)
    assert scores(graded) == {"doe": "8", "j_doe": "10", "doe (2)": "10"}
