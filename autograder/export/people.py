"""Finds the row of a class list that a submission belongs to. In doubt, it finds none."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.gradebook.book import Record

_NUMBERED = ("Canvas", "Moodle")  # Their downloads hold numbers that mean nothing elsewhere.


@dataclass(eq=False)
class Person:
    id: str
    name: str = ""
    other_ids: list[str] = field(default_factory=list)
    email: str = ""
    alias: str = ""  # What a download calls them under blind marking.
    status: str = ""  # What the LMS says of their submission.
    cells: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return label(self.id or self.name, self.name)


@dataclass
class Match:
    person: Person | None = None
    by_name: bool = False
    why_not: str = ""
    candidates: set[Person] = field(default_factory=set)  # Any of whom it may be.


class Directory:
    """The people of a roster, or of a file from `lms`, in which case `id` is that LMS's number."""

    def __init__(self, people: Iterable[Person], lms: str | None = None) -> None:
        self._lms = lms
        self._by_number: dict[str, set[Person]] = defaultdict(set)
        self._by_id: dict[str, set[Person]] = defaultdict(set)
        self._by_name: dict[str, set[Person]] = defaultdict(set)
        for person in people:
            (self._by_number if lms else self._by_id)[_key(person.id)].add(person)
            for known_as in (*person.other_ids, person.email):
                self._by_id[_key(known_as)].add(person)
                self._by_id[_key(known_as.partition("@")[0])].add(person)
            for spelling in _spellings(person.name):
                self._by_name[spelling].add(person)
        for index in (self._by_number, self._by_id):
            index.pop("", None)

    def find(self, record: Record, listed: Match | None = None) -> Match:
        """`listed` is the submission's row in the roster, which may know more of its ids."""
        found, strangers, by_name = self._with_id_of(record), set(), False
        if record.layout == "Moodle" or (record.layout == "Canvas" and self._lms != "Canvas"):
            # The number may be a group's, or equal another person's number of another kind.
            strangers = {person for person in found if not _may_be(record, person)}
            found -= strangers
        # Two people can share a name, so it counts only where there is no id to compare.
        names_count = record.layout != self._lms
        if not found and listed and listed.person and (names_count or not listed.by_name):
            found, by_name = self.known_as(listed.person), listed.by_name
        if not found and names_count:
            name = record.name if record.layout in _NUMBERED else record.student
            found, by_name = set(self._by_name.get("".join(_words(name)), ())), True
        if not found and strangers:
            return Match(why_not=f"that id belongs to {_all(strangers)}")
        if len(found) > 1:
            return Match(why_not=f"could be {_all(found)}", candidates=found)
        return Match(next(iter(found), None), by_name)

    def known_as(self, listed: Person) -> set[Person]:
        """A roster does not say which kind its ids are, so a name must not speak against one."""
        if found := _lookup(self._by_id, [listed.email]):
            return found
        ids = [listed.id, *listed.other_ids]
        found = _lookup(self._by_id, ids)
        if listed.name:
            found |= _lookup(self._by_number, ids)
        return {p for p in found if not listed.name or _agree(listed.name, p.name)}

    def _with_id_of(self, record: Record) -> set[Person]:
        if record.layout == self._lms:
            return _lookup(self._by_number, [record.student])
        found = _lookup(self._by_id, [record.student, record.email])
        # Nobody names a file after a participant number, which differs in each assignment.
        if record.status == "missing" or (record.layout, self._lms) == ("plain", "Canvas"):
            found |= _lookup(self._by_number, [record.student])
        return found


def label(student: str, name: str) -> str:
    return f"{student} ({name})" if name and name != student else student


def _lookup(index: dict[str, set[Person]], ids: Iterable[str]) -> set[Person]:
    return {person for id in ids for person in index.get(_key(id), ())}


def _all(people: set[Person]) -> str:
    return " or ".join(sorted(map(str, people))[:5])


def _key(id: str) -> str:
    """A spreadsheet drops a number's leading zeros."""
    return re.sub(r"^0+(?=\d+$)", "", unicodedata.normalize("NFKC", id).strip().casefold())


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name[:200].casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def _spellings(name: str) -> set[str]:
    """`Doe, Jane` may also be written `Jane Doe`, `doejane` or `jane_doe`."""
    words = _words(name)
    return {"".join(words[i:] + words[:i]) for i in range(len(words))}


def _may_be(record: Record, person: Person) -> bool:
    if not (person.name or person.alias):
        return record.layout == "Canvas"
    return _agree(record.name, person.name) or _agree(record.name, person.alias)


def _agree(name: str, other: str) -> bool:
    ours, theirs = _words(name), set(_words(other))
    but_for_a_middle_name = len(theirs & set(ours)) >= max(2, min(len(theirs), len(ours)))
    return but_for_a_middle_name or "".join(ours) in _spellings(other)
