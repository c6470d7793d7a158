"""nbgrader: `submitted/STUDENT/ASSIGNMENT/`, with a `timestamp.txt`, for every assignment."""

from contextlib import suppress
from datetime import UTC

from autograder.intake.entries import Entry, Unreadable
from autograder.intake.names import composed
from autograder.intake.upload import Upload

FOLDER = "submitted"
BESIDE = frozenset({"source", "release", "solution", "autograded", "feedback", "downloaded"})
_TIME = ("timestamp.txt",)


def read(entries: list[Entry], assignment: str, folder: str) -> list[Upload]:
    """Where no folder has the assignment's name, the notebooks' content decides among them."""
    students = {entry.parts[0] for entry in entries if entry.parts[1:]}
    stamped = {entry.parts[:2] for entry in entries if entry.parts[2:] == _TIME}
    if folder != FOLDER and 2 * len({top for top, _ in stamped}) <= len(students):
        return []
    ours = {entry.parts[0] for entry in entries if entry.parts[1:-1][:1] == (assignment,)}
    others = {name for _, name in stamped if ours} - {assignment}
    uploads: dict[str, Upload] = {}
    for entry in entries:
        top, subfolder = entry.parts[0], "".join(entry.parts[1:-1][:1])
        is_other = subfolder in others or (top in ours and subfolder not in ("", assignment))
        if top in students and not is_other:
            upload = uploads.setdefault(top, Upload(composed(top), "nbgrader", top))
            if entry.parts[2:] == _TIME:
                upload.set_aside.append(entry)
                _note_time(upload, entry)
            else:
                upload.entries.append(entry)
    return list(uploads.values())


def _note_time(upload: Upload, entry: Entry) -> None:
    text = ""
    with suppress(Unreadable):
        text = entry.read(100).decode("utf-8-sig", errors="replace")
    if time := upload.time_of(text, UTC):
        upload.times[entry.parts[1]] = time
