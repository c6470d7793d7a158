import re

import pytest
from msgspec.structs import replace

from autograder.assignment.lessons import all_masters
from autograder.assignment.master import read_master
from autograder.pages.markup import render
from autograder.release.solutions_page import solutions_page


def test_the_page_has_solutions_and_rubrics_but_no_tests(small, browser):
    content = solutions_page(small)
    assert content == solutions_page(small)
    page = browser.new_page()
    page.set_content(content.decode())
    text = page.inner_text("body")
    for part in (
        "x = x - eta * gradient(x)",
        "averaging keeps it so",
        "A mean of convex functions",
    ):
        assert part in text
    assert not re.search("SOLUTION|test_quadratic|default_rng", text)
    assert page.locator("math").count() > 1
    assert page.locator("script, link, [src]").count() == 0


def test_a_prompts_picture_is_inside_the_page(small):
    question = replace(small.written[0], prompt="![](plot.png) ![](https://example.org/a.png)")
    page = solutions_page(replace(small, questions=(question,), files={"plot.png": b"abc"}))
    assert re.findall(rb'src="(.*?)"', page) == [b"data:image/png;base64,YWJj"]


@pytest.mark.parametrize("master", all_masters(), ids=lambda path: path.stem)
def test_every_formula_of_a_lesson_is_drawn(master):
    cells = [cell for cell in read_master(master).cells if cell.cell_type == "markdown"]
    html = "".join(render(cell.source, staff=True) for cell in cells)
    assert "<math" in html
    assert re.findall('class="broken".*?</code>', html, re.DOTALL) == []
