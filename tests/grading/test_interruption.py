"""The real command: stopped, short of disk, run twice at once, and on any number of cores."""

import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from downloads import handed_in, put
from support import BIN, SMALL, autograder, code, rows

from autograder.demo import synthetic_class
from autograder.errors import Refusal
from autograder.gradebook.book import Gradebook
from mlcourse.notebook import serialise

SIZE = 13


def state(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


@pytest.fixture(scope="module")
def submissions(small, tmp_path_factory):
    """The third student never ends, and so holds a run up for long enough to stop it."""
    notebooks = dict(synthetic_class(small, SIZE))
    notebooks["synthetic_0003"] = stuck = handed_in(small)
    stuck["cells"].append(code("def gram(*_):\n    import time\n    time.sleep(999)"))
    files = {f"{student}.ipynb": serialise(notebook) for student, notebook in notebooks.items()}
    before = state(folder := put(tmp_path_factory.mktemp("class"), files))
    yield folder
    assert state(folder) == before


def arguments(submissions, out, jobs=1):
    return ["grade", SMALL, submissions, "--out", out, "--test-seconds=3", f"--jobs={jobs}"]


@pytest.fixture(scope="module")
def unbroken(submissions, tmp_path_factory):
    autograder(*arguments(submissions, out := tmp_path_factory.mktemp("unbroken")))
    assert rows(out)["synthetic_0003"]["autograded"] == "7"
    return rows(out)


def stored(out):
    with suppress(Refusal), Gradebook(out) as book:
        return len(book.students())
    return 0


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def under_way(submissions, out, scratch):
    scratch.mkdir()
    with psutil.Popen(
        [BIN / "autograder", *arguments(submissions, out)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(scratch)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_until(lambda: stored(out) >= 2 or process.poll() is not None)
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL), (os.killpg, signal.SIGKILL)],
    ids=["Ctrl-C", "kill -9", "kill -9 of the group"],
)
def test_a_stopped_run_leaves_nothing_and_carries_on(submissions, unbroken, tmp_path, send, number):
    out, scratch = tmp_path / "out", tmp_path / "scratch"
    with under_way(submissions, out, scratch) as process:
        children = process.children(recursive=True)
        send(process.pid, number)
        assert process.wait(300) != 0 and children
        wait_until(lambda: all(map(has_ended, children)) and not os.listdir(scratch))
        assert b"Traceback" not in process.stderr.read()
    left = SIZE - stored(out)
    assert 0 < left <= SIZE - 2
    assert f"Run now: {left} of {SIZE}" in autograder(*arguments(submissions, out)).stdout
    assert rows(out) == unbroken


def test_a_second_run_on_one_folder_is_refused(submissions, unbroken, tmp_path):
    with under_way(submissions, tmp_path / "out", tmp_path / "scratch") as process:
        process.suspend()
        second = autograder(*arguments(submissions, tmp_path / "out"), check=False)
        process.resume()
        assert second.returncode == 1 and "Another run is grading" in second.stderr
        assert process.wait(300) == 0
    assert rows(tmp_path / "out") == unbroken


def test_any_number_of_jobs_gives_the_same_grades(submissions, unbroken, tmp_path):
    autograder(*arguments(submissions, tmp_path, jobs=3))
    assert rows(tmp_path) == unbroken


FULL_DISK = """
    disk=$1; shift
    "$@" "$disk/../first.ipynb" --out "$disk/../start" >/dev/null || exit
    kilobytes=$(du -k "$disk/../start/gradebook.sqlite" | cut -f1)
    mount -t tmpfs -o size=$((kilobytes + 32))k x "$disk"
    cp "$disk/../start/gradebook.sqlite" "$disk"
    "$@" "$CLASS" --out "$disk" && exit 9
    mount -o remount,size=20m "$disk"
    "$@" "$CLASS" --out "$disk" && cp "$disk/grades.csv" "$disk/.."
"""


def test_a_full_disk_stops_the_run_and_loses_nothing(submissions, unbroken, tmp_path):
    private = ["unshare", "--mount", *["--map-root-user"] * bool(os.geteuid())]
    (disk := tmp_path / "disk").mkdir()
    try:
        subprocess.run([*private, "mount", "-t", "tmpfs", "x", disk], check=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("a private tmpfs cannot be mounted here")
    (tmp_path / "first.ipynb").touch()
    command = [BIN / "autograder", "grade", SMALL, "--test-seconds=3", "--jobs=1"]
    done = subprocess.run(
        [*private, "sh", "-c", FULL_DISK, "sh", disk, *command],
        env=os.environ | {"CLASS": str(submissions)},
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    assert "disk is full" in done.stderr and "run the same command again" in done.stderr
    assert 0 < int(re.search(r"Run now: (\d+)", done.stdout)[1]) < SIZE
    assert rows(tmp_path) == unbroken | {"first": rows(tmp_path)["first"]}
