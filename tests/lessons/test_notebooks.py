"""Every lesson in a fresh kernel, solved and untouched."""

import nbformat
import pytest
from nbclient import NotebookClient
from support import code

from autograder.assignment.lessons import SOLUTIONS, all_masters
from autograder.assignment.master import load
from autograder.files import write
from autograder.release.bundle import lesson_files

every_lesson = pytest.mark.parametrize("master", all_masters(), ids=lambda path: path.stem)


def run(assignment, folder, solved, last_cell="pass"):
    """Return the outputs. Any exception in a cell fails the test."""
    write(folder, lesson_files(assignment, solved))
    notebook = nbformat.read(folder / f"{assignment.name}.ipynb", 4)
    notebook.cells.append(nbformat.from_dict(code(last_cell) | {"id": "last"}))
    NotebookClient(notebook, timeout=1800, resources={"metadata": {"path": folder}}).execute()
    nbformat.write(notebook, folder / "executed.ipynb")
    assert "Not drawn for" not in str(notebook.metadata.get("widgets"))  # A slider that failed.
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def verdicts(outputs, sign):
    results = (output for output in outputs if output.output_type == "execute_result")
    return sum(result.data["text/plain"].startswith(sign) for result in results)


@every_lesson
def test_solved_passes_every_check_and_shows_the_headline_figures(master, tmp_path):
    assignment = load(master)
    headlines = (SOLUTIONS / "headlines" / master.name).read_text(encoding="utf-8")
    outputs = run(assignment, tmp_path, solved=True, last_cell=headlines)
    assert verdicts(outputs, "✅") == len(assignment.coded)
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not [output.text for output in outputs if "Warning" in output.get("text", "")]


@every_lesson
def test_untouched_runs_to_the_end_and_says_what_is_to_do(master, tmp_path):
    assignment = load(master)
    outputs = run(assignment, tmp_path, solved=False)
    assert verdicts(outputs, "✏️") == len(assignment.coded)
