"""`check` and `submit`, as the student sees them."""

import os
from pathlib import Path

from mlcourse.handin import check
from mlcourse.handin.lesson import Problem, Work
from mlcourse.handin.run import INSIDE, Run, run
from mlcourse.handin.upload import write_upload


def check_notebook(path: Path, seconds: int, live: bool) -> bool:
    """Return whether every required question is passed or written."""
    work = _read(path)
    stale = list(check.staleness(work))
    result = _run(work, seconds, live)
    _warn([*check.warnings(work, result), *stale])
    return check.is_finished(check.standings(work, result))


def submit_notebook(path: Path, seconds: int, live: bool) -> None:
    """The zip is written first, so that nothing which follows can cost the hand-in."""
    work = _read(path)
    upload = write_upload(work)
    warnings = list(check.staleness(work))
    try:
        result = _run(work, seconds, live)
        warnings = [*check.warnings(work, result), *warnings]
        from mlcourse.handin.writeup import write_up

        write_upload(work, write_up(work, result))
        print(f"\nYour answers as a PDF, to read over: {upload.with_suffix('.pdf')}")
    except (Exception, KeyboardInterrupt) as error:
        cause = str(error).strip().split("\n")[0] or "you interrupted it"
        warnings.append(f"The PDF was not written ({cause}). Your notebook is in the zip, whole.")
    _warn(warnings)
    print(f"\n📦 Upload this file: {upload}")


def _read(path: Path) -> Work:
    if INSIDE in os.environ:
        raise Problem("This notebook is being checked already.")
    return Work.read(path)


def _run(work: Work, seconds: int, live: bool) -> Run:
    def progress(done: int, total: int) -> None:
        if live:
            print(f"Step {done} of {total}", end="\r", flush=True)

    saved = check.clock(work.path.stat().st_mtime)
    print(f"Running {work.path.name}, as saved at {saved}, in a fresh kernel.", flush=True)
    result = run(work, seconds, progress)
    print(" " * 20 if live else "", *check.listing(check.standings(work, result)), sep="\n")
    return result


def _warn(warnings: list[str]) -> None:
    if warnings:
        print("", *(f"⚠️ {warning}" for warning in warnings), sep="\n")
