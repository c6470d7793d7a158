"""What the bundle holds, and how it sets itself up."""

import json
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata

import nbformat
import pytest
from nbclient import NotebookClient
from student import course
from support import ROOT

from autograder.release import bundle
from autograder.release.files import zip_bytes

_IMPORT = re.compile(r"^\s*(?:from (\w+)[\w.]* import|import (\w+)[\w.]*(?: as \w+)?$)", re.M)


def imported(texts):
    return {a or b for text in texts for a, b in _IMPORT.findall(text)}


def test_the_pins_are_the_projects_and_leave_out_the_staffs_libraries():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pins = bundle.shared_files()["requirements.txt"].decode().split()
    assert set(pins) < set(project["dependencies"])
    assert not {"flask", "typer", "pyseccomp"} & set(bundle.STUDENT_LIBRARIES)


def test_everything_that_students_import_is_installed_for_them_and_is_no_staff_code():
    texts = [text.decode() for name, text in bundle.shared_files().items() if name.endswith(".py")]
    texts += [path.read_text(encoding="utf-8") for path in ROOT.glob("notebooks/tests/*/*.py")]
    for path in ROOT.glob("notebooks/*.ipynb"):
        texts += [c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code"]
    own = {"mlcourse", "google", "jupyter_client"}  # Colab's; and one that comes with nbclient.
    providers = metadata.packages_distributions()
    for module in imported(texts) - sys.stdlib_module_names - own:
        names = {name.lower().replace("_", "-") for name in providers.get(module, ())}
        assert names & set(bundle.STUDENT_LIBRARIES), module


def test_start_installs_once_and_the_commands_then_use_that_environment(notebook):
    """With a stand-in for JupyterLab as the only requirement, so that nothing is downloaded."""
    folder, wheel = notebook.parent, "jupyterlab-0-py3-none-any.whl"
    (folder / wheel).write_bytes(zip_bytes({
        "jupyterlab.py": b"import sys; print('lab in', sys.prefix, sys.argv[1:])",
        "jupyterlab-0.dist-info/METADATA": b"Metadata-Version: 2.1\nName: jupyterlab\nVersion: 0\n",
        "jupyterlab-0.dist-info/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        "jupyterlab-0.dist-info/RECORD": b"",
    }))  # fmt: skip
    (folder / "requirements.txt").write_text(f"./{wheel}\n")

    def start():
        command = [sys.executable, "start.py", "--no-browser"]
        return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout

    first, second = start(), start()
    assert "Installing" in first and "Installing" not in second
    assert f"lab in {folder / '.venv'} ['--no-browser']" in second
    assert "No module named 'nbformat'" in course.mlcourse(folder, "check", "tiny.ipynb").stdout


HOST = """
import sys, types
sys.path[:] = [path for path in sys.path if path != {root!r}]  # The course is not installed.
"""
COLAB = """
import json, sys, types
colab = sys.modules["google.colab"] = types.ModuleType("google.colab")
colab._message = types.SimpleNamespace(blocking_request=lambda *a, **k: {{"ipynb": {notebook}}})
colab.files = types.SimpleNamespace(download=lambda path: print("downloading", path))
import mlcourse.handin.live
mlcourse.handin.live.is_attended = lambda: True
"""


@pytest.mark.parametrize("on_colab", [False, True])
def test_a_hosted_notebook_sets_itself_up_from_the_uploaded_zip(notebook, tmp_path, on_colab):
    """Colab's two calls are stand-ins. Elsewhere this is a headless run, which hands nothing in."""
    (host := tmp_path / "host").mkdir()
    (host / "student.zip").write_bytes(zip_bytes(course.bundle_files()))
    (host / "tiny.ipynb").write_bytes(
        saved := course.fill_in(notebook, **course.RIGHT).read_bytes()
    )
    running = nbformat.read(notebook, 4)
    running.cells.insert(0, nbformat.v4.new_code_cell(HOST.format(root=str(ROOT))))
    if on_colab:
        stand_in = COLAB.format(notebook=json.loads(saved))
        running.cells.insert(-1, nbformat.v4.new_code_cell(stand_in))
    NotebookClient(running, timeout=900, resources={"metadata": {"path": host}}).execute()
    said = str([cell.get("outputs") for cell in running.cells])
    assert said.count("the public tests pass") == 2
    assert (host / "mlcourse").is_dir() and (host / "tiny.ipynb").read_bytes() == saved
    uploads = list(host.glob("hand-in/*.zip"))
    assert len(uploads) == on_colab
    for upload in uploads:
        assert f"downloading {upload}" in said and "tiny.pdf" in zipfile.ZipFile(upload).namelist()
