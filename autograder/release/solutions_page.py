"""A lesson's solutions and rubrics as one readable file, for self-grading after the deadline."""

import re

from autograder.assignment.model import Assignment
from autograder.pages.templating import environment, staff_pictures

_MARKER = re.compile(r"^ *# (?:BEGIN|END) SOLUTION.*\n?| *# SOLUTION(?: NO PROMPT)? *$", re.M)


def solutions_page(assignment: Assignment) -> bytes:
    """Return the page. It holds no test, so the hidden ones stay hidden."""
    code = {
        question: [_MARKER.sub("", source).rstrip() for source in sources]
        for question, sources in assignment.solutions().items()
    }
    template = environment("autograder.release").get_template("solutions.html")
    return template.render(
        assignment=assignment, code=code, pictures=staff_pictures(assignment)
    ).encode()
