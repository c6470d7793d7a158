"""Which file is graded, and what is said when none can be."""

import base64
import io
import json
import os
import zipfile

import pytest
from downloads import WRITTEN, handed_in, put, work, zipped
from support import ROOT, code

from autograder.assignment.model import Assignment
from autograder.intake import entries
from autograder.intake.choice import Chooser, WrongAssignment
from autograder.intake.download import open_download
from autograder.intake.entries import Entry, Unreadable
from autograder.intake.files import Files
from autograder.intake.upload import Upload
from autograder.intake.written import WrittenWork
from mlcourse.notebook import parse, serialise

RELEASED = sorted((ROOT / "notebooks").glob("[0-9]*.ipynb"))


def choose(assignment, files):
    found = [
        Entry(("ada", *name.split("/")), len(content), lambda content=content: io.BytesIO(content))
        for name, content in files.items()
    ]
    return Chooser(assignment).choose(Files(Upload("ada", entries=found)))


def only(*sources):
    return json.dumps({"cells": [code(source) for source in sources]}).encode()


def test_the_work_is_found_among_strays(small):
    inner = {
        "hw/renamed.ipynb.json": work(small),
        "hw/small.ipynb": serialise(small.blank),
        "hw/Untitled.ipynb": only("def hinge(w, X, y):\n    return 0"),
        "hw/Untitled1.ipynb": b"",
        "hw/.ipynb_checkpoints/renamed-checkpoint.ipynb": work(small, "sum"),
        "hw/backups/small.ipynb": work(small, "uphill"),
        "__MACOSX/hw/._renamed.ipynb": b"\0\5",
    }
    choice = choose(small, {"hw.zip": zipped(inner)})
    assert (choice.file, choice.flags) == ("ada/hw.zip/hw/renamed.ipynb.json", [])
    assert choice.remarks[0].startswith(f"Graded {choice.file}, and not:")
    assert all(name in choice.remarks[0] for name in list(inner)[1:-1])


def test_a_scratch_notebook_does_not_outrank_unfinished_work(small):
    solutions = small.solutions()
    begun = small.filled_in({question: solutions[question] for question in ("hinge", "gram")})
    scratch = only("def hinge(w, X, y):\n    return 0", "1", "2", "3")
    assert choose(small, {"a.ipynb": serialise(begun), "b.ipynb": scratch}).file == "ada/a.ipynb"


def test_a_hand_in_zip_needs_no_remark(small):
    files = {"small.ipynb": work(small), "small.pdf": b"%PDF", "__zip_filename__": b"x"}
    choice = choose(small, {"a.zip": zipped(files | {".OTTER_LOG": b"never loaded"})})
    assert (choice.remarks, choice.flags) == ([], [])


def test_a_real_tie_is_reported_and_a_copy_is_not(small):
    assert not choose(small, {"a.ipynb": work(small), "b.ipynb": work(small)}).flags
    choice = choose(small, {"a.ipynb": work(small), "b.ipynb": work(small, "sum")})
    assert choice.flags == ["a tie: graded ada/b.ipynb, but ada/a.ipynb has other answers"]


def test_an_automatic_save_stands_in_with_a_flag(small):
    files = {"a.ipynb": work(small)[:900], ".ipynb_checkpoints/a-checkpoint.ipynb": work(small)}
    first, second = choose(small, files).flags
    assert "only an automatic save" in first and "a.ipynb is cut off" in second


def test_a_blank_copy_does_not_stand_in_for_damaged_work(small):
    with pytest.raises(Unreadable, match="mine.ipynb is cut off"):
        choose(small, {"mine.ipynb": work(small)[:900], "small.ipynb": serialise(small.blank)})


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.ipynb": b""}, "a.ipynb is empty"),
        ({"a.ipynb": only("")}, "a.ipynb is an empty notebook"),
        ({"a.ipynb": b'{"cells": [{"cell_ty'}, "cut off"),
        ({"a.ipynb": b"%PDF-1.7"}, "is a PDF, not a notebook"),
        ({"a.ipynb": b"<!DOCTYPE html>"}, "is a web page"),
        ({"a.ipynb": b"[1]"}, "JSON, but not a notebook"),
        ({"a.ipynb": b"[" * 10**5}, "not a notebook"),
        ({"a.pdf": b"%PDF-1.7"}, "no notebook was handed in: ada/a.pdf"),
        ({"a.zip": b"PK\3\4 and no more"}, "ada/a.zip is a damaged or cut-off zip"),
        ({}, "no files"),
    ],
)
def test_the_cause_is_in_plain_words(small, files, cause):
    with pytest.raises(Unreadable, match=cause):
        choose(small, files)


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_lessons_are_told_apart_with_or_without_metadata(path):
    lesson = Assignment(path.stem, "", (), parse(path.read_bytes()), {}, {}, {})
    for other in RELEASED:
        cells = parse(other.read_bytes())["cells"]
        bare = [{"cell_type": cell["cell_type"], "source": cell["source"]} for cell in cells]
        for content in (other.read_bytes(), json.dumps({"cells": bare}).encode()):
            if other == path:
                assert not choose(lesson, {"a.ipynb": content}).answered
            else:
                with pytest.raises(WrongAssignment, match=f"not {path.stem}"):
                    choose(lesson, {"a.ipynb": content})


def test_content_outweighs_metadata(small):
    borrowed = handed_in(small) | {"metadata": {"otter": {"assignment_name": "05_kernels"}}}
    assert choose(small, {"a.ipynb": serialise(borrowed)}).answered
    assert choose(small, {"a.ipynb": only("def gram(X, Z, gamma): ...")}).file == "ada/a.ipynb"


