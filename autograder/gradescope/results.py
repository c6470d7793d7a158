"""Words an outcome as `results.json`. What is visible depends on the public tests alone."""

from collections.abc import Iterator, Sequence
from typing import Any

from autograder.assignment.model import Assignment, Question
from autograder.intake.choice import Choice
from autograder.judge.results import CaseResult, QuestionResult, Result

Json = dict[str, Any]

_NOTES_SHOWN = 20


def graded(assignment: Assignment, choice: Choice, result: Result) -> Json:
    """There is no top-level score: Gradescope adds up the tests, and withholds the sum."""
    outcomes = {outcome.name: outcome for outcome in result.questions}
    tests = [test for q in assignment.coded for test in _question_tests(q, outcomes[q.name])]
    if flags := [*choice.flags, *result.flags]:
        tests.append(_for_staff("Worth a look", flags))
    return _results("graded", list(_overview(assignment, choice, result)), tests)


def refused(status: str, cause: str) -> Json:
    """The upload is at fault, and the student can put that right."""
    lines = [
        f"Nothing was graded: {cause}.",
        "Upload the zip that your notebook's last cell wrote.",
    ]
    return {"score": 0, **_results(status, lines, [])}


def not_graded(cause: str, details: str = "") -> Json:
    """We are at fault. Gradescope takes no result without a number, so this disowns its 0."""
    lines = [
        f"NOT GRADED. The autograder failed: {cause}.",
        "The 0 shown here is not your score. Your upload is kept. Tell the course staff, who can "
        "run the autograder again.",
    ]
    tests = [_test("NOT GRADED: the autograder failed", "visible", False, lines)]
    tests += [_for_staff("What went wrong", [details])] if details else []
    return {"score": 0, **_results("grader_error", lines, tests)}


def _overview(assignment: Assignment, choice: Choice, result: Result) -> Iterator[str]:
    yield f"Graded {choice.file}."
    if any(case.hidden for question in assignment.coded for case in question.cases):
        yield "The results of the hidden tests appear when grades are published."
    answers = ((question, choice.answers.get(question.name)) for question in assignment.written)
    if empty := [q.title for q, answer in answers if answer and answer.untouched and not q.bonus]:
        yield "\n  ".join(["No answer was found to:", *empty])
    for note in result.notes[:_NOTES_SHOWN]:
        yield f"Cell {note.cell}, line {note.line}: {note.source}\n  {note.message}"


def _question_tests(question: Question, outcome: QuestionResult) -> Iterator[Json]:
    points = {case.name: case.points for case in question.cases}
    public, hidden = ([c for c in outcome.cases if c.hidden is kind] for kind in (False, True))
    if not hidden:
        maximum, score = question.points, outcome.score
    elif question.all_or_nothing:  # Whether any of it counts is for the hidden tests to say.
        maximum, score = 0, 0
    else:
        maximum = sum(points[case.name] for case in public)
        score = sum(points[case.name] for case in public if case.passed)
    if public:
        yield _group(question, public, score, maximum, None if hidden else outcome.hint)
    if hidden:
        yield _group(
            question, hidden, outcome.score - score, question.points - maximum, outcome.hint
        )


def _group(
    question: Question, cases: Sequence[CaseResult], score: float, maximum: float, hint: str | None
) -> Json:
    kind, visibility = ("hidden", "after_published") if cases[0].hidden else ("public", "visible")
    lines = [f"{sum(case.passed for case in cases)} of {len(cases)} passed."]
    lines += dict.fromkeys(case.message for case in cases if not case.passed)
    lines += [f"Hint: {hint}"] if hint else []
    name = f"{question.title} ({'bonus, ' if question.bonus else ''}{kind} tests)"
    return _test(name, visibility, all(case.passed for case in cases), lines) | {
        "score": round(score, 5),
        "max_score": 0 if question.bonus else round(maximum, 5),
        "tags": [question.name],
    }


def _for_staff(name: str, lines: Sequence[str]) -> Json:
    return _test(f"For staff: {name.lower()}", "hidden", False, lines)


def _test(name: str, visibility: str, passed: bool, lines: Sequence[str]) -> Json:
    status, output = "passed" if passed else "failed", "\n\n".join(lines)
    unscored = {"score": 0, "max_score": 0}
    return {"name": name, "visibility": visibility, "status": status, "output": output, **unscored}


def _results(status: str, lines: Sequence[str], tests: list[Json]) -> Json:
    return {
        "output": "\n\n".join(lines),
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "stdout_visibility": "hidden",
        "extra_data": {"status": status},
        "tests": tests,
    }
