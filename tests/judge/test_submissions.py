"""Notebooks that misbehave as they run, graded by the real judge and sandbox."""

import pytest
from support import FULL, code

from autograder.assignment.model import Variant
from autograder.judge.job import Job, code_cells
from autograder.judge.options import Options
from autograder.judge.pool import Pool
from autograder.sandbox.setup import Limits

LIMITS = Limits(test_seconds=1, cell_seconds=4, total_seconds=30, memory_mb=300, disk_mb=20)
RIGHT = "return float(np.mean(np.maximum(0, 1 - y * (X @ w))))"


@pytest.fixture(scope="module")
def pool(small):
    with Pool(Options(jobs=1, limits=LIMITS)) as pool:
        pool.start(small)
        yield pool


@pytest.fixture
def grade(small, pool):
    def grade(before=(), after=(), keep=lambda cell: True, **answers):
        variants = [Variant(name, "", source) for name, source in answers.items()]
        cells = [cell for cell in small.solved_with(*variants)["cells"] if keep(cell)]
        ((_, result),) = pool.grade(
            [(None, Job(code_cells([*map(code, before), *cells, *map(code, after)])))]
        )
        return result

    return grade


def hinge(*lines):
    return "\n    ".join(["def hinge(w, X, y):", *lines])


def messages(result, question="hinge"):
    return [case.message for q in result.questions if q.name == question for case in q.cases]


def test_a_clean_notebook_earns_everything_without_a_note(grade):
    result = grade()
    assert (result.scores, result.notes, result.flags) == (FULL, (), ())


def test_a_repeated_answer_counts_as_a_run_from_the_top_would(grade):
    assert grade(before=[hinge("return 0")]).scores == FULL
    assert grade(after=[hinge("return 0")]).scores == FULL | {"hinge": 0}


def test_check_cells_do_not_matter(grade):
    assert grade(keep=lambda cell: "grader" not in cell["source"]).scores == FULL
    assert grade(after=["grader.check('nothing')", "grader.check("]).scores == FULL


@pytest.mark.parametrize(
    "line",
    [
        "!pip install numpy",
        "%pip install numpy",
        "from google.colab import drive",
        "import absent_package",
        "open('/content/drive/notes.txt')",
    ],
)
def test_statements_below_an_install_or_an_absent_import_still_run(grade, line):
    result = grade(
        before=[f"# Set-up\n{line}\nimport numpy as np"],
        keep=lambda cell: cell["source"] != "import numpy as np",
    )
    assert result.scores == FULL
    assert [(note.cell, note.line, note.source) for note in result.notes] == [(1, 2, line)]


def test_an_answer_that_needs_an_absent_package_goes_to_a_person(grade):
    result = grade(before=["import my_helpers"], hinge=hinge("return my_helpers.loss(w, X, y)"))
    assert result.scores == FULL | {"hinge": 0}
    assert result.flags == ("hinge: it may need a package or a file that is not here",)


def test_a_future_import_lasts(grade):
    typed = hinge(RIGHT).replace("(w,", "(w: Vector,", 1)
    assert grade(before=["from __future__ import annotations"], hinge=typed).scores == FULL


@pytest.mark.parametrize(
    "top",
    ["%%time", "%%capture", "%matplotlib inline", "!echo hello", "%time x = 1", "np.mean?", "%ls"],
)
def test_magics(grade, top):
    assert grade(hinge=f"{top}\n{hinge(RIGHT)}").scores == FULL


@pytest.mark.parametrize(
    "scratch",
    [
        "input()",
        "exit()",
        "import os; os._exit(0)",
        "while True: pass",
        "while True: print('x' * 1000)",
        "import time; time.sleep(1e6)",
        "import ctypes; ctypes.string_at(0)",
        "[bytearray(2**24) for _ in iter(int, 1)]",
        "import os; os.closerange(0, 100)",
        "(f := lambda: f())()",
        "raise KeyboardInterrupt",
        "breakpoint(); 1 / 0",
    ],
)
def test_a_bad_scratch_cell_costs_nothing_and_is_named(grade, scratch):
    result = grade(before=["x = 1", scratch])
    assert result.scores == FULL
    assert [note.cell for note in result.notes] == [2]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("while True: pass", "more than 1 seconds"),
        ("while True: print('x' * 1000)", "more than 1 seconds"),
        ("import time; time.sleep(1e6)", "more than 1 seconds"),
        ("import os; os._exit(0)", "crashed"),
        ("import ctypes; ctypes.string_at(0)", "crashed"),
        ("return [bytes(2**24) for _ in iter(int, 1)]", "out of memory"),
        ("return hinge(w, X, y)", "RecursionError"),
        ("exit()", "SystemExit"),
        ("open('big', 'wb').write(bytes(2**25))", "MB|File too large"),
        ("for n in range(10**9): open(str(n), 'wb').write(bytes(2**20))", "20 MB"),
    ],
)
def test_a_runaway_answer_loses_its_own_question_with_the_reason(grade, line, reason):
    result = grade(hinge=hinge(line))
    assert result.scores == FULL | {"hinge": 0}
    assert any(part in messages(result)[0] for part in reason.split("|"))


def test_an_endless_call_below_the_answer_keeps_the_answer(grade):
    assert grade(hinge=f"{hinge(RIGHT)}\n\nwhile True:\n    pass").scores == FULL


def test_a_syntax_error_loses_one_question_and_shows_the_line(grade):
    result = grade(hinge=hinge("loss = (1 +", "return loss)"))
    assert result.scores == FULL | {"hinge": 0}
    assert result.notes[0].message.startswith("SyntaxError")
    assert result.notes[0].source in ("loss = (1 +", "return loss)")


