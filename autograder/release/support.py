"""What an assignment needs around it where this package is not installed."""

import re
import sys
from importlib import metadata

from autograder.assignment.model import Assignment
from autograder.release import bundle
from autograder.release.files import Files

_IMPORT = re.compile(r"^\s*(?:from +(\w+)[\w.]* +import|import +([\w., ]+))", re.MULTILINE)
_RENAMED = {"sklearn": "scikit-learn"}
_NOT_FOR_GRADING = {"otter-grader", "jupyterlab", "ipylab", "pypandoc-binary", "typst", "mlcourse"}


def helper_for(assignment: Assignment) -> Files:
    """Return `mlcourse` with its data, or nothing for a master that does not import it."""
    return bundle.helper_package() if "mlcourse" in _imported(assignment) else {}


def requirements(assignment: Assignment) -> list[str]:
    """Return this package's pins, and the installed version of what else the master imports."""
    ours = (line for line in metadata.requires("mlcourse") or () if "extra ==" not in line)
    pins = {line.split("==")[0]: line for line in ours}
    # Otter brings pandas to every student, so an answer may use it.
    for module in (_imported(assignment) | {"pandas"}) - sys.stdlib_module_names - {"mlcourse"}:
        for name in _distributions(module):
            pins.setdefault(name, f"{name}=={metadata.version(name)}")
    return sorted(line for name, line in pins.items() if name not in _NOT_FOR_GRADING)


def _imported(assignment: Assignment) -> set[str]:
    cells = (cell["source"] for cell in assignment.solved["cells"] if cell["cell_type"] == "code")
    tests = (case.source for question in assignment.coded for case in question.cases)
    statements = _IMPORT.findall("\n".join([*cells, *tests]))
    return {name for a, b in statements for name in re.findall(r"(?:^|,) *(\w+)", a or b)}


def _distributions(module: str) -> list[str]:
    """Most are named after their module, which saves reading every package's list of files."""
    names = [_RENAMED.get(module, module)]
    if not any(metadata.distributions(name=names[0])):
        names = metadata.packages_distributions().get(module, [])
    return [re.sub(r"[-_.]+", "-", name).lower() for name in names]
