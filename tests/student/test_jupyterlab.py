"""A new student's path, in JupyterLab in a real browser, from the zip to the grade."""

import io
import os
import re
import secrets
import subprocess
import sys
import time
import zipfile

import nbformat
import psutil
import pytest
from playwright.sync_api import expect
from student import course
from support import autograder, rows

from autograder.release.files import zip_bytes

PATIENCE = 300_000  # Milliseconds, for a busy machine.
SLIDER = """import matplotlib.pyplot as plt
from mlcourse import plots

def draw(C):
    print("slope", 6 // (3 - C))
    plt.plot([0, C])

plots.slider(draw, "C", [1, 2, 3], start=1)"""


@pytest.fixture
def lab(tmp_path):
    """Unpack the zip and run the README's command. Yields the folder and JupyterLab's address."""
    folder, log, token = tmp_path / "my course", tmp_path / "lab.log", secrets.token_hex()
    zipfile.ZipFile(io.BytesIO(zip_bytes(course.bundle_files()))).extractall(folder)
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(tmp_path / name) for name in homes}
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with log.open("w") as output:
        server = psutil.Popen(
            [sys.executable, "start.py", "--no-browser", "--allow-root", *offline],
            cwd=folder,
            env=environment | {"JUPYTER_TOKEN": token},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while not (found := re.search(r"http://127\.0\.0\.1:\d+/lab", log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield folder, f"{found[0]}?token={token}"
    finally:
        for process in [*server.children(recursive=True), server]:
            process.kill()
        server.wait()


class Notebook:
    """The open notebook, worked with mouse and keyboard."""

    def __init__(self, page):
        self.page = page

    def cell(self, text):
        return self.page.locator(".jp-Cell", has=self.page.locator(".jp-InputArea", has_text=text))

    def run(self, text, shows=None):
        self.cell(text).last.locator(".jp-InputPrompt").click()
        self.page.keyboard.press("Control+Enter")
        if shows:
            output = self.cell(text).last.locator(".jp-Cell-outputArea")
            expect(output).to_contain_text(shows, timeout=PATIENCE)

    def type(self, text, source):
        cell = self.cell(text).first
        cell.locator(".jp-InputPrompt").click()
        self.page.keyboard.press("Enter")
        expect(cell.locator(".cm-content")).to_be_focused(timeout=PATIENCE)
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        self.page.keyboard.press("Control+Enter")


def test_open_fail_a_check_fix_it_hand_in_and_grade_that_file(lab, browser, tmp_path):
    folder, address = lab
    page = browser.new_page(viewport={"width": 1200, "height": 3000})
    page.set_default_timeout(PATIENCE)
    page.goto(address)
    page.locator(".jp-DirListing-item", has_text="tiny.ipynb").dblclick()
    page.get_by_text("(ipykernel) | Idle").wait_for()
    notebook = Notebook(page)
    notebook.run("import Grader")
    notebook.run("import numpy")
    notebook.run("def double")
    notebook.run('check("double")', shows="not answered yet")

    notebook.type("def double", "def double(x):\n    return x + 2")
    notebook.run('check("double")', shows=re.compile(r"Returned +5\s+Expected +6"))
    notebook.type("def double", course.RIGHT["double"])
    notebook.run('check("double")', shows="Points that remain in hidden tests: 2 of 3")
    notebook.run("grader.ready", shows="The last height is 8")

    page.locator(".jp-DirListing-item", has_text="tiny.ipynb").click()
    page.keyboard.press("F2")
    page.locator(".jp-DirListing-editor").fill("my work.ipynb")
    page.keyboard.press("Enter")
    page.locator(".lm-TabBar-tabLabel", has_text="my work.ipynb").wait_for()

    # None of this is saved by hand: the last cell sees to that.
    notebook.type("Collaborators", course.RIGHT["declaration"])
    notebook.type("Type your answer here", course.RIGHT["slope"])
    notebook.run("grader.submit()", shows="Upload this file")
    said = notebook.cell("grader.submit()").last.inner_text()
    page.screenshot(path=tmp_path / "handed-in.png")
    assert "1 passed, 1 written, 2 unanswered" in said
    assert "my work.ipynb" in said and "⚠️" not in said

    (upload,) = (folder / "hand-in").glob("*.zip")
    assert upload.name == "tiny-Zoë-Synthetic-4021.zip"
    assert "read off the ends" in course.pdf_pages(zipfile.ZipFile(upload).read("tiny.pdf"))[2]
    (master := tmp_path / "tiny.py").write_text(course.MASTER, encoding="utf-8")
    autograder("grade", master, upload, "--out", tmp_path / "graded", "--jobs", 1)
    row = rows(tmp_path / "graded")[upload.stem]
    assert (row["status"], float(row["double"]), float(row["square"])) == ("graded", 3, 0)
    assert row["slope"] == ""  # It waits for a marker.


def test_a_slider_redraws_and_names_a_failure(lab, browser, tmp_path):
    folder, address = lab
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(SLIDER)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "slide.ipynb")
    page = browser.new_page()
    page.set_default_timeout(PATIENCE)
    page.goto(address.replace("/lab", "/lab/tree/slide.ipynb"))
    page.get_by_text("(ipykernel) | Idle").wait_for()
    Notebook(page).run("plots.slider", shows="slope 3")
    shown = page.locator(".jupyter-widgets.widget-output")
    first = shown.locator("img").get_attribute("src")

    page.locator(".noUi-handle").press("ArrowRight")
    expect(shown).to_have_text("slope 6", timeout=PATIENCE)
    assert shown.locator("img").get_attribute("src") != first
    page.screenshot(path=tmp_path / "slider.png")
    page.locator(".noUi-handle").press("ArrowRight")
    expect(shown).to_contain_text("Not drawn for C = 3: ZeroDivisionError", timeout=PATIENCE)
