"""Text for the terminal."""

from collections.abc import Iterable


def printable(lines: Iterable[str]) -> str:
    """Join lines. Students choose names and error texts, which must not steer the terminal."""
    return "\n".join("".join(c if c.isprintable() else " " for c in line[:400]) for line in lines)
