"""Larger classes, grading again, releasing, and asking for help."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import nbformat

from autograder.assignment.lessons import all_masters
from autograder.assignment.master import load, read_master
from autograder.demo import write_class
from benchmarks.commands import Cost, on_every_core, run

HEADER = "| Measure | This | Against | Ratio |\n|:--|--:|--:|--:|"
_IDLE_GRADER = "class grader:\n    ready = check = lambda *names: True"


def scaling(master: Path, size: int, seed: int, at: Path) -> Iterator[str]:
    assignment = load(master)

    def twice(students: int) -> tuple[Cost, Cost]:
        write_class(assignment, students, at / f"{students}", seed)
        command = ["autograder", "grade", master, students, "--out", f"{students} graded"]
        return run(command, at), run(command, at)

    (small, small_again), (large, large_again) = twice(size), twice(10 * size)
    what = f"{master.stem}, {10 * size:,} students against {size}"
    yield _row(f"{what}: time", large.seconds, small.seconds)
    yield _row(f"{what}: memory", large.megabytes, small.megabytes, "MB")
    for count, again, first in ((size, small_again, small), (10 * size, large_again, large)):
        what = f"{master.stem}, {count:,} unchanged against the first run"
        yield _row(what, again.seconds, first.seconds)


def releasing(at: Path) -> Iterator[str]:
    """Ours works on copies of the masters, so that the checkout is left alone."""
    masters = [Path(shutil.copy(master, at)) for master in all_masters()]
    ours = run(["autograder", "release", *masters, "--out", "dist"], at).seconds
    notebooks = [_for_stock_otter(master) for master in masters]
    for options in ([], ["--no-run-tests"]):
        assign = ["otter", "assign", "--no-pdfs", *options]
        theirs = on_every_core([([*assign, n.name, n.stem], at) for n in notebooks])
        yield _row(f"`{' '.join(assign)}` on each lesson against `release`", theirs, ours)


def asking_for_help(at: Path) -> Iterator[str]:
    commands = ["autograder", "--help"], ["python", "-c", "import otter"]
    ours, otter = (median(run(command, at).seconds for _ in range(5)) for command in commands)
    yield _row("`autograder --help` against `import otter`", ours, otter)


def _for_stock_otter(master: Path) -> Path:
    """The master as a notebook, with the reference already copied into its hidden tests."""
    notebook, question = read_master(master), ""
    tests = {(q.name, case.name): case for q in load(master).coded for case in q.cases}
    for cell in notebook.cells:
        if named := re.match(r"# BEGIN QUESTION\nname: (\w+)", cell.source):
            question = named[1]
        elif found := re.search(r"^def (\w+)", cell.source, re.MULTILINE):
            case = tests.get((question, found[1]))
            cell.source = "# HIDDEN\n" * case.hidden + case.source if case else cell.source
    notebook.cells[0].source += "\ngenerate: true"
    notebook.cells.insert(1, nbformat.v4.new_code_cell(_IDLE_GRADER))
    notebook.metadata.kernelspec = {"name": "python3", "language": "python", "display_name": "3"}
    nbformat.write(notebook, path := master.with_suffix(".ipynb"))
    return path


def _row(what: str, this: float, against: float, unit: str = "s") -> str:
    return f"| {what} | {this:.3g} {unit} | {against:.3g} {unit} | **{this / against:.2f}×** |"
