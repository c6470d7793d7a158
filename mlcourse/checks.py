"""The assertions that tests are written with. They own the wording of every failure."""

import copy
import inspect
import linecache
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

import numpy as np

SEED = 0  # `autograder audit --seeds` varies it, to show that no verdict is luck.
_FRESH = (np.ndarray, list, tuple, dict)


class Unanswered(AssertionError):
    """The exercise has not been attempted."""


class Crashed(AssertionError):
    """The student's function raised an exception."""


class Malformed(AssertionError):
    """The result has the wrong type or shape."""


class Wrong(AssertionError):
    """The result has the right form and the wrong content."""


def seeded(stream: int) -> np.random.Generator:
    """Return a generator for a test's inputs."""
    return np.random.default_rng([SEED, stream])


def call(function: Callable[..., Any] | None, /, **inputs: Any) -> "Result":
    """Call a student's function on copies of `inputs`, passed by position in the order given."""
    name = _name_in_test(function)
    if not callable(function):
        raise Unanswered(f"{name}: not defined yet. Run the cell that defines it.")
    passed = [copy.deepcopy(v) if isinstance(v, _FRESH) else v for v in inputs.values()]
    try:
        returned = function(*passed)
    except NotImplementedError:
        returned = None
    except Exception as error:
        report = _Report(
            f"{name}: crashed.",
            {"Input": inputs, "Error": f"{type(error).__name__}: {error}", "At": own_line(error)},
            "Call it on this input in a new cell, and print what that line works with.",
        )
        raise Crashed(report) from error
    if returned is None or returned is ...:
        raise Unanswered(f"{name}: not answered yet (it returns nothing). Write it, run its cell.")
    return Result(name, returned, inputs, passed)


def answer(value: Any) -> "Result":
    """Wrap a value that the student assigned to a name."""
    name = _name_in_test(value)
    parts = value.values() if isinstance(value, dict) else [value]
    if value is None or any(part is ... for part in parts):
        raise Unanswered(f"{name}: not answered yet. Replace the dots and run the cell.")
    return Result(name, value)


def own_line(error: BaseException) -> str:
    """Return the last line of the student's own code that ran before `error`."""
    line = getattr(error, "student_line", "")  # Set where the code ran in another process.
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__") == "__main__":
            line = f"line {number}: {linecache.getline(frame.f_code.co_filename, number).strip()}"
    return line or "the call itself. Keep the parameters that the exercise lists."


