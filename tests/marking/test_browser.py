"""The page in Chromium, driven by the keyboard."""

import base64
import csv
import io
import signal

import matplotlib.image
import pytest
from playwright.sync_api import expect
from support import autograder, rows

from mlcourse.answers import is_answer, question_of

expect.set_options(timeout=60_000)


class Marker:
    def __init__(self, browser, server, name=""):
        self.context = browser.new_context(viewport={"width": 1400, "height": 900})
        self.page = self.context.new_page()
        self.page.set_default_timeout(60_000)
        self.faults, self.requests = [], []
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("dialog", lambda dialog: (self.faults.append(dialog), dialog.dismiss()))
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(server.address)
        self.sees("#overview", "Convexity")
        if name:
            self.page.fill("#marker", name)
            self.page.focus("#overview .unfinished")

    def press(self, *keys):
        """Press them without a pause, and then wait until the page has dealt with them."""
        for key in keys:
            self.page.keyboard.press(key)
        expect(self.page.locator("body")).not_to_have_attribute("aria-busy", "true")
        expect(self.page.locator("#saved")).not_to_have_text("Saving…")

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_be_visible()
        expect(self.page.locator(selector)).to_contain_text(text)

    def student(self):
        initial = self.page.locator("#answer .cell").first.inner_text().strip()[-1]
        return {"A": "adele", "B": "bruno", "C": "chiyo"}[initial]

    def find(self, student):
        """Open a student's answer to the current question, by name."""
        if self.page.get_attribute("#names", "aria-pressed") == "false":
            self.press("n")
        self.press("l")
        self.press(*student, "Tab", "Enter")
        self.sees("#answer .who", student)


@pytest.fixture
def sit(browser):
    markers = []
    yield lambda *given: markers.append(Marker(browser, *given)) or markers[-1]
    for marker in markers:
        marker.context.close()
        assert not marker.faults


def test_from_an_ungraded_folder_to_an_exported_file(ungraded, serve, sit):
    course = ungraded
    course.grade()
    export = "export", course.out, "--to", "nbgrader"
    assert autograder(*export, check=False).returncode
    server = serve(course.out)
    marker = sit(server)

    marker.press("Enter")
    marker.sees("#label", "2 untouched answers")
    marker.sees("#question", "Every term is the larger")
    marker.press("0", "Enter")
    keys = {"adele": "f", "bruno": "0", "chiyo": ["2", "a", *"-0,25", "Escape", "c", *"Say why 1."]}
    for _ in keys:
        marker.press(*keys[marker.student()], "Enter")
    marker.sees("#message", "That question is done")
    marker.press("Enter", "0", "Enter", "a", *"2.5", "Enter")
    marker.press("Enter", "f", "Enter")
    expect(marker.page.locator("#overview .unfinished")).to_have_count(0)
    assert "up to date" in server.stop()

    totals = {"adele": 14.5, "bruno": 13, "chiyo": 10.75, "dmitri": 10, "esme": 10}
    assert {student: float(row["total"]) for student, row in rows(course.out).items()} == totals
    assert "Say why 1." in (course.out / "feedback" / "chiyo.html").read_text(encoding="utf-8")
    autograder(*export)
    with open(course.out / "for_nbgrader.csv", encoding="utf-8", newline="") as file:
        assert {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)} == totals
    assert all(url.startswith(f"http://127.0.0.1:{server.port}/") for url in marker.requests)


def test_looking_marks_nothing_and_names_nobody(course, serve, sit):
    marker = sit(serve(course.out))
    marker.press("Enter", "Enter")
    marker.press("s")
    marker.press("Escape", "l")
    marker.press("Escape", "ArrowRight", "ArrowLeft", "c", "Enter", "a", "Enter", "k", "z")
    assert not course.marks()
    shown = marker.page.content() + marker.page.url + " ".join(marker.requests)
    assert not any(name in shown for name in rows(course.out))
    assert "token" not in marker.page.url

    student = marker.student()
    marker.page.reload()
    marker.sees("#label", "Answer")
    marker.press("n")
    marker.sees("#answer .who", student)


