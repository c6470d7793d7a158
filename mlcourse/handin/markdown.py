"""Turns notebook Markdown into Typst markup, with one run of pandoc."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any

from mlcourse.answers import Cell

# As in Jupyter, mathematics is cut out first, so that Markdown's signs mean nothing inside it.
_CODE_OR_FORMULA = re.compile(
    r"(?P<ticks>`+)(?!`)(?:.{0,5000}?(?<!`)(?P=ticks)(?!`))?"
    r"|\$\$(?P<dollars>.{1,5000}?)\$\$"
    r"|\\\\\[(?P<brackets>.{1,5000}?)\\\\\]"
    r"|(?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.{0,5000}?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:\\.|[^$\\\n]|\n(?!\s*\n)){1,2000})\$"
    r"|\\\\\((?P<parentheses>.{1,2000}?)\\\\\)"
    r"|\\[\\$`]",
    re.DOTALL,
)
# What MathJax takes, and pandoc refuses or sets badly.
_RESPELT = {
    r"\\[bB]igg?[lrm]?(?![a-zA-Z])": " ",
    r"\\left\s*\\(?:\||l?Vert)": r"\\lVert ",
    r"\\right\s*\\(?:\||r?Vert)": r"\\rVert ",
    r"\\label\{[^{}]*\}": "",
    r"\{\\(rm|bf|it|cal)\b\s*": r"\\math\1{",
    r"\\tag\*?\{([^{}]*)\}": r"\\qquad\\text{(\1)}",
}
_LINKED = re.compile(r"!\[[^\]\n]*\]\((?!attachment:|data:)([^)\n]+)\)")


def to_typst(texts: list[tuple[str, dict[str, str]]]) -> list[str]:
    """Convert each text apart from the others. With it come its pictures' files, by address."""
    import pypandoc

    jobs = [_job(text) | {"pictures": pictures} for text, pictures in texts]
    command = [pypandoc.get_pandoc_path(), "lua", str(Path(__file__).with_suffix(".lua"))]
    done = subprocess.run(
        command, input=json.dumps(jobs).encode(), capture_output=True, check=True, timeout=120
    )
    return list(json.loads(done.stdout))


def linked_pictures(cell: Cell) -> list[str]:
    """Return the pictures that a cell shows without holding them."""
    return _LINKED.findall(cell["source"]) if cell["cell_type"] == "markdown" else []


def _job(text: str) -> dict[str, Any]:
    formulas = []

    def cut(match: re.Match[str]) -> str:
        display = match["dollars"] or match["brackets"] or match["environment"]
        if not (tex := display or match["inline"] or match["parentheses"]):
            return match[0]
        for pattern, spelling in _RESPELT.items():
            tex = re.sub(pattern, spelling, tex)
        formulas.append({"tex": tex, "display": bool(display), "source": match[0]})
        return f"\ue000{len(formulas)}\ue001"

    plain = re.sub("[\ue000\ue001]|&#(?:[xX]0*[eE]00[01]|0*5734[45]);", "", text)
    return {"text": _CODE_OR_FORMULA.sub(cut, plain), "formulas": formulas}
