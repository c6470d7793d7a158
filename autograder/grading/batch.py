"""Works out what each upload needs, and stores each outcome the moment that it is known."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from autograder.gradebook.book import Gradebook, Record, Status
from autograder.grading import hashes
from autograder.intake.choice import Chooser, Files, WrongAssignment
from autograder.intake.entries import Unreadable
from autograder.intake.upload import Upload
from autograder.intake.written import Image, WrittenAnswer, WrittenWork
from autograder.judge.job import Job, code_cells
from autograder.judge.results import GraderError, Result
from mlcourse.answers import fingerprint


@dataclass
class Work:
    """A submission on its way into the gradebook."""

    record: Record
    code: dict[int, str] = field(default_factory=dict)
    answers: dict[str, WrittenAnswer] | None = None  # None keeps those that are stored.
    images: dict[str, Image] = field(default_factory=dict)


@dataclass
class Changes:
    judged: int = 0
    absent: list[str] = field(default_factory=list)  # In the gradebook, but not in this download.
    moved: list[tuple[str, str, float | None, float | None]] = field(default_factory=list)


class Batch:
    def __init__(self, book: Gradebook, grader_hash: str, advance: Callable[[], None]) -> None:
        self._book, self._grader_hash, self._advance = book, grader_hash, advance
        self._chooser = Chooser(book.assignment)
        release = fingerprint(book.assignment.blank["cells"])
        written = [question.name for question in book.assignment.written]
        self._reader_hash = hashes.digest(hashes.engine_hash(), release, written)
        self.changes = Changes()

    def jobs(self, uploads: list[Upload]) -> Iterator[tuple[Work, Job]]:
        """Yield what must be judged. All else is settled on the way."""
        present = {upload.student for upload in uploads}
        self.changes.absent = [s for s in self._book.students() if s not in present]
        for upload in uploads:
            yield from self._pending(self._take_in(upload))
        for record in filter(None, map(self._book.record, self.changes.absent)):
            yield from self._pending(Work(record, self._book.code(record.student)))

    def finish(self, work: Work, outcome: Result | GraderError) -> None:
        record = replace(work.record, grader_hash=self._grader_hash, result=None, figures=())
        if isinstance(outcome, GraderError):
            work.record = replace(record, status="grader_error", detail=outcome.message)
        else:
            figures = {
                hashlib.sha256(png).hexdigest(): Image("image/png", png) for png in outcome.figures
            }
            work.images |= figures
            result = replace(outcome, figures=())
            work.record = replace(
                record, status="graded", detail="", result=result, figures=tuple(figures)
            )
        self.changes.judged += 1
        self._store(work)

    def _pending(self, work: Work) -> Iterator[tuple[Work, Job]]:
        record = work.record
        is_current = record.status == "graded" and record.grader_hash == self._grader_hash
        if record.code_hash and not is_current:
            yield work, Job(work.code)
        else:
            self._store(work)

    def _take_in(self, upload: Upload) -> Work:
        said = Record(
            upload.student, upload.name, "graded", submitted=upload.submitted, late=upload.late
        )
        said = replace(said, remarks=tuple(upload.remarks))
        status: Status
        try:
            return self._read(upload, said, self._book.record(upload.student))
        except Unreadable as error:
            status, detail = "unreadable", str(error)
        except WrongAssignment as error:
            status, detail = "wrong_assignment", str(error)
        except (ValueError, TypeError, LookupError, RecursionError, MemoryError) as error:
            status, detail = "grader_error", f"reading the upload failed: {error!r}"
        return Work(replace(said, status=status, detail=detail), answers={})

    def _read(self, upload: Upload, said: Record, before: Record | None) -> Work:
        files = Files(upload)
        upload_hash = hashes.digest(self._reader_hash, files.digest, said)
        if before and before.upload_hash == upload_hash:
            return Work(before, self._book.code(upload.student))
        choice = self._chooser.choose(files)
        code, written = code_cells(choice.cells), WrittenWork(self._book.assignment, choice)
        record = replace(
            said,
            file=choice.file,
            submitted=said.submitted or choice.submitted,
            remarks=(*said.remarks, *choice.remarks),
            flags=tuple(choice.flags),
            upload_hash=upload_hash,
            code_hash=hashes.digest(code),
        )
        if before and before.status == "graded" and before.code_hash == record.code_hash:
            kept = before.grader_hash, before.result, before.figures
            record = replace(record, grader_hash=kept[0], result=kept[1], figures=kept[2])
        return Work(record, code, written.answers, written.images)

    def _store(self, work: Work) -> None:
        record, before = work.record, self._book.record(work.record.student)
        if record != before:
            self._book.store(record, work.code, work.answers, work.images)
        if before and before.result != record.result:
            old, new = (r.result.scores if r.result else {} for r in (before, record))
            self.changes.moved += [
                (record.student, question, old.get(question), new.get(question))
                for question in old | new
                if old.get(question) != new.get(question)
            ]
        self._advance()
