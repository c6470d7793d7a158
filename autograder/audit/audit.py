"""`autograder audit`: grade the released notebook with known answers filled in."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.assignment.model import Assignment, Variant
from autograder.audit.mutants import mutants
from autograder.judge.job import Job, code_cells
from autograder.judge.pool import Pool
from autograder.judge.proof import reference_job, shortfalls
from autograder.judge.results import GraderError, Result


@dataclass
class Findings:
    faults: list[str] = field(default_factory=list)
    mutants: int = 0
    survivors: list[str] = field(default_factory=list)


def audit(assignment: Assignment, pool: Pool, seeds: int = 1, mutate: bool = False) -> Findings:
    findings = Findings()
    jobs = (job for seed in range(seeds) for job in _jobs(assignment, seed))
    for (label, variant, seed), result in pool.grade(jobs):
        where = f"{label}, seed {seed}" if seed else label
        findings.faults += (f"{where}: {f}" for f in _faults(assignment, label, variant, result))
    findings.faults.sort()
    if mutate and not findings.faults:
        edits = ((m, _job(assignment, m, only=m.question)) for m in mutants(assignment))
        for mutant, result in pool.grade(edits):
            findings.mutants += 1
            if not shortfalls(result):
                findings.survivors.append(f"{mutant.question}: {mutant.name}")
    return findings


def _job(assignment: Assignment, variant: Variant, seed: int = 0, only: str | None = None) -> Job:
    return Job(
        code_cells(assignment.solved_with(variant)["cells"]), only, seed, explain_hidden=True
    )


def _jobs(
    assignment: Assignment, seed: int
) -> Iterator[tuple[tuple[str, Variant | None, int], Job]]:
    yield ("reference", None, seed), reference_job(assignment, seed)
    yield ("blank", None, seed), Job(code_cells(assignment.blank["cells"]), seed=seed)
    for variant in assignment.variants:
        label = f"{'mistake' if variant.hint else 'alternative'} {variant.question}/{variant.name}"
        only = variant.question if seed else None  # The first seed shows that it harms no other.
        yield (label, variant, seed), _job(assignment, variant, seed, only)


def _faults(
    assignment: Assignment, label: str, variant: Variant | None, result: Result | GraderError
) -> Iterator[str]:
    if isinstance(result, GraderError):
        yield result.message
        return
    if variant or label == "reference":
        yield from (f"cell {note.cell}, `{note.source}`: {note.message}" for note in result.notes)
    if label == "blank":
        yield from (f"earns {q.score:g} in {q.name}" for q in result.questions if q.score)
    elif variant and variant.hint:
        yield from shortfalls(result, apart_from=variant.question)
        own = next(q for q in result.questions if q.name == variant.question)
        if own.score == next(q.points for q in assignment.questions if q.name == own.name):
            yield "loses no points"
        elif own.mistake != variant.name:
            yield f"feedback would name it as {own.mistake or 'no known mistake'}"
    else:
        yield from shortfalls(result)
