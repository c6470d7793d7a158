"""`update`: brings in a corrected release, after backing up what that replaces."""

import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from pathlib import Path

from mlcourse.answers import fingerprint
from mlcourse.files import replace_file
from mlcourse.handin.lesson import BACKUPS, HAND_IN, Problem, Release, Work, label_of, record_path
from mlcourse.handin.merge import Merge
from mlcourse.notebook import serialise

MAX_RELEASE_MB = 1000


def update(path: Path, source: Path) -> list[str]:
    """Return what to tell the student. Nothing is written until all has been read and merged."""
    work = Work.read(path)
    with tempfile.TemporaryDirectory() as scratch:
        root = _open_release(source, work.release.name, Path(scratch))
        new = Release.from_record((root / record_path(work.release.name)).read_bytes())
        files, later = _files_to_bring(root, work)
    began_as = label_of(work.notebook, "fingerprint")
    merge = Merge(
        work.release.cells, new.cells, work.cells, began_as == fingerprint(work.release.cells)
    )
    if began_as != fingerprint(new.cells):
        metadata = work.notebook["metadata"] | new.notebook["metadata"]
        files[work.path] = serialise(new.notebook | {"cells": merge.cells, "metadata": metadata})
    reminders = [f"{name} is corrected too. Run update on its notebook as well." for name in later]
    if not files:
        return [f"{path.name} and its tests are up to date.", *reminders]
    backup = _replace(files, work)
    others = [file.relative_to(work.root).as_posix() for file in files if file != work.path]
    lines = [*merge.changes(), *_file_changes(others), ""]
    if work.path in files:
        lines += _notebook_changes(work, new, merge)
    if "requirements.txt" in others:
        lines += ["The libraries changed. Stop JupyterLab and run `python start.py` again."]
    return [*lines, "Restart the kernel and run all cells.", f"Backup: {backup}", *reminders]


def _open_release(source: Path, lesson: str, scratch: Path) -> Path:
    """Return the folder that the new release's notebooks are in."""
    if not source.exists():
        raise Problem(f"There is no {source}. Give the corrected release's zip or folder.")
    folder = source.absolute() if source.is_dir() else _unpack(source, scratch)
    record = record_path(lesson)
    for found in (*folder.glob(record), *sorted(folder.glob(f"*/{record}"))):
        return found.parents[2]
    raise Problem(
        f"{source} holds no release of {lesson}: {record} is missing. Give the whole zip."
    )


def _unpack(source: Path, scratch: Path) -> Path:
    try:
        with zipfile.ZipFile(source) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_RELEASE_MB << 20:
                raise Problem(f"{source} unpacks to over {MAX_RELEASE_MB} MB. It is no release.")
            archive.extractall(scratch)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Problem(f"{source} is not a whole zip. Give the release's zip or folder.") from error
    return scratch


def _files_to_bring(root: Path, work: Work) -> tuple[dict[Path, bytes | None], list[str]]:
    """Return the files that differ (None removes one), and the lessons that need their own update.

    Another lesson's tests stay with its notebook, and no notebook is ever replaced by a blank one.
    """
    lessons = {record.parent.name for record in root.glob(record_path("*"))} - {work.release.name}
    begun = {name for name in lessons if (work.root / record_path(name)).exists()}
    files: dict[Path, bytes | None] = {}
    later = set()
    for name in _names_below(root):
        target, content = work.root / name, (root / name).read_bytes()
        if name.suffix == ".ipynb" and (name.stem not in lessons - begun or target.exists()):
            continue
        if not target.is_file() or target.read_bytes() != content:
            if name.parts[0] == "tests" and name.parent.name in begun:
                later.add(name.parent.name)
            else:
                files[target] = content
    tests = Path("tests", work.release.name)
    for old in (work.root / tests).glob("*.py"):
        if not (root / tests / old.name).exists():
            files[old] = None
    return files, sorted(later)


def _names_below(root: Path, folder: Path = Path()) -> Iterator[Path]:
    for path in sorted((root / folder).iterdir()):
        name = folder / path.name
        if not path.name.startswith((".", "__pycache__", "__MACOSX")):
            if path.is_file():
                yield name
            elif path.is_dir() and not path.is_symlink() and path.name not in (BACKUPS, HAND_IN):
                yield from _names_below(root, name)


def _replace(files: dict[Path, bytes | None], work: Work) -> Path:
    """The record goes last, so that an interrupted update can be run again."""
    stamp = f"{datetime.now():%Y-%m-%d_%H%M%S}"
    folders = (work.root / BACKUPS / (f"{stamp}_{n}" if n else stamp) for n in count())
    backup = next(folder for folder in folders if not folder.exists())
    replace_file(backup / work.path.name, work.content)
    for path in files:
        if path != work.path and path.is_file():
            replace_file(backup / path.relative_to(work.root), path.read_bytes())
    if work.path.read_bytes() != work.content:
        raise Problem(f"{work.path.name} was saved just now. Close it and run this again.")
    record = work.root / record_path(work.release.name)
    for path in sorted(files, key=lambda path: path == record):
        if (content := files[path]) is None:
            path.unlink()
        else:
            replace_file(path.resolve(), content)
    return backup


def _notebook_changes(work: Work, new: Release, merge: Merge) -> Iterator[str]:
    answered = [question for question in work.release.questions if work.cells_of(question.name)]
    yield f"Updated {work.path.name}. Answers kept: {len(answered)}. Other cells kept: {merge.own}."
    yield from (f"⚠️ {note}" for note in merge.notes)
    for question in answered:
        if question.name not in {remaining.name for remaining in new.questions}:
            yield f"⚠️ This question is gone, and you may delete your answer: {question.title}"
    yield "If the notebook is open, choose File > Reload Notebook from Disk before you type."


def _file_changes(names: list[str]) -> Iterator[str]:
    tests = [name for name in names if name.startswith("tests/")]
    if changed := [name.removeprefix("tests/") for name in tests if name.endswith(".py")]:
        yield f"Public tests changed: {_some(changed)}"
    if rest := [name for name in names if name not in tests]:
        yield f"Files changed: {_some(rest)}"


def _some(names: list[str]) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
