"""Gives each upload its row: the same student's as in earlier runs, and never another's."""

from itertools import count

from msgspec.structs import replace

from autograder.gradebook.book import Gradebook, Record
from autograder.intake.files import Files
from autograder.intake.upload import PLAIN, Upload


def identify(uploads: list[Upload], book: Gradebook) -> None:
    """Make each upload's `student` unique. Of those that ask for one id, the first gets it."""
    known = {record.student: replace(record, result=None) for record in book.records()}
    by_handle = {(record.layout, record.handle): student for student, record in known.items()}
    rows = [by_handle.pop((upload.layout, upload.handle), None) for upload in uploads]
    taken, reserved = set(rows), {upload.student for upload in uploads}.union(known)
    for upload, row in zip(uploads, rows):
        asked = upload.student
        if row is None:
            row = asked
            if asked in taken or (asked in known and _is_another(upload, known[asked])):
                row = next(id for n in count(2) if (id := f"{asked} ({n})") not in reserved)
            taken.add(row)
            reserved.add(row)
        if row.startswith(f"{asked} ("):
            upload.flags.append(
                f"{upload.handle} has the id of another submission, {asked}, and was graded apart"
            )
        upload.student = row
        if before := known.get(row):
            _inherit(upload, before)


def _is_another(upload: Upload, before: Record) -> bool:
    if PLAIN != upload.layout != before.layout != PLAIN:
        return True
    if not upload.guessed or upload.layout != before.layout:
        return False
    if upload.name and upload.name == before.name:
        return False
    return upload.layout != PLAIN or Files(upload).digest != before.files_hash


def _inherit(upload: Upload, before: Record) -> None:
    """A late file named after an LMS id is still that LMS's student."""
    upload.name, upload.email = upload.name or before.name, upload.email or before.email
    if upload.layout == PLAIN != before.layout:
        upload.layout, upload.handle = before.layout, before.handle
