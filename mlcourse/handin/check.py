"""Lists what is passed, failed and unanswered, and what else to know before handing in."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from mlcourse.answers import fingerprint
from mlcourse.handin import declaration
from mlcourse.handin.lesson import Question, Work, copies_of, label_of, last_check_marker
from mlcourse.handin.markdown import linked_pictures
from mlcourse.handin.run import Run
from mlcourse.notebook import mapping

_SIGNS = {"passed": "✅", "written": "📝", "failed": "❌", "unanswered": "✏️", "unclear": "❓"}
_LISTED_ERRORS = 5


@dataclass(frozen=True)
class Standing:
    question: Question
    state: str  # A key of _SIGNS.
    detail: str = ""


def standings(work: Work, run: Run) -> list[Standing]:
    return [
        _written(question, work) if question.written else _coded(question, work, run)
        for question in work.release.questions
    ]


def is_finished(found: list[Standing]) -> bool:
    return all(s.state in ("passed", "written") or s.question.bonus for s in found)


def listing(found: list[Standing]) -> Iterator[str]:
    for standing in found:
        yield f"{_SIGNS[standing.state]} {standing.state:<11}{standing.question.title}"
        if standing.detail:
            yield textwrap.indent(standing.detail, " " * 6)
    counts = Counter(standing.state for standing in found)
    yield "\n" + ", ".join(f"{counts[state]} {state}" for state in _SIGNS if counts[state]) + "."
    yield "These are the public tests. Hidden tests and a marker decide the rest."


def staleness(work: Work) -> Iterator[str]:
    """Yield the signs that the file is not the student's latest work."""
    saved, folder, lesson = work.path.stat().st_mtime, work.path.parent, work.release.name
    marker = last_check_marker(folder, lesson)
    if marker.exists() and (checked := marker.stat().st_mtime) > saved:
        yield (
            f"The saved copy looks stale: it is from {clock(saved)}, and you ran a check at "
            f"{clock(checked)}. Save the notebook, then run this again."
        )
    for other in copies_of(lesson, folder, since=saved):
        started = not all(answer.untouched for answer in other.answers.values())
        if started and fingerprint(other.cells) != fingerprint(work.cells):
            yield f"This copy looks stale: {other.path.name} is the same lesson, saved later."


def warnings(work: Work, run: Run) -> Iterator[str]:
    for position, error in list(run.errors.items())[:_LISTED_ERRORS]:
        start = textwrap.shorten(work.cells[position]["source"].strip().split("\n")[0], 60)
        yield f"Cell {position + 1} ({start}) fails: {error}"
    if len(run.errors) > _LISTED_ERRORS:
        yield f"{len(run.errors) - _LISTED_ERRORS} more cells fail."
    drawn = (position for position, outputs in run.outputs.items() if _has_figure(outputs))
    if unsaved := sum(not _has_figure(work.cells[at].get("outputs", [])) for at in drawn):
        yield (
            f"The saved copy lacks the figures of {unsaved} cell(s), which markers look at. "
            "Run all cells and save."
        )
    if missing := declaration.blanks(work):
        yield f"Still to fill in at the top of the notebook: {', '.join(missing)}."
    released = label_of(work.notebook, "fingerprint")
    if released not in (None, fingerprint(work.release.cells), fingerprint(work.cells)):
        yield (
            "The notebook and the tests are from different releases. With the latest zip, run: "
            f'python -m mlcourse update "{work.path.name}" student.zip'
        )


def clock(time: float) -> str:
    return f"{datetime.fromtimestamp(time):%Y-%m-%d %H:%M:%S}"


def _coded(question: Question, work: Work, run: Run) -> Standing:
    verdict, answer = run.verdicts[question.name], work.answers.get(question.name)
    if verdict.state == "passed":
        return Standing(question, "passed")
    for position in answer.cells if answer else ():
        if position in run.errors:
            detail = f"Cell {position + 1} fails: {run.errors[position]}"
            return Standing(question, "failed", f"{detail}\n{verdict.text}")
    if answer and answer.untouched:
        return Standing(question, "unanswered", "" if verdict.state == "to do" else verdict.text)
    return Standing(question, "unanswered" if verdict.state == "to do" else "failed", verdict.text)


def _written(question: Question, work: Work) -> Standing:
    answer = work.answers.get(question.name)
    if not answer or answer.untouched:
        return Standing(question, "unanswered")
    if not answer.sure:
        numbers = ", ".join(str(position + 1) for position in answer.cells[:5])
        detail = (
            f"Is the answer in cell {numbers}? Put it in its own cell, right below the question."
        )
        return Standing(question, "unclear", detail)
    if linked := [path for cell in work.cells_of(question.name) for path in linked_pictures(cell)]:
        detail = f"The marker will not get {linked[0]}. Paste the picture into the cell instead."
        return Standing(question, "written", detail)
    return Standing(question, "written")


def _has_figure(outputs: list[dict]) -> bool:
    return any(kind.startswith("image/") for o in outputs for kind in mapping(o.get("data")))
