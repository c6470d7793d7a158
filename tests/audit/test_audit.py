"""The audit notices each way in which a lesson's tests can be wrong."""

import pytest
from msgspec.structs import replace
from support import SMALL, autograder

from autograder.assignment.model import Case, Variant
from autograder.audit.audit import audit
from autograder.judge.options import Options
from autograder.judge.pool import Pool


def findings(assignment, **options):
    with Pool(Options(jobs=1)) as pool:
        pool.start(assignment)
        return audit(assignment, pool, **options)


def with_hinge_test(small, body):
    case = Case("test", f"def test(hinge, np):\n    {body}", hidden=False, points=3)
    questions = replace(small.questions[0], cases=(case,)), *small.questions[1:]
    return replace(small, questions=questions, variants=())


def test_a_sound_assignment_passes():
    said = autograder("audit", SMALL, "--seeds", 2).stdout
    assert "passed with 3 coded questions, 3 mistakes and 3 alternatives" in said


def test_wrongly_judged_answers_are_named(small):
    (right,) = small.solutions()["hinge"]
    variants = (
        Variant("hinge", "uncaught", right, "A hint."),
        Variant("hinge", "refused", right.replace("np.mean", "np.sum")),
        Variant("hinge", "spreads", "hinge = np.exp = lambda *a: 0", "A hint."),
    )
    faults = findings(replace(small, variants=variants)).faults
    assert any(f.startswith("alternative hinge/refused: fails hinge/") for f in faults)
    assert any(f.startswith("mistake hinge/spreads: fails gram/") for f in faults)
    assert "mistake hinge/uncaught: loses no points" in faults


@pytest.mark.parametrize(
    ("body", "fault"),
    [("assert hinge", "blank: earns 3 in hinge"), ("assert not hinge", "reference: fails hinge/")],
)
def test_a_test_that_a_blank_passes_or_the_reference_fails(small, body, fault):
    assert any(found.startswith(fault) for found in findings(with_hinge_test(small, body)).faults)


def test_seeds_show_a_lucky_test(small):
    lucky = with_hinge_test(
        small,
        "from mlcourse.checks import seeded\n"
        "    assert hinge(*np.ones((1, 1)), np.zeros((1, 1)), 1) > seeded(0).random() + 0.3",
    )
    assert not findings(lucky).faults
    assert findings(lucky, seeds=10).faults


def test_mutants_show_a_weak_test(small):
    weak = with_hinge_test(small, "assert hinge(np.ones(1), np.zeros((1, 1)), np.ones(1)) == 1")
    assert any("np.sum" in survivor for survivor in findings(weak, mutate=True).survivors)
    assert not any("np.sum" in survivor for survivor in findings(small, mutate=True).survivors)
