"""Picks, by content, the notebook to grade among one student's files."""

import hashlib
import re
from dataclasses import dataclass, field
from datetime import datetime

from autograder.assignment.model import Assignment
from autograder.intake.entries import Entry, Unreadable, unpacked
from autograder.intake.notebook import CHECKPOINTS, StudentNotebook, may_be_notebook, read_notebook
from autograder.intake.upload import Upload, read_time
from mlcourse.answers import (
    PLACEHOLDER,
    Answer,
    Cell,
    find_answers,
    fingerprint,
    is_answer,
    text_of,
)

_BINDING = re.compile(r"^(?:def +(\w+)|(\w+) *=)", re.MULTILINE)
_CHECK = re.compile(r"""\.check\(\s*["']([^"']+)""")
_QUIET = re.compile(r"\.OTTER_LOG|__zip_filename__|timestamp\.txt|")
_LISTED = 8


class WrongAssignment(Exception):
    """The upload holds notebooks, but none of this assignment."""


@dataclass
class Choice:
    file: str
    cells: list[Cell]
    answers: dict[str, Answer]
    submitted: datetime | None = None
    remarks: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # Remarks that need a person's decision.


class Files:
    """One upload, opened. Its digest changes whenever the choice could."""

    def __init__(self, upload: Upload) -> None:
        self.entries = list(unpacked(upload.entries))
        self.candidates: list[tuple[Entry, bytes]] = []
        self.problems: list[str] = []
        self.times: dict[tuple[str, ...], datetime | None] = {}
        for entry in self.entries:
            try:
                if entry.name == "timestamp.txt":
                    self.times[entry.parts[:-1]] = read_time(
                        entry.read(99).decode(errors="replace")
                    )
                elif may_be_notebook(entry):
                    self.candidates.append((entry, entry.read()))
                else:
                    entry.read(0)
            except Unreadable as error:
                self.problems.append(str(error))
        listing = [entry.path for entry in self.entries], self.problems, self.times
        digest = hashlib.sha256(repr(listing).encode())
        for _, content in self.candidates:
            digest.update(hashlib.sha256(content).digest())
        self.digest = digest.hexdigest()


class Chooser:
    def __init__(self, assignment: Assignment) -> None:
        self._name, self._release = assignment.name, assignment.blank["cells"]
        self._texts = {text_of(cell) for cell in self._release} - {"", PLACEHOLDER}
        self._names = _bound_names([cell for cell in self._release if is_answer(cell)])
        self._questions = {question.name for question in assignment.questions}

    def choose(self, files: Files) -> Choice:
        """Take the notebook with the most answers. Raises Unreadable or WrongAssignment."""
        ours: list[tuple[Entry, Choice]] = []
        foreign, problems = list[str](), list(files.problems)
        for entry, content in files.candidates:
            try:
                notebook = read_notebook(content, entry.path)
            except Unreadable as error:
                problems.append(str(error))
                continue
            if self._belongs(notebook):
                answers = find_answers(self._release, notebook.cells)
                ours.append((entry, Choice(entry.path, notebook.cells, answers)))
            else:
                foreign.append(f"{entry.path} is {notebook.lesson or 'another notebook'}")
        others = [entry.path for entry in files.entries if not _QUIET.fullmatch(entry.name)]
        if not ours:
            if foreign and not problems:
                raise WrongAssignment(f"{_some(foreign)}, not {self._name}")
            raise Unreadable(
                _some(problems) or f"no notebook was handed in: {_some(others) or 'no files'}"
            )
        entry, choice = max(reversed(ours), key=lambda pair: _rank(*pair))
        choice.submitted = files.times.get(entry.parts[:-1])
        if others := [path for path in others if path != entry.path]:
            choice.remarks.append(f"Graded {entry.path}, and not: {_some(others)}.")
        rivals = [
            other.file
            for other_entry, other in ours
            if all(_rank(other_entry, other))
            and fingerprint(other.cells) != fingerprint(choice.cells)
        ]
        if rivals:
            choice.flags.append(f"a tie: graded {entry.path}, but {_some(rivals)} has answers too")
        if CHECKPOINTS in entry.parts:
            choice.flags.append(f"graded {entry.path}, which is only an automatic save")
        choice.flags += problems[:_LISTED]
        return choice

    def _belongs(self, notebook: StudentNotebook) -> bool:
        """Content outweighs metadata, which is often lost or copied from another notebook."""
        texts = len(self._texts & {text_of(cell) for cell in notebook.cells}) / len(self._texts)
        names = len(self._names & _bound_names(notebook.cells)) / (len(self._names) or 1)
        if names > 0.5 or (texts > 0.5 and notebook.lesson in (None, self._name)):
            return True
        if notebook.lesson not in (None, self._name):
            return False
        checked = {q for cell in notebook.cells for q in _CHECK.findall(cell["source"])}
        checks_others = len(checked - self._questions) > len(checked & self._questions)
        return (names > 0 or texts > 0.2) and not checks_others


def _rank(entry: Entry, choice: Choice) -> tuple[bool, bool, int]:
    answered = sum(not answer.untouched for answer in choice.answers.values())
    return answered > 0, CHECKPOINTS not in entry.parts, answered


def _bound_names(cells: list[Cell]) -> set[str]:
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    return {function or value for function, value in _BINDING.findall(code)}


def _some(items: list[str]) -> str:
    more = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return "; ".join(items[:_LISTED]) + more