def test_a_written_answer_keeps_its_pictures_and_its_text(small):
    typed = r"$\frac{1 <script>alert(1)</script> ![](gone.png) ![](attachment:a.png)"
    notebook = handed_in(small, written=typed)
    cells, picture = notebook["cells"], {"image/png": base64.b64encode(b"picture").decode()}
    at = next(i for i, cell in enumerate(cells) if cell["source"] == typed)
    cells[at]["attachments"] = {"a.png": picture, "broken": {"image/png": "a"}, "odd": 3}
    plot = {"output_type": "display_data", "data": {"image/png": "cGxvdA=="}}
    cells.insert(at - 1, code("draw()") | {"outputs": [plot]})
    written = WrittenWork(small, choose(small, {"a.ipynb": json.dumps(notebook).encode()}))
    answer = written.answers["why_convex"]
    (part,) = answer.parts
    assert part.source == typed and list(part.attachments) == ["a.png"]
    assert written.images[part.attachments["a.png"]].content == b"picture"
    assert [written.images[digest].content for digest in answer.figures] == [b"plot"]


def test_huge_saved_output_is_left_out(small):
    notebook = handed_in(small)
    output = {"output_type": "stream", "text": ["[1, 2]\n"] * 3_000_000}
    notebook["cells"].insert(1, code("pass") | {"outputs": [output]})
    choice = choose(small, {"a.ipynb": json.dumps(notebook).encode()})
    assert choice.cells[1]["outputs"] == [] and choice.text("why_convex") == [WRITTEN]


def nested(content, depth):
    return nested(zipped({"in.zip": content}), depth - 1) if depth else content


def bomb(megabytes, name="a.ipynb"):
    """A zip that claims to unpack to so much. Only a reader that believes it never finds out."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, "{}")
        archive.filelist[0].file_size = megabytes << 20
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: zipped({"../../a.ipynb": "{}"}), "leads out of its archive"),
        (lambda: zipped({"/tmp/a.ipynb": "{}"}), "leads out of its archive"),
        (lambda: zipped({"hw\\..\\..\\a.ipynb": "{}"}), "leads out of its archive"),
        (lambda: zipped({"C:\\a.ipynb": "{}"}), "leads out of its archive"),
        (lambda: bomb(201), "larger than 200 MB"),
        (lambda: bomb(501, "data.bin"), "larger than 500 MB"),
        (lambda: nested(zipped({"a.ipynb": "{}"}), 3), "a zip inside 3 others"),
        (lambda: zipped({"a/" * 5000 + "a.ipynb": "{}"}), "more than 40 deep"),
        (lambda: zipped({f"{n}": "" for n in range(20_001)}), "more than 20,000 files"),
        (lambda: b"PK\1\2" * 10**6, "more than 20,000 files"),
        (lambda: zipped({f"{n}.ipynb": "" for n in range(201)}), "more than 200 notebooks"),
        (lambda: zipped({"a.ipynb": only(*["1"] * 5001)}), "more than 5,000 cells"),
        (lambda: zipped({"a.ipynb": only("1" * 6_000_000)}), "more than 5 MB of code"),
        (lambda: zipped({"a.ipynb": only("1 " * 1_000_001)}), "more than 1,000,000 words"),
        (lambda: zipped({"a.ipynb": '{"metadata": [' + "[]," * 4_000_000}), "5,000,000 values"),
    ],
)
def test_past_a_limit_the_upload_is_refused(small, content, cause):
    with pytest.raises(Unreadable, match=cause):
        choose(small, {"a.zip": content()})


def test_within_the_limits_it_is_read(small):
    assert choose(small, {"a.zip": nested(zipped({"a.ipynb": work(small)}), 2)}).answered


def test_a_zip_that_understates_its_size_is_not_unpacked(small):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.ipynb", b" " * 10**7)
        archive.filelist[0].file_size = 10
    with pytest.raises(Unreadable, match="damaged"):
        choose(small, {"a.zip": buffer.getvalue()})


def test_an_escaping_path_spoils_nobody_elses_work(small, tmp_path):
    files = {"ada/a.ipynb": work(small), "../ada/a.ipynb": "{}", "bo/../ada/a.ipynb": "{}"}
    download = open_download(put(tmp_path / "class.zip", files), "small")
    refused = {upload.student: bool(Files(upload).problems) for upload in download.uploads}
    assert refused == {"ada": False, "bo": True, "../ada/a": True}
    assert os.listdir(tmp_path) == ["class.zip"]


def test_links_pipes_and_deep_folders_on_disk(small, tmp_path):
    put(tmp_path, {"ada/a.ipynb": work(small), "bo/": "", "cy/": "", "di/" + "a/" * 50: ""})
    (tmp_path / "bo/a.ipynb").symlink_to("../ada/a.ipynb")
    os.mkfifo(tmp_path / "cy/a.ipynb")
    (tmp_path / "ed.ipynb").symlink_to("gone")
    problems = {u.student: Files(u).problems for u in open_download(tmp_path, "small").uploads}
    assert problems == {
        "ada": [],
        "bo": ["bo/a.ipynb is a link, not a file"],
        "cy": ["cy/a.ipynb is not an ordinary file"],
        "di": [f"its folders are nested more than {entries.MAX_DEPTH} deep"],
        "ed": ["ed.ipynb cannot be opened (No such file or directory)"],
    }
