"""A student's unpacked copy of a tiny course."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.assignment.master import load
from autograder.files import write
from autograder.release import bundle
from mlcourse.answers import is_answer, question_of
from mlcourse.notebook import parse, serialise

MASTER = Path(__file__).with_name("tiny_master.txt").read_text(encoding="utf-8")
RIGHT = {
    "declaration": "**Name:** Zoë Synthetic 4021\n\n**Collaborators:** none",
    "double": "def double(x):\n    return x + x",
    "square": "def square(x):\n    return x**2",
    "slope": r"It is $\frac{8}{4} = 2$, read off the ends.",
    "linear": "Because $$2(a + b) = 2a + 2b.$$",
}


@cache
def assignment(master=MASTER):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "tiny.py")).write_text(master, encoding="utf-8")
        return load(path)


def bundle_files(master=MASTER):
    return bundle.shared_files() | bundle.lesson_files(assignment(master))


def unpack(folder, master=MASTER):
    write(folder, bundle_files(master))
    return folder / "tiny.ipynb"


def fill_in(path, extra=(), **answers):
    """Type answers, add cells above the hand-in, and save."""
    notebook = parse(path.read_bytes())
    for cell in filter(is_answer, notebook["cells"]):
        cell["source"] = answers.get(question_of(cell), cell["source"])
    notebook["cells"][-2:-2] = extra
    path.write_bytes(serialise(notebook))
    return path


def mlcourse(folder, *arguments, **environment):
    """Run the bundle's own copy of the command."""
    return subprocess.run(
        [sys.executable, "-m", "mlcourse", *map(str, arguments)],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=900,
    )


def pdf_pages(pdf):
    done = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
    return [" ".join(page.split()) for page in done.stdout.decode().split("\f")[:-1]]
