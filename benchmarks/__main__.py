"""Prints the tables of docs/benchmark.md."""

import compileall
import platform
import random
import sysconfig
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from autograder.assignment import lessons
from autograder.judge.pool import cores
from benchmarks import against_peers, everyday
from benchmarks.against_peers import SMALL


def main(
    lesson: Annotated[
        list[str] | None, typer.Argument(help="Default: small and all seven.")
    ] = None,
    students: int = 200,
    sample: Annotated[int, typer.Option(help="For the peers; five times as many on small.")] = 4,
    seed: Annotated[int | None, typer.Option(help="Default: a new class each time.")] = None,
    parts: Annotated[str, typer.Option(help="Which tables to make.")] = "classes,cold,everyday",
) -> None:
    """Time the grader against otter and nbgrader, on synthetic classes."""
    named = [SMALL if name == "small" else lessons.find_master(name) for name in lesson or ()]
    masters = named or [SMALL, *lessons.all_masters()]
    seed = random.randrange(10**6) if seed is None else seed
    for folder in (
        sysconfig.get_path("purelib"),
        lessons.PACKAGE,
        lessons.PACKAGE.parent / "mlcourse",
    ):
        compileall.compile_dir(folder, quiet=2, workers=0)
    print(
        f"{cores()} cores, {platform.machine()}, Python {platform.python_version()}, seed {seed}."
    )
    with tempfile.TemporaryDirectory(prefix="bench-") as scratch:

        def new() -> Path:
            return Path(tempfile.mkdtemp(dir=scratch))

        if "classes" in parts:
            _show([""], against_peers.classes(masters, students, sample, seed, new()))
        if "cold" in parts:
            lightest = named or [SMALL, lessons.find_master("02")]
            _show([""], against_peers.cold_starts(lightest, new()))
        if "everyday" in parts:
            scaling = (everyday.scaling(master, 500, seed, new()) for master in named or [SMALL])
            _show(["", everyday.HEADER], *scaling)
            _show(everyday.releasing(new()), everyday.asking_for_help(new()))


def _show(*tables: Iterable[str]) -> None:
    for table in tables:
        for line in table:
            print(line, flush=True)


if __name__ == "__main__":
    typer.run(main)
