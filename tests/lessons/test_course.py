"""What holds for the course as a whole."""

import pytest

from autograder.assignment.lessons import all_masters
from autograder.assignment.master import load


@pytest.fixture(scope="module")
def lessons():
    return [load(master) for master in all_masters()]


def test_every_syllabus_item_is_taught(lessons):
    assert len({item for a in lessons for q in a.questions for item in q.syllabus}) >= 91


def test_every_coded_question_has_both_kinds_of_test_a_mistake_and_two_alternatives(lessons):
    for lesson in lessons:
        for question in lesson.coded:
            hints = [v.hint for v in lesson.variants if v.question == question.name]
            assert any(hints) and hints.count(None) >= 2, question.name
            assert any(not case.hidden for case in question.cases), question.name
            assert any(case.hidden and case.points for case in question.cases), question.name


def test_every_written_question_has_a_model_answer_and_a_rubric(lessons):
    for lesson in lessons:
        assert [q.name for q in lesson.written if not (q.model_answer and q.rubric)] == []
