"""Questions and answers with a child process, as lines of JSON, under a deadline."""

import json
import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import gd

MOST_REPLY_BYTES = 64 * 2**20


class Gone(Exception):
    """The child died, was killed for lateness, or answered nonsense."""

    def __init__(self, late: bool) -> None:
        self.late = late


class Channel:
    def __init__(self, reader: IO[bytes], writer: IO[bytes], kill: Callable[[], None]) -> None:
        self._reader, self._writer, self._kill = reader, writer, kill
        self._deadline, self._closed = math.inf, threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @staticmethod
    def to(child: "subprocess.Popen[bytes]") -> "Channel":
        """Over the standard streams of a child that leads its own process group."""

        def kill() -> None:
            if child.returncode is None:
                kill_group(child.pid)
                child.wait()

        assert child.stdin and child.stdout
        return Channel(child.stdout, child.stdin, kill)

    def _watch(self) -> None:
        while not self._closed.wait(0.2):
            if time.monotonic() > self._deadline:
                self._kill()

    def ask(self, request: object, seconds: float) -> Any:
        self._deadline = time.monotonic() + seconds
        try:
            self._writer.write(json.dumps(request).encode() + b"\n")
            self._writer.flush()
            return json.loads(self._reader.readline(MOST_REPLY_BYTES))
        except (OSError, ValueError, RecursionError):
            late = time.monotonic() > self._deadline
            self.close()
            raise Gone(late) from None
        finally:
            self._deadline = math.inf

    def close(self) -> None:
        if not self._closed.is_set():
            self._closed.set()
            self._kill()
            for end in (self._writer, self._reader):
                with suppress(OSError):  # a request may be still unsent
                    end.close()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def kill_group(leader: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def child_command(module: str) -> list[str]:
    """Runs `main` of one of our modules, whatever the current folder holds."""
    home = str(Path(gd.__file__).parents[1])
    start = (
        "import sys; path = sys.path[:]; sys.path.insert(0, sys.argv[1]); import gd; "
        f"sys.path[:] = path; from {module} import main; main()"
    )
    return [sys.executable, "-P", "-X", "utf8", "-c", start, home]


def serve(answer: Callable[[Any], str]) -> None:
    """The child's side. It talks on standard input and output, which its own code cannot reach."""
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    for line in reader:
        writer.write(answer(json.loads(line)).encode(errors="replace") + b"\n")
        writer.flush()


def die_with_parent() -> None:
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
