"""What runs on a Dask worker. Judges must fork, which a worker's threads cannot safely do.

So each thread keeps a node: a process with a `Pool` of one, which speaks JSON a line at a time.
"""

import os
import select
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, json

from autograder.assignment.model import Assignment
from autograder.errors import Refusal
from autograder.grading import hashes
from autograder.judge.job import Job
from autograder.judge.options import Options
from autograder.judge.pool import Pool
from autograder.judge.results import GraderError, Result

IDLE_SECONDS = 60  # A node whose run was killed ends after this long.


class Orders(Struct):
    """All that a node needs, so that workers share no disk."""

    assignment: Assignment
    options: Options
    secrets: list[bytes]
    engine_hash: str


class Outcome(Struct):
    result: Result | None = None
    error: GraderError | None = None


_nodes: dict[tuple[str, int], "subprocess.Popen[bytes]"] = {}  # By run and thread.


def judge(run: str, orders: bytes, job: bytes) -> bytes:
    """The Dask task. It returns an encoded `Outcome`."""
    key = run, threading.get_ident()
    for _ in range(2):  # The first node may have ended while idle.
        opening = [] if key in _nodes else [orders]
        if opening:
            command = [sys.executable, "-P", "-m", __name__]
            _nodes[key] = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        node = _nodes[key]
        assert node.stdin and node.stdout
        with suppress(BrokenPipeError):
            node.stdin.write(b"\n".join([*opening, job, b""]))
            node.stdin.flush()
        if (reply := node.stdout.readline()).endswith(b"\n"):
            return reply
        _nodes.pop(key).communicate()
    return json.encode(Outcome(error=GraderError("a worker's judge died; see that worker's log")))


def dismiss(run: str) -> None:
    for key in [key for key in list(_nodes) if key[0] == run]:
        _nodes.pop(key).terminate()


def _serve(orders: Orders, job: bytes) -> None:
    if orders.engine_hash != hashes.engine_hash():
        raise Refusal("A worker has another version of this package, a library or Python.")
    with Pool(orders.options) as pool:
        pool.start(orders.assignment, [Path(os.fsdecode(secret)) for secret in orders.secrets])
        while job:
            ((_, outcome),) = pool.grade([(None, json.decode(job, type=Job))])
            _reply(Outcome(outcome) if isinstance(outcome, Result) else Outcome(error=outcome))
            is_wanted = select.select([sys.stdin], [], [], IDLE_SECONDS)[0]
            job = sys.stdin.buffer.readline() if is_wanted else b""


def _reply(outcome: Outcome) -> None:
    sys.stdout.buffer.write(json.encode(outcome) + b"\n")
    sys.stdout.flush()


if __name__ == "__main__":
    try:
        _serve(json.decode(sys.stdin.buffer.readline(), type=Orders), sys.stdin.buffer.readline())
    except Refusal as refusal:
        _reply(Outcome(error=GraderError(str(refusal))))
