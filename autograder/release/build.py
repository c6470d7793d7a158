"""`autograder release`: check every master, build everything in memory, and only then write."""

import multiprocessing
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from autograder.assignment import lessons
from autograder.errors import Refusal
from autograder.files import changed, write
from autograder.release import bundle, files, nbgrader, student_zip
from autograder.release.files import Files, joined
from autograder.release.leaks import leaks
from autograder.release.lesson import Lesson, build_lesson
from autograder.release.syllabus import syllabus_page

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
    built = _built(masters, for_staff=not check)
    assignments = [lesson.assignment for lesson in built]
    public = joined(lesson.student | lesson.via_nbgrader for lesson in built)
    _refuse(leaks(assignments, shared | public))
    committed = [] if lessons.INSTALLED else _committed(masters, built)
    if check:
        _refuse(
            f"{target.root.name}/{name} is out of date: run `autograder release`."
            for target in committed
            for name in changed(target.root, target.content) + _stale(target)
        )
        return f"Lessons up to date, with no leak: {len(built)}."

    zipped = {**student_zip.earlier_lessons(out)}
    zipped |= {lesson.assignment.name: lesson.student for lesson in built}
    _refuse(student_zip.clashes(zipped, shared))
    _write([
        *committed,
        _for_students(out / "student", built),
        _for_staff(out, built),
        *(Target(out / folder, shared, ["mlcourse"]) for folder in ("student", "staff")),
        Target(out, student_zip.zip_files(zipped, shared)),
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


def _built(masters: Sequence[Path], for_staff: bool) -> list[Lesson]:
    workers = min(len(masters), multiprocessing.cpu_count()) or 1
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        outcomes = list(pool.map(partial(build_lesson, for_staff=for_staff), masters))
    _refuse(fault for outcome in outcomes if isinstance(outcome, list) for fault in outcome)
    built = [outcome for outcome in outcomes if isinstance(outcome, Lesson)]
    names = Counter(lesson.assignment.name for lesson in built)
    _refuse(f"Two masters are both named {name}." for name in names if names[name] > 1)
    return built


def _committed(masters: list[Path], built: list[Lesson]) -> list[Target]:
    """The checkout's own generated files. The syllabus needs every lesson."""
    ours = [lesson for lesson, path in zip(built, masters) if path.parent == lessons.SOLUTIONS]
    page = syllabus_page([lesson.assignment for lesson in built])
    docs = {"syllabus.md": page} if masters == lessons.all_masters() else {}
    return [_for_students(NOTEBOOKS, ours), Target(DOCS, docs)]


def _for_students(root: Path, built: list[Lesson]) -> Target:
    owned = [f"tests/{lesson.assignment.name}" for lesson in built]
    return Target(root, joined(lesson.student for lesson in built), owned)


def _for_staff(out: Path, built: list[Lesson]) -> Target:
    content = joined(lesson.staff for lesson in built)
    if (out / (config := f"nbgrader/{nbgrader.CONFIG}")).exists():  # The instructor's to edit.
        del content[config]
    folders = "staff/tests/{}", "nbgrader/source/{}/mlcourse"
    return Target(out, content, [f.format(one.assignment.name) for one in built for f in folders])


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
