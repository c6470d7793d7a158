"""Runs an assignment's tests on one submission, here, with its code at arm's length."""

import ast
import re
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from autograder.assignment.model import Assignment, Case, Question, Variant
from autograder.judge import wording
from autograder.judge.attempt import Attempt
from autograder.judge.fork import Fork
from autograder.judge.job import Job, code_cells
from autograder.judge.meter import Stopped
from autograder.judge.outputs import Outputs
from autograder.judge.provided import Provided, parameters
from autograder.judge.results import CaseResult, QuestionResult, Result
from autograder.judge.warm import WarmProcess
from autograder.sandbox import randomness
from autograder.sandbox.peer import Remote
from autograder.sandbox.setup import Limits
from autograder.sandbox.wire import CannotCross
from mlcourse import checks


@dataclass
class _Progress:
    """One question, as far as it has been tested."""

    provided: dict[str, Any]
    outputs: Outputs = field(default_factory=Outputs)
    cases: dict[str, CaseResult] = field(default_factory=dict)
    stopped: Stopped | None = None
    flag: str | None = None

    @property
    def verdicts(self) -> list[bool]:
        return [case.passed for case in self.cases.values()]


class Judge:
    def __init__(
        self, assignment: Assignment, warm: WarmProcess, limits: Limits, full: bool
    ) -> None:
        self._assignment, self._warm, self._limits, self._full = assignment, warm, limits, full
        randomness.seed_everything(1)
        self._provided = Provided(assignment)
        self._tests = {case: _compiled(case) for q in assignment.coded for case in q.cases}
        self._known = cache(self._try_mistake)
        self._mistakes = Attempt(warm, limits, full=False)  # They share a fork; students never do.

    def grade(self, job: Job) -> Result:
        questions = [q for q in self._assignment.coded if job.only in (None, q.name)]
        with closing(Attempt(self._warm, self._limits, self._full)) as attempt:
            progress = self._examine(job, questions, attempt)
        return Result(
            tuple(self._result(question, progress[question.name], job) for question in questions),
            tuple(note for _, note in sorted(attempt.notes.items())),
            tuple(f"{name}: {part.flag}" for name, part in progress.items() if part.flag),
            attempt.figures or (),
        )

    def _examine(
        self, job: Job, questions: Sequence[Question], attempt: Attempt
    ) -> dict[str, _Progress]:
        checks.SEED = job.seed
        randomness.seed_everything(1)
        tested = set[str]().union(*(self._provided.tested[q.name] for q in questions))
        progress = {question.name: _Progress({}) for question in questions}
        attempt.take_up(job.cells, tested)
        # Every public test ends first, so no hidden input can reach a public message.
        for hidden in (False, True):
            for question in questions:
                part = progress[question.name]
                part.provided = self._provided.fresh(question.name)
                for case in question.cases:
                    if case.hidden == hidden:
                        part.cases[case.name] = self._run(case, attempt, part, job)
        return progress

    def _run(self, case: Case, attempt: Attempt, part: _Progress, job: Job) -> CaseResult:
        if part.stopped:
            return CaseResult(case.name, case.hidden, False, wording.NOT_RUN)
        test, names, seeds_globally = self._tests[case]
        try:
            fork = attempt.running()
        except Stopped as hopeless:
            return self._stop(case, part, hopeless)
        attempt.meter.allow(self._limits.test_seconds)
        env = _Env(attempt, fork, part, seeds_globally)
        try:
            with _own_time_limit(self._limits.test_seconds):
                test(**{name: env if name == "env" else env.lookup(name) for name in names})
            failure = None
        except (Stopped, CannotCross, Exception) as error:
            failure = error
        if stop := fork.stopped or (failure if isinstance(failure, Stopped) else None):
            fork.stopped = stop
            return self._stop(case, part, stop)
        if failure is None:
            return CaseResult(case.name, case.hidden, True)
        if isinstance(failure, CannotCross):
            part.flag = "a value could not cross to the tests"
        elif attempt.lacks_something(failure):
            part.flag = "it may need a package or a file that is not here"
        secret = case.hidden and not job.explain_hidden
        return CaseResult(case.name, case.hidden, False, wording.explain(failure, case, secret))

    def _stop(self, case: Case, part: _Progress, stop: Stopped) -> CaseResult:
        part.stopped, part.flag = stop, f"the code {stop}"
        return CaseResult(case.name, case.hidden, False, f"Your code {stop}.")

    def _result(self, question: Question, part: _Progress, job: Job) -> QuestionResult:
        cases = tuple(part.cases[case.name] for case in question.cases)
        score = sum(case.points for case in question.cases if part.cases[case.name].passed)
        if all(part.verdicts):
            return QuestionResult(question.name, question.points, cases)
        score = 0 if question.all_or_nothing else round(score, 5)
        if not part.stopped and not part.outputs.blank:
            for mistake in self._assignment.variants:
                if mistake.question == question.name and mistake.hint:
                    known = self._known(mistake, job.seed)
                    if known.verdicts == part.verdicts and known.outputs.match(part.outputs):
                        return QuestionResult(
                            question.name, score, cases, mistake.name, mistake.hint
                        )
        return QuestionResult(question.name, score, cases)

    def _try_mistake(self, mistake: Variant, seed: int) -> _Progress:
        cells = code_cells(self._assignment.solved_with(mistake)["cells"])
        question = next(q for q in self._assignment.coded if q.name == mistake.question)
        return self._examine(Job(cells, seed=seed), [question], self._mistakes)[question.name]


