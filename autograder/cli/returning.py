"""The commands that turn a gradebook into final grades."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from autograder.cli.arguments import Due, parse_time
from autograder.errors import Refusal

if TYPE_CHECKING:
    from autograder.gradebook.book import Gradebook

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of `grade`.")]
_STUDENTS = "Their ids, as in grades.csv."
Students = Annotated[list[str], typer.Argument(help=_STUDENTS)]
Reason = Annotated[str, typer.Option(help="Why. The student reads this in their feedback.")]
Remove = Annotated[bool, typer.Option("--remove", help="Take it back.")]
Missing = Annotated[bool, typer.Option("--missing", help="They have handed in nothing.")]

commands = typer.Typer()


@commands.command()
def export(
    folder: Folder,
    to: Annotated[Literal["canvas", "moodle", "nbgrader"], typer.Option(case_sensitive=False)],
    download: Annotated[
        Path | None, typer.Argument(help="Canvas's gradebook file, or Moodle's grading worksheet.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Default: DIR/for_canvas.csv, and so on.")
    ] = None,
    roster: Annotated[Path | None, typer.Option(help="A CSV file that lists the class.")] = None,
    column: Annotated[
        str | None, typer.Option(help="The title or number of the assignment in Canvas.")
    ] = None,
    scale: Annotated[
        bool | None, typer.Option(help="Whether to convert, if the LMS has another maximum.")
    ] = None,
    cap: Annotated[bool, typer.Option(help="Whether bonus points stop at the maximum.")] = True,
    replace: Annotated[
        bool, typer.Option("--replace", help="Change grades that the LMS has already.")
    ] = False,
    partial: Annotated[
        bool, typer.Option("--partial", help="Leave out the grades that are not final.")
    ] = False,
) -> None:
    """Write the final grades as a file for Canvas, Moodle or nbgrader."""
    from autograder.export import run
    from autograder.gradebook.book import Gradebook
    from autograder.reports.outputs import write_outputs

    request = run.Request(to, download, out, roster, column, scale, cap, replace, partial)
    with Gradebook(folder) as book:
        write_outputs(book)
        print(run.export(book, request))


@commands.command()
def penalty(
    folder: Folder,
    students: Annotated[
        list[str] | None, typer.Argument(help=f"{_STUDENTS} Default: all late work.")
    ] = None,
    percent: Annotated[float | None, typer.Option(help="Of the lesson's maximum.")] = None,
    per_day: Annotated[bool, typer.Option("--per-day", help="For each day started.")] = False,
    at_most: Annotated[float, typer.Option(help="The largest penalty, in percent.")] = 100,
    grace: Annotated[float, typer.Option(help="Minutes of lateness that cost nothing.")] = 0,
    due: Due = None,
    reason: Reason = "",
    remove: Remove = False,
) -> None:
    """Set the late penalty of the class, or of some students."""
    from autograder.gradebook import deciding
    from autograder.gradebook.adjustments import LatePolicy, Penalty

    _either("--percent", percent, remove)
    if students and (per_day or at_most != 100 or grace or due):
        raise Refusal(
            "A student's own penalty is one --percent. The other options are the class's."
        )
    with _adjusting(folder, students or []) as book:
        if students:
            own = None if percent is None else Penalty(percent, _given(reason))
            deciding.set_penalty(book, students, own)
            return
        policy = None if percent is None else LatePolicy(percent, per_day, grace, at_most, reason)
        unknown = deciding.set_policy(book, policy, due)
        print(f"Late penalty: {policy or 'none'}.")
        if unknown:
            print(f"Submissions with no time, which get no penalty: {unknown}.")


@commands.command()
def extend(
    folder: Folder,
    students: Students,
    until: Annotated[
        datetime | None,
        typer.Option(parser=parse_time, metavar="TIME", help="Default: any lateness is excused."),
    ] = None,
    reason: Reason = "",
    missing: Missing = False,
    remove: Remove = False,
) -> None:
    """Give students a later deadline."""
    from autograder.gradebook import deciding
    from autograder.gradebook.adjustments import Extension

    extension = None if remove else Extension(until, _given(reason))
    with _adjusting(folder, students) as book:
        deciding.set_extension(book, students, extension, missing)


@commands.command()
def override(
    folder: Folder,
    students: Students,
    points: Annotated[float | None, typer.Option(help="On the lesson's own scale.")] = None,
    question: Annotated[str | None, typer.Option(help="Default: the final total.")] = None,
    reason: Reason = "",
    missing: Missing = False,
    remove: Remove = False,
) -> None:
    """Set students' total, or their points for one question."""
    from autograder.gradebook import deciding

    _either("--points", points, remove)
    decision = None if points is None else (points, _given(reason))
    with _adjusting(folder, students) as book:
        deciding.set_override(book, students, question, decision, missing)


@contextmanager
def _adjusting(folder: Path, students: list[str]) -> Iterator["Gradebook"]:
    """Afterwards, bring the files up to date, and show the named students and all who changed."""
    from autograder.gradebook.book import Gradebook
    from autograder.gradebook.grades import grades
    from autograder.reports.outputs import write_outputs
    from autograder.reports.terminal import printable

    with Gradebook(folder) as book:
        before = {g.record.student: (g.total, g.notes, g.doubts) for g in grades(book)}
        yield book
        write_outputs(book)
        unseen = dict.fromkeys(students)
        for grade in grades(book):
            student = grade.record.student
            if student in unseen or before.get(student) != (grade.total, grade.notes, grade.doubts):
                unseen.pop(student, None)
                total = "no total yet" if grade.total is None else f"total {grade.total:g}"
                details = (f"  {line}" for line in grade.notes + grade.doubts)
                print(printable([f"{student}: {total}", *details]))
        for student in unseen:
            print(printable([f"{student}: saved; nothing handed in, so no total"]))


def _either(option: str, value: float | None, remove: bool) -> None:
    if (value is None) != remove:
        raise Refusal(f"Give either {option} or --remove.")


def _given(reason: str) -> str:
    if not reason.strip():
        raise Refusal("Give a --reason. It is kept with the grade, and the student reads it.")
    return reason.strip()
