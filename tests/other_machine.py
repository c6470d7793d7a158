"""Runs a command as on another machine. As root: unshare -m python other_machine.py HOW... -- CMD

HOW is `ordinary` (not root), `no-landlock` (an old kernel), or a path that all users must reach.
"""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

NOBODY = 65534


def open_the_way_to(paths):
    """Cover each closed folder above `paths` with an open one. Only this namespace sees that."""
    handles = {path: os.open(path, os.O_PATH) for path in paths}
    for path, handle in handles.items():
        for parent in reversed(path.parents):
            if parent.exists() and not parent.stat().st_mode & stat.S_IXOTH:
                subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=755", "x", parent], check=True)
        if not path.exists():
            path.mkdir(parents=True)
            source = f"/proc/{os.getpid()}/fd/{handle}"
            subprocess.run(["mount", "--no-canonicalize", "--bind", source, path], check=True)


def main(how, command):
    import pyseccomp

    os.umask(0o022)
    wanted = [sys.base_prefix, sys.prefix, *(word for word in how if word.startswith("/"))]
    open_the_way_to([Path(path).resolve() for path in wanted])
    if "no-landlock" in how:
        old_kernel = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        old_kernel.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
        old_kernel.load()
    if "ordinary" in how:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    os.execvp(command[0], command)


if __name__ == "__main__":
    split = sys.argv.index("--")
    main(sys.argv[1:split], sys.argv[split + 1 :])
