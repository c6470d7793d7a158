"""The course's data. Nothing is downloaded."""

from functools import cache
from typing import Literal

import numpy as np

from mlcourse import DATA


def mnist(
    part: Literal["train", "test"], *, negative: int, positive: int, rows: slice = slice(None)
) -> tuple[np.ndarray, np.ndarray]:
    """Return the images of two digits among `rows` of an official MNIST file, in file order.

    The images are (n, 784) pixels from 0 to 255, row by row. The labels are -1 or +1.
    """
    images, digits = _read(f"{part}_images")[rows], _read(f"{part}_labels")[rows]
    keep = (digits == negative) | (digits == positive)
    return images[keep].reshape(-1, 784).astype(float), np.where(digits[keep] == positive, 1, -1)


@cache
def _read(name: str) -> np.ndarray:
    with np.load(DATA / "mnist.npz") as arrays:
        return arrays[name]
