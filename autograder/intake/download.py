"""Recognises a download's layout, and accounts for every file in it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.errors import Refusal
from autograder.intake import lms
from autograder.intake.entries import Entry, Unreadable, file_entry, folder_entries, zip_entries
from autograder.intake.notebook import CHECKPOINTS, may_be_notebook
from autograder.intake.upload import Upload

_FORMATS: dict[str, Callable[[list[Entry]], list[Upload]]] = {
    "Gradescope": lms.gradescope,
    "Moodle": lms.moodle,
    "Blackboard": lms.blackboard,
    "Canvas": lms.canvas,
}
_EXTENSION = re.compile(r"(\.ipynb)?\.\w{1,5}$", re.IGNORECASE)
_WORK = (".ipynb", ".zip", ".pdf", ".html", ".py", ".docx", ".rar", ".7z", ".gz", ".tar")
_OTTER_MARK = "__zip_filename__"


@dataclass
class Download:
    layout: str
    uploads: list[Upload]
    left_out: list[str] = field(default_factory=list)  # Files that are nobody's work.


def open_download(path: Path, assignment: str, apart_from: Path | None = None) -> Download:
    """Group the files of a notebook, folder or zip by student. `apart_from` is not looked at."""
    if not path.exists():
        raise Refusal(f"{path} does not exist.")
    if path.is_dir():
        entries = list(folder_entries(path.resolve(), apart_from and apart_from.resolve()))
    elif path.suffix.lower() == ".zip":
        try:
            entries = zip_entries(path)
        except Unreadable as error:
            raise Refusal(f"{error}. Download it again.") from error
        if any(entry.parts == (_OTTER_MARK,) for entry in entries):
            entries = [file_entry(path)]
    else:
        entries = [file_entry(path)]
    download = _group(entries, assignment)
    if not download.uploads:
        raise Refusal(f"{path} holds no submissions.")
    download.uploads.sort(key=lambda upload: upload.student)
    return download


def _group(entries: list[Entry], assignment: str) -> Download:
    for layout, read in _FORMATS.items():
        if uploads := read(entries):
            taken = {
                id(entry) for upload in uploads for entry in upload.entries + upload.superseded
            }
            rest = _plain([entry for entry in entries if id(entry) not in taken])
            students = {upload.student for upload in uploads}
            for upload in rest.uploads:
                upload.remarks.append(f"This is not named as {layout} names its files.")
                upload.student += " (extra file)" if upload.student in students else ""
            left_out = [path for path in rest.left_out if path != lms.GRADESCOPE_INDEX]
            return Download(layout, uploads + rest.uploads, left_out)
    wrapper = _wrapper(entries)
    if wrapper is None:
        return _nbgrader(entries, assignment) or _plain(entries)
    inside = [
        replace(e, parts=e.parts[1:]) for e in entries if e.parts[0] == wrapper and e.parts[1:]
    ]
    download = _group(inside, assignment)
    download.left_out += sorted({entry.parts[0] for entry in entries} - {wrapper})
    return download


def _wrapper(entries: list[Entry]) -> str | None:
    """Return the folder that holds the whole class, if the class is not at the top."""
    work = [e for e in entries if e.name.lower().endswith(_WORK) and CHECKPOINTS not in e.parts]
    if any(entry.parts[0] == "submitted" and len(entry.parts) > 2 for entry in entries):
        return "submitted"
    if len({entry.parts[0] for entry in work}) != 1 or len(work[0].parts) == 1:
        return None
    top = work[0].parts[0]
    inner = [replace(e, parts=e.parts[1:]) for e in entries if e.parts[0] == top and e.parts[1:]]
    several = len({_stem(e.parts[1]) for e in work if not e.name.startswith("Untitled")}) > 1
    if any(e.parts == ("timestamp.txt",) or e.parts[1:] == ("timestamp.txt",) for e in inner):
        return None
    is_lms = any(read(inner) for read in _FORMATS.values())
    return top if several or is_lms or _wrapper(inner) else None


def _nbgrader(entries: list[Entry], assignment: str) -> Download | None:
    """`submitted/` holds every assignment, so keep only this one's folders."""
    if not any(entry.parts[1:] == (assignment, "timestamp.txt") for entry in entries):
        return None
    stamped = {entry.parts[:2] for entry in entries if entry.parts[2:] == ("timestamp.txt",)}
    others = {folder for folder in stamped if folder[1] != assignment}
    download = _plain([entry for entry in entries if entry.parts[:2] not in others])
    return Download("nbgrader", download.uploads, download.left_out + sorted(map("/".join, others)))


def _plain(entries: list[Entry]) -> Download:
    """A student is a folder, or the files that share a stem."""
    uploads: dict[str, Upload] = {}
    left_out = []
    for entry in entries:
        in_folder = len(entry.parts) > 1
        is_work = in_folder or entry.name.lower().endswith(_WORK) or may_be_notebook(entry)
        if is_work and entry.parts[0] != CHECKPOINTS:
            student = entry.parts[0] if in_folder else _stem(entry.name)
            uploads.setdefault(student, Upload(student)).entries.append(entry)
        else:
            left_out.append(entry.path)
    return Download("plain", list(uploads.values()), left_out)


def _stem(name: str) -> str:
    return _EXTENSION.sub("", name) or name
