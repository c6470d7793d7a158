"""The page's requests. Each is one transaction, so a regrade cannot slip between its steps."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from flask import Blueprint, Response, abort, current_app, request, url_for
from msgspec import Meta, Struct
from msgspec.structs import replace
from werkzeug.exceptions import HTTPException
from werkzeug.local import LocalProxy

from autograder.assignment.model import Assignment, Question
from autograder.errors import Refusal
from autograder.gradebook import marks
from autograder.gradebook.book import Gradebook
from autograder.gradebook.marks import Conflict, Mark
from autograder.marking import views
from autograder.marking.answers import source_of
from autograder.marking.pile import UNTOUCHED, Entry, Pile, save
from autograder.marking.presence import Presence
from autograder.marking.refresh import Refresher
from autograder.pages.markup import as_typed

api = Blueprint("api", __name__, url_prefix="/api")
Body = TypeVar("Body", bound=Struct)


@dataclass
class Desk:
    """What the requests of one server share."""

    folder: Path
    token: str
    refresher: Refresher
    presence: Presence = field(default_factory=Presence)
    turn: threading.Lock = field(default_factory=threading.Lock)
    assignments: dict[str, Assignment] = field(default_factory=dict)  # By the master's digest.


desk: Desk = LocalProxy(lambda: current_app.extensions["desk"])  # type: ignore[assignment]


class Place(Struct, kw_only=True):
    """A marker's tab, and where in the class it is."""

    tab: str = ""
    marker: Annotated[str, Meta(max_length=100)] = ""
    question: str = ""
    key: str | None = None
    names: bool = False


class Move(Place):
    to: Literal["here", "open", "next", "previous"] = "here"


class Save(Place):
    version: str
    mark: Mark


class Reprice(Place):
    item: str
    before: float
    points: float


class Zeros(Place):
    versions: dict[str, str]  # Of each question's group, as the marker saw it.


@api.post("/overview")
def overview() -> Response:
    place = _body(Place)
    desk.presence.leave(place.tab)
    with _book() as book:
        piles = [Pile(book, question) for question in marks.written_questions(book)]
        groups = [g for pile in piles if (g := pile.find(UNTOUCHED)) and _can_take_zero(g)]
        read = book.db.execute("SELECT count(DISTINCT student) FROM answers").fetchone()[0]
        page = views.html(
            "overview.html",
            title=book.assignment.title,
            piles=piles,
            markers=lambda question: sorted(desk.presence.others(place.tab, question).values()),
            untouched=sum(len(group.members) for group in groups),
            unread=len(book.students()) - read,
            files=desk.refresher,
        )
    return _reply(html=page, versions={group.question.name: group.version for group in groups})


@api.post("/move")
def move() -> Response:
    """Open an entry: the one named, a neighbour, or the next that nobody has marked or opened."""
    asked = _body(Move)
    with _book() as book:
        pile = _pile(book, asked)
        others, entry = desk.presence.others(asked.tab, asked.question), pile.find(asked.key)
        rest = pile.after(asked.key)
        if asked.to in ("next", "previous") and rest:
            entry = rest[0 if asked.to == "next" else -1]
        elif asked.to == "open" or not entry:
            arriving = None if asked.key else next(iter(pile.entries), None)
            entry = pile.next_open(asked.key, others) or arriving
        if not entry:
            return _reply(key=None, tally=pile.tally())
        desk.presence.sit(asked.tab, asked.marker, asked.question, entry.key)
        panels = views.panels(book, pile, entry, asked.names, _picture_address)
        return _reply(**panels, **views.state(book, pile, entry, others))


@api.post("/pulse")
def pulse() -> Response:
    place = _body(Place)
    desk.presence.sit(place.tab, place.marker, place.question, place.key or "")
    with _book() as book:
        return _state(book, place)


@api.post("/mark")
def mark() -> Response:
    asked = _body(Save)
    with _book(writing=True) as book:
        entry = _entry(_pile(book, asked), asked)
        try:
            save(book, entry, asked.version, replace(asked.mark, marker=asked.marker))
        except Conflict:
            return _state(book, asked, 409)
        return _state(book, asked)


