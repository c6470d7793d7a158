"""`student.zip` holds every lesson released into its folder so far, and nothing that was not."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from autograder.release.files import Files, joined, zip_bytes

ZIP, CONTENTS = "student.zip", ".student-zip.json"

Lessons = Mapping[str, Files]


def earlier_lessons(out: Path) -> Lessons:
    """Return the zip's lessons, except those whose notebook was taken out of `student/`.

    They come from the zip, not the folder, where somebody may have typed answers.
    """
    try:
        contents = json.loads((out / CONTENTS).read_bytes())
        with zipfile.ZipFile(out / ZIP) as archive:
            return {
                lesson: {name: archive.read(name) for name in names}
                for lesson, names in contents.items()
                if (out / "student" / f"{lesson}.ipynb").exists()
            }
    except (FileNotFoundError, ValueError, KeyError, zipfile.BadZipFile):
        return {}


def zip_files(lessons: Lessons, shared: Files) -> Files:
    """Return the zip, and the note of which of its files belong to which lesson."""
    contents = {lesson: sorted(files) for lesson, files in lessons.items()}
    return {
        ZIP: zip_bytes(shared | joined(lessons.values())),
        CONTENTS: json.dumps(contents, indent=1, sort_keys=True).encode(),
    }


def clashes(lessons: Lessons, shared: Files) -> Iterator[str]:
    """Plain Otter assignments all keep their tests in `tests/`, so two can want one file."""
    owners = {name: ("the bundle", content) for name, content in shared.items()}
    for lesson, files in lessons.items():
        for name, content in files.items():
            owner, theirs = owners.setdefault(name, (lesson, content))
            if theirs != content:
                yield f"{owner} and {lesson} both have a {name}. Give each its own --out."
                break
