"""`python -m autograder.gradescope.run grade|prove FOLDER`, where FOLDER is `/autograder`."""

import json
import sys
import traceback
from contextlib import suppress
from pathlib import Path

import msgspec

from autograder.assignment.model import Assignment
from autograder.errors import Refusal
from autograder.gradescope import ASSIGNMENT, results
from autograder.intake.choice import Choice, Chooser, WrongAssignment
from autograder.intake.entries import Unreadable, folder_entries
from autograder.intake.files import Files
from autograder.intake.upload import Upload
from autograder.judge.job import Job, code_cells
from autograder.judge.options import Options
from autograder.judge.pool import Pool
from autograder.judge.proof import reference_job, shortfalls
from autograder.judge.results import GraderError
from autograder.sandbox.setup import Limits
from mlcourse.files import replace_file

# Ten minutes at half a CPU are 300 seconds, and some of those are ours.
_STUDENT_SECONDS = 200
_DEFAULT_MB, _LARGEST_MB, _OUR_MB = 768, 65_536, 432
_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class _Failure(Exception):
    """A cause that students may read, and details that they may not."""


def grade(folder: Path) -> results.Json:
    try:
        assignment = _assignment(folder)
        choice = _choice(assignment, folder / "submission")
        with Pool(_options()) as pool:
            _start(pool, assignment, folder)
            ((_, result),) = pool.grade([(None, Job(code_cells(choice.cells)))])
        if isinstance(result, GraderError):
            raise _Failure("the judge did not finish this notebook", result.message)
        return results.graded(assignment, choice, result)
    except Unreadable as error:
        return results.refused("unreadable", str(error))
    except WrongAssignment as error:
        return results.refused("wrong_assignment", str(error))
    except _Failure as failure:
        return results.not_graded(*failure.args)
    except Refusal as refusal:
        return results.not_graded("the sandbox cannot run on this machine", str(refusal))
    except Exception as error:
        cause = f"it met an unexpected {type(error).__name__}"
        return results.not_graded(cause, traceback.format_exc())


def prove(folder: Path) -> str:
    """Grade the reference, so that a broken image fails as it is built."""
    assignment = _assignment(folder)
    with Pool(_options()) as pool:
        _start(pool, assignment, folder)
    points = sum(question.points for question in assignment.coded if not question.bonus)
    return f"{assignment.name} is ready. Set its autograder points to {points:g}."


def _assignment(folder: Path) -> Assignment:
    return msgspec.msgpack.decode((folder / "source" / ASSIGNMENT).read_bytes(), type=Assignment)


def _choice(assignment: Assignment, submission: Path) -> Choice:
    """The prefix makes these a student's files, whose links are not followed."""
    entries = folder_entries(submission, prefix=(submission.name,))
    return Chooser(assignment).choose(Files(Upload("", entries=entries)))


def _start(pool: Pool, assignment: Assignment, folder: Path) -> None:
    pool.start(assignment, [folder])
    ((_, result),) = pool.grade([(None, reference_job(assignment))])
    if isinstance(result, GraderError):
        raise _Failure("the judge or its sandbox did not start", result.message)
    if faults := shortfalls(result):
        notes = [f"{note.source}: {note.message}" for note in result.notes]
        raise _Failure("the course's own solutions fail here", "\n".join(notes + faults))


def _options() -> Options:
    memory = max(_container_mb(), _DEFAULT_MB) - _OUR_MB
    return Options(jobs=1, limits=Limits(total_seconds=_STUDENT_SECONDS, memory_mb=memory))


def _container_mb() -> int:
    for path in _MEMORY_LIMITS:
        with suppress(OSError, ValueError):
            if (size := int(Path(path).read_text(encoding="ascii")) >> 20) <= _LARGEST_MB:
                return size
    return _DEFAULT_MB


if __name__ == "__main__":
    action, home = sys.argv[1], Path(sys.argv[2]).resolve()
    if action == "prove":
        print(prove(home))
    else:
        replace_file(home / "results" / "results.json", json.dumps(grade(home), indent=1).encode())
