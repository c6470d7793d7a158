"""Scans what students get for solution text, rubrics and hidden tests."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache

from autograder import dataflow
from autograder.assignment.model import Assignment
from mlcourse.answers import is_answer, question_of
from mlcourse.notebook import mapping

# Shorter runs occur by chance: a formula in a prompt, an idiom in a provided cell.
CODE_TOKENS = 24
LINE_TOKENS = 12
PROSE_WORDS = 14

_Run = tuple[str, ...]
_OPENING = 3  # Code is looked up by its first tokens. The shortest secret is `def name(`.

_TOKEN = re.compile(r"\w+|[^\w\s]")
_MATHEMATICS = re.compile(r"\$\$.*?\$\$|\$.*?\$|`.*?`", re.DOTALL)
_BINARY = (".npz", ".png", ".jpg", ".pdf")


def leaks(assignments: Iterable[Assignment], files: Mapping[str, bytes]) -> Iterator[str]:
    """Yield a message for each secret of any of the assignments that one of the files holds."""
    code, prose = defaultdict[_Run, dict[str, str]](dict), dict[_Run, str]()
    for assignment in assignments:
        for what, text, is_code in _secrets(assignment):
            label = f"{what} of {assignment.name}"
            if is_code:
                code[tuple(_squeezed(text).split()[:_OPENING])][_squeezed(text)] = label
            else:
                prose |= dict.fromkeys(_phrases(text), label)

    @cache
    def found_in(text: str) -> dict[str, str]:
        squeezed = _squeezed(text)
        likely = (code[run] for run in set(_windows(squeezed.split(), _OPENING)) & code.keys())
        found = {what: s for secrets in likely for s, what in secrets.items() if s in squeezed}
        return found | {prose[words]: " ".join(words) for words in _phrases(text) if words in prose}

    for name, content in files.items():
        for where, text in _texts(name, content):
            for what, quote in sorted(found_in(text).items()):
                yield f"{where} holds {what}: {quote.strip()[:100]}"


def _secrets(assignment: Assignment) -> Iterator[tuple[str, str, bool]]:
    """Yield (what it is, its text, whether it is code)."""
    starters = _squeezed("\n".join(c["source"] for c in assignment.blank["cells"] if is_answer(c)))
    for cell in filter(is_answer, assignment.solved["cells"]):
        what = f"the solution to {question_of(cell)}"
        if cell["cell_type"] == "code":
            lines = (line.split("#")[0] for line in dataflow.parse(cell["source"])[0].splitlines())
            hidden = [line for line in lines if _squeezed(line) not in starters]
            yield from ((what, run, True) for run in _runs(hidden))
        elif _squeezed(cell["source"]) not in starters:
            yield what, cell["source"], False
    for question in assignment.questions:
        for item in question.rubric:
            yield f"the rubric of {question.name}", item.text, False
        public = {case.name for case in question.cases if not case.hidden}
        others = {c.name for q in assignment.questions for c in q.cases if not c.hidden}
        for case in question.cases:
            if case.name not in public:
                text = case.source if case.name in others else case.source.split("\n")[0]
                yield f"a hidden test of {question.name}", text, True


def _runs(lines: list[str]) -> Iterator[str]:
    """Yield each shortest run of lines that is too long for chance, or a short solution whole."""
    sizes = [len(_TOKEN.findall(line)) for line in lines]
    if LINE_TOKENS <= sum(sizes) < CODE_TOKENS:
        yield "\n".join(lines)
    for start in range(len(lines)):
        ends = range(start + 1, len(lines) + 1)
        if end := next((end for end in ends if sum(sizes[start:end]) >= CODE_TOKENS), None):
            yield "\n".join(lines[start:end])


def _texts(name: str, content: bytes) -> Iterator[tuple[str, str]]:
    if name.endswith(_BINARY):
        return
    text = content.decode(errors="replace")
    if name.endswith((".ipynb", ".json")):
        with suppress(ValueError):
            document = json.loads(text)
            cells = mapping(document).pop("cells", ())
            for number, cell in enumerate(cells, 1):
                yield from ((f"{name}, cell {number},", part) for part in _strings(cell))
            yield from ((name, part) for part in _strings(document))
            return
    yield name, html.unescape(text)


def _strings(value: object) -> Iterator[str]:
    """Yield the texts in a JSON value. A list of strings is the lines of one text."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list) and all(isinstance(part, str) for part in value):
        yield "".join(value)
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)


def _squeezed(code: str) -> str:
    """Code without its layout, comment signs or choice of quotes."""
    return f" {' '.join(_TOKEN.findall(code.replace('#', ' ').replace(chr(34), chr(39))))} "


def _phrases(text: str) -> Iterator[_Run]:
    words = re.findall(r"[^\W\d_]+", _MATHEMATICS.sub(" ", text).lower())
    return _windows(words, PROSE_WORDS)


def _windows(items: list[str], size: int) -> Iterator[_Run]:
    return zip(*(items[offset:] for offset in range(size)))
