"""The command that opens the marking page."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def mark(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of `grade`.")],
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Default: 8642, or any if that is taken.")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the page's address.")
    ] = False,
) -> None:
    """Mark the written answers, question by question, on a local page."""
    from autograder.marking.server import serve

    serve(folder, port, browser=not no_browser)
