"""Plain data as trees that MessagePack can carry. Decoding a tree never runs the sender's code."""

import math
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, Protocol

import numpy as np

MAX_DEPTH = 100
MAX_ITEMS = 5_000_000  # Counting a shared part each time that it appears.

_DTYPE = re.compile(r"[<>|](b1|[iufcSU][1-9]\d{0,5}|[mM]8(\[\w{1,2}\])?)")
_BIT_GENERATORS = ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
_RANDOM = (np.random.Generator, np.random.RandomState)
_MUTABLE = (list, dict, set, np.ndarray, *_RANDOM)
_FROZEN: dict[str, tuple[type, Callable[[Any], Any], Callable[..., Any]]] = {
    # tag: (type, its parts, how to rebuild it from them)
    "tuple": (tuple, lambda v: v, lambda *parts: parts),
    "frozenset": (frozenset, lambda v: v, lambda *parts: frozenset(parts)),
    "complex": (complex, lambda v: (v.real, v.imag), complex),
    "range": (range, lambda v: (v.start, v.stop, v.step), range),
    "slice": (slice, lambda v: (v.start, v.stop, v.step), slice),
    "fraction": (Fraction, lambda v: v.as_integer_ratio(), lambda a, b: Fraction(a, b)),
    "decimal": (Decimal, lambda v: (str(v),), Decimal),
    "dots": (type(...), lambda v: (), lambda: ...),
    "int": (int, lambda v: (hex(v),), lambda text: int(text, 16)),
}


class CannotCross(BaseException):
    """A value is not plain data. No `except Exception` in a test may hide that."""


class Functions(Protocol):
    """Callables stay where they are, and cross as handles."""

    def lend(self, function: Callable[..., Any]) -> list[Any]: ...
    def borrow(self, handle: list[Any]) -> Callable[..., Any]: ...


