"""The zip that a student uploads, laid out as Otter's own export."""

import hashlib
import io
import platform
import unicodedata
import zipfile
from contextlib import suppress
from pathlib import Path

from mlcourse.files import replace_file
from mlcourse.handin import declaration
from mlcourse.handin.lesson import HAND_IN, Work


def upload_path(work: Work) -> Path:
    """Named after the student, so that a class's uploads can share a folder."""
    name = unicodedata.normalize("NFC", declaration.name(work))
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in name[:50]).split()
    return _path(work, "-".join(words) or _unnamed())


def write_upload(work: Work, pdf: bytes | None = None) -> Path:
    """Pack the notebook exactly as it was saved. The PDF also goes beside the zip, to be read."""
    path, lesson = upload_path(work), work.release.name
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{lesson}.ipynb", work.content)
        archive.writestr("__zip_filename__", path.name)
        if pdf:
            archive.writestr(f"{lesson}.pdf", pdf)
    replace_file(path, packed.getvalue())
    unnamed = _path(work, _unnamed())
    for outdated in {path.with_suffix(".pdf"), unnamed, unnamed.with_suffix(".pdf")} - {path}:
        with suppress(OSError):  # Windows locks a file that is open in a viewer.
            outdated.unlink()
    if pdf:
        replace_file(path.with_suffix(".pdf"), pdf)
    return path


def _path(work: Work, student: str) -> Path:
    return work.path.parent / HAND_IN / f"{work.release.name}-{student}.zip"


def _unnamed() -> str:
    """The same on one account of one computer, without telling which."""
    account = f"{platform.node()} {Path.home()}"
    return f"unnamed-{hashlib.sha256(account.encode(errors='replace')).hexdigest()[:6]}"
