"""Recognises a download's layout, and accounts for every file in it."""

from pathlib import Path

from autograder.errors import Refusal
from autograder.intake import names
from autograder.intake.entries import (
    MAX_NESTING,
    Entry,
    Unreadable,
    below,
    file_entry,
    folder_entries,
    readable,
    within,
    zip_entries,
)
from autograder.intake.layouts import blackboard, canvas, gradescope, moodle, nbgrader, plain
from autograder.intake.upload import PLAIN, Download, Upload

_CROWD = 5  # So many differently named notebooks in one student's place are several students'.


def open_download(path: Path, assignment: str, apart_from: Path | None = None) -> Download:
    """Group the files of a notebook, folder or zip by student. `apart_from` is not looked at."""
    if not path.exists():
        raise Refusal(f"{path} does not exist.")
    sorter = _Sorter(assignment)
    try:
        if path.is_dir():
            entries = folder_entries(path.resolve(), apart_from and apart_from.resolve())
            download = sorter.of_folder(readable(path.resolve().name), entries)
        else:
            download = sorter.of_file(file_entry(path))
    except Unreadable as error:
        raise Refusal(f"{error}. Download it again.") from error
    if not download.uploads:
        found = f", only {', '.join(download.left_out[:5])}" if download.left_out else ""
        raise Refusal(f"{path} holds no submissions{found}.")
    source, first = readable(path.resolve()), download.uploads[0]
    for upload in download.uploads:
        upload.source = source
    if download.uploads == [first] and not sorter.names.is_personal(first.student):
        first.handle, first.guessed = source, True  # The next `hw3.ipynb` may be another's.
    return download


