"""Moodle: `NAME_ID_assignsubmission_file/FILE`, or with `_FILE` in place of the folder."""

import re

from autograder.intake.entries import Entry
from autograder.intake.names import composed
from autograder.intake.upload import Upload

_NAME = re.compile(r"(.+?)(?:_(\d+|))?_assignsubmission_[a-z]+(?:_.*)?", re.DOTALL)


def read(entries: list[Entry]) -> list[Upload]:
    uploads: dict[tuple[str, str], Upload] = {}
    for entry in entries:
        if found := _NAME.fullmatch(composed(entry.parts[0])):
            name, student = found[1], found[2] or found[1]  # The default group has no id.
            new = Upload(student, "Moodle", f"{name}_{student}", name=name)
            uploads.setdefault((name, student), new).entries.append(entry)
    return list(uploads.values())
