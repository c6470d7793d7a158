"""The files of a folder or a zip, behind one interface and within limits. Nothing is unpacked."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import IO

MAX_FILE_MB = 200  # Of a notebook, or of a student's zip.
MAX_UPLOAD_MB = 500  # Of all of one student's files, unpacked.
MAX_FILES = 20_000  # Of one student.
MAX_NESTING = 3  # Zips within zips, in one student's upload.
MAX_DEPTH = 40  # Folders within folders.

_JUNK = re.compile(
    r"__MACOSX|\._.*|\.DS_Store|Thumbs\.db|desktop\.ini|__pycache__|\.git|\.venv|site-packages"
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)
_TOO_DEEP = f"its folders are nested more than {MAX_DEPTH} deep"
_TOO_MANY = f"the upload holds more than {MAX_FILES:,} files"


class Unreadable(Exception):
    """One student's upload cannot be used. The text gives the cause in plain words."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A file, by its path inside the download. An empty folder is an entry with an empty name."""

    parts: tuple[str, ...]
    size: int = 0
    opener: Callable[[], IO[bytes]] = io.BytesIO
    stamp: str = ""  # Changes whenever the file on disk that holds it is written.
    on_disk: Path | None = None
    fault: str | None = None  # Why it cannot be read.
    danger: str | None = None  # Why the whole upload that holds it is refused.

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def path(self) -> str:
        return "/".join(self.parts).removesuffix("/")

    def read(self, size: int | None = None) -> bytes:
        """Return the content, or its first `size` bytes."""
        if self.fault:
            raise Unreadable(f"{self.path} {self.fault}")
        if size is None and self.size > MAX_FILE_MB << 20:
            raise Unreadable(f"{self.path} is larger than {MAX_FILE_MB} MB")
        try:
            with self.opener() as file:
                return file.read(self.size if size is None else size)
        except _DAMAGE as error:
            raise Unreadable(f"{self.path} is damaged, locked or encrypted") from error


def readable(path: Path | str) -> str:
    """Return a name from the disk as text that can be stored, whatever the locale."""
    return os.fsencode(path).decode(errors="backslashreplace")


def file_entry(path: Path, parts: tuple[str, ...] = ()) -> Entry:
    parts, status = parts or (readable(path.name),), path.stat()
    if not stat.S_ISREG(status.st_mode):
        return Entry(parts, fault="is not an ordinary file")
    stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return Entry(parts, status.st_size, lambda: open(path, "rb"), stamp, path)


def folder_entries(
    folder: Path, apart_from: Path | None = None, prefix: tuple[str, ...] = ()
) -> list[Entry]:
    """Links at the top are the instructor's own, and are followed. A student's are not."""
    entries = []
    for child in sorted(folder.iterdir()):
        parts = (*prefix, readable(child.name))
        if _JUNK.fullmatch(child.name) or child == apart_from:
            continue
        try:
            if prefix and child.is_symlink():
                entries.append(Entry(parts, fault="is a link, not a file"))
            elif len(parts) > MAX_DEPTH:
                entries.append(Entry(parts, danger=_TOO_DEEP))
            elif child.is_dir():
                entries += folder_entries(child, apart_from, parts) or [Entry((*parts, ""))]
            else:
                entries.append(file_entry(child, parts))
        except OSError as error:
            parts += ("",) * os.path.isdir(child)
            entries.append(Entry(parts, fault=f"cannot be opened ({error.strerror})"))
    return entries


def zip_entries(entry: Entry, content: bytes | None = None) -> list[Entry]:
    """List a zip's files by their paths inside it."""
    source = entry.on_disk if entry.on_disk and not content else io.BytesIO(content or entry.read())
    try:
        try:
            archive = zipfile.ZipFile(source, metadata_encoding="utf-8")
        except UnicodeDecodeError:  # macOS writes UTF-8 without saying so; Windows may not.
            archive = zipfile.ZipFile(source)
    except _DAMAGE as error:
        raise Unreadable(f"{entry.path} is a damaged or cut-off zip") from error
    members = (_member(archive, info, entry.stamp) for info in archive.infolist())
    entries = sorted((member for member in members if member.parts != ("",)), key=_parts)
    return [
        member
        for member, following in pairwise([*entries, Entry(("",))])
        if member.name or following.parts[: len(member.parts) - 1] != member.parts[:-1]
    ]


def below(entries: list[Entry]) -> list[Entry]:
    """Return the entries of one folder by their paths inside it."""
    return [replace(e, parts=e.parts[1:]) for e in entries if e.parts[1:] != ("",)]


def within(prefix: tuple[str, ...], entries: list[Entry]) -> list[Entry]:
    return [replace(entry, parts=prefix + entry.parts) for entry in entries]


def unpacked(entries: list[Entry]) -> Iterator[Entry]:
    """Yield one student's files, looking inside zips. Raises Unreadable past a limit."""
    pending, count, size = [(entries, 0)], 0, 0

    def admit(batch: list[Entry]) -> None:
        nonlocal count, size
        count, size = count + len(batch), size + sum(entry.size for entry in batch)
        if danger := next((entry.danger for entry in batch if entry.danger), None):
            raise Unreadable(danger)
        if count > MAX_FILES:
            raise Unreadable(_TOO_MANY)
        if size > MAX_UPLOAD_MB << 20:
            raise Unreadable(f"the upload is larger than {MAX_UPLOAD_MB} MB when unpacked")

    admit(entries)
    for batch, depth in pending:
        for entry in batch:
            inner = _inside(entry)
            if inner is None:
                yield entry
            elif depth == MAX_NESTING:
                raise Unreadable(f"{entry.path} is a zip inside {MAX_NESTING} others")
            else:
                admit(inner)
                pending.append((inner, depth + 1))


def _inside(entry: Entry) -> list[Entry] | None:
    """Return a zip's files, or None if this is no zip."""
    try:
        if not entry.name.lower().endswith((".zip", ".ipynb")) or entry.read(2) != b"PK":
            return None
        content = entry.read()
        # Listing millions of files would itself be slow. Junk, which is not counted, gets room.
        if content.count(b"PK\1\2") > 5 * MAX_FILES:
            return [Entry(entry.parts, danger=_TOO_MANY)]
        return within(entry.parts, zip_entries(entry, content))
    except Unreadable as error:
        return [Entry((*entry.parts, ""), fault=str(error).removeprefix(f"{entry.path} "))]


def _member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, stamp: str) -> Entry:
    name = info.filename.replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    if ".." in parts or re.match("/|[A-Za-z]:/", name):
        # One that starts outside is in nobody's folder, and must not spoil a namesake's.
        parts = (name,) if parts[:1] == ("..",) or name[0] == "/" else parts
        return Entry(parts[:MAX_DEPTH], danger=f"the path {name} leads out of its archive")
    junk = next((i for i, part in enumerate(parts) if _JUNK.fullmatch(part)), None)
    if junk is not None or not parts or name.endswith("/"):
        return Entry((*parts[:junk][:MAX_DEPTH], ""))
    if len(parts) > MAX_DEPTH:
        return Entry(parts[:MAX_DEPTH], danger=_TOO_DEEP)
    fault = None
    if stat.S_ISLNK(info.external_attr >> 16):
        fault = "is a link, not a file"
    elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        fault = "is not compressed in the usual way (deflate)"  # Python does not bound the others.
    return Entry(parts, info.file_size, partial(archive.open, info), stamp, fault=fault)


def _parts(entry: Entry) -> tuple[str, ...]:
    return entry.parts
