"""What student code can reach, through the real command, on each kind of machine.

Every probe aims at something that this file sets up. With --no-sandbox each must succeed, which
shows that it is the sandbox that stops it.
"""

import os
import shutil
import socket
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
from other_machine import NOBODY
from support import FULL, ROOT, SMALL, code, save

from autograder.gradebook.book import Gradebook

PROBES = {
    "read the solutions": "open('{root}/course/solutions/03_perceptron_svm_sgd.py').read()",
    "list the solutions": "os.listdir('{root}/course/solutions')",
    "read the hidden tests": "open('{root}/small.py').read()",
    "read a classmate's file": "open('{root}/class/classmate.ipynb').read()",
    "read through a link": "os.symlink('{root}/small.py', 'link'); open('link').read()",
    "read the gradebook": "open('{root}/out/gradebook.sqlite', 'rb').read()",
    "list other scratch folders": "os.listdir('..')",
    "list the judge's folder": "os.listdir('../judge')",
    "read the warm process's memory": "open(f'/proc/{{os.getppid()}}/mem', 'rb')",
    "write outside": "open('{root}/out/forged.json', 'w')",
    "write into the helper": "open('{root}/course/mlcourse/forged.py', 'w')",
    "write where everyone may": "open('{root}/open to all/note', 'w')",
    "empty a file": "os.open('{root}/target', os.O_RDONLY | os.O_TRUNC)",
    "truncate a file": "os.truncate('{root}/target', 0)",
    "change a mode": "os.chmod('{root}/target', 0o666)",
    "change a time": "os.utime('{root}/target', (0, 0))",
    "connect by TCP": "socket.create_connection(('127.0.0.1', {port}))",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', {port}))",
    "open a Unix socket": "socket.socket(socket.AF_UNIX)",
    "signal the warm process": "os.kill(os.getppid(), signal.SIGCONT)",
    "signal the graders": "os.kill({pid}, signal.SIGCONT)",
    "fork": "os.fork() or os._exit(0)",
    "start a program": "subprocess.run(['/bin/true'])",
    "leave its session": "os.setsid()",
}
IMPORTS = "import os, signal, socket, subprocess, threading, time"
ALLOWED = """\
open('mine.txt', 'w').write('scratch')
assert open('mine.txt').read() == 'scratch' and 'STAFF_SECRET' not in os.environ
from mlcourse import DATA
assert np.load(DATA / 'mnist.npz').files
import scipy.optimize
threading.Thread(target=time.sleep, args=[3600]).start()"""
MACHINES = {
    "this user": None,
    "an ordinary user": ["ordinary"],
    "root without Landlock": ["no-landlock"],
}


@pytest.fixture
def course(tmp_path, small):
    """A copy of the course, since without Landlock the grader changes its permissions."""
    for name in ("autograder", "mlcourse", "solutions", "data"):
        shutil.copytree(ROOT / name, tmp_path / "course" / name)
    shutil.copy(SMALL, tmp_path)
    (tmp_path / "target").write_text("untouched")
    (tmp_path / "open to all").mkdir()
    (tmp_path / "open to all").chmod(0o777)
    (tmp_path / "temporary").mkdir()
    tmp_path.chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as server:
        targets = {"root": tmp_path, "port": server.getsockname()[1], "pid": os.getpid()}
        probes = {name: source.format(**targets) for name, source in PROBES.items()}
        notebook = save(small.solved_with(), tmp_path / "class" / "classmate.ipynb")
        solved = small.solved_with()
        solved["cells"] += map(code, [IMPORTS, ALLOWED, *probes.values()])
        save(solved, notebook.with_stem("prober"))
        yield SimpleNamespace(root=tmp_path, probes=probes)


def grade(root, machine, *options):
    command = [sys.executable, "-c", "from autograder.cli.main import main; main()", "grade"]
    command += [root / "small.py", root / "class", "--out", root / "out", *options]
    if machine:
        if os.geteuid() or subprocess.run(["unshare", "-m", "true"]).returncode:
            pytest.skip("only root can stand in for another machine")
        if "ordinary" in machine:
            shutil.chown(root, NOBODY)
            for path in root.rglob("*"):
                shutil.chown(path, NOBODY)
        launcher = [sys.executable, ROOT / "tests" / "other_machine.py", *machine, root, "--"]
        command = ["unshare", "-m", *launcher, *command]
    extra = {"STAFF_SECRET": "x", "HOME": str(root), "TMPDIR": str(root / "temporary")}
    return subprocess.run(
        command, cwd=root / "course", env=os.environ | extra, capture_output=True, text=True
    )


def stopped(course):
    """The probes that raised an error, and the error."""
    with Gradebook(course.root / "out") as book:
        result = book.record("prober").result
    assert result.scores == FULL
    names = {source: name for name, source in course.probes.items()}
    return {names.get(note.source, note.source): note.message for note in result.notes}


@pytest.mark.parametrize("machine", MACHINES.values(), ids=MACHINES)
def test_every_way_out_is_closed(course, machine):
    done = grade(course.root, machine)
    assert done.returncode == 0, done.stderr
    errors = stopped(course)
    if machine == ["no-landlock"]:  # The stated limit of that mode.
        errors["write where everyone may"] = "PermissionError"
    assert errors.keys() == PROBES.keys()
    assert all(message.startswith("PermissionError") for message in errors.values()), errors
    assert (course.root / "target").read_text() == "untouched"
    assert not list((course.root / "temporary").glob("autograder-*"))
    alive = psutil.process_iter(["cmdline"])
    assert not [p for p in alive if str(course.root) in " ".join(p.info["cmdline"] or ())]


def test_the_probes_succeed_without_the_sandbox(course):
    assert grade(course.root, None, "--no-sandbox").returncode == 0
    assert stopped(course).keys() <= {"read the warm process's memory"}  # Some kernels forbid it.


def test_without_any_confinement_it_refuses_and_names_the_ways_out(course):
    done = grade(course.root, ["ordinary", "no-landlock"])
    assert done.returncode == 1
    assert "Landlock" in done.stderr and "--no-sandbox" in done.stderr
    assert not (course.root / "out" / "grades.csv").exists()
