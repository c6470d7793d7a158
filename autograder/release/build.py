"""`autograder release`: check every master, build everything in memory, and only then write."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.assignment import lessons
from autograder.assignment.master import load, read_master
from autograder.assignment.model import Assignment
from autograder.errors import Refusal
from autograder.files import changed, write
from autograder.release import bundle, files, lint, nbgrader, student_zip
from autograder.release.files import Files
from autograder.release.gradescope import gradescope_zip
from autograder.release.leaks import leaks
from autograder.release.solutions_page import solutions_page
from autograder.release.stock_otter import otter_zip
from autograder.release.syllabus import syllabus_page
from mlcourse.notebook import serialise

NOTEBOOKS = lessons.SOLUTIONS.parent / "notebooks"
DOCS = lessons.SOLUTIONS.parent / "docs"


@dataclass(frozen=True)
class Target:
    """Files for one folder, and the subfolders of it that hold nothing else."""

    root: Path
    content: Files
    owned: Sequence[str] = ()


def release(masters: Sequence[Path], out: Path, check: bool = False) -> str:
    """Write `notebooks/` and `out`, and say what was done. With `check`, only refuse drift."""
    masters, shared = list(dict.fromkeys(masters)), bundle.shared_files()
    assignments = _checked(masters, shared)
    in_course = [a for a, path in zip(assignments, masters) if path.parent == lessons.SOLUTIONS]
    notebooks = _lessons(NOTEBOOKS, [] if lessons.INSTALLED else in_course)
    is_whole = masters == lessons.all_masters() and not lessons.INSTALLED
    docs = Target(DOCS, {"syllabus.md": syllabus_page(assignments)} if is_whole else {})
    if check:
        _refuse(
            f"{target.root.name}/{name} is out of date: run `autograder release`."
            for target in (notebooks, docs)
            for name in changed(target.root, target.content) + _stale(target)
        )
        return f"Lessons up to date, with no leak: {len(assignments)}."

    zipped = {**student_zip.earlier_lessons(out)}
    zipped |= {assignment.name: bundle.lesson_files(assignment) for assignment in assignments}
    _refuse(student_zip.clashes(zipped, shared))
    _write([
        notebooks,
        docs,
        _lessons(out / "student", assignments),
        _lessons(out / "staff", assignments, solved=True),
        *(Target(out / folder, shared, ["mlcourse"]) for folder in ("student", "staff")),
        Target(out, student_zip.zip_files(zipped, shared)),
        *_platforms(out, assignments),
    ])  # fmt: skip
    return "\n".join([
        f"Released to {out}: {', '.join(assignment.name for assignment in assignments)}.",
        f"{out / student_zip.ZIP} now holds: {', '.join(sorted(zipped))}.",
        *(
            f"{assignment.name} is left out of the nbgrader course: {obstacle}."
            for assignment in assignments
            if (obstacle := nbgrader.obstacle(assignment))
        ),
    ])  # fmt: skip


def _checked(masters: Sequence[Path], shared: Files) -> list[Assignment]:
    read = {path: read_master(path) for path in masters}
    _refuse(fault for path in masters for fault in lint.cell_faults(path, read[path]))
    assignments = [load(path, read[path]) for path in masters]
    names = Counter(assignment.name for assignment in assignments)
    _refuse(f"Two masters are both named {name}." for name in names if names[name] > 1)
    _refuse(fault for assignment in assignments for fault in lint.question_faults(assignment))
    public = dict(shared)
    for assignment in assignments:
        public |= bundle.lesson_files(assignment)
        theirs = nbgrader.released_notebook(assignment)
        public[f"nbgrader/release/{assignment.name}.ipynb"] = serialise(theirs)
    _refuse(leaks(assignments, public))
    return assignments


def _lessons(root: Path, assignments: Sequence[Assignment], solved: bool = False) -> Target:
    content = {n: c for a in assignments for n, c in bundle.lesson_files(a, solved).items()}
    return Target(root, content, [f"tests/{assignment.name}" for assignment in assignments])


def _platforms(out: Path, assignments: Sequence[Assignment]) -> Iterator[Target]:
    yield Target(out / "staff", {f"{a.name}.html": solutions_page(a) for a in assignments})
    yield Target(out / "staff/otter", {f"{a.name}.zip": otter_zip(a) for a in assignments})
    yield Target(out / "gradescope", {f"{a.name}.zip": gradescope_zip(a) for a in assignments})
    fit = [assignment for assignment in assignments if not nbgrader.obstacle(assignment)]
    course = nbgrader.course_files(fit)
    if (out / "nbgrader" / nbgrader.CONFIG).exists():  # It is the instructor's to edit.
        del course[nbgrader.CONFIG]
    yield Target(out / "nbgrader", course, [f"source/{a.name}/mlcourse" for a in fit])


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
