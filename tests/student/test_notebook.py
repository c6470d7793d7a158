"""The one reader of students' notebooks."""

import json

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from student.damage import RELEASE
from support import code

from mlcourse.answers import find_answers
from mlcourse.notebook import MAX_CELLS, NotANotebook, parse, serialise

anything = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("mlcourse"), inner),
    max_leaves=5,
)
KEYS = ("id", "cell_type", "source", "metadata", "outputs", "attachments")
cells = st.lists(st.dictionaries(st.sampled_from(KEYS), anything), max_size=4)


@given(st.fixed_dictionaries({"cells": cells | anything, "metadata": anything}) | anything)
def test_any_json_is_read_or_refused(document):
    try:
        notebook = parse(json.dumps(document).encode())
    except NotANotebook:
        return
    assert parse(serialise(notebook)) == notebook
    assert find_answers(RELEASE, notebook["cells"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_everything_is_kept(encoding):
    cell = code("λ = '🙂'\r\nλ") | {"outputs": [{"text": ["a"]}], "metadata": {"x": 1}, "id": "a"}
    document = {"cells": [cell], "metadata": {"colab": {}}, "nbformat": 4}
    read = parse(json.dumps(document, ensure_ascii=False).encode(encoding))
    assert read == document | {"cells": [cell | {"source": "λ = '🙂'\nλ"}]}


def test_format_3_is_converted():
    old = nbformat.writes(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1\n2")]), 3)
    assert [cell["source"] for cell in parse(old.encode())["cells"]] == ["1\n2"]


def test_too_many_cells_and_too_deep_nesting_are_refused():
    with pytest.raises(NotANotebook, match="more than"):
        parse(json.dumps({"cells": [{}] * (MAX_CELLS + 1)}).encode())
    with pytest.raises(NotANotebook):
        parse(b"[" * 100_000)
