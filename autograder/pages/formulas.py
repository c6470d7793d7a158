"""LaTeX to MathML, which browsers draw without a script."""

import re
from functools import cache
from itertools import accumulate

import nh3
from markupsafe import Markup
from math_core import LatexError, LatexToMathML

MAX_SIGNS = 1000  # The converter recurses on commands and brackets, with no limit of its own.
MAX_DEPTH = 40  # Of the MathML. A browser lays out deeper nests very slowly.

_SIGN = re.compile(r"[^a-zA-Z0-9 \n)}]")
# Jupyter knows these and the converter does not.
_MACROS = {
    "mbox": r"\text{#1}",
    "hbox": r"\text{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
}
_REWRITES = [
    (r"\{split\}", "{aligned}"),
    (r"\\begin\{eqnarray\*?\}", r"\\begin{array}{rcl}"),
    (r"\\end\{eqnarray\*?\}", r"\\end{array}"),
    (r"\{(align|gather|equation|multline)\}", r"{\1*}"),  # Jupyter numbers no equation.
    (r"\\tag\*?\{([^{}]*)\}", r"\\qquad\\text{(\1)}"),
    (r"\\(?:nonumber|notag)\b", ""),
    (r"(?<!\\)\$([^$]*)\$", r"}\1\\text{"),  # Mathematics inside \text.
    (r"\\text\{[^{}\\]*\}", lambda found: found[0].replace("_", r"\_")),
    (r"(\\.)|%", lambda found: found[1] or r"\%"),  # A comment would hide the rest of its line.
]
# Definitions can grow without bound, and they and labels hold text that is never shown.
_NOT_DRAWN = re.compile(r"\\(?:[gex]?def|let|label|(?:re)?newcommand|providecommand)(?![a-zA-Z])")
_TAGS = """math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts
    mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_LENGTHS = {"width", "lspace", "rspace", "minsize", "maxsize", "linethickness"}
_SETTINGS = """accent accentunder display displaystyle form largeop mathvariant movablelimits
    notation scriptlevel stretchy style symmetric"""
_STYLES = "text-align justify-items padding-left padding-right border-left border-right border-top"


def formula(latex: str, display: bool) -> Markup | None:
    """Return MathML in which nothing is coloured, moved or hidden, or None if there is none."""
    if len(_SIGN.findall(latex)) > MAX_SIGNS or _NOT_DRAWN.search(latex):
        return None
    for pattern, replacement in _REWRITES:
        latex = re.sub(pattern, replacement, latex)  # type: ignore[call-overload]
    if "\\\\" in latex and not latex.lstrip().startswith(r"\begin"):
        latex = rf"\begin{{gathered}}{latex}\end{{gathered}}"
    converter, cleaner = _tools()
    try:
        mathml = cleaner.clean(converter.convert_with_local_state(latex, displaystyle=display))
    except LatexError:
        return None
    depths = accumulate(-1 if closing else 1 for closing in re.findall("<(/?)", mathml))
    return Markup(mathml) if max(depths, default=0) <= MAX_DEPTH else None


@cache
def _tools() -> tuple[LatexToMathML, nh3.Cleaner]:
    converter = LatexToMathML(macros=_MACROS, allow_unreliable_rendering=True, fancy_error=False)
    return converter, nh3.Cleaner(
        tags=set(_TAGS.split()),
        attributes={"*": _LENGTHS.union(_SETTINGS.split())},
        attribute_filter=_modest,
        filter_style_properties=set(_STYLES.split()),
    )


def _modest(tag: str, attribute: str, value: str) -> str | None:
    """Drop a length that would push the rest of a formula out of sight."""
    is_modest = attribute not in _LENGTHS or re.fullmatch(r"\d(\.\d+)?[a-z]{0,2}", value)
    return value if is_modest else None
