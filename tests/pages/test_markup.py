import re
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.pages.markup import MAX_SHOWN, render, render_line

PICTURE = "data:image/png;base64,AAAA"


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.tags, self.attributes = "", [], []
        self.feed(str(html))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (r"$$\begin{aligned} a &= b \\ &= c \end{aligned}$$", 2),
        (r"\begin{align} a &= \begin{cases} 1 \\ 2 \end{cases} \tag{1} \end{align}", 3),
        (r"$$\begin{split} a &= b \end{split}$$", 1),
        (r"\begin{eqnarray} a &=& b \end{eqnarray}", 1),
        (r"$\sum_{\substack{i \\ j}}$", 3),
        (r"$$a \\ b$$", 2),
        (r"\(\operatorname{sign}(x)\)", 0),
        (r"\[\text{if $x$ is a step_size}\]", 0),
        ("So\n$$\na\n- b\n=\nc\n$$\nholds.", 0),
        ("| a |\n|---|\n| $|x| * y_1 * z_1$ |", 0),
    ],
)
def test_formulas_are_drawn_however_students_write_them(text, rows):
    tags = Parsed(render(text)).tags
    assert (tags.count("math"), tags.count("mtr")) == (1, rows)
    assert not {"code", "em", "li", "h1"}.intersection(tags)


@pytest.mark.parametrize("text", ["`$x$`", "```\n$x$\n```", "    $x$", r"\$x\$"])
def test_dollars_in_code_stay_dollars(text):
    assert Parsed(render(text)).text.strip() == "$x$"


@pytest.mark.parametrize(
    "text",
    [
        r"$\frac{1}{$",
        r"$\def\a#1{\a{#1#1}}\a x$",
        r"$\href{https://example.org}{x}$",
        "$" + "(" * 9000 + "$",
        "$" + r"\sqrt" * 100 + " x$",
        "<details>x</details>",
        "<!-- x -->",
        "[x]: https://example.org",
        "[x](https://example.org 'title')",
        "<https://example.org>",
        "![x](https://example.org/x.png)",
        "![x](data:image/svg+xml;base64,AAAA)",
        "&#xe000;0&#xe001;",
        "```the whole answer\n```",
        "a | b\n--|--\n1 | 2 | lost",
        "|a" * 100 + "\n" + "|-" * 100 + "\na" * 600,
        ">" * 50 + " deep",
    ],
    ids=lambda text: text[:30],
)
def test_what_cannot_be_drawn_whole_is_shown_as_typed(text):
    assert Parsed(render(text)).text.strip() == text


def test_a_formula_can_hide_nothing():
    html = render(r"$\color{white} 1 \hspace{900em} 2 \hspace{-9em} 3 % 4$")
    assert "123%4" in Parsed(html).text
    assert not re.search("color|900|margin", html)


def test_unseen_characters_are_spelled_out():
    assert Parsed(render("a\u202eb\ue0000\ue001")).text.strip() == "a‹U+202E›b‹U+E000›0‹U+E001›"


def test_pictures_come_only_from_the_notebook():
    text = f'![a.png](attachment:a%20b) <img src="attachment:a b" width=9> ![My proof]({PICTURE})'
    page = Parsed(render(text, {"attachment:a b": "/a"}))
    assert [value for name, value in page.attributes if name == "src"] == ["/a", "/a", PICTURE]
    assert "My proof" in page.text


def test_a_large_picture_does_not_count_as_long_text():
    assert {"img", "math"} <= set(Parsed(render(f"$x$ ![]({PICTURE}{'A' * 10**6})")).tags)


def test_long_text_says_what_is_left_out():
    assert "1,000 more characters" in render("*" * (MAX_SHOWN + 1000))


def test_staff_may_use_html_but_no_script():
    text = '<details onclick="x"><summary>$w$</summary><script>x</script></details>'
    page = Parsed(render(text + '\n\n<a href="$x$">b</a>', staff=True))
    assert page.tags == ["details", "summary", "math", "mi", "p", "a"]
    assert dict(page.attributes).keys() == {"href", "rel"}


def test_a_line_has_formulas_and_no_markdown():
    page = Parsed(render_line("a*b*c < $w$ <b>"))
    assert (page.text, page.tags) == ("a*b*c < w <b>", ["math", "mi"])


PIECES = r"""$ $$ { } ^ _ & % \\ \( \) \[ \] \frac \text{ \left( \right) \begin{cases} \end{cases}
    \color{red} \hspace{ \tag{ \mathbb \not \big x 1 é ' " ` ``` * | - > # [ ]( ) ![ attachment:a
    <img src=" <script> &lt;"""
TEXTS = st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\n\n"]) | st.text(max_size=2))


@settings(max_examples=400)
@given(TEXTS.map("".join), st.sampled_from(["{}", "${}$", "$${}$$"]))
def test_any_text_is_inert(text, frame):
    page = Parsed(render(frame.format(text), {"attachment:a": "/a"}))
    assert not {"script", "a", "style", "iframe", "svg", "details"}.intersection(page.tags)
    for name, value in page.attributes:
        assert not name.startswith("on") and name not in ("id", "href")
        assert name != "src" or value == "/a"
    assert "\ue000" not in page.text


def test_the_libraries_load_on_first_use():
    code = "import sys, autograder.pages.templating; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"jinja2", "markdown_it", "math_core", "nh3"}.intersection(loaded)
