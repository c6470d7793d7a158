"""Shows that killing `autograder grade` changes no grade.

    python benchmarks/interrupted.py [LESSON] [--students 500] [--kills 3]

A tenth of a synthetic class is damaged or runs away. It is graded once without a break, and once
more with `kill -9` on the way. The exit status is 0 if both give the same grades.csv, no finished
result is lost, and no process or scratch folder is left.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import psutil

from autograder.assignment import lessons
from autograder.assignment.master import load
from autograder.assignment.model import Assignment, Notebook
from autograder.demo import synthetic_class
from autograder.errors import Refusal
from autograder.gradebook.book import Gradebook
from mlcourse.notebook import serialise

ENDLESS = "def {name}(*args, **kwargs):\n    while True:\n        {step}"
RUNAWAYS = (
    ENDLESS.replace("{step}", "pass"),
    ENDLESS.replace("{step}", "print('still here')"),
    ENDLESS.replace("{step}", "args += (bytes(2**28),)"),
    "def {name}(*args, **kwargs):\n    import ctypes\n    ctypes.string_at(0)",
    "def {name}(*args, **kwargs)\n    return 0",
    "while True:\n    pass",
    "import os\nos._exit(1)",
)


def write_class(assignment: Assignment, size: int, folder: Path) -> None:
    """Every tenth student gets the next kind of fault."""
    name = assignment.solutions()[assignment.coded[0].name][0].partition("def ")[2].split("(")[0]

    def ending_in(source: str) -> Callable[[Notebook], bytes]:
        cell = {"cell_type": "code", "metadata": {}, "source": source.format(name=name)}
        return lambda notebook: serialise({**notebook, "cells": [*notebook["cells"], cell]})

    damages: list[Callable[[Notebook], bytes]] = [
        lambda notebook: serialise(notebook)[:2000],
        lambda notebook: b"%PDF-1.7",
        lambda notebook: serialise({"cells": [{"cell_type": "code", "source": "other = 1"}]}),
    ]
    faults = cycle([*map(ending_in, RUNAWAYS), *damages])
    folder.mkdir()
    for number, (student, notebook) in enumerate(synthetic_class(assignment, size), 1):
        save = serialise if number % 10 else next(faults)
        (folder / f"{student}.ipynb").write_bytes(save(notebook))


def finished(out: Path) -> set[str]:
    with suppress(Refusal), Gradebook(out) as book:
        return set(book.students())
    return set()


def kill_after(command: list[str], out: Path, count: int, scratch: Path) -> list[str]:
    """Kill the command once `count` students are stored, and return what it leaves behind."""
    environment = os.environ | {"TMPDIR": str(scratch)}
    process = psutil.Popen([*command, str(out)], stdout=subprocess.DEVNULL, env=environment)
    while len(stored := finished(out)) < count and process.poll() is None:
        time.sleep(0.1)
    if process.poll() is not None:
        return ["the run ended before it could be killed"]
    children = process.children(recursive=True)
    process.kill()
    process.wait()
    deadline = time.monotonic() + 60
    while (left := [*filter(_is_alive, children), *scratch.iterdir()]) and (
        time.monotonic() < deadline
    ):
        time.sleep(0.1)
    return [f"left behind: {item}" for item in left] + [
        f"lost: {s}" for s in stored - finished(out)
    ]


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("lesson", nargs="?", default=str(Path(__file__).with_name("small.py")))
    parser.add_argument("--students", type=int, default=500)
    parser.add_argument("--kills", type=int, default=3)
    parser.add_argument("--test-seconds", default="1", help="what a runaway may use")
    parser.add_argument("--jobs", default=str(os.cpu_count()))
    options = parser.parse_args()
    master = lessons.find_master(options.lesson)
    with tempfile.TemporaryDirectory() as temporary:
        handed_in, unbroken, killed, scratch = (Path(temporary, name) for name in "iuks")
        write_class(load(master), options.students, handed_in)
        scratch.mkdir()
        command = [str(Path(sys.executable).with_name("autograder")), "grade", str(master)]
        command += [str(handed_in), "--test-seconds", options.test_seconds]
        command += ["--jobs", options.jobs, "--out"]

        start = time.monotonic()
        subprocess.run([*command, unbroken], check=True, stdout=subprocess.DEVNULL)
        with open(unbroken / "grades.csv", encoding="utf-8-sig", newline="") as file:
            statuses = Counter(row["status"] for row in csv.DictReader(file))
        print(f"Unbroken run: {dict(statuses)} in {time.monotonic() - start:.0f} s.", flush=True)

        faults = ["some got grader_error"] * bool(statuses["grader_error"])
        for kill in range(1, options.kills + 1):
            count = options.students * kill // (options.kills + 1)
            faults += kill_after(command, killed, count, scratch)
            print(f"Killed with {len(finished(killed))} students stored.", flush=True)
        subprocess.run([*command, killed], check=True, stdout=subprocess.DEVNULL)
        if (unbroken / "grades.csv").read_bytes() != (killed / "grades.csv").read_bytes():
            faults.append("grades.csv differs")
    if faults:
        sys.exit("\n".join(faults))
    print("grades.csv is the same, byte for byte. Nothing was lost or left behind.")


if __name__ == "__main__":
    main()
