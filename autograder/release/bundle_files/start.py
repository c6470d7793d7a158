"""Opens the lessons in JupyterLab: `python start.py`. The first run installs what they need."""

import importlib
import os
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE / ".venv"
INSTALLED = ENVIRONMENT / "installed.txt"  # The requirements of the last installation that ended.
REQUIREMENTS = HERE / "requirements.txt"
OLDEST = (3, 11)


def main() -> int:
    if sys.version_info < OLDEST:
        sys.exit("This course needs Python 3.11 or later. Get it from https://www.python.org.")
    if not REQUIREMENTS.is_file():
        sys.exit("Unpack the whole zip first, then run start.py from the unpacked folder.")
    is_ready = all(_version(name) == version for name, version in _pins().items())
    python = Path(sys.executable) if is_ready and not INSTALLED.exists() else _own_python()
    environment = dict(os.environ, PYTHONUTF8="1")
    for name, folder in (("PATH", python.parent), ("PYTHONPATH", HERE)):
        environment[name] = os.pathsep.join(filter(None, [str(folder), os.environ.get(name)]))
    print("Opening JupyterLab. Leave this window open while you work.", flush=True)
    command = [str(python), "-m", "jupyterlab", *sys.argv[1:]]
    with subprocess.Popen(command, cwd=HERE, env=environment) as lab:
        while lab.returncode is None:
            try:
                lab.wait()
            except KeyboardInterrupt:  # JupyterLab gets it too, and asks whether to stop.
                continue
    return lab.returncode


def set_up_hosted() -> None:
    """Unpack student.zip beside a hosted notebook, and install what the host lacks.

    The host's own NumPy and the like stay: they may be loaded already.
    """
    with zipfile.ZipFile(HERE / "student.zip") as bundle:
        bundle.extractall(HERE, [name for name in bundle.namelist() if not _is_lesson(name)])
    pins = {name: version for name, version in _pins().items() if name != "jupyterlab"}
    if missing := [f"{name}=={version}" for name, version in pins.items() if not _version(name)]:
        print(f"Installing {', '.join(missing)}. This takes a minute or two.", flush=True)
        done = subprocess.run(_pip(Path(sys.executable), "-q", *missing), stderr=subprocess.PIPE)
        if done.returncode:
            raise RuntimeError(f"The installation failed:\n{done.stderr.decode(errors='replace')}")
    sys.path.insert(0, str(HERE))
    importlib.invalidate_caches()


def _own_python() -> Path:
    """Return the interpreter of the course's own environment, brought up to date."""
    python = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    wanted = REQUIREMENTS.read_bytes()
    is_whole = python.exists() and INSTALLED.is_file()
    if is_whole and INSTALLED.read_bytes() == wanted:
        return python
    print(f"Installing the course's libraries into {ENVIRONMENT}. This takes a few minutes.")
    sys.stdout.flush()
    if not is_whole and subprocess.call([sys.executable, "-m", "venv", "--clear", ENVIRONMENT]):
        sys.exit("Python could not make an environment. On Debian or Ubuntu, install python3-venv.")
    if subprocess.call(_pip(python, "-r", str(REQUIREMENTS))):
        sys.exit(
            "The installation failed: see above. Check your connection and run this again. "
            "On Windows, also try the folder in a short path such as C:\\ml."
        )
    INSTALLED.write_bytes(wanted)
    return python


def _pip(python: Path, *arguments: str) -> "list[str]":
    return [str(python), "-m", "pip", "install", "--disable-pip-version-check", *arguments]


def _pins() -> "dict[str, str]":
    lines = REQUIREMENTS.read_text(encoding="utf-8").split()
    return {name: version for name, _, version in (line.partition("==") for line in lines)}


def _version(name: str) -> "str | None":
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def _is_lesson(name: str) -> bool:
    return name.endswith(".ipynb")


if __name__ == "__main__":
    sys.exit(main())
