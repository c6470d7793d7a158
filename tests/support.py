"""What tests of several folders share."""

import csv
import subprocess
import sys
from pathlib import Path

from mlcourse.notebook import serialise

ROOT = Path(__file__).resolve().parents[1]
SMALL = ROOT / "benchmarks" / "small.py"
BIN = Path(sys.executable).parent
FULL = {"hinge": 3, "gram": 3, "descend": 4}


def autograder(*arguments, check=True, **options):
    """Run the real command."""
    command = [BIN / "autograder", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(serialise(notebook))
    return path


def code(source):
    """A student's own code cell."""
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    return blank | {"source": source}


def rows(out):
    """`grades.csv` of an output folder, by student."""
    with open(out / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}
