"""Feedback and the report, from really graded notebooks, as a browser shows them."""

import base64

import pytest
from bs4 import BeautifulSoup
from gradebooks import WRITTEN, hand_in
from support import SMALL, autograder, code, save

from autograder.gradebook import marks
from autograder.gradebook.book import Gradebook
from autograder.reports.outputs import feedback_path, write_outputs

HOSTILE = "<script>document.title='ran'</script><img src=//example.invalid/x>"
SPY = """def hinge(w, X, y):
    if len(X) > 1:
        raise KeyError('SPIED' + repr(X))
    return 0.75"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory, small):
    root = tmp_path_factory.mktemp("class")
    mistake = next(variant for variant in small.variants if variant.hint)
    noisy = small.solved_with()
    noisy["cells"] += [
        code(f"x = 1\nraise ValueError({HOSTILE!r})"),
        code("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"),
    ]
    notebooks = {
        "spy": small.filled_in(small.solutions() | {"hinge": [SPY]}),
        "blank": small.blank,
        "noisy #1 100%": noisy,
        "slip1": small.solved_with(mistake),
        "slip2": small.solved_with(mistake),
    }
    for student, notebook in notebooks.items():
        save(notebook, root / "in" / f"{student}.ipynb")
    (root / "in" / "empty.ipynb").touch()
    autograder("grade", SMALL, root / "in", "--out", root / "out", "--jobs", 1, "--full")
    with Gradebook(root / "out") as book:
        yield book


def text(path):
    return " ".join(BeautifulSoup(path.read_bytes(), "html.parser").body.get_text(" ").split())


def feedback(book, student):
    write_outputs(book)
    return text(feedback_path(book, student))


def test_feedback_holds_nothing_of_the_staffs(graded, small):
    secrets = ["SPIED", "default_rng", "shortfall", "assert", "larger of two affine"]
    secrets += [item.text for item in small.written[0].rubric]
    for case in (case for q in small.coded for case in q.cases if case.hidden):
        secrets += [case.name, case.name.removeprefix("test_").replace("_", " ")]
    for student in graded.students():
        page = feedback_path(graded, student).read_text()
        page = page.replace("raise KeyError(&#39;SPIED&#39; + repr(X))", "their own line")
        assert [secret for secret in secrets if secret in page] == []


def test_feedback_says_what_failed(graded, small):
    assert "A hidden test failed: Your code raised KeyError" in feedback(graded, "spy")
    assert "raise KeyError(" in feedback(graded, "spy")
    assert next(v.hint for v in small.variants if v.hint) in feedback(graded, "slip1")
    assert "0 of 10 points for code" in feedback(graded, "blank")
    assert graded.record("empty").detail in feedback(graded, "empty")
    assert "No grade yet" in feedback(graded, "empty")


def test_the_report(graded, small):
    report = text(graded.folder / "report.html")
    mistake = next(variant for variant in small.variants if variant.hint)
    assert "5 graded, 1 unreadable" in report and "Need a person (1) empty unreadable" in report
    assert f"{mistake.name} slip1 slip2 {mistake.hint} 2" in report
    assert "Autograded points, out of 10" in report and "descend 5 3.2 / 4 80%" in report


def test_in_a_browser_links_work_figures_show_and_student_text_is_inert(graded, browser):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((graded.folder / "report.html").as_uri())
    page.get_by_role("link", name="noisy #1 100%").last.click()
    page.wait_for_url("**/feedback/*")
    page.wait_for_load_state()
    assert page.title().endswith("feedback for noisy #1 100%")
    assert "line 2: raise ValueError" in page.inner_text("body")
    assert f"ValueError: {HOSTILE}" in page.inner_text("body")
    assert page.locator("script").count() == 0
    assert page.locator("img").evaluate("image => image.naturalWidth") > 100
    assert all(url.startswith(("file:", "data:")) for url in requests)
    source = page.locator("img").get_attribute("src")
    assert base64.b64decode(source.partition(",")[2]).startswith(b"\x89PNG")


def test_only_awarded_rubric_items_show_and_only_while_the_mark_holds(book, small):
    awarded, withheld = (item.text for item in small.written[0].rubric)
    hand_in(book, "a", items=None)
    marks.save_mark(book, "a", WRITTEN, marks.Mark("a", ("pieces",), 0.5, f"Close. {HOSTILE}"))
    page = feedback(book, "a")
    assert "11.5 of 12 points" in page and f"+1 {awarded}" in page and withheld not in page
    assert f"Close. {HOSTILE}" in page and "+0.5" in page
    hand_in(book, "a", answer="rewritten")
    page = feedback(book, "a")
    assert "To be marked again" in page and awarded not in page and "11.5" not in page


def test_a_graders_error_is_for_staff_alone(book):
    hand_in(book, "a", status="grader_error", detail="assert hinge(SECRET)")
    assert "SECRET" not in feedback(book, "a") and "not a zero" in feedback(book, "a")
    assert "SECRET" in text(book.folder / "report.html")


def test_the_report_shows_totals_once_all_is_marked(book):
    hand_in(book, "a", HOSTILE, remarks=("Chose b.ipynb.",))
    hand_in(book, "b", hinge=0, items=())
    write_outputs(book)
    report = text(book.folder / "report.html")
    assert "Totals, out of 12 Median 9.5" in report
    assert f"Files chosen (1) a {HOSTILE} Chose b.ipynb." in report
    assert "Chose" not in feedback(book, "a")
