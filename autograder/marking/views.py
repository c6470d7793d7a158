"""What the page is told: pieces of HTML, and the state of a mark."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from autograder.gradebook import marks
from autograder.gradebook.book import Gradebook
from autograder.gradebook.marks import Mark
from autograder.intake.written import DECLARATION
from autograder.marking.answers import AnswerView
from autograder.marking.pile import UNTOUCHED, Entry, Pile
from autograder.pages.templating import environment, staff_pictures

_COMMENTS = 8


def html(template: str, **values: Any) -> str:
    return environment("autograder.marking").get_template(template).render(values)


def state(book: Gradebook, pile: Pile, entry: Entry, others: dict[str, str]) -> dict[str, Any]:
    """Return all that can change while an answer stays open."""
    question, given = pile.question, pile.given()
    mark = entry.mark or Mark(entry.members[0].digest, decided=False)
    original = next(q for q in book.assignment.written if q.name == question.name)
    holders = Counter(item for m in given if m.decided for item in m.items)
    comments = Counter(e.mark.comment.strip() for e in pile.entries if e.mark and e.mark.comment)
    return {
        "mark": mark,
        "version": entry.version,
        "digest": entry.members[0].digest,
        "status": entry.status,
        "score": entry.score,
        "earned": marks.earned(question, mark),
        "maximum": question.points,
        "rubric": [
            {"id": i.id, "points": i.points, "original": o.points, "holders": holders[i.id]}
            for i, o in zip(question.rubric, original.rubric)
        ],
        "comments": [text for text, _ in comments.most_common(_COMMENTS) if text],
        "tally": pile.tally(),
        "company": others.get(entry.key),
    }


def panels(
    book: Gradebook, pile: Pile, entry: Entry, names: bool, address: Callable[[str], str]
) -> dict[str, Any]:
    """Return the question, the rubric and the answer. Without `names`, no student is named."""
    question, student = pile.question, entry.members[0].student
    order = [q.name for q in book.assignment.written]
    at = order.index(question.name)
    if entry.key == UNTOUCHED:
        who = ", ".join(name_of(book, m.student) for m in entry.members) if names else ""
        answer = html("untouched.html", count=len(entry.members), who=who)
    else:
        written, record = book.answer(student, question.name), book.record(student)
        assert written and record
        view = AnswerView(book, written, address)
        declaration = book.answer(student, DECLARATION)
        earlier = None
        if entry.mark and entry.mark.answer_digest != written.digest:
            earlier = book.earlier_answer(student, question.name, entry.mark.answer_digest)
        answer = html(
            "answer.html",
            earlier=earlier and AnswerView(book, earlier, address),
            view=view,
            run_figures=view.pictures(record.figures),
            who=name_of(book, student) if names else "",
            declaration=declaration and AnswerView(book, declaration, address),
        )
    pictures = tuple(staff_pictures(book.assignment).items())
    return {
        "question": question.name,
        "neighbours": [order[at - 1], order[(at + 1) % len(order)]],
        "key": entry.key,
        "label": pile.label(entry),
        "question_html": _question(
            question.title, question.prompt, question.model_answer, pictures
        ),
        "rubric_html": html("rubric.html", question=question),
        "answer_html": answer,
    }


def name_of(book: Gradebook, student: str) -> str:
    record = book.record(student)
    return f"{record.name} ({student})" if record and record.name not in ("", student) else student


@lru_cache(maxsize=64)
def _question(title: str, prompt: str, model: str, pictures: tuple[tuple[str, str], ...]) -> str:
    return html("question.html", title=title, prompt=prompt, model=model, pictures=dict(pictures))
