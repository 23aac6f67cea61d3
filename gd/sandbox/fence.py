"""Keep honest code from doing harm where it cannot be confined, as in Colab or on Windows.

Work is run again and again, on made-up data: it must not overwrite the student's own results, or
fetch a court's site each time. This stops accidents only; code that wants to can get past it.
"""

import os
import sys
from pathlib import Path
from typing import Any

from gd.files import verbatim

WRITING = os.O_WRONLY | os.O_RDWR | os.O_TRUNC | os.O_CREAT
# Python's audit events that change files, with the places of the paths among their arguments.
CHANGES = {
    "open": [0],
    "os.mkdir": [0],
    "os.remove": [0],
    "os.rmdir": [0],
    "os.rename": [0, 1],
    "os.truncate": [0],
    "os.chmod": [0],
    "os.link": [0, 1],
    "os.symlink": [1],
    "shutil.rmtree": [0],
    "sqlite3.connect": [0],
    "_winapi.CopyFile2": [1],
}
REFUSED = (
    "socket.connect", "socket.sendto", "socket.getaddrinfo", "subprocess.Popen", "os.system",
    "os.exec", "os.posix_spawn", "os.spawn", "os.fork", "os.startfile", "webbrowser.open",
)  # fmt: skip


def put_up_fence() -> None:
    """From now on, refuse the network, other programs, and changes outside the current folder."""
    allowed = [_real(folder) for folder in (os.curdir, os.environ["MPLCONFIGDIR"])]

    def is_outside(path: Any) -> bool:
        if isinstance(path, int) or path == os.devnull:  # a number is a file that is already open
            return False
        return not any(map(_real(path).is_relative_to, allowed))

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event in REFUSED:
            raise PermissionError("the network and other programs are off while work is checked")
        if event in CHANGES and (event != "open" or args[2] & WRITING):
            for path in filter(is_outside, (args[at] for at in CHANGES[event])):
                raise PermissionError(f"{path} cannot be changed while work is checked")

    sys.addaudithook(audit)


def _real(path: Any) -> Path:
    return verbatim(Path(os.path.realpath(os.fsdecode(path))))
