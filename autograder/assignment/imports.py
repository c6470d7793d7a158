"""Otter and Jupytext import much that reading a master never uses. That is half of a cold start."""

import importlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any


class _Postponed(ModuleType):
    """Imports the real module when it is first used."""

    def __getattr__(self, name: str) -> Any:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(importlib.import_module(self.__name__), name)


@contextmanager
def sparing(postponed: Iterable[str] = (), absent: Iterable[str] = ()) -> Iterator[None]:
    """Imports in this block get some modules only when they use them, and others not at all."""
    stand_ins: dict[str, Any] = {n: _Postponed(n) for n in postponed} | dict.fromkeys(absent)
    for name, stand_in in stand_ins.items():
        sys.modules.setdefault(name, stand_in)
    try:
        yield
    finally:
        for name, stand_in in stand_ins.items():
            if name in sys.modules and sys.modules[name] is stand_in:
                del sys.modules[name]
