"""Runs a saved notebook from the top in a fresh kernel, then every public test."""

import logging
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from mlcourse import BUNDLE
from mlcourse.handin.lesson import Work
from mlcourse.verdict import MIME, Verdict

INSIDE = "MLCOURSE_FRESH_KERNEL"  # Set there, so that a notebook cannot check itself for ever.
_CHECK_SECONDS = 60
_RESTARTS = 3
_MAX_OUTPUTS = 2000  # Of one cell.
_MAX_PRINTED = 10_000  # Characters in one of them.
_QUIET = logging.Logger("nbclient", logging.CRITICAL)

Output = dict[str, Any]


@dataclass
class Run:
    """Outputs and errors are by the cell's position in the student's notebook."""

    outputs: dict[int, list[Output]] = field(default_factory=dict)
    errors: dict[int, str] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict)


class _Client(NotebookClient):
    """Keeps only the start of endless output."""

    def output(self, outs: list[Any], msg: dict[str, Any], *args: Any) -> Any:
        if msg["msg_type"] == "stream":
            msg["content"]["text"] = msg["content"]["text"][:_MAX_PRINTED]
        if len(outs) < _MAX_OUTPUTS or msg["msg_type"] == "error":
            return super().output(outs, msg, *args)
        return None


def run(work: Work, seconds: int, progress: Callable[[int, int], None]) -> Run:
    """A cell that kills the kernel is left out of the next try."""
    coded = [question.name for question in work.release.questions if not question.written]
    sources = [cell["source"] if cell["cell_type"] == "code" else "" for cell in work.cells]
    grader = f"Grader({work.release.name!r}, {str(work.root / work.release.tests)!r})"
    module = "__import__('importlib').import_module('mlcourse.grader')"
    sources += [f"{module}.{grader}.publish({question!r})" for question in coded]
    fatal: set[int] = set()
    for _ in range(1 + _RESTARTS):
        cells = [nbformat.v4.new_code_cell("" if i in fatal else s) for i, s in enumerate(sources)]
        if (died := _execute(cells, work, seconds, progress)) is None:
            break
        fatal.add(died)
    result = Run()
    for position, cell in enumerate(cells[: len(work.cells)]):
        result.outputs[position] = cell.outputs
        if error := "it kills the kernel" if position in fatal else _error(cell.outputs, seconds):
            result.errors[position] = error
    for question, cell in zip(coded, cells[len(work.cells) :]):
        sent = (output.data[MIME] for output in cell.outputs if MIME in output.get("data", ()))
        cause = _error(cell.outputs, seconds) or "the kernel died, perhaps out of memory"
        unchecked = {"state": "broken", "text": f"{question}: could not be checked: {cause}."}
        result.verdicts[question] = Verdict(**next(sent, unchecked))
    return result


def _execute(
    cells: list[Any], work: Work, seconds: int, progress: Callable[[int, int], None]
) -> int | None:
    """Fill in the cells' outputs. Returns the position of the cell that the kernel died in."""
    steps = [position for position, cell in enumerate(cells) if cell.source.strip()]
    checks = ("grader.check(", "__import__(")
    client = _Client(
        nbformat.v4.new_notebook(cells=cells),
        # With no other kernels to choose from, "python3" is this very interpreter.
        km=AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), log=_QUIET),
        allow_errors=True,
        interrupt_on_timeout=True,
        timeout_func=lambda c: (
            min(seconds, _CHECK_SECONDS) if c.source.startswith(checks) else seconds
        ),
        shutdown_kernel="immediate",
        startup_timeout=300,
        log=_QUIET,
    )
    path = os.pathsep.join(filter(None, [str(BUNDLE), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {INSIDE: "1", "PYTHONPATH": path}
    environment.pop("MPLBACKEND", None)  # The kernel's own backend draws into the outputs.
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with client.setup_kernel(cleanup_kc=True, cwd=work.path.parent, env=environment, **silent):
        for number, position in enumerate(steps, 1):
            progress(number, len(steps))
            try:
                client.execute_cell(cells[position], position)
            except (DeadKernelError, CellTimeoutError):
                return position
    return None


def _error(outputs: list[Output], seconds: int) -> str | None:
    for output in outputs:
        if output["output_type"] == "error":
            if output["ename"] == "KeyboardInterrupt":
                return f"stopped after {seconds} seconds (--timeout allows more)"
            return f"{output['ename']}: {output['evalue']}".split("\n")[0][:200]
    return None
