"""Typesets blocks of text, code and pictures. A block that Typst refuses shows as its source."""

import base64
import json
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

import typst

from mlcourse.handin.markdown import to_typst
from mlcourse.notebook import mapping, text

PICTURES = {
    "image/png": "png",
    "image/jpeg": "jpg",
    "image/gif": "gif",
    "image/webp": "webp",
    "image/svg+xml": "svg",
}
_MARKDOWN = ("page", "subheading", "prompt", "answer")
_TEMPLATE = Path(__file__).with_name("writeup.typ")

Laid = dict[str, Any]  # A block as the template takes it.


@dataclass(frozen=True)
class Block:
    kind: str  # One of the template's layouts.
    text: str
    pictures: dict[str, Any] = field(default_factory=dict)  # Jupyter's MIME bundles, by address.


def typeset(blocks: list[Block], title: str, student: str) -> bytes:
    """Typst sees one folder, which holds the template and the pictures and nothing else."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / _TEMPLATE.name).write_bytes(_TEMPLATE.read_bytes())
        compiler = typst.Compiler(root / _TEMPLATE.name, root=root)

        def compile_(laid: list[Laid]) -> bytes:
            data = json.dumps({"title": title, "student": student, "blocks": laid})
            pdf = compiler.compile(format="pdf", sys_inputs={"data": data}, pdf_tags=False)
            assert isinstance(pdf, bytes)
            return pdf

        laid = _laid_out(blocks, root)
        with suppress(typst.TypstError):
            return compile_(laid)
        return compile_(_mended(laid, compile_))


def _laid_out(blocks: list[Block], root: Path) -> list[Laid]:
    files = [_save(block.pictures, root / str(number)) for number, block in enumerate(blocks)]
    texts = [(b.text if b.kind in _MARKDOWN else "", saved) for b, saved in zip(blocks, files)]
    return [
        {"kind": block.kind, "text": block.text, "markup": markup, "file": saved.get("figure")}
        for block, saved, markup in zip(blocks, files, to_typst(texts))
    ]


def _mended(laid: list[Laid], compile_: Callable[[list[Laid]], bytes]) -> list[Laid]:
    """Find the blocks at fault by halving."""
    with suppress(typst.TypstError):
        compile_(laid)
        return laid
    if half := len(laid) // 2:
        return _mended(laid[:half], compile_) + _mended(laid[half:], compile_)
    return [block | {"kind": "source"} for block in laid]


def _save(pictures: dict[str, Any], stem: Path) -> dict[str, str]:
    saved = {}
    for number, (address, bundle) in enumerate(pictures.items()):
        if kind := next((kind for kind in PICTURES if kind in mapping(bundle)), None):
            path, data = Path(f"{stem}-{number}.{PICTURES[kind]}"), text(bundle[kind])
            with suppress(ValueError):
                path.write_bytes(data.encode() if "<" in data else base64.b64decode(data))
                saved[address] = saved[quote(address, ":")] = path.name
    return saved
