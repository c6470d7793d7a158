"""Gradescope: a folder for each submission, and an index that lists who made it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import yaml

from autograder.errors import Refusal
from autograder.intake.entries import Entry, Unreadable
from autograder.intake.names import composed
from autograder.intake.upload import Upload

INDEX = "submission_metadata.yml"

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # Every scalar stays text.
# Up to the next field or record. Ruby may put a text's closing quote at the start of a line.
_OLD_RESULTS = re.compile(rb"(?m)^  :(?:results|history):.*\n(?:(?:  [ -].*|[ ']*\r?)\n)*+")
_ALIAS = re.compile(rb"[:-] \*\w+\r?$", re.MULTILINE)


def read(entries: list[Entry]) -> list[Upload]:
    index = next((entry for entry in entries if entry.parts == (INDEX,)), None)
    if not index:
        return []
    folders = defaultdict(list)
    for entry in entries:
        folders[entry.parts[0]].append(entry)
    try:
        members = [
            upload
            for folder, record in _records(index.read())
            for upload in _members(record, folder, folders[folder])
        ]
    except (yaml.YAMLError, AttributeError, TypeError, Unreadable) as error:
        raise Refusal(f"{INDEX} is not as Gradescope writes it: {error}") from error
    latest: dict[str, Upload] = {}
    for upload in sorted(members, key=lambda u: u.submitted.timestamp() if u.submitted else 0):
        if earlier := latest.get(upload.handle):
            upload.remarks.append("An earlier submission was not graded.")
            upload.set_aside = earlier.set_aside + earlier.entries
        latest[upload.handle] = upload
    owners = Counter(upload.student for upload in latest.values())
    for upload in latest.values():
        if owners[upload.student] > 1:
            upload.student = upload.email or upload.student
    return list(latest.values())


def _records(index: bytes) -> Iterator[tuple[str, Any]]:
    """Nearly all of an index is Gradescope's own results, which would take minutes to parse."""
    trimmed = _OLD_RESULTS.sub(b"", index)
    for document in yaml.load_all(index if _ALIAS.search(trimmed) else trimmed, _LOADER):
        yield from (document or {}).items()


def _members(record: dict[str, Any], folder: str, entries: list[Entry]) -> Iterator[Upload]:
    people, time = record.get(":submitters") or [], record.get(":created_at")
    for person in people:
        sid, email, name = (_text(person.get(key)) for key in (":sid", ":email", ":name"))
        handle = email.lower() or f"{sid or folder} {name}"
        upload = Upload(sid or email or handle, "Gradescope", handle, entries, name, email)
        upload.guessed = True  # Students type their own ids.
        if time:  # Ruby may write it as a mapping.
            upload.submitted = upload.time_of(time.get("utc", "") if type(time) is dict else time)
        if others := [_text(other.get(":name")) for other in people if other is not person]:
            upload.remarks.append(f"Handed in with {', '.join(others)}.")
        yield upload


def _text(value: str | None) -> str:
    return "" if value in (None, "null", "~") else composed(value or "").strip()
