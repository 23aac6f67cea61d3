"""Keep R code from repeating its side effects. It guards against accidents, not against attacks."""

import errno
import os
from contextlib import suppress
from pathlib import Path

# Only Linux has Landlock and seccomp, and even there a kernel or a library may lack them.
UNAVAILABLE = Exception


def keep_writes_in(folder: Path) -> None:
    """From now on, this process and its children can change files only in `folder`."""
    with suppress(UNAVAILABLE):
        from py_landlock import AccessFs, Landlock

        rules = Landlock(strict=False).allow_all_network().allow_all_scope()
        rules.allow_read("/").allow_execute("/").allow_read_write(folder)
        rules.add_path_rule("/dev", access=AccessFs.WRITE_FILE).apply()


def go_offline() -> None:
    """From now on, this process and its children cannot reach the network."""
    # libcurl, which R and its packages use, refuses a proxy of no known kind on any system.
    os.environ.update(dict.fromkeys(("http_proxy", "https_proxy", "ftp_proxy"), "offline://none"))
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = ""
    with suppress(UNAVAILABLE):
        import pyseccomp

        rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        rules.add_rule(pyseccomp.ERRNO(errno.EPERM), "socket")
        rules.load()
