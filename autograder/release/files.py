"""A release is a mapping from relative paths to bytes. This makes and inspects them."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from mlcourse.answers import fingerprint
from mlcourse.notebook import parse

Files = dict[str, bytes]


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """Zip without dates, in a fixed order. A file that starts with `#!` is executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            packed = name.endswith((".npz", ".zip"))
            archive.writestr(entry, content, zipfile.ZIP_STORED if packed else zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def under(folder: str, files: Mapping[str, bytes]) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def joined(parts: Iterable[Files]) -> Files:
    return {name: content for part in parts for name, content in part.items()}


def read_tree(folder: Path) -> Files:
    """Return the files below `folder`, without caches and hidden files."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if not any(part.startswith((".", "__pycache__")) for part in path.parts)
    }


def stale(root: Path, files: Mapping[str, bytes], owned: Iterable[str]) -> list[str]:
    """Return what is left from an earlier release in the folders that hold nothing else."""
    present = (name for folder in owned for name in under(folder, read_tree(root / folder)))
    return [name for name in present if name not in files]


def edited_notebooks(root: Path, names: Iterable[str]) -> Iterator[Path]:
    """Yield the notebooks among `names` whose cells are no longer as they were released."""
    for path in (root / name for name in names if name.endswith(".ipynb")):
        if path.is_file() and not _is_as_released(path.read_bytes()):
            yield path


def _is_as_released(content: bytes) -> bool:
    try:
        notebook = parse(content)
        return bool(
            notebook["metadata"]["mlcourse"]["fingerprint"] == fingerprint(notebook["cells"])
        )
    except (ValueError, KeyError, TypeError):
        return False
