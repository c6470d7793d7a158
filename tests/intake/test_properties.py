"""Seeded properties of the name parsers and of the reader."""

import contextlib
import io
import json

from downloads import handed_in, work, zipped
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json as stored

from autograder.intake.choice import Chooser, WrongAssignment
from autograder.intake.entries import Entry, Unreadable
from autograder.intake.files import Files
from autograder.intake.layouts import blackboard, canvas, moodle, plain
from autograder.intake.names import Names
from autograder.intake.upload import Upload
from autograder.intake.written import WrittenWork
from autograder.judge.job import code_cells

NAMES = Names("small")
words = st.text("abzñ王ж", min_size=1, max_size=6)
file_names = st.text("ab019_ -.()王", min_size=1, max_size=20).map("{}.ipynb".format)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("a\ud800\0<{", max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["data", "text", "tags", "image/png", "otter"]), inner)
    ),
    max_leaves=6,
)


def classes(ids):
    return st.dictionaries(ids, st.tuples(words, file_names), min_size=1, max_size=8)


def found(uploads):
    return {upload.student: [entry.parts[0] for entry in upload.entries] for upload in uploads}


@given(classes(st.integers(1000, 9999).map(str)), st.sampled_from(["", "LATE_", "late_"]))
def test_canvas_ids_come_back(people, late):
    files = {id: [f"{name}_{late}{id}_7{id}_{file}"] for id, (name, file) in people.items()}
    assert found(canvas.read([Entry((file,)) for (file,) in files.values()], NAMES)) == files


@given(classes(st.integers(1, 10**7).map(str)))
def test_moodle_ids_come_back(people):
    files = {id: [f"{name}_{id}_assignsubmission_file_{f}"] for id, (name, f) in people.items()}
    assert found(moodle.read([Entry((file,)) for (file,) in files.values()])) == files


@given(classes(st.from_regex(r"[a-c][a-c1_.]{0,4}", fullmatch=True)), file_names)
def test_blackboard_users_come_back(people, title):
    entries, files = [], {}
    for user, (name, file) in people.items():
        prefix = f"{title}_{user}_attempt_2027-03-01-09-00-00"
        receipt, files[user] = f"Name: {name} ({user})".encode(), [f"{prefix}_{file}"]
        entries.append(Entry((f"{prefix}.txt",), opener=lambda text=receipt: io.BytesIO(text)))
        entries.append(Entry(tuple(files[user])))
    assert found(blackboard.read(entries)) == files


@given(st.lists(st.tuples(st.text("aAé\u0301e.", max_size=3), st.sampled_from([".ipynb", ".zip"]))))
def test_each_plain_notebook_or_zip_is_a_student(names):
    uploads = plain.read([Entry((stem + extension,)) for stem, extension in names])
    assert [len(upload.entries) for upload in uploads] == [1] * len(names)
    assert len({upload.handle for upload in uploads}) == len(names)


def take_in(assignment, name, content):
    """Whatever arrives is graded or refused, and what is kept of it can be stored."""
    entry = Entry((name,), len(content), lambda: io.BytesIO(content))
    with contextlib.suppress(Unreadable, WrongAssignment):
        choice = Chooser(assignment).choose(Files(Upload("ada", entries=[entry])))
        stored.encode([code_cells(choice.cells), WrittenWork(assignment, choice).answers])


@settings(max_examples=300)
@given(st.data(), values)
def test_any_value_in_any_field(small, data, value):
    notebook = handed_in(small)
    part = data.draw(st.sampled_from([notebook, *notebook["cells"]]))
    keys = ["cells", "metadata", "source", "id", "cell_type", "outputs", "attachments"]
    part[data.draw(st.sampled_from(keys))] = value
    take_in(small, "a.ipynb", json.dumps(notebook).encode())


@settings(max_examples=300)
@given(st.integers(1, 150), st.binary(min_size=1, max_size=4), st.booleans())
def test_any_damage_to_a_zip(small, place, junk, from_the_end):
    content = bytearray(zipped({"é/a.ipynb": work(small)}))
    place = len(content) - place if from_the_end else place
    content[place : place + len(junk)] = junk
    take_in(small, "a.zip", bytes(content))
