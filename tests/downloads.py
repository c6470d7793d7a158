"""Synthetic downloads, as mappings from paths to contents, and ways to put them on disk."""

import io
import zipfile

from mlcourse.notebook import serialise

WRITTEN = "Each term is a maximum of two affine functions."


def handed_in(assignment, *mistakes, written=WRITTEN):
    """A notebook that is right apart from the named mistakes."""
    notebook = assignment.solved_with(*(v for v in assignment.variants if v.name in mistakes))
    cells = [
        {**cell, "source": written} if "Type your answer" in cell["source"] else dict(cell)
        for cell in notebook["cells"]
    ]
    return {**notebook, "cells": cells}


def work(assignment, *mistakes, **options):
    return serialise(handed_in(assignment, *mistakes, **options))


def zipped(files):
    """`files` may be pairs, to repeat a name. A name that ends in a slash is an empty folder."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, content)
    return buffer.getvalue()


def put(path, files):
    """Write a zip if `path` is named as one, and otherwise a folder."""
    if path.suffix == ".zip":
        return put(path.parent, {path.name: zipped(files)}) / path.name
    for name, content in files.items():
        (path / name if name.endswith("/") else (path / name).parent).mkdir(0o755, True, True)
        if not name.endswith("/"):
            (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}
