"""The same submissions through our grader, `otter run` and `nbgrader autograde`."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import geometric_mean

from msgspec import structs

from autograder.assignment.master import load
from autograder.assignment.model import Assignment
from autograder.demo import synthetic_class
from benchmarks import graders
from benchmarks.commands import Failed
from benchmarks.graders import Class, Graded

SMALL = Path(__file__).with_name("small.py")


def classes(masters: Sequence[Path], size: int, sample: int, seed: int, at: Path) -> Iterator[str]:
    """The peers and `--full` grade the first `sample` students, and are scaled to `size`."""
    yield f"| {size} students | Ours | `--full` | otter | nbgrader | Ratio | Ratio, `--full` |"
    yield "|:--|--:|--:|--:|--:|--:|--:|"
    ratios = []
    for master in masters:
        assignment, folder = load(master), at / master.stem
        some = _sample(assignment, 5 * sample if master == SMALL else sample, seed)
        students = dict(synthetic_class(assignment, size, seed)) | some
        ours = graders.ours(master, students, folder / "ours")
        full = graders.ours(
            master, students if master == SMALL else some, folder / "full", "--full"
        )
        peers = list(_peers(assignment, some, folder))
        _require_same_scores(master, ours, full, *peers)
        if len(full.scores) < size:
            one = graders.ours(master, dict(islice(some.items(), 1)), folder / "one")
            full = replace(full, start_up=one.seconds)
        seconds = [graded.seconds_for(size) for graded in (ours, full, *peers)]
        ratio, full_ratio = (min(seconds[2:]) / own for own in seconds[:2])
        ratios += [(ratio, full_ratio)] if master != SMALL else []
        times = " | ".join(f"{value:,.{int(value < 100)}f} s" for value in seconds)
        yield f"| {master.stem} | {times} | **{ratio:.0f}×** | {full_ratio:.1f}× |"
    if ratios:
        default, everything = map(geometric_mean, zip(*ratios))
        yield f"| Lessons, geometric mean | | | | | **{default:.0f}×** | {everything:.1f}× |"


def cold_starts(masters: Sequence[Path], at: Path) -> Iterator[str]:
    yield "| One right submission | Ours | otter | nbgrader | Ratio |"
    yield "|:--|--:|--:|--:|--:|"
    for master in masters:
        assignment, folder = load(master), at / master.stem
        one = {"synthetic": assignment.solved_with()}
        ours = graders.ours(master, one, folder / "ours")
        peers = list(_peers(assignment, one, folder))
        _require_same_scores(master, ours, *peers)
        times = " | ".join(f"{graded.seconds:.1f} s" for graded in (ours, *peers))
        ratio = min(peer.seconds for peer in peers) / ours.seconds
        yield f"| {master.stem} | {times} | **{ratio:.1f}×** |"


def _sample(assignment: Assignment, size: int, seed: int) -> Class:
    """No alternative answers: one written with loops can keep a peer busy for half an hour."""
    mistakes = tuple(variant for variant in assignment.variants if variant.hint)
    return dict(synthetic_class(structs.replace(assignment, variants=mistakes), size, seed))


def _peers(assignment: Assignment, students: Class, folder: Path) -> Iterator[Graded]:
    """Now and then a Jupyter kernel dies as it starts, so each peer gets a second try."""
    for peer in (graders.otter, graders.nbgrader):
        try:
            yield peer(assignment, students, folder / peer.__name__)
        except Failed as failure:
            print(failure, file=sys.stderr)
            yield peer(assignment, students, folder / f"{peer.__name__}-again")


def _require_same_scores(master: Path, ours: Graded, *others: Graded) -> None:
    for student, scores in (item for other in others for item in other.scores.items()):
        own = ours.scores[student]
        if own.keys() != scores.keys() or any(abs(own[q] - scores[q]) > 1e-4 for q in own):
            sys.exit(f"{master.stem}: the graders disagree on {student}:\n{own}\n{scores}")
