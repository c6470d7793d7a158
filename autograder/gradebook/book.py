"""The gradebook file, and what grading stores in it.

Later releases must open it. So a stored struct never loses or renames a field, and gives a new one
a default. Any other change raises `FORMAT_VERSION`, and comes with an upgrade.
"""

import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from msgspec import Struct, json

from autograder.assignment.model import Assignment
from autograder.errors import Refusal
from autograder.intake.written import Image, WrittenAnswer
from autograder.judge.results import Result

FILE = "gradebook.sqlite"
FORMAT_VERSION = 1

# "missing" is never stored: it is for a student who has an override but handed in nothing.
Status = Literal["graded", "unreadable", "wrong_assignment", "grader_error", "missing"]


class Record(Struct, frozen=True):
    """One student's latest submission, and what became of it."""

    student: str
    name: str
    status: Status
    detail: str = ""  # The cause, if it was not graded.
    file: str = ""
    submitted: datetime | None = None
    late: bool | None = None  # As the LMS says, where it gives no time.
    remarks: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()  # Why a person should look, apart from the result's own flags.
    upload_hash: str = ""  # Of the files, and of the release that they were read against.
    code_hash: str = ""
    grader_hash: str = ""  # Of the tests, reference, data and limits behind `result`.
    result: Result | None = None
    figures: tuple[str, ...] = ()  # From a full run, as digests of images.
    untouched: tuple[str, ...] = ()  # The questions that were left as released.
    layout: str = "plain"  # Or the LMS whose id `student` is.
    email: str = ""
    handle: str = ""  # What tells this student from all others in the layout.
    attempt: int = 0  # Rises with time, where the layout gives no time.
    source: str = ""  # The download that the files came from.
    files_hash: str = ""  # Of the files alone.
    stamp: str = ""  # While this stays the same, the files need not be read again.


