"""A real lesson, answered and then damaged as students damage notebooks."""

from hypothesis import strategies as st
from support import ROOT, code

from mlcourse.answers import is_answer, question_of, released_id
from mlcourse.notebook import parse

RELEASE = parse((ROOT / "notebooks" / "03_perceptron_svm_sgd.ipynb").read_bytes())["cells"]
SLOTS = {question_of(cell): i for i, cell in enumerate(RELEASE) if is_answer(cell)}
WRITTEN = [q for q, i in SLOTS.items() if RELEASE[i]["cell_type"] == "markdown"][1:]
CODED = [q for q, i in SLOTS.items() if RELEASE[i]["cell_type"] == "code"]


def markdown(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def token(question):
    return f"<{question} answered>"


def answered(questions):
    cells = list(map(dict, RELEASE))
    for question in questions:
        cell = cells[SLOTS[question]]
        is_code = cell["cell_type"] == "code"
        cell["source"] = f"{cell['source']}\n# " * is_code + f"I think {token(question)} here."
    return cells


def holding(cells, question):
    return [j for j, cell in enumerate(cells) if token(question) in cell["source"]]


def stripped(cells):
    return [{**{k: v for k, v in c.items() if k != "id"}, "metadata": {}} for c in cells]


def corrected(cells, positions):
    """Another release, in which these provided cells are reworded."""
    cells = list(map(dict, cells))
    for cell in (cells[i] for i in positions if not is_answer(cells[i])):
        cell["source"] += "\n# Corrected: mind the sign."
        cell["id"] = released_id(cell["source"])
    return cells


def _fresh(cell, source):
    return (code if cell["cell_type"] == "code" else markdown)(source)


def into_new_cell(cells, j, _):
    """The answer is typed below its cell, which is left as it was released."""
    if (question := question_of(cells[j])) and token(question) in cells[j]["source"]:
        source, cells[j]["source"] = cells[j]["source"], RELEASE[SLOTS[question]]["source"]
        cells.insert(j + 1, _fresh(cells[j], source))


def retype(cells, j, _):
    cells[j] = _fresh(cells[j], cells[j]["source"])


def duplicate(cells, j, _):
    cells.insert(j + 1, dict(cells[j]))


def split(cells, j, k):
    lines = cells[j]["source"].split("\n")
    cut = k % len(lines)
    cells[j]["source"] = "\n".join(lines[:cut])
    cells.insert(j + 1, _fresh(cells[j], "\n".join(lines[cut:])))


def merge(cells, j, _):
    if j + 1 < len(cells):
        cells[j]["source"] += "\n\n" + cells.pop(j + 1)["source"]


def move(cells, j, k):
    cells.insert(k % len(cells), cells.pop(j))


def nudge(cells, j, k):
    cells.insert(max(0, j + k % 5 - 2), cells.pop(j))


def delete(cells, j, _):
    if " answered>" not in cells[j]["source"]:
        del cells[j]


def edit(cells, j, _):
    cells[j]["source"] += "\n# Ask about this."


def convert(cells, j, _):
    cells[j] = {**markdown(""), "id": cells[j].get("id"), "source": cells[j]["source"]}


def scratch(cells, j, k):
    cells.insert(j, code(f"print({k})"))


def note(cells, j, k):
    cells.insert(j, markdown(f"A note to myself, number {k}."))


EVERY = [into_new_cell, retype, duplicate, split, merge, move, nudge, delete, edit, convert]
EVERY += [scratch, note]


def recipes(kinds=tuple(EVERY)):
    """The arguments of `damaged`. Damage falls on and around one or two answers."""
    focus = st.lists(st.sampled_from(WRITTEN + CODED[:3]), min_size=1, max_size=2)
    step = st.tuples(
        st.sampled_from(kinds), st.integers(0, 1), st.integers(-2, 2), st.integers(0, 200)
    )
    blank = st.sets(st.sampled_from(sorted(SLOTS)), max_size=6)
    return st.tuples(blank, focus, st.lists(step, max_size=6), st.booleans())


def damaged(blank, focus, steps, strip):
    """Return the answered questions and the cells."""
    questions = set(SLOTS) - blank
    cells = answered(questions)
    for kind, which, offset, k in steps:
        question = focus[which % len(focus)]
        at = (holding(cells, question) or [SLOTS[question]])[0] + offset
        kind(cells, min(max(at, 0), len(cells) - 1), k)
    return questions, stripped(cells) if strip else cells
