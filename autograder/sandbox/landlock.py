"""Landlock: the kernel's own limit on which files a process may open."""

import os
import struct
import sys
from collections.abc import Iterable

from autograder.sandbox import linux

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # The same on every architecture.
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICE, _TRUNCATE = 1 << 6 | 1 << 11, 1 << 14


def version() -> int:
    """Return the kernel's Landlock version, or 0 if it has none."""
    try:
        return linux.call("syscall", _CREATE_RULESET, 0, 0, 1) if sys.platform == "linux" else 0
    except OSError:
        return 0


def restrict(readable: Iterable[tuple[str, bool]], scratch: str) -> None:
    """From now on, read only these (path, is a folder) pairs and write only `scratch`."""
    rights = (1 << {1: 13, 2: 14}.get(version(), 15)) - 1
    rules = [(path, _READ_FILE | (_READ_DIR if folder else 0)) for path, folder in readable]
    rules.append((os.devnull, rights & (_READ_FILE | _WRITE_FILE | _TRUNCATE)))
    rules.append((scratch, rights & ~(_EXECUTE | _MAKE_DEVICE)))
    ruleset = linux.call("syscall", _CREATE_RULESET, struct.pack("Q", rights), 8, 0)
    for path, allowed in rules:
        target = os.open(path, os.O_PATH)
        linux.call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, target), 0)
        os.close(target)
    linux.call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
