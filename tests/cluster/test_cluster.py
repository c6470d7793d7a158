"""A real Dask scheduler and two worker processes, on loopback."""

import json
import sqlite3
import subprocess
import time
from contextlib import ExitStack, closing, suppress
from types import SimpleNamespace

import psutil
import pytest
from support import BIN, SMALL, autograder, code, save

from autograder.demo import synthetic_class
from autograder.gradebook.book import FILE, Gradebook

SIZE = 40


def until(condition):
    deadline = time.monotonic() + 300
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


@pytest.fixture
def cluster(tmp_path):
    contact = tmp_path / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--scheduler-file", contact, "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*arguments):
            process = subprocess.Popen([BIN / "dask", *arguments, *shared], cwd=tmp_path)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        until(lambda: contact.exists() and contact.read_text().endswith("}"))
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        yield SimpleNamespace(address=json.loads(contact.read_text())["address"], workers=workers)


def stored(out):
    uri = f"file:{out / FILE}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as db:
        return db.execute("SELECT count(*) FROM submissions").fetchone()[0]
    return 0


def test_same_grades_and_confinement_also_when_a_worker_is_killed(small, cluster, tmp_path):
    for student, notebook in synthetic_class(small, SIZE):
        notebook["cells"] += [code("import time; time.sleep(0.2)"), code(f"open({str(SMALL)!r})")]
        save(notebook, tmp_path / "class" / f"{student}.ipynb")
    grade = ["grade", SMALL, tmp_path / "class", "--out"]
    autograder(*grade, tmp_path / "local")
    expected = (tmp_path / "local" / "grades.csv").read_bytes()

    autograder(*grade, tmp_path / "whole", "--scheduler", cluster.address)
    assert (tmp_path / "whole" / "grades.csv").read_bytes() == expected
    with Gradebook(tmp_path / "whole") as book:
        assert all("PermissionError" in r.result.notes[-1].message for r in book.records())

    command = [BIN / "autograder", *grade, tmp_path / "cut", "--scheduler", cluster.address]
    victim = psutil.Process(cluster.workers[0].pid)
    with subprocess.Popen(command) as run:
        until(lambda: stored(tmp_path / "cut") and len(victim.children(recursive=True)) > 2)
        family = victim.children(recursive=True)
        victim.kill()
        assert stored(tmp_path / "cut") < SIZE
    assert run.returncode == 0
    assert (tmp_path / "cut" / "grades.csv").read_bytes() == expected
    until(lambda: not any(map(is_alive, family)))


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_bad_address_is_named(small, tmp_path):
    notebook = save(small.solved_with(), tmp_path / "one.ipynb")
    options = "--out", tmp_path / "out", "--scheduler", "pigeon://127.0.0.1"
    done = autograder("grade", SMALL, notebook, *options, check=False)
    assert done.returncode == 1 and "No Dask scheduler answers at pigeon://" in done.stderr
