"""`autograder release`: check every master, build everything in memory, and only then write."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.assignment import lessons
from autograder.assignment.master import load
from autograder.assignment.model import Assignment
from autograder.errors import Refusal
from autograder.files import changed, write
from autograder.release import bundle, files, lint
from autograder.release.files import Files, under
from autograder.release.leaks import leaks

NOTEBOOKS = lessons.SOLUTIONS.parent / "notebooks"


@dataclass(frozen=True)
class Target:
    """Files for one folder, and the subfolders of it that hold nothing else."""

    root: Path
    content: Files
    owned: list[str]


def release(masters: Sequence[Path], out: Path, check: bool = False) -> list[Assignment]:
    """Write `notebooks/` and `out`. With `check`, write nothing and refuse if there is drift."""
    _refuse(fault for master in masters for fault in lint.cell_faults(master))
    assignments = [load(master) for master in masters]
    _refuse(fault for assignment in assignments for fault in lint.question_faults(assignment))
    shared = bundle.shared_files()
    for assignment in assignments:
        _refuse(leaks(assignment, shared | bundle.lesson_files(assignment)))

    in_course = [a for a, path in zip(assignments, masters) if path.parent == lessons.SOLUTIONS]
    notebooks = _lessons(NOTEBOOKS, [] if lessons.INSTALLED else in_course)
    if check:
        drift = changed(NOTEBOOKS, notebooks.content) + _stale(notebooks)
        _refuse(f"notebooks/{name} is out of date: run `autograder release`." for name in drift)
    else:
        student = shared | _lessons(out, assignments).content
        _write([
            notebooks,
            _lessons(out / "student", assignments),
            _lessons(out / "staff", assignments, solved=True),
            Target(out, under("student", shared), ["student/mlcourse"]),
            Target(out, {"student.zip": files.zip_bytes(student)}, []),
        ])  # fmt: skip
    return assignments


def _lessons(root: Path, assignments: Sequence[Assignment], solved: bool = False) -> Target:
    content = {n: c for a in assignments for n, c in bundle.lesson_files(a, solved).items()}
    return Target(root, content, [f"tests/{assignment.name}" for assignment in assignments])


def _stale(target: Target) -> list[str]:
    return files.stale(target.root, target.content, target.owned)


def _write(targets: list[Target]) -> None:
    updates = [(target, changed(target.root, target.content)) for target in targets]
    _refuse(
        f"{path} holds somebody's edits. Move it away, or delete it, and release again."
        for target, names in updates
        for path in files.edited_notebooks(target.root, names)
    )
    for target, names in updates:
        write(target.root, {name: target.content[name] for name in names})
        for name in _stale(target):
            (target.root / name).unlink()


def _refuse(faults: Iterable[str]) -> None:
    if found := list(faults):
        raise Refusal("\n".join(found))
