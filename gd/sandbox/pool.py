"""Start workers: by the fork server, or as new processes where there is no fork."""

import json
import os
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from weakref import WeakSet

import platformdirs

import gd
from gd.errors import InputError
from gd.files import BUNDLED
from gd.processes import Channel, Child, child_command
from gd.sandbox import scratch

CAN_FORK = sys.platform == "linux"  # macOS's system libraries are not safe across a fork
KEPT_VARIABLES: tuple[str, ...] = ("LD_LIBRARY_PATH", "PYTHONHOME")
if sys.platform == "win32":  # Anaconda's libraries are found by PATH
    KEPT_VARIABLES += ("SYSTEMROOT", "WINDIR", "APPDATA", "PATH")


class Stopped(InputError):
    """The pool was closed, or its server died."""


class Pool:
    """Workers for `strangers` get a clean environment, a scratch folder and, if it can be had,
    confinement that also keeps `hidden` from them."""

    def __init__(self, *, strangers: bool, hidden: Iterable[Path] = ()) -> None:
        self._scratch = tempfile.mkdtemp(prefix="gd-parity-")
        self._strangers, self._closed = strangers, False
        self._environment = _environment(strangers)
        self._lock = threading.RLock()
        self._channels: WeakSet[Channel] = WeakSet()
        if CAN_FORK:
            secrets = [str(path) for path in (Path(gd.__file__).parent, BUNDLED / "data", *hidden)]
            settings = {"strangers": strangers, "hidden": secrets, "scratch": self._scratch}
            self._control, theirs = socket.socketpair()
            with theirs:
                self._server = self._spawn("gd.sandbox.server", json.dumps(settings), stdin=theirs)
            self._replies = self._control.makefile("rb")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        if CAN_FORK:
            with suppress(OSError):
                self._control.shutdown(socket.SHUT_RDWR)
            self._server.wait()
            self._replies.close()
            self._control.close()
        for channel in list(self._channels):
            channel.close()
        scratch.remove(self._scratch)

    def check_open(self) -> None:
        if self._closed:
            raise Stopped("Stopped.")

    @cached_property
    def unconfined(self) -> str:
        """Why workers cannot be confined here; empty if they can."""
        return str(self._reply()) if CAN_FORK else "only Linux can"

    def start(self, preload: Iterable[str] = ()) -> Channel:
        self.check_open()
        folder = tempfile.mkdtemp(dir=self._scratch)
        child = self._fork(list(preload), folder) if CAN_FORK else self._new(folder)

        def kill() -> None:
            child.kill()
            scratch.remove(folder)

        channel = Channel(child._replace(kill=kill), lambda: scratch.is_overfull(folder, child.pid))
        self._channels.add(channel)
        return channel

    def _new(self, folder: str) -> Child:
        args = [folder] if self._strangers else []
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        return Child.of(self._spawn("gd.sandbox.worker", *args, **pipes))

    def _fork(self, preload: list[str], folder: str) -> Child:
        (their_reader, writer), (reader, their_writer) = os.pipe(), os.pipe()
        try:
            pid = self._ask({"preload": preload, "scratch": folder}, their_reader, their_writer)
        finally:
            os.close(their_reader)
            os.close(their_writer)

        def kill() -> None:
            with suppress(Stopped):
                self._ask({"kill": pid})

        return Child(os.fdopen(reader, "rb"), os.fdopen(writer, "wb"), pid, kill)

    def _ask(self, request: dict[str, Any], *pipes: int) -> Any:
        with self._lock:
            _ = self.unconfined  # the server's first line
            with suppress(OSError):
                socket.send_fds(self._control, [json.dumps(request).encode()], pipes)
            return self._reply()

    def _reply(self) -> Any:
        try:
            return json.loads(self._replies.readline())
        except (OSError, ValueError):
            raise Stopped("The worker server stopped; run `gd-parity doctor`.") from None

    def _spawn(self, module: str, *args: str, **options: Any) -> "subprocess.Popen[bytes]":
        options.setdefault("stdout", subprocess.DEVNULL)
        if sys.platform == "win32":  # no window of its own, and out of Ctrl-C's reach
            options["creationflags"] = subprocess.CREATE_NO_WINDOW
        return subprocess.Popen(
            [*child_command(module), *args],
            env=self._environment,
            start_new_session=True,
            **options,
        )


def _environment(strangers: bool) -> dict[str, str]:
    fixed = {"MPLBACKEND": "Agg", "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
    if not strangers:
        return dict(os.environ) | fixed
    fonts = platformdirs.user_cache_path("gd-parity") / "matplotlib"  # slow to list afresh
    kept = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
    # Arrow's own allocator, which pandas uses if it can, reserves all of a worker's memory limit.
    fixed |= {"ARROW_DEFAULT_MEMORY_POOL": "system", "OMP_NUM_THREADS": "1", "TZ": "UTC"}
    fixed |= {"MPLCONFIGDIR": str(fonts), "PLOTLY_RENDERER": "json"}  # which opens no browser
    return {"PYTHONUSERBASE": site.getuserbase()} | kept | fixed
