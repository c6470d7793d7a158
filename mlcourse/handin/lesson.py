"""Reads a student's notebook, and the record of its release that comes with the public tests."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from mlcourse import BUNDLE
from mlcourse.answers import Answer, Cell, find_answers, text_of
from mlcourse.notebook import NotANotebook, mapping, parse

RECORD = "release.json"  # In tests/NAME/.
HAND_IN = "hand-in"
BACKUPS = "backups"


class Problem(Exception):
    """Something that the student can put right. The message says how."""


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    written: bool
    bonus: bool


@dataclass(frozen=True)
class Release:
    """One lesson as it was handed out."""

    name: str
    title: str
    tests: str  # Their folder, from the top of the bundle.
    questions: list[Question]
    notebook: dict[str, Any]

    @classmethod
    def from_record(cls, record: bytes) -> "Release":
        """Fields that a later release adds are ignored."""
        try:
            fields = json.loads(record)
            questions = [
                Question(q["name"], q["title"], q["written"], q["bonus"])
                for q in fields["questions"]
            ]
            notebook = parse(json.dumps(fields["notebook"]).encode())
            return cls(fields["name"], fields["title"], fields["tests"], questions, notebook)
        except (ValueError, KeyError, TypeError) as error:
            advice = "Copy it from the course's zip again."
            raise Problem(f"This lesson's {RECORD}, under tests, is damaged. {advice}") from error

    def record(self) -> bytes:
        return f"{json.dumps(asdict(self), indent=1, sort_keys=True)}\n".encode()

    @property
    def cells(self) -> list[Cell]:
        return self.notebook["cells"]


@dataclass(frozen=True)
class Work:
    """A student's saved notebook, and the release in the course's folder at `root`."""

    path: Path
    content: bytes
    notebook: dict[str, Any]
    root: Path
    release: Release

    @classmethod
    def read(cls, path: Path) -> "Work":
        if not path.is_file():
            raise Problem(f"There is no file {path}. Put quotes around a name with spaces.")
        try:
            notebook = parse(content := path.read_bytes())
        except NotANotebook as error:
            advice = "Save it again from JupyterLab, or look for a copy in .ipynb_checkpoints."
            raise Problem(f"{path} {error}. {advice}") from error
        return cls(path.absolute(), content, notebook, *_release_of(notebook, path))

    @property
    def cells(self) -> list[Cell]:
        return self.notebook["cells"]

    @cached_property
    def answers(self) -> dict[str, Answer]:
        return find_answers(self.release.cells, self.cells)

    def cells_of(self, question: str) -> list[Cell]:
        """Return what the student wrote for a question."""
        answer = self.answers.get(question)
        return [self.cells[position] for position in answer.cells] if answer else []


def label_of(notebook: dict[str, Any], key: str) -> str | None:
    """Return the `lesson` or `fingerprint` that a notebook was released with, unless it is lost."""
    value = mapping(notebook["metadata"].get("mlcourse")).get(key)
    return value if isinstance(value, str) else None


def record_path(lesson: str) -> str:
    return f"tests/{lesson}/{RECORD}"


def last_check_marker(folder: Path, lesson: str) -> Path:
    return folder / ".ipynb_checkpoints" / f"{lesson}.last-check"


def copies_of(lesson: str, folder: Path, since: float = 0) -> list[Work]:
    """Return the folder's notebooks of this lesson that were saved after `since`."""
    found = []
    for path in sorted(folder.glob("*.ipynb")):
        with suppress(Problem, OSError):
            if path.stat().st_mtime > since and (work := Work.read(path)).release.name == lesson:
                found.append(work)
    return found


def _release_of(notebook: dict[str, Any], path: Path) -> tuple[Path, Release]:
    """Names and metadata get lost or copied, so the cells have the last word."""
    texts, named = set(map(text_of, notebook["cells"])), label_of(notebook, "lesson")

    def share(release: Release) -> float:
        released = set(map(text_of, release.cells))
        return len(released & texts) / len(released)

    for root in (path.absolute().parent, Path.cwd(), BUNDLE):
        records = {record.parent.name: record for record in root.glob(record_path("*"))}
        own = Release.from_record(records.pop(named).read_bytes()) if named in records else None
        if own and share(own) > 0.5:
            return root, own
        others = (Release.from_record(record.read_bytes()) for record in records.values())
        best = max(others, key=share, default=None)
        if best and share(best) > (0.5 if named else 0.3):
            return root, best
        if own:
            return root, own
    raise Problem(
        f"{path} matches no lesson here. Keep it in the course's folder, beside the tests folder."
    )
