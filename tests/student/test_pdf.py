"""What students type, through the real pandoc and Typst."""

import base64
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from student.course import pdf_pages
from support import ROOT

from mlcourse.handin.markdown import to_typst
from mlcourse.handin.pdf import Block, typeset
from mlcourse.notebook import parse


def shown(*answers):
    """The text of each answer's page."""
    blocks = [a if isinstance(a, Block) else Block("answer", a) for a in answers]
    paged = [part for block in blocks for part in (Block("page", "Q"), block)]
    return pdf_pages(typeset(paged, "Title", "Student"))


def png():
    Image.new("RGB", (3000, 40)).save(data := io.BytesIO(), "png")
    return {"image/png": base64.b64encode(data.getvalue()).decode()}


def test_mathematics_is_read_as_jupyter_reads_it():
    answers = [
        r"$ \alpha $ and $a_1 * b_1 * c$",
        "$$\n\\alpha\n- b\n=\nc\n$$",
        "\\begin{align}\\alpha &= b \\label{x}\\\\ c &= d \\tag{2}\\end{align}",
        r"$\big\|\alpha\big\|^2 + \left\|a\right\| + \Bigl\langle a\Bigr\rangle$",
        "| x | y |\n|--|--|\n| $|\\alpha|$ | 2 |",
        r"\\(\alpha\\) and ${\rm arg} \#\{i\} \text{ \# of errors}$",
    ]
    for page in shown(*answers):
        assert "𝛼" in page and not {"\\", "$", "_"} & set(page), page
        assert "parallel" not in page and "chevron" not in page


def test_bad_latex_shows_as_its_source_and_spoils_nothing_else():
    refused_by_typst = r"$\alpha \mathbin{}_{}^{} \phantom{_}$ end"
    bad, fence, odd, good = shown(
        r"$\frac{a}{$ but $\alpha$", "```\nopen", refused_by_typst, r"$\alpha$"
    )
    assert r"$\frac{a}{$ but 𝛼" in bad and "open" in fence and "end" in odd and "𝛼" in good


def test_code_prices_and_html_stay_text():
    (page,) = shown("`$a$` costs \\$5, if a<b and c>d <script>alert(1)</script><!-- unseen -->")
    assert "$a$ costs $5, if a<b and c>d <script>alert(1)</script>" in page
    assert "unseen" not in page


def test_pasted_pictures_are_shown_and_broken_ones_do_no_harm():
    pasted = Block("answer", "![](attachment:my%20scan.png)", {"attachment:my scan.png": png()})
    assert b"/Image" in typeset([pasted], "", "")
    broken = Block("answer", "See ![](attachment:a)", {"attachment:a": {"image/png": "AAAA"}})
    first, second = shown(broken, r"$\alpha$")
    assert "See" in first and "𝛼" in second


def test_text_neither_reads_files_nor_runs_code(tmp_path):
    (private := tmp_path / "private.txt").write_text("PRIVATE")
    Image.new("RGB", (4, 4)).save(picture := tmp_path / "private.png")
    answers = [f'#read("{private}")', rf"$\input{{{private}}}$", f"![]({picture})"]
    for code in ("#(6*7*1000)", '"+str(6*7*1000)+"', '\\"+str(6*7*1000)+\\"'):
        answers += [
            f"{code} *a*{code} `a`{code} `{code}` <b>{code}</b>",
            f"```{{=typst}}\n{code}\n```\n\n~~~ ```{code}\n```{code}\n~~~",
            f"[a](https://example.invalid/{code}) ![{code}]({code})",
            rf"${code}$ $\text{{{code}}}$ $\boxed{{\text{{{code}}}}}$",
            rf"$\phantom{{\text{{]{code}#[}}}}$ $\phantom{{\text{{{code}}}}}$",
        ]
    answers += ["**a**.func() *a*(6*7*1000) `a`.len() $a$.func()"]
    answers += ["~~b~~.func() [c](https://example.invalid).func() *d*; **e**[f]"]
    pdf = typeset([Block("answer", answer) for answer in answers], "#(6*7*1000)", "#(6*7*1000)")
    text = " ".join(pdf_pages(pdf))
    assert "PRIVATE" not in text and "42000" not in text and b"/Subtype/Image" not in pdf
    for typed in ("a.func()", "a.len()", "b.func()", "c.func()", "d; e[f]"):
        assert typed in text


PIECES = [*'#$\\"`*_[](){}<>@/=-+;.\n |&~', "$$", "a", "\\text{", "\\phantom{", "#(6*7*1000)"]
PIECES += ["**a**", ".func()"]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), min_size=40, max_size=40)
)
@settings(max_examples=8)
def test_any_text_gives_a_pdf_and_stays_text(answers):
    pages = shown(*answers)
    assert len(pages) == len(answers) and "42000" not in "".join(pages)


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda p: p.stem)
def test_every_formula_of_the_lessons_is_typeset(path):
    cells = parse(path.read_bytes())["cells"]
    texts = [cell["source"] for cell in cells if cell["cell_type"] == "markdown"]
    assert not re.findall(r'#raw\("\$[^"].*', "".join(to_typst([(text, {}) for text in texts])))
    assert "\\frac" not in "".join(pdf_pages(typeset([Block("answer", t) for t in texts], "", "")))
