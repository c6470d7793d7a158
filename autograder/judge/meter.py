"""Holds a fork to its limits from outside, where student code cannot reach the clock."""

import time
from contextlib import suppress

import psutil

from autograder.sandbox.setup import Limits

TICK = 0.05
_PATIENCE = 100  # Wall-clock time, in limits, after which the machine and not the code is at fault.


class Stopped(BaseException):
    """The student's code crashed or passed a limit. The text completes "Your code ..."."""


class Overloaded(BaseException):
    """The machine gave the student's code too little time to judge it."""


class Meter:
    """One submission's account. Waiting for a core costs nothing, so a busy machine is harmless."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self.total = 0.0
        self._process: psutil.Process | None = None
        self.allow(limits.cell_seconds)

    @property
    def exhausted(self) -> bool:
        return self.total > self._limits.total_seconds

    def follow(self, process: psutil.Process) -> None:
        self._process = process

    def allow(self, seconds: float) -> None:
        """Start a step that may take this long."""
        self._allowed, self._spent, self._waits = seconds, 0.0, 0
        self._cpu: float | None = None
        self._next_look = time.monotonic() + TICK

    def watch(self, waited: bool) -> None:
        """Raise Stopped if a limit has been passed. `waited` means that a whole tick was silent."""
        if waited or time.monotonic() > self._next_look:
            self._next_look = time.monotonic() + TICK
            with suppress(psutil.NoSuchProcess):
                self._look(waited)

    def _look(self, waited: bool) -> None:
        process, limits = self._process, self._limits
        assert process
        with process.oneshot():
            cpu, status = sum(process.cpu_times()[:2]), process.status()
            threads = process.num_threads()
        used = cpu - (cpu if self._cpu is None else self._cpu)
        if waited and not used and status == psutil.STATUS_SLEEPING:
            used = TICK
        self._cpu, self._spent, self.total = cpu, self._spent + used, self.total + used
        self._waits += waited
        if self._spent > self._allowed:
            raise Stopped(f"ran for more than {self._allowed:g} seconds")
        if self.exhausted:
            raise Stopped(f"used up the {limits.total_seconds:g} seconds for the whole notebook")
        if threads > limits.threads:
            raise Stopped(f"started more than {limits.threads} threads")
        if _written(process) > limits.disk_mb << 20:
            raise Stopped(f"wrote more than {limits.disk_mb} MB")
        if self._waits * TICK > _PATIENCE * self._allowed:
            raise Overloaded("the machine was too busy to run this submission")


def _written(process: psutil.Process) -> int:
    try:
        counters = process.io_counters()
    except (AttributeError, psutil.AccessDenied):  # Not every system counts them.
        return 0
    return max(counters.write_bytes, counters.write_chars)