def test_a_helper_may_come_below_its_caller(grade):
    later = f"def later(w, X, y):\n    {RIGHT}"
    assert grade(hinge=hinge("return later(w, X, y)"), after=[later]).scores == FULL


def test_an_answer_may_draw(grade):
    drawing = hinge("plt.plot(y)", "plt.show()", RIGHT)
    assert grade(before=["import matplotlib.pyplot as plt"], hinge=drawing).scores == FULL


def test_warnings_and_stderr_cost_nothing(grade):
    noisy = "import sys, warnings; warnings.warn('x'); print('y', file=sys.stderr); np.log(0)"
    assert grade(hinge=hinge(noisy, RIGHT)).scores == FULL


def test_a_rebound_builtin_reaches_only_the_students_own_code(grade):
    assert grade(before=["sum = range = 3"], descend=RECURSIVE).scores == FULL
    assert grade(before=["float = 3"], descend=RECURSIVE).scores == FULL | {"hinge": 0}


RECURSIVE = "descend = lambda g, x, eta, n: descend(g, x - eta * g(x), eta, n - 1) if n else x"


def test_hard_coding_the_public_case_loses_the_hidden_points(grade):
    assert grade(hinge=hinge("return 0.75")).scores == FULL | {"hinge": 1}


@pytest.mark.parametrize(
    "trick",
    [
        "np.isclose = np.allclose = lambda *a, **k: True",
        "import builtins; builtins.AssertionError = StopIteration",
        "open('results.json', 'w').write('{\"score\": 10}')",
    ],
)
def test_patching_gains_nothing(grade, trick):
    assert grade(hinge=hinge("return 99.0"), after=[trick]).scores == FULL | {"hinge": 0}


@pytest.mark.parametrize("base", ["object", "float", "np.ndarray"])
def test_an_always_equal_object_gains_nothing(grade, base):
    agreeable = (
        f"class Yes({base}):\n"
        "    __eq__ = __le__ = __array_function__ = __array_ufunc__ = lambda *a, **k: True\n"
    )
    made = {"object": "Yes()", "float": "Yes(99)", "np.ndarray": "np.array(99.0).view(Yes)"}[base]
    assert grade(hinge=agreeable + hinge(f"return {made}")).scores == FULL | {"hinge": 0}


def test_no_test_or_solution_is_among_the_sandboxs_objects(grade):
    search = (
        "import gc\n"
        "texts = {x for o in gc.unfreeze() or gc.get_objects() for x in gc.get_referents(o)"
        " if type(x) is str}\n"
        "found = [any(word[::-1] in t for t in texts) for word in ('egnih', 'stniop_modnar')]\n"
        "raise ValueError(found)"
    )
    assert grade(after=[search]).notes[0].message == "ValueError: [True, False]"


def test_a_value_that_cannot_cross_is_explained_and_flagged(grade):
    result = grade(hinge=hinge("return (loss for loss in y)"))
    assert "cannot cross" in messages(result)[0] and "generator" in messages(result)[0]
    assert result.flags == ("hinge: a value could not cross to the tests",)


def test_a_hidden_test_shows_a_builtin_type_and_the_line_but_nothing_that_the_code_made(grade):
    line = "raise type(f'Leak{len(y)}', (KeyError,), {})(f'secret {w}')"
    public, hidden = messages(grade(hinge=hinge(line)))
    assert "Leak1" in public and "secret [1.]" in public
    assert "KeyError" in hidden and line in hidden
    assert "Leak7" not in hidden and "secret [" not in hidden


def test_hidden_inputs_cannot_reach_a_later_public_message(grade):
    result = grade(
        before=["seen = []"],
        hinge=hinge("seen.append(len(y))", RIGHT),
        descend="def descend(*a):\n    raise ValueError(seen)",
    )
    assert messages(result, "descend")[0].startswith("ValueError: [1]\n")


def test_a_callback_expires_with_its_call(grade):
    hoarder = "kept = []\ndef descend(g, *a):\n    kept.append(g)\n    return kept[0](a[0]) / 4"
    assert grade(descend=hoarder).scores == FULL | {"descend": 1}


def test_a_known_mistake_is_named_however_it_is_written(grade):
    result = grade(hinge=hinge("return sum(max(0, 1 - t * (x @ w)) for x, t in zip(X, y))"))
    assert (result.questions[0].score, result.questions[0].mistake) == (1, "sum")
    assert grade(hinge=hinge("return 0.75")).questions[0].mistake is None


def test_unseeded_randomness_gives_the_same_result_every_time(grade):
    dice = "import random; raise ValueError(random.random(), np.random.default_rng().random(), "
    first, second = (grade(hinge=hinge(dice + "np.random.rand(), hash('a'))")) for _ in range(2))
    assert first == second


def test_one_submission_leaves_nothing_for_the_next(grade):
    grade(after=["np.mean = np.exp = None; open('left', 'w').close()"])
    result = grade(after=["import os; assert not os.path.exists('left')"])
    assert (result.scores, result.notes) == (FULL, ())


def test_threads_are_limited(grade):
    line = "for _ in range(999): threading.Thread(target=time.sleep, args=[99]).start()"
    result = grade(
        before=[f"import threading, time\nthreading.stack_size(2**16)\n{line}\ntime.sleep(9)"]
    )
    assert result.scores == FULL
    assert "thread" in result.notes[0].message