class _Sorter:
    def __init__(self, assignment: str) -> None:
        self.names = names.Names(assignment)

    def of_file(self, entry: Entry) -> Download:
        if entry.name.lower().endswith(".zip"):
            entries = zip_entries(entry)
            if not any(inner.parts == (names.OTTER_MARK,) for inner in entries):
                download = self._of_class(names.stem(entry.name), entries, zips=1)
                is_named = self._by_name([entry]) and len(download.uploads) < _CROWD
                if not entries or not is_named and self._is_class(names.stem(entry.name), download):
                    return download
        return self._alone([entry])

    def of_folder(self, name: str, entries: list[Entry]) -> Download:
        download = self._of_class(name, entries)
        is_own = self._has_the_lesson(download)
        is_own &= self.names.is_personal(name) or len(download.uploads) > 1
        if (is_own or moodle.read([Entry((name,))])) and not self._is_class(name, download):
            return self._alone(within((name,), entries))
        return download

    def _alone(self, entries: list[Entry]) -> Download:
        download = _accounted(entries, self._by_name(entries) or plain.read(entries))
        for upload in download.uploads:
            upload.alone = True
        return download

    def _by_name(self, entries: list[Entry]) -> list[Upload]:
        """A student's file name can imitate any LMS's, so take the one that explains the most."""
        readings = moodle.read(entries), blackboard.read(entries), canvas.read(entries, self.names)
        return max(readings, key=lambda uploads: len({e.parts[0] for e in _taken(uploads)}))

    def _of_class(self, name: str, entries: list[Entry], zips: int = 0) -> Download:
        """`name` is that of the folder or zip that holds `entries`, inside so many `zips`."""
        if uploads := gradescope.read(entries) or self._by_name(entries):
            extra = plain.read(_rest(entries, uploads))
            for upload in extra:
                upload.remarks.append(f"This is not named as {uploads[0].layout} names its files.")
            return _accounted([e for e in entries if e.path != gradescope.INDEX], uploads + extra)
        if uploads := nbgrader.read(entries, self.names.assignment, name):
            uploads += plain.read([entry for entry in entries if len(entry.parts) == 1])
            return _accounted(entries, uploads)
        uploads = plain.read(entries)
        folders = {upload.student for upload in uploads if _holds_notebook(upload)}
        if folders - nbgrader.BESIDE == {nbgrader.FOLDER}:
            uploads = [upload for upload in uploads if upload.student == nbgrader.FOLDER]
        return self._opened(_accounted(entries, uploads), zips)

    def _opened(self, download: Download, zips: int) -> Download:
        """Replace each folder or zip that holds a class by that class."""
        own, nested, left_out = [], list[Upload](), download.left_out
        is_sole = len(download.uploads) == 1
        for upload in download.uploads:
            if inner := self._class_in(upload, is_sole, zips):
                prefix = f"{upload.handle.removesuffix('/')}/"
                for member in inner.uploads:
                    if member.layout == PLAIN and not is_sole:
                        member.handle = prefix + member.handle
                        member.remarks.append(f"Found in {prefix}, read as a folder of students.")
                nested += inner.uploads
                left_out += [prefix + path for path in inner.left_out]
            else:
                own.append(upload)
        return Download(own + _latest(nested), left_out)

    def _class_in(self, upload: Upload, is_sole: bool, zips: int) -> Download | None:
        name, first = upload.student, upload.entries[0]
        is_folder, is_named = len(first.parts) > 1, names.is_collection(name)
        if is_folder:
            entries = below([entry for entry in upload.entries if entry.parts[1:]])
        elif (is_sole or is_named) and first.name.lower().endswith(".zip") and zips < MAX_NESTING:
            try:
                entries, zips = zip_entries(first), zips + 1
            except Unreadable:
                return None
        else:
            return None
        if is_sole or is_named:
            inner = self._of_class(name, entries, zips)
        elif len(entries) >= _CROWD:
            inner = _accounted(entries, plain.read(entries))
        else:
            return None
        if is_named or (is_sole and is_folder) or inner.layout != PLAIN:
            is_class = self._is_class(name, inner)
        else:
            is_crowd = len(self._people(name, self._holders(inner))) >= _CROWD
            is_class = is_crowd and not self._has_the_lesson(inner)
        beside = [entry.path for entry in upload.entries if entry.parts[0] != first.parts[0]]
        inner.left_out += [f"../{path}" for path in beside]
        return inner if is_class else None

    def _is_class(self, name: str, download: Download) -> bool:
        """Tell a class from one student's files. In doubt it is a class: that merges nobody."""
        holders = self._holders(download)
        if download.layout != PLAIN or len(holders) > 1:
            return True
        if names.is_collection(name) and sum(map(_holds_notebook, download.uploads)) > 1:
            return True
        if self._people(name, holders) and not self.names.is_personal(name):
            return True
        others = [u for u in download.uploads if u not in holders and _holds_document(u)]
        return bool(self._people(name, others))

    def _has_the_lesson(self, download: Download) -> bool:
        """A notebook that still has its released name marks a student's working folder."""
        return any(upload.student == self.names.assignment for upload in download.uploads)

    def _holders(self, download: Download) -> list[Upload]:
        """Those with a notebook. A draft or a copy counts unless there is work beside it."""
        holders = list(filter(_holds_notebook, download.uploads))
        return [u for u in holders if not self.names.is_scratch(u.student)] or holders

    def _people(self, name: str, uploads: list[Upload]) -> list[Upload]:
        """Those named after somebody other than `name`."""
        personal = self.names.is_personal
        own = name.lower() if personal(name) else "/"
        return [u for u in uploads if personal(u.student) and own not in u.student.lower()]


def _holds_notebook(upload: Upload) -> bool:
    return any(
        not entry.danger and (".ipynb" in entry.name.lower() or entry.name.lower().endswith(".zip"))
        for entry in upload.entries
    )


def _holds_document(upload: Upload) -> bool:
    return any(entry.name.lower().endswith(names.DOCUMENTS) for entry in upload.entries)


def _latest(uploads: list[Upload]) -> list[Upload]:
    """Two downloads side by side may hold the same student."""
    latest: dict[tuple[str, str], Upload] = {}
    for upload in sorted(
        uploads, key=lambda u: u.submitted.timestamp() if u.submitted else u.attempt
    ):
        if (upload.layout, upload.handle) in latest:
            upload.remarks.append("The folder holds an earlier download of this student too.")
        latest[upload.layout, upload.handle] = upload
    return list(latest.values())


def _taken(uploads: list[Upload]) -> list[Entry]:
    return [entry for upload in uploads for entry in upload.entries + upload.set_aside]


def _rest(entries: list[Entry], uploads: list[Upload]) -> list[Entry]:
    taken = set(map(id, _taken(uploads)))
    return [entry for entry in entries if id(entry) not in taken]


def _accounted(entries: list[Entry], uploads: list[Upload]) -> Download:
    """Name all that no upload holds; of a deep path, only the first two parts."""
    paths = ("/".join(entry.parts[:2]) for entry in _rest(entries, uploads))
    return Download(uploads, list(dict.fromkeys(paths)))
