"""Starts the warm process, and asks it for forks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from autograder.assignment.lessons import PACKAGE
from autograder.assignment.model import Assignment
from autograder.sandbox.setup import Limits, Mode, Setup
from mlcourse.answers import is_answer

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_ENVIRONMENT = ONE_THREAD | {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "agg",
    "JOBLIB_MULTIPROCESSING": "0",
    "MALLOC_ARENA_MAX": "2",
}
_INHERITED = ("HOME", "PATH", "LD_LIBRARY_PATH", "MPLCONFIGDIR", "OPENBLAS_CORETYPE")
# It runs this very copy of the package, however that came to be on our path.
_START = f"""import sys
sys.path.insert(0, {str(PACKAGE.parent)!r})
import autograder, mlcourse
del sys.path[0]
from autograder.sandbox.warm import main
main()"""


class WarmProcess:
    """Starts importing at once. It ends, and clears its folder, when all who hold it have gone."""

    def __init__(self) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        self.home.chmod(0o711)
        self._control, theirs = socket.socketpair()
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, str(theirs.fileno()), str(self.home)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                cwd=self.home,
                env=environment | _ENVIRONMENT | {"IPYTHONDIR": str(self.home / "ipython")},
                start_new_session=True,
            )

    def set_up(
        self, assignment: Assignment, mode: Mode, limits: Limits, secrets: Sequence[Path]
    ) -> None:
        """Tell it the public part of the assignment, and nothing else."""
        write_files(self.home / "files", assignment.files, 0o755)
        code = [cell for cell in assignment.blank["cells"] if cell["cell_type"] == "code"]
        setup = Setup(
            mode,
            limits,
            secrets=[os.fsencode(path.resolve()) for path in secrets],
            provided=[cell["source"] for cell in code if not is_answer(cell)],
            starters=[cell["source"] for cell in code if is_answer(cell)],
            seed=assignment.seed,
            seed_variable=assignment.seed_variable,
        )
        assert self._process.stdin
        with self._process.stdin as pipe:
            pipe.write(msgspec.msgpack.encode(setup))

    def fork(self) -> socket.socket:
        """Return a socket to a new fork."""
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [b"+"], [theirs.fileno()])
        return ours

    def close(self) -> None:
        self._control.close()
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()
        shutil.rmtree(self.home, ignore_errors=True)


def write_files(folder: Path, files: dict[str, bytes], mode: int) -> None:
    """Make `folder` with these files. Whatever the umask, `mode` alone says who may read them."""
    umask = os.umask(0o022)
    try:
        folder.mkdir(mode, exist_ok=True)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    finally:
        os.umask(umask)
