"""Keeps grades.csv, the feedback and the report in step with the marks."""

import subprocess
import sys
import threading
from pathlib import Path

from autograder.gradebook.book import Gradebook
from autograder.reports.outputs import write_outputs

IDLE_SECONDS = 15


class Refresher:
    """Rewrites the files when marking pauses, in a process of its own so that no page waits."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._timer: threading.Timer | None = None
        self._changes = self._written = 0
        self.error = ""

    @property
    def is_current(self) -> bool:
        return self._written == self._changes

    def changed(self) -> None:
        with self._lock:
            self._changes += 1
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(IDLE_SECONDS, self.refresh)
            self._timer.daemon = True
            self._timer.start()

    def refresh(self) -> None:
        changes = self._changes
        command = [sys.executable, "-P", "-m", __name__, str(self._folder)]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            self.error = done.stderr.strip().rpartition("\n")[2] or "the process was stopped"
        else:
            self.error, self._written = "", max(self._written, changes)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        _write(self._folder)


def _write(folder: Path) -> None:
    with Gradebook(folder) as book:
        write_outputs(book)


if __name__ == "__main__":
    _write(Path(sys.argv[1]))
