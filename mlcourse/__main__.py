"""`python -m mlcourse check|submit|update`."""

import argparse
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

from mlcourse import BUNDLE


def main() -> int:
    arguments = _parser().parse_args()
    if python := _bundled_python():
        signal.signal(signal.SIGINT, lambda *_: None)  # The other Python answers Ctrl+C.
        return subprocess.call([python, "-m", "mlcourse", *sys.argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    from mlcourse.handin.lesson import Problem

    try:
        return _carry_out(arguments)
    except ModuleNotFoundError as error:
        print(f"❌ {error}. Run `python start.py` once: it installs what the course needs.")
    except (Problem, OSError) as error:
        print(f"❌ {error}")
    except KeyboardInterrupt:
        print("\nStopped.")
    return 2


def _carry_out(arguments: argparse.Namespace) -> int:
    if arguments.command == "update":
        from mlcourse.handin.update import update

        print(*update(arguments.notebook, arguments.new_release), sep="\n")
        return 0
    from mlcourse.handin.commands import check_notebook, submit_notebook

    live = arguments.progress or sys.stdout.isatty()
    if arguments.command == "check":
        return 0 if check_notebook(arguments.notebook, arguments.timeout, live) else 1
    submit_notebook(arguments.notebook, arguments.timeout, live)
    return 0


def _bundled_python() -> "Path | None":  # In quotes, for a system Python that is older.
    """The libraries are where start.py put them, and students need not activate anything."""
    home = BUNDLE / ".venv"
    if (home / "installed.txt").is_file() and not home.samefile(sys.prefix):
        return home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    return None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m mlcourse", description="Check and hand in a lesson."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, purpose in {
        "check": "run the saved notebook in a fresh kernel, and list what is still to do",
        "submit": "check it, and write the zip to upload, with a PDF of your answers",
        "update": "carry your answers and your own cells into a corrected release",
    }.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument("notebook", type=Path, metavar="NOTEBOOK")
        if name == "update":
            command.add_argument(
                "new_release", type=Path, metavar="NEW_RELEASE", help="its zip or folder"
            )
        else:
            command.add_argument(
                "--timeout", type=int, default=600, metavar="SECONDS", help="per cell (default 600)"
            )
            command.add_argument("--progress", action="store_true", help=argparse.SUPPRESS)
    return parser


if __name__ == "__main__":
    sys.exit(main())