class Gradebook:
    """Use one per thread. Several processes may have the file open at once."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder, path = folder, folder / FILE
        if create:
            os.close(os.open(path, os.O_CREAT, 0o600))  # It holds solutions and grades.
        elif not path.is_file():
            raise Refusal(f"{folder} has no {FILE}. Give the --out folder of `autograder grade`.")
        self.db = sqlite3.connect(path, timeout=60, isolation_level=None)
        try:
            self._check_format(path, create)
        except BaseException:
            self.db.close()
            raise

    def _check_format(self, path: Path, create: bool) -> None:
        try:
            version = self.db.execute("PRAGMA user_version").fetchone()[0]
            is_new = not self.db.execute("SELECT 1 FROM sqlite_master").fetchone()
        except sqlite3.DatabaseError as error:
            raise Refusal(f"{path} cannot be opened as a gradebook: {error}.") from error
        if is_new and create:
            schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
            self.db.executescript(f"BEGIN; {schema} PRAGMA user_version={FORMAT_VERSION}; COMMIT")
        elif is_new:
            raise Refusal(f"Nothing has been graded into {self.folder} yet.")
        elif not version:
            raise Refusal(f"{path} is a database, but not a gradebook.")
        elif version != FORMAT_VERSION:
            raise Refusal(
                f"{path} has format version {version}, and this release reads version "
                f"{FORMAT_VERSION}. Use the release that wrote it, or a later one."
            )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, with other writers kept waiting. An inner one joins the outer."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    def setting(self, key: str, kind: Any) -> Any:
        row = self.db.execute("SELECT value FROM settings WHERE key = ?", [key]).fetchone()
        return json.decode(row[0], type=kind) if row else None

    def set(self, key: str, value: Any) -> None:
        self.db.execute("REPLACE INTO settings VALUES (?, ?)", [key, json.encode(value)])
        if key == "assignment":
            self.assignment = value

    @cached_property
    def assignment(self) -> Assignment:
        if not (assignment := self.setting("assignment", Assignment)):
            raise Refusal(f"Nothing has been graded into {self.folder} yet.")
        return assignment

    def students(self) -> list[str]:
        return [row[0] for row in self.db.execute("SELECT student FROM submissions ORDER BY 1")]

    def record(self, student: str) -> Record | None:
        row = self.db.execute("SELECT record FROM submissions WHERE student = ?", [student])
        return next((json.decode(record, type=Record) for (record,) in row.fetchall()), None)

    def records(self) -> Iterator[Record]:
        """Yield them in order, without holding a lock in between."""
        return filter(None, map(self.record, self.students()))

    def code(self, student: str) -> dict[int, str]:
        row = self.db.execute("SELECT code FROM submissions WHERE student = ?", [student])
        return json.decode(row.fetchall()[0][0], type=dict[int, str])

    def earlier(self, student: str) -> list[Record]:
        """Return the student's submissions that were replaced, the latest first."""
        query = "SELECT record FROM earlier_submissions WHERE student = ? ORDER BY rowid DESC"
        return [json.decode(row[0], type=Record) for row in self.db.execute(query, [student])]

    def answer(self, student: str, question: str) -> WrittenAnswer | None:
        query = "SELECT answer FROM answers WHERE student = ? AND question = ?"
        rows = self.db.execute(query, [student, question]).fetchall()
        return json.decode(rows[0][0], type=WrittenAnswer) if rows else None

    def earlier_answer(self, student: str, question: str, digest: str) -> WrittenAnswer | None:
        """Return an answer that was replaced, such as the one that an outdated mark was for."""
        query = "SELECT answer FROM earlier_answers WHERE (student, question, digest) = (?, ?, ?)"
        rows = self.db.execute(query, [student, question, digest]).fetchall()
        return json.decode(rows[0][0], type=WrittenAnswer) if rows else None

    def image(self, digest: str) -> Image | None:
        rows = self.db.execute("SELECT mime, content FROM images WHERE digest = ?", [digest])
        return next((Image(*row) for row in rows.fetchall()), None)

    def store(
        self,
        record: Record,
        code: dict[int, str],
        answers: Mapping[str, WrittenAnswer] | None,
        images: Mapping[str, Image],
    ) -> None:
        """Replace a student's submission in one step. With `answers` None, the stored ones stay."""
        with self.transaction():
            self._set_aside(record)
            row = record.student, json.encode(record), json.encode(code)
            self.db.execute("REPLACE INTO submissions VALUES (?, ?, ?)", row)
            self.db.executemany(
                "INSERT OR IGNORE INTO images VALUES (?, ?, ?)",
                [(digest, image.mime, image.content) for digest, image in images.items()],
            )
            if answers is not None:
                self._replace_answers(record.student, answers)

    def take_unreported(self) -> Iterator[tuple[Record, Record]]:
        """Yield (as last reported, as now) for each changed record, and then forget the former."""
        query = """SELECT unreported.record, submissions.record
            FROM unreported JOIN submissions USING (student) ORDER BY student"""
        for then, now in self.db.execute(query):
            yield json.decode(then, type=Record), json.decode(now, type=Record)
        self.db.execute("DELETE FROM unreported WHERE true")  # Writes nothing if it is empty.

    def _set_aside(self, new: Record) -> None:
        if old := self.record(new.student):
            stored = "FROM submissions WHERE student = ?"
            self.db.execute(
                f"INSERT OR IGNORE INTO unreported SELECT student, record {stored}", [old.student]
            )
            if old.files_hash != new.files_hash:
                self.db.execute(
                    f"REPLACE INTO earlier_submissions SELECT student, ?, record, code {stored}",
                    [old.files_hash, old.student],
                )

    def _replace_answers(self, student: str, answers: Mapping[str, WrittenAnswer]) -> None:
        query = "SELECT student, question, digest, answer FROM answers WHERE student = ?"
        kept = {(question, answer.digest) for question, answer in answers.items()}
        replaced = [row for row in self.db.execute(query, [student]) if row[1:3] not in kept]
        self.db.executemany("REPLACE INTO earlier_answers VALUES (?, ?, ?, ?)", replaced)
        self.db.execute("DELETE FROM answers WHERE student = ?", [student])
        self.db.executemany(
            "INSERT INTO answers VALUES (?, ?, ?, ?, ?)",
            [(student, q, a.digest, a.untouched, json.encode(a)) for q, a in answers.items()],
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()
