"""One student's files, and what the download says about them."""

import re
import warnings
from dataclasses import dataclass, field
from datetime import datetime, tzinfo

from dateutil import parser

from autograder.intake.entries import Entry

PLAIN = "plain"


@dataclass
class Upload:
    student: str  # The id that it asks for. Another upload may ask for the same.
    layout: str = PLAIN
    handle: str = ""  # What tells this student from all others in the layout.
    entries: list[Entry] = field(default_factory=list)  # Oldest first, where that is known.
    name: str = ""
    email: str = ""
    guessed: bool = False  # If so, the same id under another handle is another student.
    submitted: datetime | None = None
    late: bool | None = None  # As the LMS says, where it gives no time.
    attempt: int = 0  # Rises with time, where the layout gives no time.
    times: dict[str, datetime] = field(default_factory=dict)  # By subfolder, if they differ.
    source: str = ""  # The download.
    alone: bool = False  # The download is this student's own file or folder.
    remarks: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # Remarks that need a person's decision.
    set_aside: list[Entry] = field(default_factory=list)  # Receipts and earlier attempts.

    def time_of(self, text: str, zone: tzinfo | None = None) -> datetime | None:
        """Read a time as an LMS writes it, or flag it. The zone defaults to this machine's."""
        try:
            if re.match(r"\s*\d{4}-\d\d-\d\d", text):
                with warnings.catch_warnings(action="error"):  # Such as for an unknown zone.
                    time = parser.parse(text)
                return time.replace(tzinfo=time.tzinfo or zone).astimezone()
        except (ValueError, OverflowError, Warning):
            pass
        self.flags.append(f"lateness is unknown: cannot read the time '{text.strip()}'")
        return None


@dataclass
class Download:
    uploads: list[Upload]
    left_out: list[str] = field(default_factory=list)  # Files that are nobody's work.

    @property
    def layout(self) -> str:
        return ", ".join(sorted({upload.layout for upload in self.uploads} - {PLAIN})) or PLAIN
