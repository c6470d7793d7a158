"""The entry point."""

import os
import sys

import typer

from autograder.cli import authoring, grading, marking, returning
from autograder.errors import Refusal

app = typer.Typer(
    help="Release, grade and mark the Margins and Kernels course.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (grading, marking, returning, authoring):
    app.add_typer(group.commands)


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except (Refusal, OSError) as error:
        sys.exit(str(error))
