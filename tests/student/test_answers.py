"""Finding answers in damaged notebooks. An answer that is missed earns a wrong zero."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from student import damage
from student.damage import RELEASE, SLOTS, WRITTEN, answered, holding, markdown, stripped

from mlcourse.answers import PLACEHOLDER, Answer, align, find_answers, fingerprint

both_ways = pytest.mark.parametrize("save", [list, stripped])
FIRST = WRITTEN[0]


@both_ways
def test_a_blank_notebook_is_untouched(save):
    assert set(find_answers(RELEASE, save(RELEASE)).values()) == {Answer((), True, True)}


@both_ways
@given(st.sets(st.sampled_from(sorted(SLOTS))))
@settings(max_examples=30)
def test_answers_in_their_cells_are_found_exactly(save, questions):
    for question, answer in find_answers(RELEASE, save(answered(questions))).items():
        cells = (SLOTS[question],) if question in questions else ()
        assert answer == Answer(cells, sure=True, untouched=not cells)


# Text that is both merged and moved can end up where it reads as another question's answer.
@given(damage.recipes([kind for kind in damage.EVERY if kind is not damage.merge]))
@settings(max_examples=1000)
def test_a_written_answer_is_never_called_untouched_wherever_it_is_moved(recipe):
    _, cells = damage.damaged(set(), *recipe[1:])
    found = find_answers(RELEASE, cells)
    for question in WRITTEN:
        assert not found[question].untouched, question


LOCAL = [damage.into_new_cell, damage.retype, damage.duplicate, damage.split, damage.merge]
LOCAL += [damage.delete, damage.edit, damage.convert, damage.scratch, damage.note]


@given(damage.recipes(LOCAL))
@settings(max_examples=1000)
def test_an_answer_that_stayed_in_its_place_reaches_the_marker(recipe):
    questions, cells = damage.damaged(*recipe)
    found = find_answers(RELEASE, cells)
    for question in questions.intersection(WRITTEN):
        assert set(holding(cells, question)) & set(found[question].cells), question


@given(damage.recipes())
@settings(max_examples=200)
def test_no_cell_is_paired_twice(recipe):
    pairs = align(RELEASE, damage.damaged(*recipe)[1])
    assert len(set(pairs.values())) == len(pairs)


@both_ways
@given(st.sets(st.integers(0, len(RELEASE) - 1), max_size=15))
@settings(max_examples=60)
def test_answers_on_an_earlier_release_are_found(save, reworded):
    found = find_answers(damage.corrected(RELEASE, reworded), save(answered(SLOTS)))
    for question, slot in SLOTS.items():
        assert slot in found[question].cells


@given(st.sets(st.integers(0, len(RELEASE) - 1), max_size=15))
@settings(max_examples=30)
def test_another_release_alone_is_no_answer(reworded):
    found = find_answers(RELEASE, damage.corrected(RELEASE, reworded))
    assert all(answer.untouched for answer in found.values())


@both_ways
def test_an_answer_in_a_new_cell_is_sure(save):
    cells, slot = answered([]), SLOTS[FIRST]
    cells.insert(slot + 1, markdown("My answer."))
    found = find_answers(RELEASE, save(cells))
    assert found.pop(FIRST) == Answer((slot + 1,), sure=True, untouched=False)
    assert all(answer.untouched for answer in found.values())


@both_ways
def test_answers_gathered_at_the_end_go_to_the_marker(save):
    cells = [*answered([]), markdown("Question 5: it rises."), markdown("Question 8: the hole.")]
    answer = find_answers(RELEASE, save(cells))[FIRST]
    assert answer == Answer((len(cells) - 2, len(cells) - 1), sure=False, untouched=False)


@both_ways
def test_a_pasted_picture_alone_is_an_answer(save):
    cells = answered([])
    cells[SLOTS[FIRST]]["attachments"] = {"proof.png": {"image/png": "AAAA"}}
    assert find_answers(RELEASE, save(cells))[FIRST].cells == (SLOTS[FIRST],)


@pytest.mark.parametrize("source", ["", " \n", f"{PLACEHOLDER}  \n"])
def test_an_emptied_cell_is_no_answer(source):
    cells = answered([])
    cells[SLOTS[FIRST]]["source"] = source
    assert find_answers(RELEASE, cells)[FIRST].untouched


def test_with_every_prompt_deleted_the_marker_still_sees_the_answers():
    cells = stripped([cell for cell in answered(SLOTS) if " answered>" in cell["source"]])
    found = find_answers(RELEASE, cells)
    for question in WRITTEN:
        assert set(holding(cells, question)) <= set(found[question].cells)


def test_the_fingerprint_follows_typing_and_not_saving():
    saved = [{**cell, "source": cell["source"].replace("\n", " \r\n")} for cell in RELEASE]
    assert fingerprint([*saved, markdown("")]) == fingerprint(RELEASE)
    assert fingerprint(answered([FIRST])) != fingerprint(RELEASE)
