"""What the name of a file or folder says about whose it is."""

import re
import unicodedata

from autograder.assignment import lessons

CHECKPOINTS = ".ipynb_checkpoints"
OTTER_MARK = "__zip_filename__"
DOCUMENTS = (".pdf", ".html", ".htm", ".docx", ".doc", ".odt")
ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz")
WORK = (*DOCUMENTS, *ARCHIVES, ".ipynb", ".py")

_EXTENSIONS = re.compile(f"({'|'.join(map(re.escape, (*WORK, '.json', '.txt')))})+$", re.I)
_COMMON = frozenset(
    """all and answer answers archive assignment class code copy course cs data doc docs download
    downloads exercise exercises export fig figs figure figures file files final folder hand
    homework hw images img in kernels lab late lesson main margins ml mlcourse my nb new notebook
    notebooks notes of output outputs plots problem project ps pset readme report results section
    set solution solutions src sub submission submissions submit submitted subs t tests untitled
    up upload v version week work write writeup""".split()  # noqa: SIM905
)
_SCRATCH = re.compile(
    r"untitled\d*|hand-in|copy of .*|.*-(copy\d+|checkpoint)"
    r"|(.*[ _-])?(draft|old|backups?|scratch)\d*"
)
_COLLECTION = re.compile(
    r"late|class|(late[ _-])?submissions([ _-].*)?|(section|tutorial|cohort)[ _-]?\w{1,3}"
    r"|gradebook_.*|assignment_\d+_export"
)


def composed(name: str) -> str:
    """Spell accents in one way: macOS stores them apart from their letters."""
    return unicodedata.normalize("NFC", name)


def stem(file: str) -> str:
    return _EXTENSIONS.sub("", file[:1000]) or file


def is_collection(name: str) -> bool:
    """Say whether this is a usual name for the work of several students."""
    return bool(_COLLECTION.fullmatch(name.lower()))


class Names:
    def __init__(self, assignment: str) -> None:
        self.assignment = assignment
        self._other_lessons = {master.stem for master in lessons.all_masters()} - {assignment}

    def is_personal(self, name: str) -> bool:
        """Say whether it could name a student, as `ada` and `4021` can, and `hw3 (1)` cannot."""
        rest = name.lower().replace(self.assignment.lower(), " hw ")
        words = re.findall(r"[^\W\d_]+", rest)
        return not (words and _COMMON.issuperset(words) or is_collection(name))

    def is_scratch(self, name: str) -> bool:
        """Say whether it is what a student's folder holds beside the work itself."""
        return name in self._other_lessons or bool(_SCRATCH.fullmatch(name.lower()))
