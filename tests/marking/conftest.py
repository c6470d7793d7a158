import copy
import re
import shutil
import signal
import subprocess

import pytest
from support import BIN, SMALL, autograder, save

from autograder.assignment.master import load
from autograder.gradebook import marks
from autograder.gradebook.book import Gradebook
from mlcourse.answers import is_answer, question_of

QUESTION = """
# %% [raw]
# # BEGIN QUESTION
# name: {name}
# manual: true
# points: 3
# {more}

# %% [markdown]
# ### {title}
#
# Say what you know of {name}, in a sentence or two.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# It is $\\sum_i x_i$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION
"""
MORE = QUESTION.format(name="steps", title="Step sizes", more="") + QUESTION.format(
    name="extra", title="Extra", more="bonus: true"
)
# Each text ends in its student's initial, which tells a test whose answer is open.
ANSWERS = {
    "adele": {"why_convex": "A maximum of affine maps, $\\max(0, 1 - m)$. A", "steps": "Small. A"},
    "bruno": {"why_convex": "It looks like a bowl. B", "extra": "More. B"},
    "chiyo": {"why_convex": "Means keep convexity. C"},
    "dmitri": {},
    "esme": {},
}


class Course:
    """A master with three written questions, its class, and the folder for their grades."""

    def __init__(self, root, assignment):
        self.root, self.assignment = root, assignment
        self.master, self.out = root / "small.py", root / "graded"

    def notebook(self, **answers):
        """Right code, and these answers: each a text, or the fields of its cell."""
        notebook = copy.deepcopy(self.assignment.solved_with())
        for cell in notebook["cells"]:
            if is_answer(cell) and (answer := answers.get(question_of(cell))):
                cell |= {"source": answer} if isinstance(answer, str) else answer
        return notebook

    def hand_in(self, student, notebook=None, **answers):
        save(notebook or self.notebook(**answers), self.root / "class" / f"{student}.ipynb")

    def grade(self):
        arguments = self.master.name, "class", "--out", "graded", "--jobs", 1
        return autograder("grade", *arguments, cwd=self.root).stdout

    def marks(self, question="why_convex"):
        with Gradebook(self.out) as book:
            return dict(marks.marks_for(book, question))


@pytest.fixture(scope="session")
def handed_in(tmp_path_factory):
    root = tmp_path_factory.mktemp("handed_in")
    (root / "small.py").write_text(SMALL.read_text(encoding="utf-8") + MORE, encoding="utf-8")
    course = Course(root, load(root / "small.py"))
    for student, answers in ANSWERS.items():
        course.hand_in(student, **answers)
    return course


def copied(course, root):
    return Course(shutil.copytree(course.root, root / "course"), course.assignment)


@pytest.fixture
def ungraded(handed_in, tmp_path):
    return copied(handed_in, tmp_path)


@pytest.fixture(scope="session")
def graded_once(handed_in, tmp_path_factory):
    course = copied(handed_in, tmp_path_factory.mktemp("graded"))
    course.grade()
    return course


@pytest.fixture
def course(graded_once, tmp_path):
    return copied(graded_once, tmp_path)


class Server:
    """The real `autograder mark`."""

    def __init__(self, folder, *options, **keywords):
        command = [
            BIN / "autograder",
            "mark",
            folder,
            *(options or ("--port", "0", "--no-browser")),
        ]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **keywords)
        found = re.search(r"http://127.0.0.1:(\d+)/#token=(\S+)", self.process.stdout.readline())
        self.address, self.port, self.token = found[0], found[1], found[2]

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        return self.process.communicate(timeout=300)[0]


@pytest.fixture
def serve():
    started = []
    yield lambda *given, **keywords: started.append(Server(*given, **keywords)) or started[-1]
    for server in started:
        server.process.kill()
        server.process.communicate()
