"""The download formats. Each takes the files that it recognises, and groups them by student."""

import os
import re
from collections import Counter
from dataclasses import replace
from datetime import datetime

import yaml

from autograder.errors import Refusal
from autograder.intake.entries import Entry, Unreadable
from autograder.intake.upload import Upload, read_time

_MOODLE = re.compile(r"(.*?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_.*)?", re.DOTALL)
_BLACKBOARD = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})(\.txt|_.*)", re.DOTALL)
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_([A-Za-z0-9]{5})_(?:(\d+)_.+|(?:text|link)\.html)")
_CANVAS_IDS = re.compile(r"(?=_([1-9]\d*)_(?:([1-9]\d*)_.|(?:text|link)\.html$))")
_DATE = re.compile(r"20\d\d_\d\d?_\d\d?(?!\d)")
GRADESCOPE_INDEX = "submission_metadata.yml"


def moodle(entries: list[Entry]) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for entry in entries:
        if found := _MOODLE.fullmatch(entry.parts[0]):
            student = found[2] or found[1]
            uploads.setdefault(student, Upload(student, found[1])).entries.append(entry)
    return list(uploads.values())


def canvas(entries: list[Entry]) -> list[Upload]:
    """Ordinary names can look like Canvas's, so most files must fit, and their ids must agree."""
    named = [(fields, entry) for entry in entries if (fields := _canvas_name(entry.parts[0]))]
    people = {(student, name) for (student, name, _, _), _ in named}
    files = {(attachment, student) for (student, _, _, attachment), _ in named if attachment}
    if (
        2 * len({entry.parts[0] for _, entry in named}) < len({entry.parts[0] for entry in entries})
        or len(dict(people)) < len(people)
        or 2 * len(dict(files)) <= len(files) > 1
    ):
        return []
    uploads: dict[str, Upload] = {}
    for (student, name, late, _), entry in sorted(named, key=lambda pair: pair[0][3]):
        upload = uploads.setdefault(student, Upload(student, name))
        upload.entries.append(entry)
        upload.late = late
    return list(uploads.values())


def _canvas_name(file: str) -> tuple[str, str, bool, int] | None:
    """Return (user id, name, late, attachment id)."""
    if anonymous := _CANVAS_ANONYMOUS.fullmatch(file):
        return anonymous[2], "", bool(anonymous[1]), int(anonymous[3] or 0)
    # A group's name may end in a number and a file's may start with one; ids are the long pair.
    options = [found for found in _CANVAS_IDS.finditer(file) if found.start()]
    options = [found for found in options if found.start() <= options[0].end(1)]
    best = max(options, key=lambda f: min(len(f[1]), len(f[2] or f[1])), default=None)
    if not best or _DATE.match(file, best.start(1)):
        return None
    name, late = re.subn(r"_late$", "", file[: best.start()], flags=re.IGNORECASE)
    return best[1], name, bool(late), int(best[2] or 0)


def blackboard(entries: list[Entry]) -> list[Upload]:
    named = [(found, e) for e in entries if (found := _BLACKBOARD.fullmatch(e.parts[0]))]
    receipts = {found.group(1, 2): _receipt(e) for found, e in named if found[3] == ".txt"}
    # Blackboard mangles some file names. The receipt lists them as they are.
    listed = {value: key for key, values in receipts.items() for value in values}
    keys = listed | {entry.parts[0]: found.group(1, 2) for found, entry in named}
    attempts: dict[str, dict[str, list[Entry]]] = {}
    for entry in entries:
        if key := keys.get(entry.parts[0]):
            attempts.setdefault(key[0], {}).setdefault(key[1], []).append(entry)
    title = os.path.commonprefix(list(attempts)).rpartition("_")[0]
    uploads = []
    for prefix, by_time in attempts.items():
        latest = max(by_time)
        upload = Upload(prefix.removeprefix(f"{title}_"), entries=by_time[latest])
        who = re.fullmatch(r"(.*?)\s*\(([^()]+)\)", "".join(receipts.get((prefix, latest), [])[:1]))
        if who:
            upload.name = who[1]
            upload.student = who[2] if prefix.endswith(f"_{who[2]}") else upload.student
        upload.submitted = read_time(f"{latest[:10]} {latest[11:].replace('-', ':')}")
        for earlier in sorted(by_time)[:-1]:
            upload.remarks.append(f"The earlier attempt of {earlier} was not graded.")
            upload.superseded += by_time[earlier]
        uploads.append(upload)
    return uploads


def _receipt(entry: Entry) -> list[str]:
    """The values of its `Label: value` lines; the labels are in the course's language."""
    try:
        lines = entry.read(2**16).decode("utf-8-sig", errors="replace").splitlines()
    except Unreadable:
        return []
    return [line.partition(":")[2].strip() for line in lines if ":" in line]


def gradescope(entries: list[Entry]) -> list[Upload]:
    index = next((entry for entry in entries if entry.parts == (GRADESCOPE_INDEX,)), None)
    if not index:
        return []
    folders: dict[str, list[Entry]] = {}
    for entry in entries:
        folders.setdefault(entry.parts[0], []).append(entry)
    try:
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # Every scalar stays text.
        documents = yaml.load_all(index.read(), loader)
        members = [
            (person, folder, read_time(record.get(":created_at", "")))
            for document in documents
            for folder, record in (document or {}).items()
            for person in record.get(":submitters") or ()
        ]
        owners = Counter(
            sid for sid, _ in {(p.get(":sid"), p.get(":email")) for p, _, _ in members}
        )
    except (yaml.YAMLError, AttributeError, TypeError, Unreadable) as error:
        raise Refusal(f"{GRADESCOPE_INDEX} is not as Gradescope writes it: {error}") from error
    uploads: dict[str, Upload] = {}
    for person, folder, time in sorted(members, key=lambda member: _seconds(member[2])):
        sid = person.get(":sid") if owners[person.get(":sid")] == 1 else None
        student = sid or person.get(":email") or f"{folder} {person.get(':name', '')}"
        upload = Upload(student, person.get(":name", ""), folders.get(folder, []), time)
        if earlier := uploads.get(student):
            remarks = [*earlier.remarks, "An earlier submission was not graded."]
            upload = replace(
                upload, remarks=remarks, superseded=earlier.superseded + earlier.entries
            )
        uploads[student] = upload
    return list(uploads.values())


def _seconds(time: datetime | None) -> float:
    return time.timestamp() if time else 0
