"""The warm process. It imports the libraries once, and forks a confined copy for each request.

It is a new interpreter with an empty environment, and learns nothing but the public release.
"""

import gc
import importlib.metadata
import os
import shutil
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import msgspec

from autograder.errors import Refusal
from autograder.sandbox import randomness, shell
from autograder.sandbox.channel import Call, Channel
from autograder.sandbox.confinement import Confinement
from autograder.sandbox.peer import Peer
from autograder.sandbox.runner import Runner
from autograder.sandbox.setup import GREETING_SIZE, SERVICES, Setup


class _StudentSide(Peer):
    reported = (BaseException,)

    def __init__(self, link: socket.socket) -> None:
        super().__init__(Channel(link))
        self._printed = sys.stdout = shell.Printed()
        sys.stderr = shell.Printed()

    def take_printed(self) -> str:
        return self._printed.take()

    def serve(self, runner: Runner) -> NoReturn:
        for service in SERVICES:
            self.lend(getattr(runner, service, None) or getattr(randomness, service))
        while True:
            call = self._channel.receive()
            assert isinstance(call, Call)
            self.answer(call)


def main() -> None:
    control, home = socket.socket(fileno=int(sys.argv[1])), Path(sys.argv[2])
    try:
        namespace = shell.prepare()
        if message := sys.stdin.buffer.read():
            _fork_on_request(control, home, msgspec.msgpack.decode(message, type=Setup), namespace)
    finally:
        shutil.rmtree(home, ignore_errors=True)  # Also when the judges were killed.
    os._exit(0)


def _fork_on_request(
    control: socket.socket, home: Path, setup: Setup, namespace: dict[str, Any]
) -> None:
    """Fork for each socket that arrives on `control`, until every judge has gone."""
    runner = Runner(namespace, setup.provided, (setup.seed, setup.seed_variable))
    runner.preload(setup.starters)
    _finish_warming()
    confinement: Confinement | Refusal
    try:
        secrets = [Path(os.fsdecode(secret)) for secret in setup.secrets]
        confinement = Confinement(setup.mode, setup.limits, home / "files", secrets)
    except Refusal as refusal:
        confinement = refusal
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    parent = os.getpid()
    while links := socket.recv_fds(control, 1, 1)[1]:
        if os.fork() == 0:
            try:
                control.close()
                _serve_one(socket.socket(fileno=links[0]), confinement, runner, home, parent)
            finally:
                os._exit(0)
        os.close(links[0])


def _finish_warming() -> None:
    """Fill the caches whose sources a fork may not read, and keep memory shared after forking."""
    with suppress(ImportError):
        importlib.import_module("no such module")  # Lists every folder on the path.
    importlib.metadata.version("numpy")
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.switch_backend("agg")
    if parallel := sys.modules.get("sklearn.utils.parallel"):
        parallel._get_threadpool_controller()
    if validation := sys.modules.get("sklearn.utils.validation"):
        validation.check_X_y([[0.0]], [0])  # The first call looks through every package.
    gc.freeze()


def _serve_one(
    link: socket.socket, confinement: Confinement | Refusal, runner: Runner, home: Path, parent: int
) -> None:
    scratch = os.fsdecode(link.recv(GREETING_SIZE))
    greeting: Any = os.getpid()
    try:
        if isinstance(confinement, Refusal):
            raise confinement
        _move_into(scratch, home / "files")
        confinement.enter(scratch, parent)
    except (Refusal, OSError) as error:
        greeting = error
    link.sendall(str(greeting).encode())
    if isinstance(greeting, int):
        _StudentSide(link).serve(runner)


def _move_into(scratch: str, files: Path) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.chdir(scratch)
    for name in os.listdir(files):
        os.symlink(files / name, name)
    sys.path.insert(0, scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
    nothing = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):
        os.dup2(nothing, standard)
