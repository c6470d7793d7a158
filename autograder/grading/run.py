"""One run of `autograder grade`. Stopped at any point, the same command carries on."""

import fcntl
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.assignment.model import Assignment
from autograder.errors import Refusal
from autograder.gradebook.book import Gradebook
from autograder.grading import hashes
from autograder.grading.batch import Batch
from autograder.grading.summary import summary
from autograder.intake.download import open_download
from autograder.judge.options import Options
from autograder.judge.proof import reference_job, require_full_marks
from autograder.reports.outputs import write_outputs

if TYPE_CHECKING:
    from autograder.grading.cluster import Cluster
    from autograder.judge.pool import Pool


def grade(
    master: Path, submissions: Path, out: Path, options: Options, due: datetime | None = None
) -> str:
    """Grade a download into the folder `out`, and return the summary."""
    if not submissions.exists():
        raise Refusal(f"{submissions} does not exist.")
    if out.resolve() == submissions.resolve():
        raise Refusal("Give --out a folder of its own, apart from the submissions.")
    try:
        with ExitStack() as stack:
            stack.enter_context(_only_run(out))
            book = stack.enter_context(Gradebook(out, create=True))
            return _Run(book, master, submissions, options, stack).grade(due)
    except sqlite3.Error as error:
        raise Refusal(
            f"The gradebook could not be written: {error}. What was finished is safe. "
            "Free some space, and run the same command again."
        ) from error


class _Run:
    """Otter and the judges start only if something has changed since the last run."""

    def __init__(
        self, book: Gradebook, master: Path, submissions: Path, options: Options, stack: ExitStack
    ) -> None:
        self._book, self._master, self._submissions = book, master, submissions
        self._options, self._stack = options, stack
        self._pool: Pool | Cluster | None = None

    def grade(self, due: datetime | None) -> str:
        book = self._book
        assignment = self._assignment()
        download = open_download(self._submissions, assignment.name, apart_from=book.folder)
        grader_hash = hashes.grader_hash(assignment, self._options)
        if self._pool or grader_hash != book.setting("grader_hash", str):
            self._judges(assignment)
            with book.transaction():
                book.set("assignment", assignment)
                book.set("source_hash", hashes.source_hash(self._master, assignment))
                book.set("grader_hash", grader_hash)
        if due:
            book.set("due", due)
        students = {upload.student for upload in download.uploads}.union(book.students())
        with _progress(len(students)) as advance:
            batch = Batch(book, grader_hash, advance)
            jobs = batch.jobs(download.uploads)
            if first := next(jobs, None):
                for work, outcome in self._judges(assignment).grade(chain([first], jobs)):
                    batch.finish(work, outcome)
        write_outputs(book)
        return summary(book, download, batch.changes, self._pool.remarks if self._pool else [])

    def _assignment(self) -> Assignment:
        stored = self._book.setting("assignment", Assignment)
        if stored and self._book.setting("source_hash", str) == hashes.source_hash(
            self._master, stored
        ):
            self._book.assignment = stored
            return stored
        self._open_pool()  # It warms up while Otter loads.
        from autograder.assignment.master import load

        assignment = load(self._master)
        if stored and stored.name != assignment.name:
            raise Refusal(
                f"{self._book.folder} holds the grades of {stored.name}. "
                f"Give {assignment.name} an --out folder of its own."
            )
        return assignment

    def _open_pool(self) -> "Pool | Cluster":
        if not self._pool:
            self._pool = _new_pool(self._options)
            self._stack.callback(self._pool.close)
        return self._pool

    def _judges(self, assignment: Assignment) -> "Pool | Cluster":
        pool = self._open_pool()
        if not pool.started:
            pool.start(assignment, [self._master, self._submissions, self._book.folder])
            ((_, result),) = pool.grade([(None, reference_job(assignment))])
            require_full_marks(assignment, result)
        return pool


def _new_pool(options: Options) -> "Pool | Cluster":
    if options.scheduler:
        from autograder.grading.cluster import Cluster

        return Cluster(options)
    from autograder.judge.pool import Pool

    return Pool(options)


@contextmanager
def _only_run(out: Path) -> Iterator[None]:
    out.mkdir(parents=True, exist_ok=True)
    with open(out / ".lock", "w") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise Refusal(f"Another run is grading into {out}. Wait for it to end.") from None
        yield


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    # It refreshes as it advances: a thread of its own would not be safe across a fork.
    with Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True
    ) as bar:
        task = bar.add_task("Grading", total=total)
        step = max(1, total // 100)
        yield lambda: bar.update(task, advance=1, refresh=bar.tasks[0].completed % step == 0)
