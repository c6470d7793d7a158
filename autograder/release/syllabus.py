"""The instructor's overview, docs/syllabus.md, made from the masters."""

import re
from collections.abc import Iterator, Sequence

from autograder.assignment.model import Assignment

_OPENING = """\
# Syllabus

`autograder release` writes this page from the lessons. Hours are estimates for a
student with the prerequisites; they have not been timed on a class.

| Lesson | Hours | Points by tests | Points by a marker | Bonus |
|:--|--:|--:|--:|--:|"""


def syllabus_page(assignments: Sequence[Assignment]) -> bytes:
    lines = [_OPENING, *map(_overview, assignments)]
    lines += (line for assignment in assignments for line in _objectives(assignment))
    return "".join(f"{line}\n" for line in lines).encode()


def _overview(assignment: Assignment) -> str:
    opening = "\n".join(cell["source"] for cell in assignment.blank["cells"][:5])
    hours = re.search(r"Expected time\D*([\d.]+) hours", opening)
    groups = assignment.coded, assignment.written
    points = [sum(q.points for q in group if not q.bonus) for group in groups]
    points.append(sum(q.points for q in assignment.questions if q.bonus))
    link = f"[{assignment.title}](../notebooks/{assignment.name}.ipynb)"
    return f"| {link} | {hours[1] if hours else ''} | {' | '.join(f'{p:g}' for p in points)} |"


def _objectives(assignment: Assignment) -> Iterator[str]:
    yield f"\n## {assignment.title}\n\n| Item | Objective | Taught by |\n|:--|:--|:--|"
    for question in assignment.questions:
        for item, objective in question.syllabus.items():
            cells = item, objective, question.title
            yield f"| {' | '.join(cell.replace('|', '&#124;') for cell in cells)} |"
