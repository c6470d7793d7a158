"""Canvas: `NAME_[LATE_]USER_ATTACHMENT_FILE`, which ordinary names such as `hw_1_2_ada` fit too."""

import re
from statistics import median_low
from typing import NamedTuple

from autograder.intake.entries import Entry
from autograder.intake.names import Names, composed
from autograder.intake.upload import Upload

_ANONYMOUS = re.compile(r"((?i:late)_)?anon_([A-Za-z0-9]{5})_(?:(\d{1,18})_.|(text|link)\.html$)")
_IDS = re.compile(r"(?=_([1-9]\d{0,17})_(?:([1-9]\d{0,17})_.|(?:text|link)\.html$))")
_DATE = re.compile(r"(?<!\d)20\d\d_[01]?\d_[0-3]?\d(?!\d)")
_REAL_ID = 100  # Below this, a number is as likely to count homework.


class _Name(NamedTuple):
    name: str
    student: str
    attachment: int  # 0 for a text or a link.
    late: bool


def read(entries: list[Entry], names: Names) -> list[Upload]:
    files = _read_names({entry.parts[0] for entry in entries})
    if not files or not _is_canvas(files, len({entry.parts[0] for entry in entries}), names):
        return []
    uploads: dict[tuple[str, str], Upload] = {}
    ours = [entry for entry in entries if entry.parts[0] in files]
    for entry in sorted(ours, key=lambda entry: files[entry.parts[0]].attachment):
        name, student, attachment, late = files[entry.parts[0]]
        new = Upload(student, "Canvas", f"{name}_{student}", name=name)
        upload = uploads.setdefault((name, student), new)
        upload.entries.append(entry)
        upload.attempt, upload.late = attachment, late
    for upload in uploads.values():
        upload.guessed = len(uploads) == 1
    return list(uploads.values())


def _is_canvas(files: dict[str, _Name], total: int, names: Names) -> bool:
    """The ids must behave as ids do: one to a student, and one to a file."""
    people = {(file.name, file.student) for file in files.values()}
    attachments = [file.attachment for file in files.values() if file.attachment]
    are_real = all(attachment >= _REAL_ID for attachment in attachments)
    if 2 * len({student for _, student in people}) <= len(people):
        return False
    if not are_real and 2 * len(set(attachments)) <= len(attachments):
        return False
    are_most = 2 * len(files) >= total
    if len({name for name, _ in people}) > 1:
        return are_most or are_real
    name, student = min(people)
    if len(people) == 1 and len(student) < 3 and sum(".ipynb" in file for file in files) > 1:
        return False
    return are_most and are_real and names.is_personal(name)


def _read_names(files: set[str]) -> dict[str, _Name]:
    """A group's name may end in a number, and a file's start with one: ids resemble the class's."""
    readings = {file: found for file in files if (found := _readings(composed(file)))}
    clear = [found[0] for found in readings.values() if len(found) == 1 and found[0].attachment]
    if not clear:
        return {
            file: next((name for name in found if len(name.student) > 2), found[0])
            for file, found in readings.items()
        }
    student = median_low(len(name.student) for name in clear)
    attachment = median_low(name.attachment for name in clear)

    def oddness(name: _Name) -> float:
        ratio = max(name.attachment, attachment) / min(name.attachment or attachment, attachment)
        return ratio * 3 ** abs(len(name.student) - student)

    return {file: min(found, key=oddness) for file, found in readings.items()}


def _readings(file: str) -> list[_Name]:
    if found := _ANONYMOUS.match(file):
        return [_Name("", found[2], int(found[3] or 0), bool(found[1]))]
    readings: list[_Name] = []
    date, end = _DATE.search(file), len(file)
    for found in _IDS.finditer(file):
        name, late = re.subn(r"_late$", "", file[: found.start()], flags=re.IGNORECASE)
        if found.start() > end or "." in name or (date and date.start() <= found.end(1) + 1):
            break
        readings.append(_Name(name, found[1], int(found[2] or 0), bool(late)))
        end = found.end(1)
        if late:
            return readings[-1:]
    return readings
