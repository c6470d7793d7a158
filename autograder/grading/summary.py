"""What `autograder grade` prints at the end."""

import shlex
import statistics
from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from autograder.gradebook.book import Gradebook, Record
from autograder.gradebook.grades import grades
from autograder.grading.batch import Changes
from autograder.intake.upload import Download
from autograder.judge.results import UNANSWERED
from autograder.reports.outputs import GRADES, REPORT, feedback_path
from autograder.reports.terminal import printable

_LISTED = 25
_FEW = 3  # Below this many students, sharing an error means little.


def summary(book: Gradebook, download: Download, changes: Changes, remarks: list[str]) -> str:
    """It lists what has changed since the last summary, also in runs that were interrupted."""
    tally = _Tally(book)
    moved, replaced = list[str](), list[str]()
    for then, now in book.take_unreported():
        moved += [f"{now.student}: {difference}" for difference in _differences(then, now)]
        if then.files_hash != now.files_hash:
            replaced.append(f"{now.student}: {_described(then)} -> {_described(now)}")
    lines = [
        *tally.shared_errors(),
        *tally.figures(),
        f"Layout: {download.layout}. Run now: {changes.judged} of {tally.statuses.total()}.",
        *remarks,
        *_section("Need a person", tally.attention, REPORT),
        *_section("Submissions that were replaced", replaced),
        *_section("Scores that moved", moved),
        *_section("The gradebook holds later work, so not taken", changes.outdated),
        *_section("Files chosen", tally.chosen, REPORT),
        *_section("Not part of any submission", download.left_out),
        *_kept(changes.absent, download),
        "",
        f"Grades:    {book.folder / GRADES}",
        f"Report:    {book.folder / REPORT}",
        f"Feedback:  {feedback_path(book, download.uploads[0].student)}",
    ]
    if tally.unmarked:
        lines.append(f"Written answers to mark: {tally.unmarked}. Start with:")
        lines.append(f"  autograder mark {shlex.quote(str(book.folder))}")
    return printable(lines)


class _Tally:
    """The class in one pass."""

    def __init__(self, book: Gradebook) -> None:
        self._assignment, self._has_due = book.assignment, bool(book.setting("due", datetime))
        self.statuses, self._errors, self._late = Counter[str](), Counter[str](), Counter[object]()
        self.attention, self.chosen, self._scores = list[str](), list[str](), list[float]()
        self.unmarked = self._untimed = 0
        for grade in grades(book):
            record = grade.record
            self.statuses[record.status] += 1
            self._errors.update(_errors(record))
            self._late[grade.late] += 1
            self._untimed += not record.submitted
            self._scores += [] if grade.autograded is None else [grade.autograded]
            self.attention += [f"{record.student}: {reason}" for reason in grade.attention]
            self.chosen += [f"{record.student}: {remark}" for remark in record.remarks]
            self.unmarked += len(grade.unmarked)

    def shared_errors(self) -> Iterator[str]:
        count = self.statuses.total()
        for error, shared in sorted(self._errors.items(), key=lambda e: (-e[1], e[0]))[:3]:
            if shared > count / 2 and shared >= _FEW:
                yield f"{shared} of {count} submissions share one error. Look into it first:"
                yield from (f"  {error}", "")

    def figures(self) -> Iterator[str]:
        counts = [f"{n} {status}" for status, n in self.statuses.most_common()]
        counts += [f"{self._late[True]} late"] * bool(self._late[True])
        yield f"{self._assignment.name}: {', '.join(counts)}."
        if scores := self._scores:
            top = sum(question.points for question in self._assignment.coded if not question.bonus)
            bonus = sum(question.points for question in self._assignment.coded if question.bonus)
            scale = f"{top:g}" + f" (and {bonus:g} bonus)" * bool(bonus)
            yield (
                f"Autograded points out of {scale}: median {statistics.median(scores):g}, "
                f"lowest {min(scores):g}, highest {max(scores):g}."
            )
        if self._has_due and self._untimed:
            yield f"--due does not apply to {self._untimed}, for whom the download gives no time."


def _errors(record: Record) -> set[str]:
    """One submission's failures, worded so that those of different students compare equal."""
    if record.status == "grader_error":
        return {f"grader_error: {record.detail}"}
    if record.status == "wrong_assignment":
        return {"wrong_assignment: is this the right lesson for this download?"}
    if not record.result:
        return (
            {"unreadable: is this the right download?"} if record.status == "unreadable" else set()
        )
    errors = {_first_line(note.message) for note in record.result.notes}.union(record.result.flags)
    for question in record.result.questions:
        first = next((case for case in question.cases if not case.passed), None)
        if first and first.message != UNANSWERED and question.name not in record.untouched:
            errors.add(f"{question.name}, {first.name}: {_first_line(first.message)}")
    return errors


def _differences(then: Record, now: Record) -> list[str]:
    old, new = (record.result.scores if record.result else {} for record in (then, now))
    if bool(old) != bool(new):
        return [f"{_outcome(then)} -> {_outcome(now)}"]
    changed = (question for question in old | new if old.get(question) != new.get(question))
    return [f"{q} {_score(old.get(q))} -> {_score(new.get(q))}" for q in changed]


def _outcome(record: Record) -> str:
    return f"{sum(record.result.scores.values()):g} points" if record.result else record.status


def _described(record: Record) -> str:
    return record.file or record.status


def _kept(absent: list[str], download: Download) -> Iterator[str]:
    if absent and download.uploads[0].alone:
        yield from ("", f"Graded as {download.uploads[0].student}; {len(absent)} others are kept.")
    else:
        yield from _section("Not in this download, and kept", absent, GRADES)


def _section(title: str, items: list[str], full_list: str | None = None) -> Iterator[str]:
    """A list is cut short only if a file holds all of it."""
    if items:
        yield from ("", f"{title}:")
        yield from (f"  {item}" for item in (items[:_LISTED] if full_list else items))
        if full_list and len(items) > _LISTED:
            yield f"  and {len(items) - _LISTED} more, in {full_list}"


def _first_line(text: str) -> str:
    return text.partition("\n")[0][:300]


def _score(score: float | None) -> str:
    return "blank" if score is None else f"{score:g}"
