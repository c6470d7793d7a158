"""Writing sets of files, given as a mapping from relative paths to bytes."""

from collections.abc import Mapping
from pathlib import Path

from mlcourse.files import replace_file


def changed(root: Path, files: Mapping[str, bytes]) -> list[str]:
    """Return the files that are missing or different under `root`."""
    return [
        name
        for name, content in files.items()
        if not (root / name).is_file() or (root / name).read_bytes() != content
    ]


def write(root: Path, files: Mapping[str, bytes]) -> None:
    """Replace each file whole, so that an interruption leaves none half written."""
    for name, content in files.items():
        replace_file(root / name, content)
