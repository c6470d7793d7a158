"""A student's feedback page.

The template gets only what is built here, so tests, model answers, the rubric items that were not
awarded and the grader's own errors cannot reach it.
"""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup

from autograder.assignment.model import Question, RubricItem
from autograder.gradebook import marks
from autograder.gradebook.book import Gradebook
from autograder.gradebook.grades import Grade
from autograder.judge.results import CaseResult, QuestionResult
from autograder.pages.templating import data_address, environment


@dataclass(unsafe_hash=True)
class _Part:
    """One question."""

    title: str
    points: float
    bonus: bool
    score: float | None
    state: str = ""
    hint: str | None = None
    failures: tuple[tuple[str, str], ...] = ()  # Which tests, and why.
    items: tuple[RubricItem, ...] = ()
    adjustment: float = 0
    comment: str = ""


class Feedback:
    def __init__(self, book: Gradebook) -> None:
        self._book, self._assignment = book, book.assignment
        written = {question.name: question for question in marks.written_questions(book)}
        self._questions = [written.get(q.name, q) for q in self._assignment.questions]

    def basis(self) -> object:
        """All that a page depends on, apart from its student's grade."""
        return self._assignment.name, self._assignment.title, self._questions

    def page(self, grade: Grade) -> str:
        record, result = grade.record, grade.result
        results = {question.name: question for question in result.questions} if result else {}
        images = filter(None, map(self._book.image, record.figures if result else ()))
        parts = [_drawn(_part(q, grade, results.get(q.name))) for q in self._questions]
        return (
            environment(__package__)
            .get_template("feedback.html")
            .render(
                title=self._assignment.title or self._assignment.name,
                maximum=self._assignment.maximum,
                student=record.student,
                name=record.name,
                file=record.file,
                status=record.status,
                cause=record.detail if record.status != "grader_error" else "",
                late=grade.late,
                autograded=grade.autograded,
                coded_maximum=sum(q.points for q in self._assignment.coded if not q.bonus),
                penalty=grade.penalty,
                total=None if grade.unsettled else grade.total,
                adjustments=grade.notes,
                parts=parts if result or grade.scores else [],
                notes=result.notes if result else (),
                figures=[data_address(image.mime, image.content) for image in images],
            )
        )


@lru_cache(maxsize=1000)
def _drawn(part: _Part) -> Markup:
    """Most of a class fares alike on any one question."""
    return Markup(environment(__package__).get_template("question.html").render(part=part))


def _part(question: Question, grade: Grade, result: QuestionResult | None) -> _Part:
    name = question.name
    part = _Part(question.title or name, question.points, question.bonus, grade.scores.get(name))
    if override := grade.adjustments.questions.get(name):
        part.state = f"Set by staff: {override.reason}"
    elif result:
        _add_tests(part, question, result)
    elif name in grade.outdated:
        part.score, part.state = None, "To be marked again."
    elif mark := grade.marks.get(name):
        part.items = tuple(item for item in question.rubric if item.id in mark.items)
        part.adjustment, part.comment = mark.adjustment, mark.comment
        part.state = "No rubric item was awarded." if question.rubric and not part.items else ""
    elif name in grade.unmarked:
        part.state = "Not marked yet."
    elif question.written and grade.record.status == "graded":
        part.state = "Not answered." if question.points else "This question carries no points."
    else:
        part.state = "Not graded."
    return part


def _add_tests(part: _Part, question: Question, result: QuestionResult) -> None:
    failed = [case for case in result.cases if not case.passed]
    part.state = f"Tests passed: {len(result.cases) - len(failed)} of {len(result.cases)}."
    if failed and question.all_or_nothing:
        part.state += " This question gives points only if all pass."
    part.hint = result.hint
    failures = [(_public_name(case), case.message) for case in failed if not case.hidden]
    hidden = Counter(case.message for case in failed if case.hidden)
    failures += [
        (f"{count} hidden tests" if count > 1 else "A hidden test", message)
        for message, count in hidden.items()
    ]
    part.failures = tuple(failures)


def _public_name(case: CaseResult) -> str:
    return f"Public test “{case.name.removeprefix('test_').replace('_', ' ')}”"
