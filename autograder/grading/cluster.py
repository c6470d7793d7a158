"""`--scheduler`: the same judges as on one machine, started by the workers of a Dask cluster."""

import os
import sys
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from msgspec import json

from autograder.assignment.model import Assignment
from autograder.errors import Refusal
from autograder.grading import hashes, node
from autograder.judge.job import Job
from autograder.judge.options import Options
from autograder.judge.pool import Key
from autograder.judge.results import GraderError, Result

try:
    import distributed
except ImportError as error:
    raise Refusal('--scheduler needs Dask: install this package as ".[cluster]".') from error


class Cluster:
    """Used like a `Pool`. Dask gives a lost worker's submissions to the others."""

    def __init__(self, options: Options) -> None:
        self._options, self._run = options, uuid.uuid4().hex
        self.started = False
        self.remarks: list[str] = []
        try:
            self._client = distributed.Client(options.scheduler, timeout=20, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise Refusal(f"No Dask scheduler answers at {options.scheduler}: {error}") from error

    def start(self, assignment: Assignment, secrets: Sequence[Path] = ()) -> None:
        paths = [os.fsencode(path.resolve()) for path in secrets]
        orders = node.Orders(
            assignment, replace(self._options, jobs=1), paths, hashes.engine_hash()
        )
        # As a task, unlike scattered data, it outlives the workers that hold it.
        self._orders = self._client.submit(bytes, json.encode(orders), pure=False)
        self.started = True
        if not self._client.nthreads():
            print(f"Waiting for a worker to join {self._options.scheduler}.", file=sys.stderr)

    def grade(self, jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, Result | GraderError]]:
        waiting, keys = iter(jobs), dict[object, Key]()
        running = distributed.as_completed(loop=self._client.loop)
        while True:
            room = 4 * (self._options.jobs or sum(self._client.nthreads().values()) or 1)
            for key, job in islice(waiting, max(0, room - len(keys))):
                arguments = self._run, self._orders, json.encode(job)
                future: distributed.Future = self._client.submit(node.judge, *arguments, pure=False)
                running.add(future)
                keys[future.key] = key
            if not keys:
                return
            for future in running.next_batch():
                yield keys.pop(future.key), _outcome(future)

    def close(self) -> None:
        with suppress(Exception):  # The cluster may have gone. Idle nodes end by themselves.
            self._client.run(node.dismiss, self._run, on_error="ignore")
        self._client.close()


def _outcome(future: distributed.Future) -> Result | GraderError:
    if future.cancelled():
        raise Refusal("The scheduler has gone. What was finished is safe: run the command again.")
    try:
        outcome = json.decode(future.result(), type=node.Outcome)
    except Exception as error:
        return GraderError(f"the cluster could not run it: {error!r}")
    return outcome.result or outcome.error or GraderError("a worker gave no result")