class _Env(Mapping[str, Any]):
    """The notebook's names as one test sees them."""

    def __init__(self, attempt: Attempt, fork: Fork, part: _Progress, seeds_globally: bool) -> None:
        self._attempt, self._fork, self._part = attempt, fork, part
        self._seeds_globally = seeds_globally

    def lookup(self, name: str) -> Any:
        if name in self._part.provided:
            return self._part.provided[name]
        value = self._attempt.value(name)
        if not isinstance(value, Remote):
            self._part.outputs.record(value)
            return value

        def function(*args: Any, **kwargs: Any) -> Any:
            with self._one_random_state():
                return self._part.outputs.record_call(value, args, kwargs)

        function.__name__ = name
        return function

    @contextmanager
    def _one_random_state(self) -> Iterator[None]:
        """A test that calls `np.random.seed` expects the student's code to feel it."""
        if self._seeds_globally:
            self._fork.ask("set_global_state", randomness.global_state())
        yield
        if self._seeds_globally:
            randomness.set_global_state(self._fork.ask("global_state"))

    def __getitem__(self, name: str) -> Any:
        if name not in self._part.provided and not self._fork.ask("has", name):
            raise KeyError(name)
        return self.lookup(name)

    def __iter__(self) -> Iterator[str]:
        raise CannotCross("the whole of `env`, whose names a test may only look up one by one")

    def __len__(self) -> int:
        return len(list(self.__iter__()))


def import_what_tests_need(assignment: Assignment) -> None:
    """Once for all judges, and not on the first student's clock."""
    trees = (ast.parse(case.source) for question in assignment.coded for case in question.cases)
    nodes = (node for tree in trees for node in ast.walk(tree))
    for line in {ast.unparse(n): None for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)}:
        with suppress(Exception):
            exec(line, {})


def _compiled(case: Case) -> tuple[Callable[..., Any], list[str], bool]:
    """Return a test's function, its parameters, and whether it seeds a global generator."""
    scope: dict[str, Any] = {"__name__": "test"}
    exec(compile(case.source, f"<{case.name}>", "exec"), scope)
    return scope[case.name], parameters(case), bool(re.search(r"\bseed\(", case.source))


@contextmanager
def _own_time_limit(seconds: float) -> Iterator[None]:
    """Student code can keep the judge busy too, through a callback or an awkward value."""

    def stop(*_: Any) -> None:
        raise Stopped(f"kept the test busy for more than {seconds:g} seconds")

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
