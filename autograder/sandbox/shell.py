"""What a notebook expects around it (IPython, Otter, figures), made fit for grading."""

import concurrent.futures
import io
import multiprocessing.pool
import sys
from functools import partial
from types import ModuleType
from typing import Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

MAX_PRINTED = 100_000
MAX_FIGURES = 100
_IDLE_MAGICS = "matplotlib load_ext reload_ext autoreload timeit"


class Printed(io.TextIOBase):
    """Keeps the start of what is printed and drops the rest as it arrives."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._text = io.StringIO()

    def write(self, text: str) -> int:
        if (room := MAX_PRINTED - self._text.tell()) > 0:
            self._text.write(text[:room])
        return len(text)

    def close(self) -> None:
        pass

    def take(self) -> str:
        if not self._text.tell():
            return ""
        text, self._text = self._text.getvalue(), io.StringIO()
        return text.encode(errors="backslashreplace").decode()


class Figures:
    """Closes figures when Jupyter would show them. Only those to be kept are ever drawn."""

    def __init__(self) -> None:
        self.keep = False
        self.images: list[bytes] = []

    def show(self, *args: Any, **kwargs: Any) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            vars(pyplot)["show"] = partial(self.show)  # pyplot sets attributes on it.
            for number in pyplot.get_fignums():
                figure = pyplot.figure(number)
                pyplot.close(figure)
                if self.keep and len(self.images) < MAX_FIGURES:
                    figure.savefig(image := io.BytesIO(), format="png", dpi=80)
                    self.images.append(image.getvalue())


class _IdleGrader:
    """Stands for the notebook's `grader`: the tests are with the judge, so every call is idle."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: True


def prepare() -> dict[str, Any]:
    """Set this process up to run notebooks, and return the namespace for their cells."""
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    vars(shell).update(system=_no_programs, getoutput=_no_programs)
    for name in _IDLE_MAGICS.split():
        shell.register_magic_function(lambda *args: None, "line_cell", name)
    for name in ("pip", "conda", "bash", "sh"):
        shell.register_magic_function(_no_programs, "line_cell", name)
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    install_idle_graders()
    # The sandbox starts no process, so pools of them work with threads.
    vars(multiprocessing)["Pool"] = multiprocessing.pool.ThreadPool
    vars(concurrent.futures)["ProcessPoolExecutor"] = concurrent.futures.ThreadPoolExecutor
    return shell.user_ns


def install_idle_graders() -> None:
    for module, name in (("otter", "Notebook"), ("mlcourse.grader", "Grader")):
        sys.modules[module] = ModuleType(module)
        setattr(sys.modules[module], name, _IdleGrader)


def _no_programs(*args: Any, **kwargs: Any) -> None:
    raise UsageError("shell commands are not run, and nothing is installed, during grading")
