"""Runs and times the real commands."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from autograder.judge.pool import cores
from autograder.judge.warm import ONE_THREAD

Command = Sequence[object]
_BIN = Path(sys.executable).parent
_ENVIRONMENT = os.environ | ONE_THREAD | {"PATH": f"{_BIN}{os.pathsep}{os.environ['PATH']}"}


class Failed(Exception):
    """A command ended with an error."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # The peak of the largest process.


def run(command: Command, folder: Path) -> Cost:
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(words, cwd=folder, env=_ENVIRONMENT, stdout=log, stderr=log)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            raise Failed(f"{' '.join(words)} failed:\n{log.read().decode()[-3000:]}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def on_every_core(jobs: Sequence[tuple[Command, Path]]) -> float:
    """Return the seconds that the jobs take when no core ever has to wait for the last one."""
    lanes = min(cores(), len(jobs))
    with ThreadPoolExecutor(lanes) as pool:
        return sum(cost.seconds for cost in pool.map(lambda job: run(*job), jobs)) / lanes
