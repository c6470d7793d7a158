"""No LMS: each notebook, zip or folder is a student. Those of one name are never put together."""

from collections import Counter

from autograder.intake import names
from autograder.intake.entries import Entry
from autograder.intake.notebook import may_be_notebook
from autograder.intake.upload import PLAIN, Upload


def read(entries: list[Entry]) -> list[Upload]:
    """A file that can hold no notebook, such as `ada.pdf`, goes with the work of its name."""
    folders: dict[str, list[Entry]] = {}
    notebooks, zips, documents = list[Entry](), list[Entry](), list[Entry]()
    for entry in entries:
        if entry.parts[1:]:
            if entry.parts[0] != names.CHECKPOINTS:
                folders.setdefault(entry.parts[0], []).append(entry)
        elif entry.danger or entry.name.lower().endswith(".zip"):
            zips.append(entry)
        elif may_be_notebook(entry):
            notebooks.append(entry)
        elif entry.fault or entry.name.lower().endswith(names.WORK):
            documents.append(entry)

    uploads: list[Upload] = []
    first: dict[str, Upload] = {}
    seen = Counter[str]()

    def add(stem: str, handle: str, files: list[Entry]) -> None:
        seen[handle] += 1  # A zip can hold two files of one name.
        handle += f" ({seen[handle]})" * (seen[handle] > 1)
        uploads.append(Upload(names.composed(stem), PLAIN, handle, files))
        first.setdefault(stem, uploads[-1])

    for entry in notebooks:
        add(names.stem(entry.name), entry.name, [entry])
    for folder, files in folders.items():
        add(folder, f"{folder}/", files)
    for entry in zips + documents:
        stem = names.stem(entry.name)
        if stem in first and not (entry.danger or entry.name.lower().endswith(names.ARCHIVES)):
            first[stem].entries.append(entry)
        else:
            add(stem, entry.name, [entry])
    return uploads
