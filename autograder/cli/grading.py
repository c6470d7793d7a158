"""The commands that grade a class."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.assignment import lessons
from autograder.cli.arguments import LESSON, Due, Jobs, NoSandbox
from autograder.judge.options import Options
from autograder.sandbox.setup import Limits

_LIMITS = Limits()

commands = typer.Typer()


@commands.command()
def grade(
    lesson: Annotated[str, typer.Argument(help=LESSON)],
    submissions: Annotated[Path, typer.Argument(help="A notebook, a folder or an LMS zip.")],
    out: Annotated[Path, typer.Option(help="The folder for the gradebook and the reports.")],
    due: Due = None,
    jobs: Jobs = None,
    full: Annotated[bool, typer.Option("--full", help="Run the experiments too.")] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="URL", help="Grade on this Dask cluster.")
    ] = None,
    test_seconds: Annotated[
        float, typer.Option(min=0.1, help="CPU time for a test.")
    ] = _LIMITS.test_seconds,
    cell_seconds: Annotated[
        float, typer.Option(min=0.1, help="CPU time for a statement that an answer needs.")
    ] = _LIMITS.cell_seconds,
    memory_mb: Annotated[
        int, typer.Option(min=64, help="Memory for a submission.")
    ] = _LIMITS.memory_mb,
    no_sandbox: NoSandbox = False,
) -> None:
    """Grade a class. Run it again at any time: it does only what has changed."""
    from autograder.grading import run

    total = max(_LIMITS.total_seconds, 10 * max(test_seconds, cell_seconds))
    limits = Limits(test_seconds, cell_seconds, total, memory_mb)
    options = Options(jobs, full, not no_sandbox, limits, scheduler)
    print(run.grade(lessons.find_master(lesson), submissions, out, options, due))


@commands.command()
def demo(
    lesson: Annotated[str, typer.Argument(help=LESSON)] = "03",
    students: Annotated[int, typer.Option(min=1, help="The size of the class.")] = 60,
    out: Annotated[Path, typer.Option(help="The folder for the class and its grades.")] = Path(
        "demo"
    ),
    jobs: Jobs = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Make a synthetic class in OUT/submissions, and grade it into OUT."""
    from autograder import demo

    print(
        demo.run(lessons.find_master(lesson), students, out, Options(jobs, confined=not no_sandbox))
    )
