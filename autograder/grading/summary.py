"""What `autograder grade` prints at the end."""

import statistics
from collections import Counter
from collections.abc import Iterator

from autograder.gradebook.book import Gradebook, Record
from autograder.gradebook.grades import grades
from autograder.grading.batch import Changes
from autograder.intake.download import Download

_LISTED = 25
_FEW = 3  # Below this many students, sharing an error means little.


def summary(book: Gradebook, download: Download, changes: Changes, remarks: list[str]) -> str:
    statuses, errors = Counter[str](), Counter[str]()
    scores, attention, chosen, unmarked, late = [], list[str](), list[str](), 0, 0
    for grade in grades(book):
        statuses[grade.record.status] += 1
        errors.update(_errors(grade.record))
        scores += [] if grade.autograded is None else [grade.autograded]
        attention += [f"{grade.record.student}: {reason}" for reason in grade.attention]
        chosen += [f"{grade.record.student}: {remark}" for remark in grade.record.remarks]
        unmarked, late = unmarked + len(grade.unmarked), late + bool(grade.late)

    count = statuses.total()
    lines = [
        f"{shared} of {count} submissions share one error. Check the assignment first: {error}"
        for error, shared in errors.most_common(3)
        if shared > count / 2 and shared >= _FEW
    ]
    tally = ", ".join(f"{n} {status}" for status, n in statuses.most_common())
    lines.append(f"{book.assignment.name}: {tally}{f', {late} late' if late else ''}.")
    lines.append(f"Layout: {download.layout}. Run now: {changes.judged} of {count}.")
    if scores:
        top = sum(question.points for question in book.assignment.coded if not question.bonus)
        lines.append(
            f"Autograded points out of {top:g}: median {statistics.median(scores):g}, "
            f"lowest {min(scores):g}, highest {max(scores):g}."
        )
    moved = [
        f"{who}, {q}: {_score(a)} -> {_score(b)}"
        for who, q, a, b in sorted(changes.moved, key=lambda m: m[0])
    ]
    lines += remarks
    lines += _section("Need a person", attention, "report.html")
    lines += _section("Scores that moved", moved)
    lines += _section("Files chosen", chosen, "report.html")
    lines += _section("Not part of any submission", download.left_out)
    lines += _section(
        "Not in this download, and kept from an earlier run", changes.absent, "grades.csv"
    )
    lines += ["", f"Grades:    {book.folder / 'grades.csv'}"]
    if unmarked:
        lines.append(f"Written answers to mark: {unmarked}.")
    return "\n".join(map(_printable, lines))


def _errors(record: Record) -> set[str]:
    """One submission's failures, worded so that those of different students compare equal."""
    if not record.result:
        return {record.detail if record.status == "grader_error" else record.status}
    errors = {note.message for note in record.result.notes}.union(record.result.flags)
    for question in record.result.questions:
        if first := next((case for case in question.cases if not case.passed), None):
            errors.add(f"{question.name}: {first.message.partition(chr(10))[0]}")
    return errors


def _section(title: str, items: list[str], full_list: str | None = None) -> Iterator[str]:
    """A list is cut short only if a file holds all of it."""
    if items:
        yield from ("", f"{title}:")
        yield from (f"  {item}" for item in (items[:_LISTED] if full_list else items))
        if full_list and len(items) > _LISTED:
            yield f"  and {len(items) - _LISTED} more, in {full_list}"


def _score(score: float | None) -> str:
    return "blank" if score is None else f"{score:g}"


def _printable(line: str) -> str:
    """Students choose file names and error texts, which must not steer the terminal."""
    return "".join(c if c.isprintable() else " " for c in line[:400])
