"""What student code may reach, and the steps by which a fork gives up the rest."""

import os
import pwd
import resource
import site
import stat
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import mlcourse
from autograder.errors import Refusal
from autograder.sandbox import landlock, linux, seccomp
from autograder.sandbox.setup import Limits, Mode
from mlcourse import DATA

_SYSTEM = """/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo
    /etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /proc/cpuinfo /proc/meminfo
    /sys/devices/system/cpu /sys/fs/cgroup"""
_SPARE_UIDS = range(60706, 61184)  # Above people's, and below those that systemd hands out.
_OPEN_TO_ALL = ("/tmp", "/var/tmp", "/dev/shm", "/run/lock")


def strongest_mode() -> Mode:
    """Return the best confinement that this machine offers, or refuse."""
    if landlock.version():
        return "landlock"
    if sys.platform == "linux" and os.geteuid() == 0:
        return "user"
    raise Refusal(
        "Student code cannot be confined here: that needs Linux 5.13 or later with Landlock, or "
        "root. Grade on such a machine, in WSL 2, or as root in a container. To run the "
        "submissions unconfined, with access to all your files, pass --no-sandbox."
    )


def close_to_others(secrets: Iterable[Path]) -> list[Path]:
    """Take away other users' access to these files and folders, and return those that had any."""
    opened = [path for path in secrets if path.exists() and path.stat().st_mode & stat.S_IRWXO]
    for path in opened:
        try:
            path.chmod(stat.S_IMODE(path.stat().st_mode) & ~stat.S_IRWXO)
        except OSError as error:
            raise Refusal(f"{path} cannot be closed to student code: {error.strerror}.") from error
    return opened


def litter(scratch: str) -> list[str]:
    """Return what a fork may have written: without Landlock, also in the folders open to all."""
    found = [scratch]
    owner = os.stat(scratch).st_uid if os.path.exists(scratch) else os.geteuid()
    for folder in _OPEN_TO_ALL if owner != os.geteuid() else ():
        for entry in os.scandir(folder) if os.path.isdir(folder) else ():
            with suppress(FileNotFoundError):
                found += [entry.path] if entry.stat(follow_symlinks=False).st_uid == owner else []
    return found


class Confinement:
    """Prepared once in the warm process, and entered by each fork."""

    def __init__(self, mode: Mode, limits: Limits, shared: Path, secrets: Iterable[Path]) -> None:
        self._mode, self._limits = mode, limits
        roots = {path.resolve() for path in (*_libraries(), shared) if path.exists()}
        hidden = [path.resolve() for path in secrets]
        self._readable = [(str(p), p.is_dir()) for root in roots for p in _without(root, hidden)]
        self._uids = [uid for uid in _SPARE_UIDS if mode == "user" and not _is_taken(uid)]
        try:
            self._filter = b"" if mode == "none" else seccomp.build()
        except RuntimeError as error:
            raise Refusal(f"The sandbox needs the system's libseccomp package: {error}") from error

    def enter(self, scratch: str, parent: int) -> None:
        self._limit_resources()
        if self._mode == "user":
            _become_stranger(self._uids[os.getpid() % len(self._uids)], scratch)
        linux.die_with(parent)
        if self._mode != "none":
            linux.drop_privileges()
            if self._mode == "landlock":
                landlock.restrict(self._readable, scratch)
            seccomp.load(self._filter)

    def _limit_resources(self) -> None:
        limits = {resource.RLIMIT_FSIZE: self._limits.disk_mb << 20, resource.RLIMIT_CORE: 0}
        if sys.platform == "linux":
            limits[resource.RLIMIT_AS] = address_space() + (self._limits.memory_mb << 20)
            with open("/proc/self/oom_score_adj", "wb", buffering=0) as file:
                file.write(b"1000")  # If the machine runs out of memory, this process goes first.
        for kind, value in limits.items():
            lower(kind, value)


def address_space() -> int:
    with open("/proc/self/statm", "rb", buffering=0) as file:
        return int(file.read().split()[0]) * resource.getpagesize()


def lower(kind: int, value: int) -> None:
    """Lower a resource limit for good."""
    _, hard = resource.getrlimit(kind)
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))


def _is_taken(uid: int) -> bool:
    try:
        return bool(pwd.getpwuid(uid))
    except KeyError:
        return False


def _become_stranger(uid: int, scratch: str) -> None:
    """Become a user who owns nothing but `scratch`."""
    os.chown(scratch, uid, uid)
    os.setgroups([])
    os.setgid(uid)
    os.setuid(uid)
    for path in (os.__file__, sysconfig.get_path("purelib"), mlcourse.__file__):
        if not os.access(path, os.R_OK):
            raise Refusal(
                f"Without Landlock, student code runs as an unprivileged user, who cannot read "
                f"{path}. Install Python and this package where every user can read them."
            )


def _libraries() -> Iterator[Path]:
    yield from map(Path, _SYSTEM.split())
    yield from (Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib"))
    yield from map(Path, (*site.getsitepackages(), site.getusersitepackages()))
    yield from (Path(sys.base_prefix, "lib"), Path(mlcourse.__file__).parent, DATA)


def _without(root: Path, secrets: list[Path]) -> Iterator[Path]:
    """Cover `root` with paths that hold none of the secrets."""
    if not any(secret.is_relative_to(root) for secret in secrets):
        yield root
    elif root not in secrets:
        for child in root.iterdir():
            if not child.is_symlink():
                yield from _without(child, secrets)
