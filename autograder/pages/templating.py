"""The Jinja environment behind every page."""

import base64
import mimetypes
from functools import cache
from typing import TYPE_CHECKING

from autograder.assignment.model import Assignment
from autograder.pages.markup import as_typed, render, render_line

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def environment(package: str) -> "Environment":
    """Load from `package`'s folder `templates`, and from ours, which has `page.html` to extend."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    jinja = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("autograder.pages")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.filters |= {"markdown": render, "line": render_line, "typed": as_typed, "points": _points}
    return jinja


def data_address(mime: str, content: bytes) -> str:
    return f"data:{mime};base64,{base64.b64encode(content).decode()}"


def staff_pictures(assignment: Assignment) -> dict[str, str]:
    """Return the pictures that prompts and model answers can name, for `render`."""
    pictures = {
        name: data_address(mime, content)
        for name, content in assignment.files.items()
        if (mime := mimetypes.guess_type(name)[0] or "").startswith("image/")
    }
    for cell in assignment.solved["cells"]:
        for name, bundle in cell.get("attachments", {}).items():
            for mime, encoded in bundle.items():
                pictures[f"attachment:{name}"] = f"data:{mime};base64,{''.join(encoded)}"
    return pictures


def _points(number: float) -> str:
    return f"{round(number, 5) + 0:g}"
