"""The commands for those who edit lessons."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.assignment import lessons
from autograder.cli.arguments import Jobs, Lessons, NoSandbox
from autograder.judge.options import Options

commands = typer.Typer()


@commands.command()
def release(
    lesson: Lessons = None,
    out: Annotated[Path, typer.Option(help="Where the bundles go.")] = Path("dist"),
    check: Annotated[bool, typer.Option("--check", help="Only fail on drift or a leak.")] = False,
) -> None:
    """Rewrite notebooks/, and build the student bundle and the staff copies."""
    from autograder.release import build

    print(build.release(_masters(lesson), out, check))


@commands.command()
def audit(
    lesson: Lessons = None,
    seeds: Annotated[int, typer.Option(min=1, help="Repeat with this many test seeds.")] = 1,
    mutants: Annotated[bool, typer.Option("--mutants", help="List unnoticed edits too.")] = False,
    jobs: Jobs = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Prove the tests: reference full, blank zero, mistakes caught, alternatives accepted."""
    from autograder.assignment.master import load
    from autograder.audit.audit import audit
    from autograder.judge.pool import Pool

    failed = False
    for master in _masters(lesson):
        with Pool(Options(jobs, confined=not no_sandbox)) as pool:
            pool.start(assignment := load(master), [master])
            findings = audit(assignment, pool, seeds, mutants)
        mistakes = sum(bool(variant.hint) for variant in assignment.variants)
        print(
            f"{assignment.name}: {'FAILED' if findings.faults else 'passed'} with "
            f"{len(assignment.coded)} coded questions, {mistakes} mistakes and "
            f"{len(assignment.variants) - mistakes} alternatives."
        )
        if findings.mutants:
            print(f"  {len(findings.survivors)} of {findings.mutants} mutants earn full marks.")
        for line in findings.faults + sorted(findings.survivors):
            print(f"  {line}")
        failed |= bool(findings.faults)
    raise typer.Exit(int(failed))


def _masters(names: list[str] | None) -> list[Path]:
    return [lessons.find_master(name) for name in names] if names else lessons.all_masters()
