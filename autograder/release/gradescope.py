"""The zip for a Gradescope programming assignment: our judge, and the assignment as data."""

import json
from functools import cache

import msgspec

from autograder.assignment.lessons import PACKAGE
from autograder.assignment.model import Assignment
from autograder.gradescope import ASSIGNMENT
from autograder.gradescope.results import not_graded
from autograder.release import bundle
from autograder.release.files import Files, read_tree, under, zip_bytes
from autograder.release.support import helper_for, requirements

_SCRIPTS = PACKAGE / "gradescope"


def gradescope_zip(assignment: Assignment) -> bytes:
    """`lib/` ends up readable by student code, so nothing of the assignment goes there."""
    helper = helper_for(assignment) or _python_files(bundle.helper_package())
    failure = json.dumps(not_graded("$1")).replace("\\", "\\\\").encode()
    script = (_SCRIPTS / "run_autograder").read_bytes()
    return zip_bytes({
        "setup.sh": (_SCRIPTS / "setup.sh").read_bytes(),
        "run_autograder": script.replace(b"@NOT_GRADED@", failure),
        "requirements.txt": "\n".join([*requirements(assignment), ""]).encode(),
        ASSIGNMENT: msgspec.msgpack.encode(assignment),
        **under("lib", _engine() | helper),
    })  # fmt: skip


@cache
def _engine() -> Files:
    """An installed package holds the masters too."""
    code = _python_files(read_tree(PACKAGE))
    return under("autograder", {n: c for n, c in code.items() if not n.startswith("solutions/")})


def _python_files(files: Files) -> Files:
    return {name: content for name, content in files.items() if name.endswith(".py")}
