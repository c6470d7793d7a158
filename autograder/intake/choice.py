"""Picks, by content, the notebook to grade among one student's files."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from autograder.assignment.model import Assignment
from autograder.intake import names
from autograder.intake.entries import Entry, Unreadable
from autograder.intake.files import Files
from autograder.intake.notebook import StudentNotebook, read_notebook
from mlcourse.answers import (
    PLACEHOLDER,
    Answer,
    Cell,
    bound_names,
    find_answers,
    is_answer,
    question_of,
    text_of,
)

MAX_NOTEBOOKS = 200  # In one upload.

_CHECK = re.compile(r"""\.check\(\s*["']([^"']+)""")
_AUTOMATIC = {names.CHECKPOINTS, "backups"}  # `python -m mlcourse update` makes the latter.
_QUIET = ("", ".OTTER_LOG", names.OTTER_MARK)
_LISTED = 8


class WrongAssignment(Exception):
    """The upload holds notebooks, but none of this assignment."""


@dataclass
class Choice:
    entry: Entry
    cells: list[Cell]
    answers: dict[str, Answer]
    answered: list[str]  # The questions that it plainly answers.
    remarks: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # Remarks that need a person's decision.

    @property
    def file(self) -> str:
        return self.entry.path

    @property
    def is_automatic(self) -> bool:
        return not _AUTOMATIC.isdisjoint(self.entry.parts[1:])

    def text(self, question: str) -> list[str]:
        return [text_of(self.cells[position]) for position in self.answers[question].cells]


class Chooser:
    def __init__(self, assignment: Assignment) -> None:
        self._name, self._release = assignment.name, assignment.blank["cells"]
        self._texts = {text_of(cell) for cell in self._release} - {"", PLACEHOLDER}
        self._names_of = defaultdict[str | None, set[str]](set)
        for cell in filter(is_answer, self._release):
            self._names_of[question_of(cell)] |= bound_names(cell)
        self._names = set[str]().union(*self._names_of.values())
        self._questions = {question.name for question in assignment.questions}

    def choose(self, files: Files) -> Choice:
        """Take the notebook with the most answers. Raises Unreadable or WrongAssignment."""
        if len(files.candidates) > MAX_NOTEBOOKS:
            raise Unreadable(f"the upload holds more than {MAX_NOTEBOOKS} notebooks")
        ours, foreign = list[Choice](), list[str]()
        problems, scraps = list(files.problems), list[str]()
        for entry, content in files.candidates:
            try:
                notebook = read_notebook(content, entry.path)
            except Unreadable as error:
                (scraps if _is_scrap(entry, content) else problems).append(str(error))
                continue
            if self._belongs(notebook):
                ours.append(self._candidate(entry, notebook.cells))
            else:
                lesson = notebook.lesson if notebook.lesson != self._name else None
                foreign.append(f"{entry.path} is {lesson or 'another notebook'}, not {self._name}")
        choice = max(reversed(ours), key=_rank, default=None)
        if problems and not (choice and choice.answered):  # The work may be in the damaged file.
            raise Unreadable(_some(problems + foreign))
        if not choice and foreign:
            raise WrongAssignment(_some(foreign))
        others = [entry for entry in files.entries if entry.name not in _QUIET]
        if not choice:
            found = _some([entry.path for entry in others]) or "no files"
            raise Unreadable(_some(scraps) or f"no notebook was handed in: {found}")
        _explain(choice, ours, others)
        choice.flags += problems[:_LISTED]
        return choice

    def _candidate(self, entry: Entry, cells: list[Cell]) -> Choice:
        """In a scratch notebook, one cell may be any question's answer. That must not count."""
        answers, answered = find_answers(self._release, cells), []
        bound = cache(lambda position: bound_names(cells[position]))
        for question, answer in answers.items():
            if answer.sure:
                is_plain = not answer.untouched
            elif names := self._names_of[question]:
                is_plain = any(names & bound(position) for position in answer.cells)
            else:
                is_plain = any(cells[position]["cell_type"] != "code" for position in answer.cells)
            answered += [question] * is_plain
        return Choice(entry, cells, answers, answered)

    def _belongs(self, notebook: StudentNotebook) -> bool:
        """Content outweighs metadata, which is often lost or copied from another notebook."""
        names = len(self._names & bound_names(*notebook.cells)) / (len(self._names) or 1)
        if names > 0.5:
            return True
        if notebook.lesson not in (None, self._name):
            return False
        texts = len(self._texts & set(map(text_of, notebook.cells))) / (len(self._texts) or 1)
        checked = {q for cell in notebook.cells for q in _CHECK.findall(cell["source"])}
        checks_others = len(checked - self._questions) > len(checked & self._questions)
        return texts > 0.5 or ((names > 0 or texts > 0.2) and not checks_others)


def _rank(choice: Choice) -> tuple[bool, bool, int, bool]:
    is_named = not choice.entry.name.startswith("Untitled") and "-Copy" not in choice.entry.name
    return bool(choice.answered), not choice.is_automatic, len(choice.answered), is_named


def _is_scrap(entry: Entry, content: bytes) -> bool:
    """Say whether a file that cannot be read is plainly not the work."""
    is_unused = entry.name.startswith("Untitled") and len(content) < 2000
    is_export = entry.name.lower().endswith((*names.DOCUMENTS, ".py", ":zone.identifier"))
    return is_unused or is_export or names.CHECKPOINTS in entry.parts


def _explain(choice: Choice, ours: list[Choice], files: list[Entry]) -> None:
    write_up = (*choice.entry.parts[:-1], f"{names.stem(choice.entry.name)}.pdf")
    if others := [e.path for e in files if e is not choice.entry and e.parts != write_up]:
        choice.remarks.append(f"Graded {choice.file}, and not: {_some(others)}.")
    if rivals := [other.file for other in ours if other is not choice and _rivals(other, choice)]:
        choice.flags.append(f"a tie: graded {choice.file}, but {_some(rivals)} has other answers")
    if choice.is_automatic:
        choice.flags.append(f"graded {choice.file}, which is only an automatic save")


def _rivals(other: Choice, choice: Choice) -> bool:
    """It answers what the choice does not, or is at least half as far along in another way."""
    if other.is_automatic:
        return False
    differing = {q for q in other.answered if other.text(q) != choice.text(q)}
    is_advanced = 2 * len(other.answered) >= len(choice.answered)
    return bool(differing) and (is_advanced or not differing.issubset(choice.answered))


def _some(items: list[str]) -> str:
    more = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return "; ".join(item[:300] for item in items[:_LISTED]) + more
