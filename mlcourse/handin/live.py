"""The hand-in cell: gets the running notebook saved, finds its file, and submits that."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from IPython.core.getipython import get_ipython

from mlcourse.handin.lesson import FOLDER, Problem, copies_of

SAVE_SECONDS = 10


def hand_in(lesson: str, notebook: str | None) -> None:
    if not _is_attended():
        return
    try:
        if "google.colab" in sys.modules:
            _hand_in_from_colab(lesson)
        else:
            _submit(Path(notebook) if notebook else _saved_notebook(lesson))
    except Problem as problem:
        print(f"❌ {problem}")


def _is_attended() -> bool:
    """Editors offer the kernel a keyboard. Programs that run a whole notebook do not."""
    kernel = getattr(get_ipython(), "kernel", None)
    return bool(kernel and kernel.get_parent().get("content", {}).get("allow_stdin"))


def _saved_notebook(lesson: str) -> Path:
    """A kernel is not told of a rename. The file that holds what we print now is ours, and fresh."""
    import ipylab

    seen = _modified()
    stamp = f"Hand-in of {datetime.now():%Y-%m-%d %H:%M:%S.%f}"
    print(f"{stamp}. Saving (if nothing happens, press Ctrl+S or ⌘S).", flush=True)
    ipylab.JupyterFrontEnd().commands.execute("docmanager:save-all")
    deadline = time.monotonic() + SAVE_SECONDS
    while time.monotonic() < deadline:
        time.sleep(0.1)
        for path, _ in _modified() - seen:
            with suppress(OSError, ValueError):  # It may be half written.
                if stamp in (text := path.read_text(encoding="utf-8")) and json.loads(text):
                    return path
    if len(copies := copies_of(lesson, Path())) != 1:
        raise Problem(
            "The notebook was not saved, so its file cannot be told. Save it, then run "
            'grader.submit("ITS_NAME.ipynb") in a new cell. Copies of this lesson here: '
            f"{', '.join(map(str, copies)) or 'none'}."
        )
    print("⚠️ The saved copy may be stale. If you typed since you saved, save and run this again.")
    return copies[0]


def _modified() -> set[tuple[Path, int]]:
    found = set()
    for path in Path().glob("*.ipynb"):
        with suppress(OSError):
            found.add((path, path.stat().st_mtime_ns))
    return found


def _hand_in_from_colab(lesson: str) -> None:
    """Colab keeps the notebook in the browser, away from the kernel's disk."""
    from google.colab import _message, files

    path = Path(f"{lesson}_colab.ipynb")
    reply = _message.blocking_request("get_ipynb", timeout_sec=60)
    if not reply:
        raise Problem("Colab did not send the notebook. Use File > Download, and upload that.")
    path.write_text(json.dumps(reply["ipynb"]), encoding="utf-8")
    if _submit(path):
        files.download(f"{FOLDER}/{path.stem}.zip")


def _submit(path: Path) -> bool:
    """In a process of its own, which the notebook's state and event loop cannot disturb."""
    command = [sys.executable, "-u", "-m", "mlcourse", "submit", str(path.absolute())]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        for line in process.stdout or ():
            print(line, end="", flush=True)
    return process.returncode == 0
