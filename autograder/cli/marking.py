"""The command that opens the marking page."""

import typer

commands = typer.Typer()
