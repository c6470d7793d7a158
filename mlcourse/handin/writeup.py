"""The PDF write-up: a page for each question, and the student's code as an appendix."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mlcourse.answers import (
    PLACEHOLDER,
    QUESTION_EDGE,
    Cell,
    align,
    is_answer,
    is_pristine,
    question_of,
    text_of,
)
from mlcourse.handin import declaration
from mlcourse.handin.check import Standing, standings
from mlcourse.handin.lesson import Work
from mlcourse.handin.pdf import PICTURES, Block, typeset
from mlcourse.handin.run import Output, Run
from mlcourse.notebook import text

_HINT = re.compile(r"<details>.*?</details>", re.DOTALL)
_HEADING = re.compile(r"^#+ .*", re.MULTILINE)
_COLOUR_OR_PROGRESS = re.compile(r"\x1b\[[\d;]*[A-Za-z]|^.*\r.*\n?", re.MULTILINE)
_MAX_PRINTED = 3000  # Characters from one cell.
_MAX_FIGURES = 20


def write_up(work: Work, run: Run) -> bytes:
    found, shown = standings(work, run), _outputs_by_question(work)
    blocks = list(_cover(work, found))
    for standing in found:
        blocks += _page(work, standing)
        for position in shown[standing.question.name]:
            blocks += _outputs(run.outputs[position])
    blocks += _appendix(work)
    return typeset(blocks, work.release.title, declaration.name(work))


def _cover(work: Work, found: list[Standing]) -> Iterator[Block]:
    yield Block("title", work.release.title)
    yield from map(_as_typed, work.cells_of(declaration.QUESTION))
    rows = (f"| {s.question.title.replace('|', '&#124;')} | {s.state} |" for s in found)
    yield Block("answer", "\n".join(["| Question | When handed in |", "|:--|:--|", *rows]))


def _page(work: Work, standing: Standing) -> Iterator[Block]:
    question = standing.question
    yield Block("page", question.title)
    given = (c for c in work.release.cells if question_of(c) == question.name and not is_answer(c))
    prompt = "\n\n".join(cell["source"] for cell in given if cell["cell_type"] == "markdown")
    prompt = _HEADING.sub("", QUESTION_EDGE.sub("", _HINT.sub("", prompt)), count=1)
    if prompt.strip():
        yield Block("prompt", prompt)
    typed = work.cells_of(question.name)
    yield from (_as_typed(c) for c in typed if question.written or c["cell_type"] != "code")
    if standing.state == "unanswered":
        yield Block("note", "Not answered.")
    elif not question.written:
        yield Block("note", f"The public tests {standing.state}. The code is in the appendix.")
    if standing.detail:
        yield Block("source", standing.detail)


def _appendix(work: Work) -> Iterator[Block]:
    yield Block("page", "Appendix: code")
    titles = {
        position: question.title
        for question in work.release.questions
        if question.name in work.answers
        for position in work.answers[question.name].cells
    }
    released, title = {"", *map(text_of, work.release.cells)}, None
    for position, cell in enumerate(work.cells):
        if cell["cell_type"] == "code" and text_of(cell) not in released and not is_pristine(cell):
            if title != (title := titles.get(position, "Other code")):
                yield Block("subheading", title)
            yield Block("code", cell["source"])


def _outputs_by_question(work: Work) -> dict[str, list[int]]:
    """Results go with the written question that follows them, or else with the exercise above."""
    release, written = work.release.cells, {q.name: q.written for q in work.release.questions}
    owners = {j: question_of(release[i]) for i, j in align(release, work.cells).items()}
    shown: dict[str, list[int]] = defaultdict(list)
    above, pending = "", list[int]()
    for position, cell in enumerate(work.cells):
        if (question := owners.get(position) or "") in written:
            shown[question if written[question] else above] += pending
            above, pending = question, []
        if cell["cell_type"] == "code" and not cell["source"].startswith("grader."):
            is_own = position not in owners
            (shown[above] if is_own or question else pending).append(position)
    shown[above] += pending
    return shown


def _as_typed(cell: Cell) -> Block:
    if cell["cell_type"] != "markdown":
        return Block("code" if cell["cell_type"] == "code" else "source", cell["source"])
    pasted = {f"attachment:{name}": data for name, data in cell.get("attachments", {}).items()}
    return Block("answer", cell["source"].replace(PLACEHOLDER, ""), pasted)


def _outputs(outputs: list[Output]) -> Iterator[Block]:
    printed, figures = "", []
    for output in outputs:
        data = output.get("data", {})
        if PICTURES.keys() & data.keys():
            figures.append(Block("figure", "(A figure that cannot be shown.)", {"figure": data}))
        elif output.get("name") == "stdout":
            printed += text(output["text"])
        elif "text/plain" in data and not any("widget" in kind for kind in data):
            printed += f"{text(data['text/plain'])}\n"
    if printed := _COLOUR_OR_PROGRESS.sub("", printed[: 100 * _MAX_PRINTED]).strip("\n"):
        yield Block("source", printed[:_MAX_PRINTED] + " …" * (len(printed) > _MAX_PRINTED))
    yield from figures[:_MAX_FIGURES]