def test_a_zero_has_to_be_given(course, serve, sit):
    marker = sit(serve(course.out))
    marker.press("Enter", "Enter", "1")
    marker.sees("#score", "1 / 2")
    marker.press("1", "c", *"Ask", "Escape")
    marker.sees("#score", "Not marked")
    marker.press("0")
    marker.sees("#score", "0 / 2")
    marker.sees("#progress", "1 of 5 marked")
    student = marker.student()
    marker.press("Enter", "z")
    marker.sees("#score", "Not marked")
    assert marker.student() == student
    assert (course.marks()[student].comment, course.marks()[student].decided) == ("Ask", False)


def test_keys_typed_ahead_of_a_slow_server_all_land(course, serve, sit):
    server = serve(course.out)
    marker = sit(server)
    marker.press("Enter", "Enter")
    server.process.send_signal(signal.SIGSTOP)
    for key in ["1", "Enter", "2", "c", *"of 12 fx", "Backspace", "Enter", "1", "2", "1", "a", "1"]:
        marker.page.keyboard.press(key)
    server.process.send_signal(signal.SIGCONT)
    marker.sees("#progress", "3 of 5")
    marker.sees("#score", "2 / 2")
    marker.press()
    assert {(m.items, m.comment, m.adjustment) for m in course.marks().values()} == {
        (("pieces",), "", 0),
        (("mean",), "of 12 f", 0),
        (("mean",), "", 1),
    }


def test_an_adjustment_that_is_no_number_holds_the_page(course, serve, sit):
    marker = sit(serve(course.out))
    marker.press("Enter", "Enter", "a", *"1/2", "Enter")
    marker.sees("#label", "Answer 1 of 3")
    expect(marker.page.locator("#adjustment:invalid")).to_have_count(1)


def test_a_failed_save_shows_and_gets_through_after_a_restart(course, serve, sit):
    server = serve(course.out)
    marker = sit(server)
    marker.press("Enter", "Enter")
    student = marker.student()
    server.stop(signal.SIGKILL)
    marker.press("1", "c", *"Kept", "Enter")
    marker.sees("#alarm", "Not saved")
    assert marker.student() == student

    again = serve(course.out, "--port", server.port, "--no-browser")
    marker.sees("#alarm", "Paste the address")
    marker.page.goto(again.address)
    expect(marker.page.locator("#saved")).to_have_text("Saved")
    expect(marker.page.locator("#alarm")).to_be_hidden()
    assert (course.marks()[student].items, course.marks()[student].comment) == (("pieces",), "Kept")


def test_two_markers_are_led_apart_and_see_their_conflicts(course, serve, sit):
    server = serve(course.out)
    first, second = sit(server, "Marker one"), sit(server, "Marker two")
    first.press("Enter", "Enter")
    second.press("Enter", "Enter")
    student = first.student()
    assert second.student() != student

    second.press("ArrowLeft")
    second.sees("#company", "Marker one has this answer open")
    first.press("1")
    second.press("2", "Enter", "Enter", "f")
    second.sees("#theirs", "Marker one")
    second.press("Escape", "Escape", "Enter")
    second.sees("#mine", "Items: 2")
    assert course.marks()[student].items == ("pieces",)
    second.press("Tab", "Tab", "Enter")
    second.sees("#about", "by Marker two")
    assert course.marks()[student].items == ("mean",)

    first.sees("#stale", "Marker two has just changed")
    first.press("0")
    first.page.click("text=Keep the saved mark")
    first.sees("#score", "1 / 2")
    first.press("z")
    first.sees("#message", "nothing was undone")
    assert course.marks()[student].items == ("mean",)


def test_an_items_points_change_for_everyone_but_never_over_another_change(course, serve, sit):
    server = serve(course.out)
    first, second = sit(server), sit(server)
    first.press("Enter", "Enter", "1", "Enter", "f")
    second.press("Enter", "p")
    first.press("p", *"1.5", "Enter")
    first.sees("#message", "for the 2 who have it")
    first.sees("#sum", "add up to 2.5, but the question stays out of 2")
    first.sees("#about", "limited from 2.5")
    second.press(*".5", "Enter")
    second.sees("#message", "from 1 to 1.5, so your 0.5 was not saved")
    second.press("p", "9", "Escape")
    server.stop(signal.SIGTERM)
    assert {row["why_convex"] for row in rows(course.out).values()} == {"", "1.5", "2"}


