"""Markdown with mathematics, as HTML that runs nothing, loads nothing and hides nothing.

As in Jupyter, formulas are set aside before the Markdown is read, so that a `|`, a `*` or a line
that starts with `-` inside one means nothing to it. The libraries load on first use.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from markupsafe import Markup, escape

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_MARKDOWN = 20_000  # Characters, without pictures. Longer text is shown as it was typed.
MAX_SHOWN = 30_000
_MAX_NESTING = 20
_MAX_TABLE_CELLS = 10_000  # Short rows are filled up, so a little text can make a great many.

_PICTURE = re.compile(
    r"""!\[(?P<alt>[^\[\]\n]{0,300})\]\((?P<target>[^()\[\]\n]+)\)
      | <img\s[^<>]{0,300}?src=["'](?P<source>[^"'<>]+)["'][^<>]{0,300}>""",
    re.VERBOSE,
)
_EMBEDDED = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
# No formula may hold its own opening mark, which keeps the search linear.
_FORMULA = re.compile(
    r"""^[ ]{0,3}(?P<fence>`{3,}+|~{3,}+).*?(?:^[ ]{0,3}(?P=fence)|\Z) | `[^`\n]+`
      | \$\$(?P<display>(?:\\.|[^\\$]|\$(?!\$))++)\$\$
      | \$(?P<inline>(?:\\.|[^\\$\n]|\n(?![ ]*\n))++)\$
      | \\\[(?P<bracketed>(?:\\[^\[\]]|[^\\])++)\\\]
      | \\\((?P<parenthesised>(?:\\[^()]|[^\\])++)\\\)
      | (?P<environment>\\begin\{(?P<name>[a-zA-Z]{1,12}\*?)\}
            (?:(?!\\(?:begin|end)\{(?P=name)\}).){0,5000}+\\end\{(?P=name)\})
      | \\.""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_SLOT = re.compile("\ue000([0-9]+)\ue001")
_SLOT_OR_LITERAL = re.compile(rf"<code.*?</code>|<[^>]*>|{_SLOT.pattern}", re.DOTALL)
# Controls, marks that reverse the order of the text, and those of a slot.
_UNSEEN = re.compile("[\0-\b\x0b-\x1f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ue000\ue001]")
# A browser stalls on thousands of accents on one letter. Lines that draw a box are left whole.
_ACCENTS = re.compile(r"[^\w\0-\x7f\u2500-\u259f]{30}")


def render(text: str, pictures: Mapping[str, str] = {}, *, staff: bool = False) -> Markup:
    """Render Markdown. Whatever cannot be drawn safely and whole appears as it was typed.

    `pictures` maps targets such as `attachment:a.png` to addresses; no other image is fetched.
    Only `staff` text may have links and HTML, such as `<details>`.
    """
    aside = _Aside()
    text = aside.pictures(_visible(text), pictures)
    if len(text) > MAX_MARKDOWN and not staff:
        return as_typed(aside.sources(text))
    text = aside.formulas(text)
    parser, lines = _parser(staff), text.split("\n")
    is_modest = staff or len(lines) * max(line.count("|") for line in lines) <= _MAX_TABLE_CELLS
    tokens = parser.parse(text) if is_modest else []
    if not is_modest or (not staff and _loses_text(tokens, lines)):
        return Markup('<div class="typed">{}</div>').format(aside.restore(escape(text)))
    html = parser.renderer.render(tokens, parser.options, {})
    return aside.restore(_cleaned(html) if staff else html)


def render_line(text: str) -> Markup:
    """Render formulas and nothing else, for titles, rubric items and comments."""
    if "$" not in text or len(text) > MAX_MARKDOWN:
        return escape(text)
    aside = _Aside()
    return aside.restore(escape(aside.formulas(_visible(text))))


def as_typed(text: str) -> Markup:
    """Show text letter for letter, and say so if it is cut short."""
    text = without_picture_data(text)
    html = Markup('<pre class="typed">{}</pre>').format(_visible(text[:MAX_SHOWN]))
    if (rest := len(text) - MAX_SHOWN) > 0:
        html += Markup('<p class="notice">{:,} more characters are not shown.</p>').format(rest)
    return html


def without_picture_data(text: str) -> str:
    """Colab pastes a picture into the text itself."""
    return _EMBEDDED.sub("data:…", text)


class _Aside:
    """Pieces taken out of a text, each as its source and its HTML."""

    def __init__(self) -> None:
        self._pieces: list[tuple[str, Markup]] = []

    def pictures(self, text: str, addresses: Mapping[str, str]) -> str:
        def take(found: re.Match[str]) -> str:
            target = found["target"] or found["source"]
            address = addresses.get(target) or addresses.get(unquote(target))
            if not (address or _EMBEDDED.fullmatch(target)):
                return found[0]
            caption = found[0].replace(target, "…") if found["source"] else found["alt"]
            html = Markup('<img src="{}" alt="A picture that cannot be shown">')
            html = html.format(address or target)
            if caption and not re.fullmatch(r"[\w-]+\.\w{3,4}", caption):
                html += Markup("<small>{}</small>").format(caption)
            return self._slot(found[0], html)

        return _PICTURE.sub(take, text)

    def formulas(self, text: str) -> str:
        from autograder.pages.formulas import formula

        def take(found: re.Match[str]) -> str:
            display = found["display"] or found["bracketed"] or found["environment"]
            latex = display or found["inline"] or found["parenthesised"]
            if not latex or _SLOT.search(latex):
                return found[0]
            broken = Markup('<code class="broken" title="This LaTeX is shown as typed">{}</code>')
            return self._slot(found[0], formula(latex, bool(display)) or broken.format(found[0]))

        return _FORMULA.sub(take, text)

    def sources(self, text: str) -> str:
        return _SLOT.sub(lambda found: self._pieces[int(found[1])][0], text)

    def restore(self, html: str) -> Markup:
        """Put the pieces back: as HTML, or inside code and tags as their source."""

        def typed(found: re.Match[str]) -> str:
            return escape(self.sources(found[0]))

        def drawn(found: re.Match[str]) -> str:
            return self._pieces[int(found[1])][1] if found[1] else _SLOT.sub(typed, found[0])

        return Markup(_SLOT_OR_LITERAL.sub(drawn, str(html)))

    def _slot(self, source: str, html: Markup) -> str:
        self._pieces.append((source, html))
        return f"\ue000{len(self._pieces) - 1}\ue001"


def _visible(text: str) -> str:
    text = _ACCENTS.sub(r"\g<0> ", text.replace("\r\n", "\n"))
    return _UNSEEN.sub(lambda found: f"‹U+{ord(found[0]):04X}›", text)


@cache
def _parser(staff: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default", {"html": staff, "maxNesting": _MAX_NESTING})
    # An entity could spell a slot, or a character that cannot be seen.
    return parser.disable(
        ["image"] if staff else ["image", "link", "autolink", "reference", "entity"]
    )


def _loses_text(tokens: list["Token"], lines: list[str]) -> bool:
    """Markdown drops deep nests, words after a fence, and cells beyond a table's heading."""
    columns = 0
    for token in tokens:
        if token.level >= _MAX_NESTING - 1 or not re.fullmatch(r"\s*\w{0,10}\s*", token.info):
            return True
        columns = 0 if token.type == "table_open" else columns + (token.type == "th_open")
        if token.type == "tr_open" and columns and token.map:
            row = lines[token.map[0]].replace("\\|", "").strip().removeprefix("|").rstrip("| ")
            if row.count("|") >= columns:
                return True
    return False


def _cleaned(html: str) -> str:
    import nh3

    return nh3.clean(
        html,
        tags=nh3.ALLOWED_TAGS - {"img"},
        attributes={"a": {"href"}, "ol": {"start"}, "td": {"style"}, "th": {"style"}},
        filter_style_properties={"text-align"},
    )
