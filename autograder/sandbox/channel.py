"""Size-limited messages over a socket."""

import socket
from collections.abc import Callable
from typing import Any

import msgspec

from autograder.sandbox.wire import CannotCross

MAX_MESSAGE = 128 * 2**20


class Broken(BaseException):
    """The other side has gone, or sent something that is no message."""


class Call(msgspec.Struct, tag=0, array_like=True):
    function: int
    arguments: Any


class Failure(msgspec.Struct, array_like=True):
    """An exception. `cell` and `line` count from 1, and are 0 if no cell was running."""

    name: str
    builtin: str
    message: str
    cell: int = 0
    line: int = 0


class Reply(msgspec.Struct, tag=1, array_like=True):
    changes: list[Any]
    value: Any
    failure: Failure | None = None
    printed: str = ""


_DECODER = msgspec.msgpack.Decoder(Call | Reply)


class Channel:
    """`watch(waited)` is called as bytes move, and each time that the socket's timeout passes."""

    def __init__(self, link: socket.socket, watch: Callable[[bool], None] = lambda _: None) -> None:
        self._link, self._watch = link, watch
        self._buffer = bytearray()

    def send(self, message: Call | Reply) -> None:
        body = msgspec.msgpack.encode(message)
        if len(body) > MAX_MESSAGE:
            raise CannotCross(f"a value of more than {MAX_MESSAGE >> 20} MB")
        rest = memoryview(len(body).to_bytes(4) + body)
        while rest:
            rest = rest[self._patiently(self._link.send, rest) :]

    def receive(self) -> Call | Reply:
        size = int.from_bytes(self._take(4))
        if size > MAX_MESSAGE:
            raise Broken
        try:
            return _DECODER.decode(self._take(size))
        except (msgspec.DecodeError, ValueError, RecursionError, OverflowError) as error:
            raise Broken from error

    def _take(self, size: int) -> bytearray:
        while len(self._buffer) < size:
            self._buffer += self._patiently(self._link.recv, 65536)
        taken = self._buffer[:size]
        del self._buffer[:size]
        return taken

    def _patiently(self, move: Callable[[Any], Any], argument: Any) -> Any:
        while True:
            try:
                moved = move(argument)
            except TimeoutError:
                self._watch(True)
                continue
            except OSError as error:
                raise Broken from error
            if not moved:
                raise Broken
            self._watch(False)
            return moved