def test_untouched_answers_of_all_questions_take_one_decision(course, serve, sit):
    marker = sit(serve(course.out))
    marker.press("ArrowDown", "ArrowDown", "ArrowDown")
    marker.sees("#overview :focus", "Give 0 to all 6 untouched answers")
    marker.press("Enter")
    marker.page.click("text=Update the files now")
    marker.sees("#files", "are up to date")
    totals = {student: row["total"] for student, row in rows(course.out).items()}
    assert totals == {"adele": "", "bruno": "", "chiyo": "", "dmitri": "10", "esme": "10"}


def test_a_changed_answer_is_flagged_even_if_it_changed_while_open(course, serve, sit):
    marker = sit(serve(course.out))
    marker.press("Enter")
    marker.find("bruno")
    course.hand_in("bruno", why_convex="Second thoughts.")
    course.grade()
    marker.press("1")
    marker.sees("#stale", "a different answer")
    marker.sees("#progress", "0 of 5 marked, 1 changed")
    marker.press("r")
    marker.sees("#changed", "has changed since it was marked")
    marker.sees("#answer", "Second thoughts.")
    marker.sees("#answer .earlier", "like a bowl")
    marker.press("k")
    marker.sees("#progress", "1 of 5 marked")
    marker.sees("#score", "1 / 2")


def png():
    matplotlib.image.imsave(file := io.BytesIO(), [[0, 1, 2]] * 2, format="png")
    return base64.b64encode(file.getvalue()).decode()


def test_what_students_wrote_reaches_the_marker_and_does_nothing(course, serve, sit):
    server = serve(course.out)
    bait = f"http://127.0.0.1:{server.port}/bait"
    texts = [
        r"$\frac{1}{$",
        "![gone](attachment:gone.png)",
        "<script>alert(1)</script>",
        f"<img src={bait} onerror=alert(2)>",
        f"![remote]({bait})",
        "[link](javascript:alert(3))",
        "<!-- aside -->",
        "<style>body { display: none }</style>",
        '<button data-do="full">Press</button>',
    ]
    svg = f"""<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="alert(4)">
        <script>alert(5)</script><image href="{bait}"/></svg>"""
    source = "\n\n".join(
        [*texts, "![a.png](attachment:a.png)", f"![](data:image/png;base64,{png()})"]
    )
    pasted = {"a.png": {"image/png": png()}, "b.svg": {"image/svg+xml": svg}}
    notebook = course.notebook(why_convex={"source": source, "attachments": pasted})
    figure = {"output_type": "display_data", "metadata": {}, "data": {"image/png": png()}}
    answer = next(c for c in notebook["cells"] if is_answer(c) and question_of(c) == "descend")
    answer["outputs"] = [figure]
    course.hand_in("adele", notebook)
    course.grade()

    marker = sit(server)
    marker.press("Enter")
    marker.find("adele")
    for text in texts:
        marker.sees("#answer", text)
    expect(marker.page.locator("#answer :is(a, script, style, button)")).to_have_count(0)
    pictures = marker.page.locator("#answer img")
    expect(pictures).to_have_count(3)
    for picture in pictures.all():
        expect(picture).to_have_js_property("naturalWidth", 3)
    expect(marker.page.frame_locator("iframe").locator("img")).to_have_js_property(
        "naturalWidth", 9
    )
    assert bait not in marker.requests
    assert not course.marks()


def test_hostile_sizes_leave_the_page_usable(course, serve, sit):
    sources = {
        "adele": "$" + r"\sqrt{" * 3000 + "x" + "}" * 3000 + "$ end",
        "bruno": "a" + "\u0301" * 20_000 + "*[$" * 1_000_000,
        "chiyo": ">" * 9000 + " end\n\n$" + r"\left(" * 35 + "x" + r"\right)" * 35 + "$",
    }
    for student, source in sources.items():
        course.hand_in(student, why_convex=source)
    course.grade()
    marker = sit(serve(course.out))
    marker.press("Enter")
    for student, text in {"adele": "end", "bruno": "more characters", "chiyo": "end"}.items():
        marker.find(student)
        marker.sees("#answer", text)
        marker.press("0")
    marker.sees("#progress", "3 of 5")
