"""Digests of everything that a result depends on, so that only what changed is done again."""

import hashlib
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

import mlcourse
from autograder.assignment import lessons
from autograder.assignment.model import Assignment
from autograder.judge.options import Options

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "qpsolvers", "clarabel", "otter-grader")


def digest(*parts: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()


@cache
def engine_hash() -> str:
    """Of the code, libraries and data that read and judge submissions."""
    folders = [lessons.PACKAGE / name for name in ("assignment", "intake", "judge", "sandbox")]
    files = [file for folder in folders for file in sorted(folder.glob("*.py"))]
    files += [lessons.PACKAGE / "dataflow.py", *sorted(Path(mlcourse.__file__).parent.glob("*.py"))]
    versions = [version(name) for name in _LIBRARIES]
    return digest(_contents([*files, mlcourse.DATA / "mnist.npz"]), versions, sys.version_info[:2])


def source_hash(master: Path, assignment: Assignment) -> str:
    """Of the files that `assignment` was loaded from, as they are now."""
    named = [master.parent / name for name in assignment.inputs]
    inputs = [file for path in named for file in [path, *sorted(path.rglob("*"))]]
    return digest(
        engine_hash(), master.name, _contents([master, lessons.mistakes_file(master), *inputs])
    )


def grader_hash(assignment: Assignment, options: Options) -> str:
    return digest(
        engine_hash(), assignment.grading_hash(), options.full, options.confined, options.limits
    )


def _contents(files: Iterable[Path]) -> list[str | None]:
    return [hashlib.sha256(f.read_bytes()).hexdigest() if f.is_file() else None for f in files]
