"""The judge's end of one sandbox: a fork with its scratch folder."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil

from autograder.errors import Refusal
from autograder.judge.meter import TICK, Meter, Stopped
from autograder.judge.warm import WarmProcess
from autograder.sandbox import confinement
from autograder.sandbox.channel import Broken, Channel, Failure
from autograder.sandbox.peer import Peer
from autograder.sandbox.setup import GREETING_SIZE, SERVICES


class Fork(Peer):
    """Nothing that comes from it is trusted, and nothing is unpickled."""

    def __init__(self, warm: WarmProcess, meter: Meter, quote: Callable[[int, int], str]) -> None:
        """`quote(cell, line)` words a place in the submission from the judge's own copy."""
        self._quote = quote
        self.stopped: Stopped | None = None
        self._scratch = tempfile.mkdtemp(dir=warm.home)
        self._link = warm.fork()
        self._link.sendall(os.fsencode(self._scratch))
        greeting = self._link.recv(GREETING_SIZE).decode()
        if not greeting.isdigit():
            raise Refusal(f"The sandbox did not start. {greeting}")
        self._process = psutil.Process(int(greeting))
        meter.follow(self._process)
        self._link.settimeout(TICK)
        super().__init__(Channel(self._link, meter.watch))

    def ask(self, service: str, *args: Any) -> Any:
        return self.call(SERVICES.index(service), args, {})

    def call(self, function: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Call the student's code. Functions among the arguments expire when it returns."""
        lent_before = len(self._lent)
        try:
            if not self.stopped:
                return super().call(function, args, kwargs)
        except Broken:
            self.stopped = Stopped("crashed or ended Python")
        except MemoryError:
            self.stopped = Stopped("ran out of memory")
        except Stopped as stop:
            self.stopped = stop
        finally:
            while len(self._lent) > lent_before:
                self._lent.popitem()
        raise self.stopped

    def rebuild(self, failure: Failure) -> BaseException:
        error = super().rebuild(failure)
        vars(error)["student_line"] = self._quote(failure.cell, failure.line)
        return error

    def close(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self._process.kill()
        self._link.close()
        for path in confinement.litter(self._scratch):
            try:
                shutil.rmtree(path)
            except (OSError, RecursionError):  # A file, or folders made too deep or closed.
                if os.geteuid():
                    subprocess.run(["chmod", "-R", "u+rwx", path], capture_output=True)
                subprocess.run(["rm", "-rf", path], capture_output=True)
