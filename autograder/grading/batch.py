"""Works out what each upload needs, and stores the outcomes.

A commit waits for the disk, so outcomes that arrive together share one. None waits for a judge: the
pool draws another job before it waits, and that is when they are committed.
"""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from autograder.gradebook.book import Gradebook, Record, Status
from autograder.grading import hashes
from autograder.grading.identity import identify
from autograder.intake.choice import Chooser, WrongAssignment
from autograder.intake.entries import Unreadable
from autograder.intake.files import Files
from autograder.intake.upload import Upload
from autograder.intake.written import Image, WrittenAnswer, WrittenWork
from autograder.judge.job import Job, code_cells
from autograder.judge.results import GraderError, Result
from mlcourse.answers import fingerprint

_TOGETHER = 20  # Records that needed no judge are cheap to make again, and may wait.


@dataclass
class Work:
    """A submission on its way into the gradebook. None stands for what is already stored."""

    record: Record
    code: dict[int, str] | None = None
    answers: dict[str, WrittenAnswer] | None = None
    images: dict[str, Image] = field(default_factory=dict)


@dataclass
class Changes:
    judged: int = 0
    absent: list[str] = field(default_factory=list)  # In the gradebook, but not in this download.
    outdated: list[str] = field(default_factory=list)  # The gradebook holds their later work.


class Batch:
    def __init__(self, book: Gradebook, grader_hash: str, advance: Callable[[], None]) -> None:
        self._book, self._grader_hash, self._advance = book, grader_hash, advance
        self._chooser = Chooser(book.assignment)
        release = fingerprint(book.assignment.blank["cells"])
        written = [question.name for question in book.assignment.written]
        self._reader_hash = hashes.digest(hashes.engine_hash(), release, written)
        self._settled: list[Work] = []
        self._has_jobs = True
        self.changes = Changes()

    def jobs(self, uploads: list[Upload]) -> Iterator[tuple[Work, Job]]:
        """Yield what must be judged. All else is settled on the way."""
        identify(uploads, self._book)
        present = {upload.student for upload in uploads}
        self.changes.absent = [s for s in self._book.students() if s not in present]
        for upload in uploads:
            before = self._book.record(upload.student)
            yield from self._pending(self._take_in(upload, before), before)
        for record in filter(None, map(self._book.record, self.changes.absent)):
            yield from self._pending(Work(record), record)
        self._has_jobs = False
        self._commit()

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
        self._settled.append(work)
        if not self._has_jobs:
            self._commit()
        self.changes.judged += 1
        self._advance()

    def _pending(self, work: Work, before: Record | None) -> Iterator[tuple[Work, Job]]:
        record = work.record
        is_current = record.status == "graded" and record.grader_hash == self._grader_hash
        if record.code_hash and not is_current:
            yield work, Job(self._code(work))
            self._commit()
            return
        if record != before:
            self._settled.append(work)
        if len(self._settled) >= _TOGETHER:
            self._commit()
        self._advance()

    def _commit(self) -> None:
        if self._settled:
            with self._book.transaction():
                for work in self._settled:
                    self._book.store(work.record, self._code(work), work.answers, work.images)
            self._settled.clear()

    def _code(self, work: Work) -> dict[int, str]:
        return self._book.code(work.record.student) if work.code is None else work.code

    def _take_in(self, upload: Upload, before: Record | None) -> Work:
        """Read no more than it takes to know that nothing has changed."""
        said = _as_said(upload)
        context = hashes.digest(self._reader_hash, said, upload.times)
        stamp = hashes.digest(context, upload.source, [(e.parts, e.stamp) for e in upload.entries])
        if before and before.code_hash and before.stamp == stamp:
            return Work(before)
        files = Files(upload)
        upload_hash = hashes.digest(context, files.digest)
        if before and before.upload_hash == upload_hash:
            return Work(replace(before, source=upload.source, stamp=stamp))
        said = replace(said, source=upload.source, files_hash=files.digest)
        work = self._read(upload, files, replace(said, upload_hash=upload_hash, stamp=stamp))
        if not before:
            return work
        earlier = self._book.earlier(upload.student)
        if not upload.alone and _is_outdated(work.record, before, earlier):
            self.changes.outdated.append(upload.student)
            return Work(before)
        work.record = _following(work.record, before, earlier)
        return work

    def _read(self, upload: Upload, files: Files, said: Record) -> Work:
        status: Status
        try:
            choice = self._chooser.choose(files)
            code, written = code_cells(choice.cells), WrittenWork(self._book.assignment, choice)
        except Unreadable as error:
            status, detail = "unreadable", str(error)
        except WrongAssignment as error:
            status, detail = "wrong_assignment", str(error)
        except Exception as error:  # Our fault, so it must not stop the class, nor be remembered.
            status, detail = "grader_error", f"reading the upload failed: {error!r}"[:500]
            said = replace(said, upload_hash="")
        else:
            record = replace(
                said,
                file=choice.file,
                submitted=upload.times.get("".join(choice.entry.parts[1:2]), said.submitted),
                remarks=(*said.remarks, *choice.remarks),
                flags=(*said.flags, *choice.flags),
                code_hash=hashes.digest(code),
                untouched=tuple(q for q, answer in choice.answers.items() if answer.untouched),
            )
            return Work(record, code, written.answers, written.images)
        return Work(replace(said, status=status, detail=detail), {}, {})


def _as_said(upload: Upload) -> Record:
    """What the download says of a student, before any file is opened."""
    return Record(
        upload.student,
        upload.name,
        "graded",
        submitted=upload.submitted or max(upload.times.values(), default=None),
        late=upload.late,
        remarks=tuple(upload.remarks),
        flags=tuple(upload.flags),
        layout=upload.layout,
        email=upload.email,
        handle=upload.handle,
        attempt=upload.attempt,
    )


def _is_outdated(new: Record, before: Record, earlier: list[Record]) -> bool:
    """Say whether these files are older than those that another download has brought."""
    if new.source == before.source:
        return False
    if new.submitted and before.submitted and new.submitted < before.submitted:
        return True
    if new.files_hash == before.files_hash:
        return False
    return 0 < new.attempt < before.attempt or new.files_hash in {r.files_hash for r in earlier}


def _following(new: Record, before: Record, earlier: list[Record]) -> Record:
    """Keep the result if the code is the same, and flag an upload that displaces a graded one."""
    if before.status == "graded" and before.code_hash == new.code_hash:
        return replace(
            new, grader_hash=before.grader_hash, result=before.result, figures=before.figures
        )
    graded = next((record for record in [before, *earlier] if record.result), None)
    if new.status == "graded" or not graded or not graded.result:
        return new
    flag = (
        f"this replaces {graded.file}, which earned {sum(graded.result.scores.values()):g} "
        "autograded points. To count that file and its marks instead, grade it on its own"
    )
    return replace(new, flags=(*new.flags, flag))
