"""The names of the feedback files."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection

FEEDBACK = "feedback"
_UNSAFE = re.compile(r"[^\w .,@+()'-]|^[ .-]|^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))", re.I)
_LONGEST = 50  # Characters, of up to four bytes each.


def feedback_names(students: Collection[str]) -> dict[str, str]:
    """Name each file after its student, plus a digest if a disk could refuse or confuse it."""
    alike = Counter(map(_folded, students))
    names = {}
    for student in students:
        stem = _UNSAFE.sub("_", student)[:_LONGEST]
        if not stem or stem != student or alike[_folded(student)] > 1:
            stem += "~" + hashlib.sha256(ascii(student).encode()).hexdigest()[:12]
        names[student] = f"{FEEDBACK}/{stem}.html"
    return names


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKD", name.upper().casefold())