@dataclass(frozen=True)
class Result:
    """What a student's code gave, with the claims that a test can make about it."""

    name: str
    value: Any
    inputs: dict[str, Any] = field(default_factory=dict)
    passed: list[Any] = field(default_factory=list)

    def equals(self, expected: Any, advice: str, *, rtol: float = 1e-7, atol: float = 1e-9) -> None:
        """Compare type, then shape, then value, through tuples, dicts and lists of arrays."""
        if isinstance(expected, dict):
            for key, part in expected.items():
                self.item(key).equals(part, advice, rtol=rtol, atol=atol)
        elif isinstance(expected, tuple) or _is_list_of_arrays(expected):
            for result, part in zip(self.parts(len(expected)), expected):
                result.equals(part, advice, rtol=rtol, atol=atol)
        elif isinstance(expected, str):
            if self.text() != expected.casefold():
                self._fail(Wrong, "wrong value", expected, advice)
        else:
            wanted = np.asarray(expected, dtype=float)
            got = self.array(*wanted.shape, finite=False)
            if not np.allclose(got, wanted, rtol, atol, equal_nan=True):
                self._fail(Wrong, "wrong value", expected, advice)

    def require(self, holds: Any, expected: str, advice: str) -> None:
        """Fail unless `holds`. `expected` states the property in words."""
        if not holds:
            self._fail(Wrong, "not what the exercise asks for", expected, advice)

    def diagnose(self, mistaken: Any, expected: Any, advice: str) -> None:
        """Fail with `advice` if the result is `mistaken`, the value of one particular slip."""
        try:
            self.equals(mistaken, advice)
        except (Wrong, Malformed):
            return
        self._fail(Wrong, "wrong value", expected, advice)

    def keeps_inputs(self) -> None:
        """Fail if the call changed an array, list or dict that it was given."""
        for (name, before), after in zip(self.inputs.items(), self.passed):
            if isinstance(before, _FRESH) and not _identical(before, after):
                advice = "`+=` and assigning to a slice change the caller's array. Work on a copy."
                self._fail(Wrong, f"changed its input {name}", f"{name} left as it was", advice)

    def array(self, *shape: int | None, finite: bool = True) -> np.ndarray:
        """Return the result as floats of this shape; None stands for any length."""
        wanted = f"shape {shape}".replace("None", "any") if shape else "one number"
        got = _numbers(self.value)
        if got is None:
            advice = "Return plain numbers or a NumPy array."
            self._fail(Malformed, f"wrong type ({type(self.value).__name__})", wanted, advice)
        if got.ndim != len(shape) or any(n not in (None, m) for n, m in zip(shape, got.shape)):
            advice = "Print the shape at each step: (n,), (n, 1) and (1, n) are three things."
            self._fail(Malformed, f"wrong shape {got.shape}", wanted, advice)
        if finite and not np.isfinite(got).all():
            advice = "Look for a division by zero or an overflow."
            self._fail(Wrong, "holds NaN or infinity", "finite numbers", advice)
        return got

    def number(self) -> float:
        """Return the result as one finite float."""
        return float(self.array())

    def indices(self, *shape: int | None) -> np.ndarray:
        """Return the result as integers of this shape, fit to index an array."""
        got = self.array(*shape)
        if got.size and np.asarray(self.value).dtype.kind not in "iu":
            self._fail(Malformed, "wrong type", "integers", "Floats and booleans are not indices.")
        return got.astype(int)

    def text(self) -> str:
        """Return the result as a string, trimmed and in lower case."""
        if not isinstance(self.value, str):
            self._fail(Malformed, "wrong type", "a string", "Put your answer in quotes.")
        return str(self.value).strip().casefold()

    def parts(self, count: int) -> list["Result"]:
        """Split a result of `count` values."""
        value = self.value
        is_sequence = isinstance(value, tuple | list) or getattr(value, "ndim", 0) > 0
        if not is_sequence or len(value) != count:
            advice = "Return them in the order that the exercise lists."
            self._fail(Malformed, "wrong number of values", f"{count} values", advice)
        return [replace(self, name=f"{self.name}[{i}]", value=v) for i, v in enumerate(value)]

    def item(self, key: Any) -> "Result":
        """Take one entry of a dict."""
        if not isinstance(self.value, dict) or key not in self.value:
            advice = "Keep the keys that the exercise lists."
            self._fail(Malformed, "an entry is missing", f"a dict with the key {key!r}", advice)
        return replace(self, name=f"{self.name}[{key!r}]", value=self.value[key])

    def _fail(self, kind: type[Exception], problem: str, expected: Any, advice: str) -> NoReturn:
        rows = {"Input": self.inputs} if self.inputs else {}
        rows |= {"Returned": self.value, "Expected": expected}
        raise kind(_Report(f"{self.name}: {problem}.", rows, advice))


@dataclass
class _Report:
    """A failure's text, worded only when somebody reads it."""

    headline: str
    rows: dict[str, Any]
    advice: str

    def __str__(self) -> str:
        lines = [self.headline]
        for label, value in self.rows.items():
            if label == "Input":
                text = ", ".join(f"{name}={_show(part)}" for name, part in value.items())
            else:
                text = value if isinstance(value, str) else _show(value)
            lines.append(f"  {label:<9} {text}")
        return "\n".join([*lines, f"  {self.advice}"])


def _show(value: Any, depth: int = 4) -> str:
    if isinstance(value, np.ndarray | np.generic):
        if value.size > 48:
            return f"(array of shape {value.shape}, from {_show(value.ravel()[:4])})"
        value = value.tolist()
    if isinstance(value, dict | list | tuple) and (depth == 0 or len(value) > 48):
        return f"({type(value).__name__} of {len(value)} items)"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{k!r}: {_show(v, depth - 1)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        parts = ", ".join(_show(part, depth - 1) for part in value)
        return f"[{parts}]" if isinstance(value, list) else f"({parts})"
    if isinstance(value, np.random.Generator):
        return "(a random generator)"
    if callable(value):
        return f"(the function {getattr(value, '__name__', '').strip('<>')})"
    return f"{value:.10g}" if isinstance(value, float) else repr(value)[:300]


def _numbers(value: Any) -> np.ndarray | None:
    if not isinstance(value, int | float | list | tuple | range | np.ndarray | np.generic):
        return None
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def _identical(a: Any, b: Any) -> bool:
    if isinstance(a, dict):
        return isinstance(b, dict) and _identical(list(a.items()), list(b.items()))
    if isinstance(a, list | tuple):
        return isinstance(b, list | tuple) and len(a) == len(b) and all(map(_identical, a, b))
    return np.array_equal(
        a, b, equal_nan=np.asarray(a).dtype.kind == np.asarray(b).dtype.kind == "f"
    )


def _is_list_of_arrays(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(part, np.ndarray) for part in value)


def _name_in_test(value: Any) -> str:
    """A missing name reaches a test as None, so take the name from the test's own parameter."""
    frame = inspect.currentframe()
    assert frame and frame.f_back and frame.f_back.f_back
    names = (name for name, local in frame.f_back.f_back.f_locals.items() if local is value)
    return next(names, "your answer")
