"""The commands that turn a gradebook into final grades."""

import typer

commands = typer.Typer()
