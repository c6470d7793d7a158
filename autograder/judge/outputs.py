"""What an answer gave to a question's tests: the fingerprint by which a mistake is recognised."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.sandbox.peer import builtin_name

_KEPT = 100


class Outputs:
    def __init__(self) -> None:
        self._values: list[Any] = []

    @property
    def blank(self) -> bool:
        return all(value is None or value is ... for value in self._values)

    def record(self, value: Any) -> None:
        if len(self._values) < _KEPT:
            self._values.append(value)

    def record_call(self, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        try:
            value = function(*args, **kwargs)
        except Exception as error:
            self.record(builtin_name(error))
            raise
        self.record(value)
        return value

    def match(self, other: "Outputs") -> bool:
        return _alike(self._values, other._values)


def _alike(a: Any, b: Any) -> bool:
    """Compare up to rounding and container type, no deeper than the trusted `a` goes."""
    if isinstance(a, dict):
        return isinstance(b, dict) and a.keys() == b.keys() and all(_alike(a[k], b[k]) for k in a)
    if isinstance(a, list | tuple):
        is_sequence = isinstance(b, list | tuple) or getattr(b, "ndim", 0) > 0
        return is_sequence and len(a) == len(b) and all(map(_alike, a, b))
    if callable(a):
        return callable(b)
    try:
        if isinstance(a, int | float | np.number | np.ndarray) and not isinstance(b, range):
            return np.shape(a) == np.shape(b) and np.allclose(a, b, 1e-6, 1e-9, equal_nan=True)
        return bool(a == b)
    except (TypeError, ValueError, OverflowError):
        return False
