"""Opens one student's upload, and reads the files that may be notebooks."""

import hashlib

from autograder.intake.entries import Entry, Unreadable, unpacked
from autograder.intake.names import composed
from autograder.intake.notebook import may_be_notebook
from autograder.intake.upload import Upload


class Files:
    """Its digest changes whenever the choice of a notebook could, but not by zipping a class."""

    def __init__(self, upload: Upload) -> None:
        self.entries: list[Entry] = []
        self.candidates: list[tuple[Entry, bytes]] = []
        self.problems: list[str] = []
        try:
            self.entries = list(unpacked(upload.entries))
        except Unreadable as error:
            self.problems.append(str(error))
        for entry in self.entries:
            try:
                if entry.fault or may_be_notebook(entry):
                    self.candidates.append((entry, entry.read()))
            except Unreadable as error:
                self.problems.append(str(error))
        listing = sorted((composed(e.path), e.size) for e in self.entries or upload.entries)
        contents = sorted(hashlib.sha256(content).digest() for _, content in self.candidates)
        summary = listing, contents, sorted(map(composed, self.problems))
        self.digest = hashlib.sha256(repr(summary).encode()).hexdigest()
