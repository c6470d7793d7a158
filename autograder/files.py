"""Writing sets of files, given as a mapping from relative paths to bytes."""

from collections.abc import Mapping
from pathlib import Path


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
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.partial")
        partial.write_bytes(content)
        partial.replace(path)
