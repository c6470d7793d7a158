"""The hand-in cell: gets the running notebook saved, finds its file, and submits that."""

import io
import json
import subprocess
import sys
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from IPython.core.getipython import get_ipython

from mlcourse import BUNDLE
from mlcourse.files import replace_file
from mlcourse.handin.lesson import Problem, Work, copies_of
from mlcourse.handin.upload import upload_path

SAVE_SECONDS = 15


def is_attended() -> bool:
    """Editors offer the kernel a keyboard. Programs that run a whole notebook do not."""
    kernel = getattr(get_ipython(), "kernel", None)
    return bool(kernel and kernel.get_parent().get("content", {}).get("allow_stdin"))


def hand_in(lesson: str, folder: Path, notebook: str | None) -> None:
    if not is_attended():
        return
    try:
        if "google.colab" in sys.modules:
            _hand_in_from_colab(lesson, folder)
        else:
            _submit(folder / notebook if notebook else _saved_notebook(lesson, folder))
    except Problem as problem:
        print(f"❌ {problem}")


def _saved_notebook(lesson: str, folder: Path) -> Path:
    """A kernel is not told of a rename. The file that holds what we print now is the one."""
    import ipylab

    seen = _modified(folder)
    stamp = f"Hand-in of {datetime.now():%Y-%m-%d %H:%M:%S.%f}"[:-3]
    print(f"{stamp}. Saving (if nothing happens, press Ctrl+S or ⌘S).", flush=True)
    ipylab.JupyterFrontEnd().commands.execute("docmanager:save-all")
    deadline = time.monotonic() + SAVE_SECONDS
    while time.monotonic() < deadline:
        time.sleep(0.1)
        for path, _ in _modified(folder) - seen:
            with suppress(OSError, ValueError):  # It may be half written.
                if stamp in (text := path.read_text(encoding="utf-8")) and json.loads(text):
                    return path
    if len(copies := copies_of(lesson, folder)) != 1:
        raise Problem(
            "The notebook was not saved, so its file cannot be told. Save it, then run "
            'grader.submit("ITS_NAME.ipynb") in a new cell. Copies of this lesson here: '
            f"{', '.join(copy.path.name for copy in copies) or 'none'}."
        )
    print("⚠️ The saved copy may be stale. If you typed since you saved, save and run this again.")
    return copies[0].path


def _modified(folder: Path) -> set[tuple[Path, int]]:
    found = set()
    for path in folder.glob("*.ipynb"):
        with suppress(OSError):
            found.add((path, path.stat().st_mtime_ns))
    return found


def _hand_in_from_colab(lesson: str, folder: Path) -> None:
    """Colab keeps the notebook in the browser, away from the kernel's disk."""
    from google.colab import _message, files

    if not (reply := _message.blocking_request("get_ipynb", timeout_sec=60)):
        raise Problem("Colab did not send the notebook. Use File > Download, and upload that.")
    replace_file(path := folder / f"{lesson}_colab.ipynb", json.dumps(reply["ipynb"]).encode())
    if _submit(path):
        files.download(str(upload_path(Work.read(path))))


def _submit(path: Path) -> bool:
    """In a process of its own, which the notebook's state and event loop cannot disturb."""
    command = [sys.executable, "-u", "-X", "utf8", "-m", "mlcourse", "submit", "--progress", path]
    with subprocess.Popen(
        list(map(str, command)), cwd=BUNDLE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        assert process.stdout
        for line in io.TextIOWrapper(process.stdout, "utf-8", "replace", newline=""):
            print(line.replace("\r\n", "\n"), end="", flush=True)
    return process.returncode == 0
