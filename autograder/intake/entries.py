"""The files of a folder or a zip, behind one interface and within limits."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

MAX_FILE_MB = 200
MAX_UPLOAD_MB = 500  # All of one student's files, unpacked.
MAX_FILES = 20_000  # Of one student.
MAX_NESTING = 3  # Zips within zips, in one student's upload.

_JUNK = re.compile(r"__MACOSX|\._.*|\.DS_Store|Thumbs\.db|desktop\.ini|__pycache__|\.git|\.venv")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


class Unreadable(Exception):
    """One student's upload cannot be used. The text gives the cause in plain words."""


@dataclass(frozen=True)
class Entry:
    """A file, by its path inside the download. An empty folder has no `opener`."""

    parts: tuple[str, ...]
    size: int = 0
    opener: Callable[[], IO[bytes]] | None = None
    danger: str | None = None  # Why the whole upload that holds it is refused.

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    def read(self, size: int | None = None) -> bytes:
        """Return the content, or its first `size` bytes."""
        if size is None and self.size > MAX_FILE_MB << 20:
            raise Unreadable(f"{self.path} is larger than {MAX_FILE_MB} MB")
        try:
            with (self.opener or io.BytesIO)() as file:
                return file.read(self.size if size is None else size)
        except _DAMAGE as error:
            raise Unreadable(f"{self.path} is damaged, locked or encrypted") from error


def folder_entries(
    folder: Path, apart_from: Path | None = None, prefix: tuple[str, ...] = ()
) -> Iterator[Entry]:
    """Links at the top are the instructor's own, and are followed. A student's are not."""
    try:
        children = sorted(folder.iterdir())
    except PermissionError:
        if not prefix:
            raise
        yield Entry((*prefix, ""), danger="the folder cannot be opened")
        return
    if prefix and not children:
        yield Entry((*prefix, ""))
    for child in children:
        parts = (*prefix, _clean(child.name))
        if _JUNK.fullmatch(child.name) or child == apart_from:
            continue
        if (prefix and child.is_symlink()) or not (child.is_dir() or child.is_file()):
            yield Entry(parts, opener=partial(_refuse, f"{'/'.join(parts)} is a link, not a file"))
        elif child.is_dir():
            yield from folder_entries(child, apart_from, parts)
        else:
            yield file_entry(child, parts)


def file_entry(path: Path, parts: tuple[str, ...] = ()) -> Entry:
    return Entry(parts or (_clean(path.name),), path.stat().st_size, partial(path.open, "rb"))


def zip_entries(source: Path | IO[bytes], prefix: tuple[str, ...] = ()) -> list[Entry]:
    try:
        try:
            archive = zipfile.ZipFile(source, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(source)
    except _DAMAGE as error:
        raise Unreadable(f"{'/'.join(prefix) or source} is a damaged or cut-off zip") from error
    entries = []
    for info in archive.infolist():
        name = _clean(info.filename).replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", ".", ".."))
        danger = None
        if ".." in name.split("/") or re.match("/|[A-Za-z]:/", name):
            danger = f"the path {name} leads out of its archive"
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            danger = f"{name} is not compressed in the usual way (deflate)"
        if parts and not name.endswith("/") and not any(map(_JUNK.fullmatch, parts)):
            opener = partial(archive.open, info)
            entries.append(Entry((*prefix, *parts), info.file_size, opener, danger))
    return entries


def unpacked(entries: list[Entry]) -> Iterator[Entry]:
    """Yield one student's files, looking inside zips. Raises Unreadable past a limit."""
    pending, count, size = [(entries, 0)], 0, 0
    for batch, depth in pending:
        count, size = count + len(batch), size + sum(entry.size for entry in batch)
        if danger := next((entry.danger for entry in batch if entry.danger), None):
            raise Unreadable(danger)
        if count > MAX_FILES or size > MAX_UPLOAD_MB << 20:
            raise Unreadable(
                f"the upload holds more than {MAX_FILES:,} files or {MAX_UPLOAD_MB} MB"
            )
        for entry in batch:
            try:
                inner = _inside(entry)
            except Unreadable as error:
                yield Entry(entry.parts, opener=partial(_refuse, str(error)))
                continue
            if inner is None:
                yield entry
            elif depth == MAX_NESTING:
                raise Unreadable(f"{entry.path} is a zip inside {MAX_NESTING} others")
            else:
                pending.append((inner, depth + 1))


def _inside(entry: Entry) -> list[Entry] | None:
    is_zip = entry.name.lower().endswith((".zip", ".ipynb")) and entry.read(2) == b"PK"
    return zip_entries(io.BytesIO(entry.read()), entry.parts) if is_zip else None


def _refuse(cause: str) -> IO[bytes]:
    raise Unreadable(cause)


def _clean(name: str) -> str:
    raw = name.encode(errors="surrogateescape")
    return unicodedata.normalize("NFC", raw.decode(errors="backslashreplace"))
