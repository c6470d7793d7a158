"""The system calls that student code may make. Every other one fails."""

import ctypes
import errno
import fcntl
import os
import struct
import tempfile
import termios

from autograder.sandbox import linux

# Not here: sockets, new processes, signals to others, ptrace, chmod, chown, utime, truncate by
# path, shared or anonymous memory files, io_uring, keys, namespaces and prctl.
_ALLOWED = """
    read readv pread64 preadv write writev pwrite64 pwritev lseek close close_range dup dup2 dup3
    pipe pipe2 sendfile fsync fdatasync ftruncate recvfrom sendto flock
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat
    renameat2 symlink symlinkat
    brk mmap munmap mremap mprotect madvise msync mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait pause
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage getrlimit
    getpid getppid gettid getuid geteuid getgid getegid getgroups uname sysinfo getrandom
    exit exit_group
"""
_CLONE_THREAD = 0x10000
_SET_SECCOMP, _MODE_FILTER = 22, 2


def build() -> bytes:
    """Compile the filter with libseccomp, once for all forks."""
    import pyseccomp as lib

    rules = lib.SyscallFilter(lib.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: lib.Arg) -> None:
        if lib.resolve_syscall(lib.Arch.NATIVE, name) >= 0:
            rules.add_rule(lib.ALLOW, name, *conditions)

    for name in _ALLOWED.split():
        allow(name)
    # Older Landlock lets a read-only open truncate the file.
    for name, flags in (("open", 1), ("openat", 2)):
        for mask, value in ((os.O_TRUNC, 0), (3, os.O_WRONLY), (3, os.O_RDWR)):
            allow(name, lib.Arg(flags, lib.MASKED_EQ, mask, value))
    # Other commands, such as F_SETOWN, can signal another process.
    for command in [
        "DUPFD",
        "DUPFD_CLOEXEC",
        "GETFD",
        "SETFD",
        "GETFL",
        "SETFL",
        "GETLK",
        "SETLK",
        "SETLKW",
    ]:
        allow("fcntl", lib.Arg(1, lib.EQ, getattr(fcntl, f"F_{command}")))
    for request in ["FIOCLEX", "FIONCLEX", "FIONBIO", "FIONREAD", "TCGETS", "TIOCGWINSZ"]:
        allow("ioctl", lib.Arg(1, lib.EQ, getattr(termios, request)))
    allow("prlimit64", lib.Arg(0, lib.EQ, 0))
    allow("clone", lib.Arg(0, lib.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    rules.add_rule(lib.ERRNO(errno.ENOSYS), "clone3")  # The C library then falls back on clone.
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def load(program: bytes) -> None:
    code = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(code))
    linux.call("prctl", _SET_SECCOMP, _MODE_FILTER, header, 0, 0)
