"""One question's answers as markers go through them: nameless, shuffled, the untouched as one."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec.structs import replace

from autograder.assignment.model import Question
from autograder.gradebook import adjustments, marks
from autograder.gradebook.book import Gradebook
from autograder.gradebook.marks import Conflict, Mark

UNTOUCHED = "untouched"  # The key of the group.

Status = Literal["unmarked", "changed", "marked", "overridden"]


class Member(NamedTuple):
    student: str
    digest: str
    mark: Mark | None


class Entry:
    """What takes one decision: a student's answer, or the group of untouched ones."""

    def __init__(self, question: Question, key: str, members: list[Member]) -> None:
        self.question, self.key, self.members = question, key, members
        # Members who joined the group after it was marked have no mark.
        self.mark = members[0].mark or next((m.mark for m in members if m.mark), None)
        self.status = self._status()

    @property
    def version(self) -> str:
        """Changes with every save, and when the group gains or loses a member."""
        versions = [(m.student, m.mark and m.mark.version) for m in self.members]
        return hashlib.sha256(repr((self.key, versions)).encode()).hexdigest()[:16]

    @property
    def is_open(self) -> bool:
        return self.status in ("unmarked", "changed")

    @property
    def score(self) -> float | None:
        return marks.score(self.question, self.mark) if self.mark and self.mark.decided else None

    def has(self, mark: Mark) -> bool:
        """Say whether every member has this mark, whoever gave it."""
        return all(m.mark and _content(m.mark) == _content(mark) for m in self.members)

    def _status(self) -> Status:
        if not (self.mark and self.mark.decided):
            return "unmarked"
        is_current = not marks.is_outdated(self.question, self.mark, self.members[0].digest)
        is_shared = len(self.members) == 1 or self.has(self.mark)
        return "marked" if is_current and is_shared else "changed"


def ensure_secret(book: Gradebook) -> None:
    """Keys and order come from a secret in the gradebook, so they stay the same for all markers."""
    with book.transaction():
        if not book.setting("marking_secret", str):
            book.set("marking_secret", secrets.token_hex(16))


class Pile:
    """The entries as they stand now. The group comes first, and each question has its own order."""

    def __init__(self, book: Gradebook, question: Question) -> None:
        self.question = question
        name, secret = question.name, book.setting("marking_secret", str)
        given = marks.marks_for(book, name)
        overridden = {
            student
            for student, made in adjustments.by_student(book).items()
            if made.total or name in made.questions
        }
        query = "SELECT student, digest, untouched FROM answers WHERE question = ? ORDER BY 1"
        group, singles = [], []
        for student, digest, untouched in book.db.execute(query, [name]).fetchall():
            member = Member(student, digest, mark := given.get(student))
            # Work that was marked and has since gone must not vanish into the group.
            if untouched and (not mark or mark.grouped):
                if not (question.bonus or student in overridden):
                    group.append(member)
                continue
            key = hashlib.sha256(f"{secret} {name} {student}".encode()).hexdigest()[:12]
            singles.append(Entry(question, key, [member]))
            if student in overridden:
                singles[-1].status = "overridden"
        singles.sort(key=lambda entry: entry.key)
        self.entries = [Entry(question, UNTOUCHED, group), *singles] if group else singles

    def find(self, key: str | None) -> Entry | None:
        return next((entry for entry in self.entries if entry.key == key), None)

    def after(self, key: str | None) -> list[Entry]:
        """Return the other entries, going round from the one after `key`."""
        at = next((i for i, entry in enumerate(self.entries) if entry.key == key), None)
        return self.entries if at is None else self.entries[at + 1 :] + self.entries[:at]

    def next_open(self, key: str | None, taken: Collection[str]) -> Entry | None:
        return next((e for e in self.after(key) if e.is_open and e.key not in taken), None)

    def label(self, entry: Entry) -> str:
        if entry.key == UNTOUCHED:
            return f"{len(entry.members)} untouched answer{'s' * (len(entry.members) > 1)}"
        return f"Answer {self._numbers[entry.key]} of {len(self._numbers)}"

    def tally(self) -> dict[str, int]:
        """Count students: in `all`, those `done`, and those whose answer has `changed`."""
        counts = Counter(entry.status for entry in self.entries for _ in entry.members)
        done = counts["marked"] + counts["overridden"]
        return {"all": counts.total(), "done": done, "changed": counts["changed"]}

    def given(self) -> list[Mark]:
        return [m.mark for entry in self.entries for m in entry.members if m.mark]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        keys = (entry.key for entry in self.entries if entry.key != UNTOUCHED)
        return {key: number for number, key in enumerate(keys, 1)}


def save(book: Gradebook, entry: Entry, version: str, mark: Mark) -> None:
    """Give `mark` to each member, in the transaction in which `entry` was read.

    `version` is the entry's as the marker saw it. A repeated request is no conflict.
    """
    if entry.has(mark):
        return
    if version != entry.version:
        raise Conflict
    for student, _, before in entry.members:
        new = replace(mark, version=before.version if before else 0, grouped=entry.key == UNTOUCHED)
        marks.save_mark(book, student, entry.question.name, new)


def _content(mark: Mark) -> tuple[object, ...]:
    return mark.answer_digest, sorted(mark.items), mark.adjustment, mark.comment, mark.decided
