"""Judges on every core: each is a process of its own, so none can take the batch down."""

import gc
import multiprocessing
import os
import resource
import signal
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from pathlib import Path
from typing import Self, TypeVar

import psutil
from threadpoolctl import threadpool_limits

from autograder.assignment import lessons
from autograder.assignment.model import Assignment
from autograder.errors import Refusal
from autograder.judge.job import Job
from autograder.judge.judge import Judge, import_what_tests_need
from autograder.judge.meter import Overloaded
from autograder.judge.options import Options
from autograder.judge.results import GraderError, Result
from autograder.judge.warm import WarmProcess, write_files
from autograder.sandbox import confinement, linux
from autograder.sandbox.setup import Limits

Key = TypeVar("Key")


class Pool:
    """Make it early: the warm process imports its libraries while the master is being read."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._mode = confinement.strongest_mode() if options.confined else "none"
        self._size = options.jobs or cores()
        self._warm = WarmProcess()
        self._executor: ProcessPoolExecutor | None = None
        self.remarks: list[str] = []  # For the instructor.

    @property
    def started(self) -> bool:
        return self._executor is not None

    def start(self, assignment: Assignment, secrets: Sequence[Path] = ()) -> None:
        """Get ready for `assignment`. Student code is kept from `secrets`, wherever they are."""
        self._assignment, self._secrets = assignment, secrets
        hidden = [*lessons.staff_folders(), *secrets]
        if self._mode == "user":
            for path in confinement.close_to_others(hidden):
                self.remarks.append(
                    f"This kernel has no Landlock, so {path} is now closed to other users."
                )
        self._warm.set_up(assignment, self._mode, self.options.limits, hidden)
        write_files(self._warm.home / "judge", assignment.files | assignment.staff_files, 0o700)
        import_what_tests_need(assignment)
        self._executor = ProcessPoolExecutor(
            self._size,
            multiprocessing.get_context("fork"),
            _become_judge,
            (assignment, self._warm, self.options, os.getpid()),
        )
        self._executor.submit(int).result()  # Fork now, before the caller starts any thread.

    def grade(self, jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, Result | GraderError]]:
        """Yield each job's result as it is ready. Jobs are drawn only as fast as they are done."""
        waiting = iter(jobs)
        running: dict[Future[Result | GraderError], tuple[Key, Job]] = {}
        while True:
            for key, job in islice(waiting, 3 * self._size - len(running)):
                running[self._submit(job)] = key, job
            if not running:
                return
            done, _ = wait(running, return_when=FIRST_COMPLETED)
            if any(_failed(future) for future in done):
                wait(running)
                for future, (key, job) in running.items():
                    yield key, self._retry(job) if _failed(future) else future.result()
                running.clear()
            else:
                yield from ((running.pop(future)[0], future.result()) for future in done)

    def _submit(self, job: Job) -> Future[Result | GraderError]:
        assert self._executor
        try:
            return self._executor.submit(_grade, job)
        except BrokenProcessPool as error:
            (future := Future[Result | GraderError]()).set_exception(error)
            return future

    def _retry(self, job: Job) -> Result | GraderError:
        """Grade it alone with new processes, to tell the job at fault from those beside it."""
        self.close()
        self._warm = WarmProcess()
        self.start(self._assignment, self._secrets)
        future = self._submit(job)
        return GraderError("the judge's process died") if future.exception() else future.result()

    def close(self) -> None:
        if executor := self._executor:
            for process in list(executor._processes.values()):
                process.kill()
            executor.shutdown(cancel_futures=True)
            self._executor = None
        self._warm.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def cores() -> int:
    return len(psutil.Process().cpu_affinity()) if sys.platform == "linux" else os.cpu_count() or 1


def _failed(future: Future[Result | GraderError]) -> bool:
    return bool(future.exception()) or isinstance(future.result(), GraderError)


_judge: Judge | Refusal
_limits: Limits


def _become_judge(assignment: Assignment, warm: WarmProcess, options: Options, parent: int) -> None:
    global _judge, _limits
    linux.die_with(parent)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.chdir(warm.home / "judge")
    os.environ["MPLBACKEND"] = "agg"
    sys.path.insert(0, os.getcwd())
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    warnings.simplefilter("ignore")
    _limits = options.limits
    try:
        _judge = Judge(assignment, warm, options.limits, options.full)
    except Refusal as refusal:
        _judge = refusal
    threadpool_limits(1)
    gc.freeze()
    if sys.platform == "linux":
        confinement.lower(
            resource.RLIMIT_AS, confinement.address_space() + (_limits.memory_mb << 21)
        )


def _grade(job: Job) -> Result | GraderError:
    if isinstance(_judge, Refusal):
        return GraderError(str(_judge))
    # The last resort, for a judge stuck inside a library where no timer reaches it.
    _, hard = resource.getrlimit(resource.RLIMIT_CPU)
    if hard == resource.RLIM_INFINITY:
        resource.setrlimit(
            resource.RLIMIT_CPU, (int(sum(os.times()[:2]) + _limits.total_seconds), hard)
        )
    try:
        return _judge.grade(job)
    except (Exception, Overloaded) as error:
        return GraderError(str(error) if isinstance(error, Refusal | Overloaded) else repr(error))