@api.post("/points")
def points() -> Response:
    asked = _body(Reprice)
    with _book(writing=True) as book:
        question = _question(book, asked.question)
        now = next((item.points for item in question.rubric if item.id == asked.item), None)
        if now is None:
            abort(404, "That item has left the rubric.")
        if abs(asked.points) > question.points:
            abort(400, f"An item cannot be worth more than the question's {question.points:g}.")
        if now not in (asked.before, asked.points):
            return _state(book, asked, 409)
        marks.set_item_points(book, question.name, asked.item, asked.points)
        return _state(book, asked)


@api.post("/zeros")
def zeros() -> Response:
    """Give 0 to the untouched answers of several questions, and name those that have changed."""
    asked, skipped = _body(Zeros), []
    with _book(writing=True) as book:
        for name, version in asked.versions.items():
            question = _question(book, name)
            group = Pile(book, question).find(UNTOUCHED)
            if group and group.version == version and _can_take_zero(group):
                comment = group.mark.comment if group.mark else ""
                zero = Mark(group.members[0].digest, comment=comment, marker=asked.marker)
                save(book, group, version, zero)
            else:
                skipped.append(question.title)
    return _reply(skipped=skipped)


@api.post("/list")
def listing() -> Response:
    place = _body(Place)
    with _book() as book:

        def who(entry: Entry) -> str:
            return ", ".join(views.name_of(book, m.student) for m in entry.members if place.names)

        return _reply(html=views.html("list.html", pile=_pile(book, place), who=who))


@api.post("/source")
def source() -> Response:
    place = _body(Place)
    with _book() as book:
        answer = book.answer(_entry(_pile(book, place), place).members[0].student, place.question)
    text = source_of(answer) if answer else ""
    return _reply(text=text, html=str(as_typed(text)))


@api.post("/refresh")
def refresh() -> Response:
    desk.refresher.refresh()
    return _reply()


@api.post("/leave")
def leave() -> Response:
    desk.presence.leave(_body(Place).tab)
    return _reply()


@api.get("/picture/<digest>")
def picture(digest: str) -> Response:
    with Gradebook(desk.folder) as book:
        image = book.image(digest) or abort(404)
    headers = {
        "Content-Security-Policy": "sandbox; default-src 'none'",
        "Content-Disposition": "attachment",  # It is never a page, not even in a tab of its own.
    }
    return Response(image.content, headers=headers, mimetype=image.mime)


@api.app_errorhandler(HTTPException)
def refused(error: HTTPException) -> Response:
    return _reply(error.code or 500, error=error.description)


@api.errorhandler(Refusal)
@api.errorhandler(sqlite3.Error)
def unavailable(error: Exception) -> Response:
    return _reply(503, error=f"The gradebook cannot be used just now: {error}")


@contextmanager
def _book(writing: bool = False) -> Iterator[Gradebook]:
    """Requests take turns, so that two markers who move on together get different answers."""
    with desk.turn, Gradebook(desk.folder) as book:
        book.db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        with book.db:
            master = book.setting("source_hash", str)
            if master not in desk.assignments:
                desk.assignments = {master: book.assignment}
            book.assignment = desk.assignments[master]
            yield book
    if writing:
        desk.refresher.changed()


def _body(kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (ValueError, RecursionError) as error:
        abort(400, str(error))


def _reply(code: int = 200, /, **content: Any) -> Response:
    return Response(msgspec.json.encode(content), code, mimetype="application/json")


def _question(book: Gradebook, name: str) -> Question:
    found = next((q for q in marks.written_questions(book) if q.name == name), None)
    return found or abort(404, "That question is not in this lesson.")


def _pile(book: Gradebook, place: Place) -> Pile:
    return Pile(book, _question(book, place.question))


def _entry(pile: Pile, place: Place) -> Entry:
    return pile.find(place.key) or abort(404, "A regrade has taken this answer away.")


def _state(book: Gradebook, place: Place, code: int = 200) -> Response:
    pile, others = _pile(book, place), desk.presence.others(place.tab, place.question)
    return _reply(code, **views.state(book, pile, _entry(pile, place), others))


def _can_take_zero(group: Entry) -> bool:
    """If some of the group were given points, the rest need a decision of their own."""
    given = (member.mark for member in group.members if member.mark and member.mark.decided)
    return group.is_open and not any(marks.score(group.question, mark) for mark in given)


def _picture_address(digest: str) -> str:
    return url_for("api.picture", digest=digest, token=desk.token)
