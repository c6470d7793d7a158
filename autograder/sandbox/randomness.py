"""Makes unseeded random numbers repeat, so that a submission always gets the same score."""

import random
from typing import Any

import numpy as np


def seed_everything(seed: int) -> None:
    """Seed the two global generators, and the entropy that an unseeded new one draws."""
    random.seed(seed)
    np.random.seed(seed)
    vars(np.random.bit_generator)["randbits"] = random.Random(seed).getrandbits


def global_state() -> tuple[Any, ...]:
    return random.getstate(), np.random.get_state()


def set_global_state(state: tuple[Any, ...]) -> None:
    python, numpy = state
    if not 0 <= numpy[2] <= 624:
        raise ValueError("a generator's position is out of range")
    random.setstate(python)
    np.random.set_state(numpy)


def seed_cell(namespace: dict[str, Any], seed: int | None, variable: str | None) -> None:
    """Do what Otter does before each cell of an assignment that has a seed."""
    if seed is not None and variable:
        namespace[variable] = seed
    elif seed is not None:
        random.seed(seed)
        np.random.seed(seed)
