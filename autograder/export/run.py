"""One run of `autograder export`."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import Refusal
from autograder.export import canvas, moodle, nbgrader
from autograder.export.entries import Entry, entries
from autograder.export.people import Directory, Match, Person
from autograder.export.roster import read_roster
from autograder.export.sheet import Sheet
from autograder.export.table import number
from autograder.files import write
from autograder.gradebook.book import Gradebook
from autograder.reports.outputs import GRADES
from autograder.reports.spreadsheet import number_cell
from autograder.reports.terminal import printable

_SHOWN = 15  # Of the grades that stop an export.
_NOT_FINAL = "Not final, so left out"
_FLAGGED = "Final, but worth a look"
_NOTHING = "Handed in nothing that was graded (to give a grade: autograder override --missing)"
_NO_ROW = "Match no row, so left out"
_UNLISTED = "Match no row of the roster, so written under their own id"
_BY_NAME = "Matched by name alone"
_CAPPED = "Capped at the maximum"
_KEPT = "Have another grade already, which stays (change it with --replace)"
_REPLACED = "Had another grade, which this file replaces"
_CLOSED = "Excused, not assigned or locked, so left out"


@dataclass(frozen=True)
class Request:
    to: str
    download: Path | None = None
    out: Path | None = None
    roster: Path | None = None
    column: str | None = None
    scale: bool | None = None  # None if staff have not said.
    cap: bool = True
    replace: bool = False
    partial: bool = False


def export(book: Gradebook, request: Request) -> str:
    """Write the file to import, and return an account of everybody who is not simply in it."""
    _check_options(request)
    out = _destination(book, request)
    run = _Export(book, request)
    if request.download is None:
        content, headline = run.for_nbgrader()
    elif request.to == "canvas":
        sheet = canvas.read_sheet(request.download, book.assignment, request.column)
        content, headline = run.fill_in(sheet)
    else:
        content, headline = run.fill_in(moodle.read_sheet(request.download))
    write(out.parent, {out.name: content})
    lines = [f"Wrote {out}: {headline}"]
    for title, items in run.lists.items():
        lines += ["", f"{title}:", *(f"  {item}" for item in items)]
    return printable(lines)


class _Export:
    def __init__(self, book: Gradebook, request: Request) -> None:
        self._book, self._request = book, request
        self._entries = entries(book)
        self._roster = read_roster(request.roster) if request.roster else []
        roster = Directory(self._roster)
        self._listed = _one_each({e: roster.find(e.record) for e in self._entries})
        self.lists: dict[str, list[str]] = defaultdict(list)

    def for_nbgrader(self) -> tuple[bytes, str]:
        if self._roster:
            self._account_for(self._listed, self._roster, _UNLISTED)
        final = self._final(self._entries)
        content = nbgrader.grades_file(self._book, [(e, self._listed[e].person) for e in final])
        return content, f"{_grades(len(final))} out of {self._book.assignment.maximum:g}."

    def fill_in(self, sheet: Sheet) -> tuple[bytes, str]:
        directory, listed = Directory(sheet.people, sheet.lms), self._listed
        matches = _one_each({e: directory.find(e.record, listed[e]) for e in self._entries})
        rows = {entry: match.person for entry, match in matches.items() if match.person}
        if not rows:
            raise Refusal(self._nobody_matches(sheet))
        self._account_for(matches, sheet.people, _NO_ROW)
        present = {match.person for match in listed.values()}
        for person in self._roster:
            if person not in present and not directory.known_as(person):
                self.lists["In the roster, but with neither a submission nor a row"] += [
                    f"{person}"
                ]
        factor, points, same = self._factor(sheet), {}, 0
        for entry in self._final([e for e in rows if not self._is_closed(sheet, rows[e])]):
            person, value = rows[entry], self._points(entry, factor, sheet)
            if (current := number(sheet.current(person))) is not None and current == value:
                same += 1
            elif self._may_write(person, sheet.current(person), value):
                points[person] = value
        headline = f"{_grades(len(points))} for {sheet.lms}'s column {sheet.title!r}"
        headline += f", scaled to {sheet.maximum:g} points" if factor != 1 else ""
        headline += f". Already the same there: {same}." if same else "."
        return sheet.filled_in(points), headline

    def _account_for(self, matches: dict[Entry, Match], people: list[Person], title: str) -> None:
        for entry, match in matches.items():
            if not match.person:
                self.lists[title].append(f"{entry}: {match.why_not}".removesuffix(": "))
            elif match.by_name:
                self.lists[_BY_NAME].append(f"{entry.record.student} is {match.person}")
        claimed = {p for match in matches.values() for p in (match.person, *match.candidates)}
        for person in people:
            if person not in claimed:
                self.lists[_NOTHING].append(f"{person}: {person.status}".removesuffix(": "))

    def _final(self, wanted: list[Entry]) -> list[Entry]:
        waiting = [f"{e}: {'; '.join(e.unsettled)}" for e in wanted if e.total is None]
        if waiting and not (self._request.partial and len(waiting) < len(wanted)):
            lines = [f"Nothing was written: {len(waiting)} of {len(wanted)} grades are not final."]
            lines += [f"  {line}" for line in waiting[:_SHOWN]]
            lines += [f"  and {len(waiting) - _SHOWN} more"] * (len(waiting) > _SHOWN)
            lines.append(
                "Mark answers with `autograder mark`. Grade a mended upload, or settle it with "
                "`autograder override`. To export only the final grades, add --partial."
            )
            raise Refusal(printable(lines))
        if waiting:
            self.lists[_NOT_FINAL] = waiting
        final = [entry for entry in wanted if entry.total is not None]
        for entry in final:
            if entry.attention:
                self.lists[_FLAGGED].append(f"{entry}: {'; '.join(entry.attention)}")
        return final

    def _is_closed(self, sheet: Sheet, person: Person) -> bool:
        is_excused = sheet.current(person).casefold() in ("ex", "excused", "n/a")
        if is_closed := is_excused or person in sheet.locked:
            self.lists[_CLOSED].append(str(person))
        return is_closed

    def _factor(self, sheet: Sheet) -> float:
        ours, theirs, scale = self._book.assignment.maximum, sheet.maximum, self._request.scale
        if scale is False or (theirs is not None and round(ours, 2) == theirs):
            return 1
        if not (theirs and ours):
            raise Refusal(
                f"The file gives no points possible for {sheet.title!r}, or the lesson has none. "
                "Set them and download it again, or add --no-scale to write the points as they are."
            )
        if scale is None:
            raise Refusal(
                f"The lesson is out of {ours:g} points, but {sheet.title!r} is out of {theirs:g}. "
                "Add --scale to convert the grades, or --no-scale to write the points as they are."
            )
        return theirs / ours

    def _points(self, entry: Entry, factor: float, sheet: Sheet) -> float:
        value = round((entry.total or 0) * factor + 1e-9, 2)  # A half goes up.
        if self._request.cap and sheet.maximum and value > sheet.maximum:
            self.lists[_CAPPED].append(f"{entry}: {number_cell(value)} -> {sheet.maximum:g}")
            return sheet.maximum
        return value

    def _may_write(self, person: Person, current: str, value: float) -> bool:
        if current:
            title = _REPLACED if self._request.replace else _KEPT
            self.lists[title].append(f"{person}: {current} there, {number_cell(value)} here")
        return not current or self._request.replace

    def _nobody_matches(self, sheet: Sheet) -> str:
        ours, theirs = (", ".join(map(str, some[:3])) for some in (self._entries, sheet.people))
        return printable(
            [
                f"No submission matches a row of {self._request.download}.",
                f"  Submissions: {ours}",
                f"  Rows: {theirs or 'none'}",
                "Check that it is this assignment's file. If the ids are of two kinds, "
                "give a --roster that has a column for each.",
            ]
        )


def _one_each(matches: dict[Entry, Match]) -> dict[Entry, Match]:
    """A row that two submissions claim gets the grade of neither."""
    claims = Counter(match.person for match in matches.values())
    return {
        entry: Match(why_not=f"another submission also matches {person}", candidates={person})
        if (person := match.person) and claims[person] > 1
        else match
        for entry, match in matches.items()
    }


def _check_options(request: Request) -> None:
    where = {
        "canvas": "the gradebook file from Canvas: Grades > Export",
        "moodle": "the assignment's file from Moodle: Download grading worksheet",
    }
    if request.to in where and not request.download:
        raise Refusal(f"After the folder, give {where[request.to]}.")
    if request.to not in where and (request.download or request.scale):
        raise Refusal("nbgrader's file is written anew and unscaled. A class list is a --roster.")
    if request.column and request.to != "canvas":
        raise Refusal("Only Canvas's file has a --column to choose.")
    if not request.cap and request.to == "moodle":
        raise Refusal("Moodle skips a grade over its maximum. Raise that, and add --no-scale.")


def _destination(book: Gradebook, request: Request) -> Path:
    out = request.out or book.folder / f"for_{request.to}.csv"
    if out.suffix.lower() != ".csv" or out.is_dir():
        raise Refusal(f"--out names the file to write, which must end in .csv: {out} does not.")
    for kept in filter(None, (request.download, request.roster, book.folder / GRADES)):
        if out.exists() and kept.exists() and out.samefile(kept):
            raise Refusal(f"That would overwrite {kept}. Give another --out.")
    return out


def _grades(count: int) -> str:
    return f"{count} grade{'s' * (count != 1)}"