class Table:
    """The mutable values of one call, numbered alike on both sides so that they keep identity."""

    def __init__(self, functions: Functions) -> None:
        self._functions = functions
        self._values: list[Any] = []
        self._numbers: dict[int, int] = {}
        self._received: dict[int, Any] = {}  # How each array and generator arrived.
        self._shared = False

    def encode(self, value: Any, depth: int = 0) -> Any:
        kind = type(value)
        if value is None or kind in (bool, float, bytes) or (kind is int and abs(value) < 2**63):
            return value
        if depth > MAX_DEPTH:
            raise CannotCross(f"a value nested more than {MAX_DEPTH} deep")
        if isinstance(value, np.generic):
            return ["scalar", _array_state(np.asarray(value))]
        if isinstance(value, str):
            return str.encode(value, errors="backslashreplace").decode()
        if isinstance(value, float):
            return float.__float__(value)
        if isinstance(value, _MUTABLE):
            if id(value) in self._numbers:
                return ["same", self._numbers[id(value)]]
            self._add(value)
            return self._state(value, depth)
        for tag, (base, parts, _) in _FROZEN.items():
            if isinstance(value, base):
                return [tag, [self.encode(part, depth + 1) for part in parts(value)]]
        if callable(value):
            return ["function", self._functions.lend(value)]
        raise CannotCross(f"a value of type {kind.__name__}")

    def decode(self, tree: Any, depth: int = 0) -> Any:
        """Rebuild a value. A forged tree gives plain data or an Exception."""
        if tree is None or type(tree) in (bool, int, float, str, bytes):
            return tree
        if depth > MAX_DEPTH + 1 or type(tree) is not list:
            raise ValueError("not a value")
        tag, body = tree
        if tag == "scalar":
            return _array(body).reshape(())[()]
        if tag == "same":
            self._shared = True
            return self._values[body]
        if tag == "function":
            return self._functions.borrow(body)
        if tag in _FROZEN:
            return _FROZEN[tag][2](*[self.decode(part, depth + 1) for part in body])
        if tag == "array":
            self._received[len(self._values)] = body
            return self._add(_array(body))
        value = self._add(_empty(tag, body))
        self._fill(value, body, depth)
        return value

    def changes(self, count: int) -> list[Any]:
        """Return what may have changed in the first `count` values since they arrived."""
        states = ((number, self._state(self._values[number], 0)) for number in range(count))
        return [[n, body] for n, (_, body) in states if body != self._received.get(n)]

    def apply(self, changes: list[Any]) -> None:
        """Make the other side's changes to the values that were sent."""
        for number, body in changes:
            self._fill(self._values[number], body, 0)

    def check_size(self, *values: Any) -> None:
        """Refuse cycles, and shared parts that would take for ever to compare or print."""
        budget, pending = MAX_ITEMS, [*values, *self._values] if self._shared else []
        while pending:
            value = pending.pop()
            if isinstance(value, list | tuple | set | frozenset | dict):
                budget -= len(value)
                pending += value.items() if isinstance(value, dict) else value
            elif isinstance(value, np.ndarray):
                budget -= value.size // 16
            if budget < 0:
                raise CannotCross(f"a value that holds itself, or more than {MAX_ITEMS:,} items")

    def __len__(self) -> int:
        return len(self._values)

    def _add(self, value: Any) -> Any:
        self._numbers[id(value)] = len(self._values)
        self._values.append(value)
        return value

    def _state(self, value: Any, depth: int) -> list[Any]:
        if isinstance(value, np.ndarray):
            return ["array", _array_state(value)]
        if isinstance(value, _RANDOM):
            state: Any
            if isinstance(value, np.random.Generator):
                tag, state = "generator", value.bit_generator.state
                state["seed"] = getattr(value.bit_generator.seed_seq, "state", None)
            else:
                tag, state = "random state", value.get_state(legacy=False)
            return [tag, [state["bit_generator"], Table(self._functions).encode(state)]]
        if isinstance(value, dict):
            return ["dict", [self.encode(x, depth + 1) for item in value.items() for x in item]]
        tag = "list" if isinstance(value, list) else "set"
        return [tag, [self.encode(part, depth + 1) for part in value]]

    def _fill(self, value: Any, body: Any, depth: int) -> None:
        if isinstance(value, np.ndarray):
            content = _array(body)
            value.shape = content.shape
            if value.flags.writeable:
                value[...] = content
        elif isinstance(value, _RANDOM):
            state = Table(self._functions).decode(body[1], depth + 1)
            if not (
                0 <= state["state"].get("pos", 0) <= 624 and 0 <= state.get("buffer_pos", 0) <= 4
            ):
                raise ValueError("a generator's position is out of range")  # NumPy trusts it.
            if isinstance(value, np.random.Generator):
                _reseed(value.bit_generator.seed_seq, state.pop("seed"))
                value.bit_generator.state = state
            else:
                value.set_state(state)
        else:
            parts = [self.decode(part, depth + 1) for part in body]
            value.clear()
            if isinstance(value, list):
                value.extend(parts)
            elif isinstance(value, set):
                value.update(parts)
            else:
                for key, part in zip(parts[::2], parts[1::2]):
                    value[key] = part


def _empty(tag: str, body: Any) -> Any:
    if tag in ("generator", "random state") and body[0] in _BIT_GENERATORS:
        bits = getattr(np.random, body[0])(0)
        return np.random.Generator(bits) if tag == "generator" else np.random.RandomState(bits)
    return {"list": list, "dict": dict, "set": set}[tag]()


def _reseed(sequence: Any, seed: dict[str, Any] | None) -> None:
    """`Generator.spawn` draws on the seed sequence, which is no part of the generator's state."""
    if seed and sequence is not None and repr(seed) != repr(sequence.state):
        if len(repr(seed)) > 10_000 or seed["pool_size"] > 1024:
            raise ValueError("a generator's seed is too large")
        np.random.SeedSequence.__init__(sequence, **seed)


def _array_state(array: np.ndarray) -> list[Any]:
    if type(array) is not np.ndarray:
        if np.ma.is_masked(array):
            raise CannotCross("a masked array")
        array = np.asarray(array)
    if not _DTYPE.fullmatch(array.dtype.str):
        raise CannotCross(f"an array of dtype {array.dtype}")
    return [array.dtype.str, list(array.shape), array.tobytes()]


def _array(body: Any) -> np.ndarray:
    dtype, shape, content = body
    # An empty array may claim any other dimensions, and comparing it would walk them.
    if not _DTYPE.fullmatch(dtype) or math.prod(n or 1 for n in shape) > len(content) + MAX_ITEMS:
        raise ValueError("not an array")
    return np.frombuffer(content, dtype).reshape(shape).copy()
