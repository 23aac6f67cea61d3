"""Questions and answers with a child process, as lines of JSON, under a limit of time."""

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

import gd

MOST_REPLY_BYTES = 64 * 2**20
TICK = 0.2  # seconds between looks at a child
STILL = 2.0  # seconds with no CPU at all, after which a child is taken to be waiting


class Gone(Exception):
    """The child died, answered nonsense, or was killed for being late or misbehaving."""

    def __init__(self, late: bool, misbehaved: bool = False) -> None:
        self.late, self.misbehaved = late, misbehaved


class Meter:
    """The time that a child spends on one request: its CPU time, and its own waiting.

    The clock does not count, so time in which the machine is busy or suspended costs nothing.
    """

    def __init__(self, pid: int, seconds: float) -> None:
        self._pid, self._seconds = pid, seconds
        self.spent = self._still = 0.0
        self._cpu: float | None = None

    @property
    def run_out(self) -> bool:
        return self.spent > self._seconds

    def tick(self) -> None:
        import psutil  # most requests are answered before the first tick

        with suppress(psutil.Error):
            child = psutil.Process(self._pid)
            # On Windows, a virtual environment's python.exe only starts the real one.
            family = [child, *child.children()] if sys.platform == "win32" else [child]
            cpu = sum(sum(member.cpu_times()[:2]) for member in family)
            used = cpu - (cpu if self._cpu is None else self._cpu)
            self._still = 0 if used else self._still + TICK
            # Only Linux tells a child that sleeps from one that waits for a core.
            waits = child.status() == "sleeping" if sys.platform == "linux" else self._still > STILL
            self.spent += max(used, TICK) if waits else used
            self._cpu = cpu


class Child(NamedTuple):
    reader: IO[bytes]
    writer: IO[bytes]
    pid: int
    kill: Callable[[], None]

    @staticmethod
    def of(process: "subprocess.Popen[bytes]") -> "Child":
        """A process that has pipes for its standard streams, and leads its own group."""

        def kill() -> None:
            if process.returncode is None:
                kill_group(process.pid)
                process.wait()

        assert process.stdin and process.stdout
        return Child(process.stdout, process.stdin, process.pid, kill)


class Channel:
    """To a child, which is killed if it is late or once `misbehaves` says so."""

    def __init__(self, child: Child, misbehaves: Callable[[], bool] = lambda: False) -> None:
        self._reader, self._writer, self._pid, self._kill = child
        self._misbehaves, self._closed = misbehaves, threading.Event()
        self._meter: Meter | None = None
        self.misbehaved = False
        self.spent = 0.0  # on the last request, to within two ticks
        threading.Thread(target=self._watch, daemon=True).start()

    @staticmethod
    def to(process: "subprocess.Popen[bytes]") -> "Channel":
        return Channel(Child.of(process))

    def _watch(self) -> None:
        while not self._closed.wait(TICK):
            if meter := self._meter:
                meter.tick()
            self.misbehaved = self._misbehaves()
            if self.misbehaved or (meter and meter.run_out and meter is self._meter):
                self._kill()
                return

    def ask(self, request: object, seconds: float) -> Any:
        """Send a request and wait for the reply; raises Gone. See Meter for what `seconds` are."""
        meter = self._meter = Meter(self._pid, seconds)
        try:
            self._writer.write(json.dumps(request).encode() + b"\n")
            self._writer.flush()
            return json.loads(self._reader.readline(MOST_REPLY_BYTES))
        except (OSError, ValueError, RecursionError):
            self.close()
            raise Gone(meter.run_out) from None
        finally:
            self._meter, self.spent = None, meter.spent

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
    return [sys.executable, "-P", "-X", "utf8", "-X", f"parent={os.getpid()}", "-c", start, home]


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
    """End this child of `child_command` when the process that started it ends."""
    parent = os.getppid()

    def watch() -> None:
        if sys.platform == "win32":  # where an orphan keeps its parent's number
            import psutil

            with suppress(psutil.NoSuchProcess):
                psutil.Process(int(sys._xoptions["parent"])).wait()
        else:
            while os.getppid() == parent:
                threading.Event().wait(0.5)  # a worker's time.sleep does not wait
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
