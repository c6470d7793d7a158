"""Reads a student's notebook, and the record of its release that comes with the public tests."""

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat

from mlcourse.answers import Answer, Cell, find_answers, text_of

RECORD = "release.json"  # In tests/NAME/.
FOLDER = "hand-in"
BUNDLE = Path(__file__).resolve().parents[2]


class Problem(Exception):
    """Something that the student can put right. The message says how."""


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    written: bool
    bonus: bool = False


@dataclass(frozen=True)
class Release:
    """One lesson as it was handed out, in the bundle at `root`."""

    root: Path
    name: str
    title: str
    questions: list[Question]
    notebook: dict[str, Any]
    files: list[str]  # What else the lesson puts beside the notebook.

    @classmethod
    def read(cls, record: Path) -> "Release":
        try:
            fields = json.loads(record.read_bytes())
            fields["questions"] = [Question(**question) for question in fields["questions"]]
            return cls(record.parents[2], **fields)
        except (ValueError, KeyError, TypeError) as error:
            raise Problem(f"{record} is damaged. Copy it from the course's zip again.") from error

    @property
    def cells(self) -> list[Cell]:
        return self.notebook["cells"]


@dataclass(frozen=True)
class Work:
    """A student's saved notebook, and the release that it began as."""

    path: Path
    content: bytes
    notebook: dict[str, Any]
    release: Release

    @classmethod
    def read(cls, path: Path) -> "Work":
        if not path.is_file():
            raise Problem(f"There is no file {path}. Put quotes around a name with spaces.")
        notebook = _parse(content := path.read_bytes(), path)
        return cls(path, content, notebook, _release_of(notebook, path))

    @property
    def cells(self) -> list[Cell]:
        return self.notebook["cells"]

    @cached_property
    def answers(self) -> dict[str, Answer]:
        return find_answers(self.release.cells, self.cells)


def copies_of(lesson: str, folder: Path, since: float = 0) -> list[Path]:
    """Return the folder's notebooks of this lesson that were saved after `since`."""
    found = []
    for path in sorted(folder.glob("*.ipynb")):
        with suppress(Problem, OSError):
            if path.stat().st_mtime > since and Work.read(path).release.name == lesson:
                found.append(path)
    return found


def replace_file(path: Path, content: bytes) -> None:
    """Write a file whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


def _parse(content: bytes, path: Path) -> dict[str, Any]:
    """nbformat's own reader would refuse, or warn about, much that Jupyter opens."""
    try:
        notebook = json.loads(content)
        if "worksheets" in notebook:
            notebook = nbformat.reads(json.dumps(notebook), as_version=4)
        notebook["metadata"] = dict(notebook.get("metadata") or {})
        for cell in notebook["cells"]:
            cell["cell_type"] = str(cell["cell_type"])
            cell["source"] = "".join(cell.get("source") or "")
            cell["metadata"] = dict(cell.get("metadata") or {})
    except (ValueError, KeyError, TypeError, AttributeError, nbformat.ValidationError) as error:
        raise Problem(
            f"{path} is not a notebook, or is cut short. Open it in JupyterLab and save it again, "
            "or look for an earlier copy in .ipynb_checkpoints."
        ) from error
    return notebook


def _release_of(notebook: dict[str, Any], path: Path) -> Release:
    """Names and metadata get lost, so the lesson is the one that shares most cells with it."""
    roots = (path.absolute().parent, Path.cwd(), BUNDLE)
    texts = {text_of(cell) for cell in notebook["cells"]}
    label = notebook["metadata"].get("mlcourse")
    named = label.get("lesson") if isinstance(label, dict) else None

    def share(release: Release) -> float:
        return sum(text_of(cell) in texts for cell in release.cells) / len(release.cells)

    for root in roots:
        records = {record.parent.name: record for record in root.glob(f"tests/*/{RECORD}")}
        if isinstance(named, str) and named in records:
            return Release.read(records[named])
        best = max(map(Release.read, records.values()), key=share, default=None)
        if best and not named and share(best) > 0.3:
            return best
    raise Problem(
        f"{path} matches no lesson here. Keep it in the course's folder, beside the tests folder."
    )
