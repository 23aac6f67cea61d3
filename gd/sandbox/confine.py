"""Shut a worker in, on Linux: Landlock for files, seccomp for everything else."""

import ctypes
import errno
import os
import resource
import signal
import site
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gd import r

MEMORY_BYTES = 2**30  # on top of what the worker starts with
FILE_BYTES = 64 * 2**20
SYSTEM = (
    "/usr/lib", "/usr/lib64", "/lib", "/lib64", "/usr/share/zoneinfo", "/usr/share/fonts",
    "/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/sys/devices/system/cpu",
)  # fmt: skip
# All that computing needs. No sockets, processes, signals to others, or changes to a file's mode.
SYSTEM_CALLS = """
    read write readv writev pread64 pwrite64 close close_range lseek dup dup2 dup3
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat
    renameat2 ftruncate fsync fdatasync flock pipe pipe2 poll ppoll select pselect6 umask
    mmap munmap mremap mprotect madvise brk futex set_robust_list rseq sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause setitimer getitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrlimit
    getpid getppid gettid getuid geteuid getgid getegid getrandom uname sysinfo exit exit_group
"""
_CLONE_THREAD, _PR_SET_PDEATHSIG = 0x10000, 1
_FIONCLEX, _FIOCLEX, _F_SETLKW, _F_DUPFD_CLOEXEC = 0x5450, 0x5451, 7, 1030


def die_with_server() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def limit_resources() -> None:
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limits = {
        resource.RLIMIT_AS: used + MEMORY_BYTES,
        resource.RLIMIT_FSIZE: FILE_BYTES,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: 256,
    }
    for kind, most in limits.items():
        with suppress(ValueError):  # already lower
            resource.setrlimit(kind, (most, most))


class Confinement:
    """Prepared once in the server, and entered by each worker. Raises if the system cannot."""

    def __init__(self, hidden: list[str]) -> None:
        import pyseccomp
        from py_landlock import get_abi_version

        get_abi_version()
        secrets = [Path(path).resolve() for path in hidden]
        python = [sysconfig.get_path("stdlib"), sysconfig.get_config_var("LIBDIR") or "/usr/lib"]
        python += [*site.getsitepackages(), site.getusersitepackages()]
        python.append(os.environ["MPLCONFIGDIR"])
        roots = {Path(path).resolve() for path in (*SYSTEM, *python) if os.access(path, os.R_OK)}
        self._readable = sorted({path for root in roots for path in _around(root, secrets)})
        self._listable = roots - set(self._readable)
        self._readable.append(Path(r.__file__).parent)  # the one part of gd that students may use

        self._filter = rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
        for name in SYSTEM_CALLS.split():
            with suppress(ValueError, OSError):  # not on this architecture
                rules.add_rule(pyseccomp.ALLOW, name)
        arg, equal = pyseccomp.Arg, pyseccomp.EQ
        threads_only = arg(0, pyseccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)
        for name, condition in (
            ("clone", threads_only),
            ("prlimit64", arg(2, equal, 0)),  # reading a limit
            ("fcntl", arg(1, pyseccomp.LE, _F_SETLKW)),
            ("fcntl", arg(1, equal, _F_DUPFD_CLOEXEC)),
            ("ioctl", arg(1, equal, _FIOCLEX)),
            ("ioctl", arg(1, equal, _FIONCLEX)),
        ):
            rules.add_rule(pyseccomp.ALLOW, name, condition)
        # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
        for name, flags in (("open", 1), ("openat", 2)):
            for mask, wanted in (
                (os.O_TRUNC, 0),
                (os.O_ACCMODE, os.O_WRONLY),
                (os.O_ACCMODE, os.O_RDWR),
            ):
                rules.add_rule(pyseccomp.ALLOW, name, arg(flags, pyseccomp.MASKED_EQ, mask, wanted))
        # clone3's flags are out of a filter's sight; told that it is missing, libc uses clone.
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "clone3")

    def enter(self, scratch: str) -> None:
        from py_landlock import AccessFs, Landlock

        files = Landlock(strict=False).allow_read_write(scratch)
        files.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
        files.add_path_rule(*self._listable, access=AccessFs.READ_DIR)
        for path in self._readable:
            listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
            files.add_path_rule(path, access=AccessFs.READ_FILE | listing)
        files.apply()
        self._filter.load()


def _around(root: Path, secrets: list[Path]) -> Iterator[Path]:
    """All of `root` but the secrets in it. Landlock only allows, so it lists their siblings."""
    if not any(secret.is_relative_to(root) for secret in secrets):
        yield root
    elif root not in secrets:
        for child in root.iterdir():
            if not child.is_symlink():
                yield from _around(child, secrets)
