"""One student's files, and what the download says about them."""

from dataclasses import dataclass, field
from datetime import datetime

from dateutil import parser

from autograder.intake.entries import Entry


@dataclass
class Upload:
    student: str
    name: str = ""
    entries: list[Entry] = field(default_factory=list)  # Oldest first, where that is known.
    submitted: datetime | None = None
    late: bool | None = None  # As the LMS says, where it gives no time.
    remarks: list[str] = field(default_factory=list)
    superseded: list[Entry] = field(default_factory=list)  # From earlier attempts.


def read_time(text: str) -> datetime | None:
    """Read a time as an LMS writes it. Without a zone, it is in this machine's."""
    try:
        return parser.parse(text).astimezone()
    except (ValueError, OverflowError):
        return None
