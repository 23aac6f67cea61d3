"""The fork server: a fresh process, with numpy and pandas loaded, that has never seen a golden."""

import gc
import json
import os
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any

from gd.processes import kill_group, serve
from gd.sandbox import scratch
from gd.sandbox.worker import Worker

if TYPE_CHECKING:
    from gd.sandbox.confine import Confinement


def main() -> None:
    """Each request on standard input, a socket, brings the two pipes of a worker to start."""
    settings = json.loads(sys.argv[2])
    control = socket.socket(fileno=0)
    confinement, obstacle = _confinement(settings)
    workers: set[int] = set()
    try:
        control.sendall(json.dumps(obstacle).encode() + b"\n")
        while (received := socket.recv_fds(control, 4096, 2))[0]:
            request, pipes = json.loads(received[0]), received[1]
            if "kill" in request:
                pid = request["kill"]
                if pid in workers:
                    _reap(pid)
                    workers.remove(pid)
            elif pid := _fork(request, pipes, settings, confinement):
                workers.add(pid)
            control.sendall(b"%d\n" % pid)
    finally:  # also when the checker was killed
        for pid in workers:
            _reap(pid)
        scratch.remove(settings["scratch"])
        os._exit(0)


def _confinement(settings: dict[str, Any]) -> tuple["Confinement | None", str]:
    if not settings["strangers"]:
        return None, ""
    if sys.platform != "linux":
        return None, "only Linux can"
    try:
        from gd.sandbox.confine import Confinement

        return Confinement(settings["hidden"]), ""
    except Exception as error:  # no Landlock in the kernel, or no libseccomp
        return None, str(error)


def _fork(
    request: dict[str, Any], pipes: list[int], settings: dict[str, Any], cage: "Confinement | None"
) -> int:
    for module in request["preload"]:
        with suppress(Exception):
            import_module(module)
    gc.freeze()  # or each worker's collector copies every page
    if pid := os.fork():
        for pipe in pipes:
            os.close(pipe)
        return pid
    try:
        os.setsid()
        for stream, pipe in enumerate(pipes):
            os.dup2(pipe, stream)
        os.closerange(3, 1024)
        if settings["strangers"]:
            _shut_in(request["scratch"], cage)
        serve(Worker(fenced=settings["strangers"] and not cage).answer)
    finally:
        os._exit(0)


def _shut_in(folder: str, cage: "Confinement | None") -> None:
    scratch.move_into(folder)
    if sys.platform == "linux":
        from gd.sandbox.confine import die_with_server, limit_resources

        die_with_server()
        limit_resources()
    if cage:
        cage.enter(folder)


def _reap(pid: int) -> None:
    os.kill(pid, signal.SIGKILL)  # it may not lead its group yet
    kill_group(pid)
    os.waitpid(pid, 0)
