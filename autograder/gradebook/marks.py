"""Markers' decisions on written answers. They are stored by rubric item id, never as a total."""

from collections.abc import Mapping

from msgspec import Struct, json, structs

from autograder.assignment.model import Question
from autograder.gradebook.book import Gradebook


class Mark(Struct, frozen=True):
    answer_digest: str  # Of the answer that the marker saw.
    items: tuple[str, ...] = ()
    adjustment: float = 0
    comment: str = ""
    version: int = 0  # Rises with each save.
    marker: str = ""
    decided: bool = True  # If not, it only keeps a comment or a version, and counts as no mark.
    grouped: bool = False  # Given to all untouched answers at once.


class Conflict(Exception):
    """Somebody else changed this since it was read."""


def written_questions(book: Gradebook) -> list[Question]:
    """Return the questions to mark, with the rubric's points as staff have changed them."""
    points = {(q, item): p for q, item, p in book.db.execute("SELECT * FROM rubric_points")}
    return [
        structs.replace(
            q,
            rubric=tuple(
                structs.replace(i, points=points.get((q.name, i.id), i.points)) for i in q.rubric
            ),
        )
        for q in book.assignment.written
    ]


def set_item_points(book: Gradebook, question: str, item: str, points: float) -> None:
    """Change an item for everyone. Set back to the master's points, it follows the master again."""
    rubric = next(q.rubric for q in book.assignment.written if q.name == question)
    if any((i.id, i.points) == (item, points) for i in rubric):
        query = "DELETE FROM rubric_points WHERE question = ? AND item = ?"
        book.db.execute(query, [question, item])
    else:
        book.db.execute("REPLACE INTO rubric_points VALUES (?, ?, ?)", [question, item, points])


def marks_for(book: Gradebook, question: str) -> Mapping[str, Mark]:
    """Return one question's marks, decided or not, by student."""
    rows = book.db.execute("SELECT student, mark FROM marks WHERE question = ?", [question])
    return {student: json.decode(mark, type=Mark) for student, mark in rows}


def mark_of(book: Gradebook, student: str, question: str) -> Mark | None:
    query = "SELECT mark FROM marks WHERE question = ? AND student = ?"
    rows = book.db.execute(query, [question, student]).fetchall()
    return json.decode(rows[0][0], type=Mark) if rows else None


def states_of(book: Gradebook, student: str) -> dict[str, tuple[str, bool, Mark | None]]:
    """Return (the answer's digest, whether it is untouched, its decided mark) by question."""
    query = """SELECT question, digest, untouched, mark
        FROM answers LEFT JOIN marks USING (question, student) WHERE student = ?"""
    return {
        question: (digest, bool(untouched), _decided(mark))
        for question, digest, untouched, mark in book.db.execute(query, [student])
    }


def _decided(stored: bytes | None) -> Mark | None:
    return mark if stored and (mark := json.decode(stored, type=Mark)).decided else None


def save_mark(book: Gradebook, student: str, question: str, mark: Mark) -> Mark:
    """Store `mark`, whose version must be that of the mark it replaces, or 0 for a first one."""
    with book.transaction():
        current = mark_of(book, student, question)
        if mark.version != (current.version if current else 0):
            raise Conflict
        saved = structs.replace(mark, version=mark.version + 1)
        book.db.execute(
            "REPLACE INTO marks VALUES (?, ?, ?)", [question, student, json.encode(saved)]
        )
    return saved


def earned(question: Question, mark: Mark) -> float:
    """Return the items' points plus the adjustment."""
    return round(sum(i.points for i in question.rubric if i.id in mark.items) + mark.adjustment, 5)


def score(question: Question, mark: Mark) -> float:
    """Return what was earned, kept between 0 and the question's points."""
    return min(max(earned(question, mark), 0), question.points)


def is_outdated(question: Question, mark: Mark, answer_digest: str) -> bool:
    """Say whether the answer has changed, or a chosen item has left the rubric, since marking."""
    known = {item.id for item in question.rubric}
    return mark.answer_digest != answer_digest or not known.issuperset(mark.items)
