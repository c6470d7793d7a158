"""What export needs to know of each grade."""

from dataclasses import dataclass

from msgspec.structs import replace

from autograder.errors import Refusal
from autograder.export.people import label
from autograder.gradebook.book import Gradebook, Record
from autograder.gradebook.grades import grades


@dataclass(eq=False)
class Entry:
    record: Record  # Without its result.
    total: float | None  # None unless it is final.
    penalty: float
    unsettled: list[str]
    attention: list[str]

    def __str__(self) -> str:
        return label(self.record.student, self.record.name)


def entries(book: Gradebook) -> list[Entry]:
    found = []
    for grade in grades(book):
        record, unsettled = replace(grade.record, result=None), grade.unsettled
        total = None if unsettled else grade.total
        found.append(Entry(record, total, grade.penalty or 0, unsettled, grade.attention))
    if not found:
        raise Refusal(f"Nothing has been graded into {book.folder} yet.")
    return found
