"""Calls between two processes that behave as they would in one. Both ends use this class."""

import builtins
import itertools
import sys
import traceback
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.sandbox.channel import Broken, Call, Channel, Failure, Reply
from autograder.sandbox.wire import CannotCross, Table

CELL_FILE = "<cell {}>"
_MAX_TEXT = 2000
_KNOWN: dict[str, type[BaseException]] = {
    name: kind
    for name, kind in vars(builtins).items()
    if isinstance(kind, type) and issubclass(kind, Exception) and kind is not ExceptionGroup
} | {"LinAlgError": np.linalg.LinAlgError, "CannotCross": CannotCross}


class Remote:
    """A function on the other side."""

    def __init__(self, peer: "Peer", handle: int, name: str) -> None:
        self.peer, self.handle, self.__name__ = peer, handle, name

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.peer.call(self.handle, args, kwargs)

    def __deepcopy__(self, memo: Any) -> "Remote":
        return self

    def __repr__(self) -> str:
        return f"(the function {self.__name__})"


class Peer:
    """One end of a channel. While it waits for a reply, it answers the other end's calls."""

    # What a function that is called from the other side may raise without ending this process.
    reported: tuple[type[BaseException], ...] = (Exception,)

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._lent: dict[int, Callable[..., Any]] = {}
        self._handles = itertools.count()

    def lend(self, function: Callable[..., Any]) -> list[Any]:
        if isinstance(function, Remote):
            if function.peer is not self:
                raise CannotCross("a function from a process that has ended")
            return [function.handle, None]
        self._lent[handle := next(self._handles)] = function
        return [handle, str(getattr(function, "__name__", "function"))]

    def borrow(self, handle: list[Any]) -> Callable[..., Any]:
        number, name = handle
        return self._lent[number] if name is None else Remote(self, int(number), str(name)[:100])

    def call(self, function: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        table = Table(self)
        self._channel.send(Call(function, [table.encode(args), table.encode(kwargs or None)]))
        while isinstance(message := self._channel.receive(), Call):
            self.answer(message)
        try:
            table.apply(message.changes)
            value = table.decode(message.value)
        except Exception as error:
            raise Broken from error
        table.check_size(value)
        if message.printed:
            sys.stdout.write(message.printed)
        if message.failure:
            raise self.rebuild(message.failure)
        return value

    def answer(self, call: Call) -> None:
        table = Table(self)
        try:
            args, kwargs = (table.decode(tree) for tree in call.arguments)
        except Exception as error:
            raise Broken from error
        table.check_size(args)
        count, value, failure = len(table), None, None
        try:
            value = self._lent.get(call.function, _expired)(*args, **(kwargs or {}))
        except self.reported as error:
            failure = describe(error)
        try:
            changes = table.changes(count)
            self._channel.send(Reply(changes, table.encode(value), failure, self.take_printed()))
        except CannotCross as error:
            self._channel.send(Reply([], None, describe(error)))

    def take_printed(self) -> str:
        return ""

    def rebuild(self, failure: Failure) -> BaseException:
        """Return an exception of the same name, which the same built-in `except` clause catches."""
        name = failure.name if failure.name.isidentifier() else "Exception"
        kind = _exception_class(name[:100], failure.builtin[:100])
        return kind(failure.message[:_MAX_TEXT])


def describe(error: BaseException) -> Failure:
    """Reduce an exception to its name, its text and the last line of a cell that it passed."""
    try:
        message = str(error)[:_MAX_TEXT].encode(errors="backslashreplace").decode()
    except Exception:
        message = ""
    failure = Failure(type(error).__name__, builtin_name(error), message)
    prefix = CELL_FILE.partition("{")[0]
    for frame, line in traceback.walk_tb(error.__traceback__):
        if (file := frame.f_code.co_filename).startswith(prefix):
            failure.cell, failure.line = int(file[len(prefix) : -1]), line or 0
    return failure


def builtin_name(error: BaseException) -> str:
    """Return the nearest class of `error` whose name no student chose."""
    known = (kind.__name__ for kind in type(error).__mro__ if _KNOWN.get(kind.__name__) is kind)
    return next(known, "RuntimeError")


@lru_cache(maxsize=64)
def _exception_class(name: str, builtin: str) -> type[BaseException]:
    plain = {"__init__": BaseException.__init__, "__str__": BaseException.__str__}
    return type(name, (_KNOWN.get(builtin, Exception),), plain)


def _expired(*args: Any, **kwargs: Any) -> None:
    raise RuntimeError("this function was an argument of an earlier call, and has expired")
