"""Live R, in a child process that can be killed and started again."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any, Self, TypeVar

from msgspec import ValidationError

from gd.errors import InputError
from gd.files import write_text
from gd.live_r.install import find_r, why_no_r
from gd.processes import Channel, Gone, child_command
from gd.suites.cases import Args
from gd.suites.golden import RPlatform
from gd.values.codec import from_plain
from gd.values.outcome import Outcome
from gd.values.value import plain

AnyOutcome = TypeVar("AnyOutcome", bound=Outcome)
CALL_SECONDS = 20.0
LOAD_SECONDS = 60.0


class RError(InputError):
    """R code failed, ended R, or never finished."""


class RSession:
    """R writes only in the session's own folder, and has no network unless it is `online`."""

    def __init__(self, *, online: bool = False) -> None:
        if reason := why_no_r():
            raise InputError(f"This needs R, but {reason}.")
        place = "/tmp" if " " in gettempdir() and os.name == "posix" else None  # R needs no spaces
        self._folder = TemporaryDirectory(
            prefix="gd-parity-", dir=place, ignore_cleanup_errors=True
        )
        self._channel: Channel | None = None
        self._setup: list[tuple[str, dict[str, Any]]] = []
        self._platform: RPlatform | None = None
        self._closed, self._online = False, online
        self.folder = Path(self._folder.name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        if self._channel:
            self._channel.close()
        self._folder.cleanup()

    @property
    def platform(self) -> RPlatform:
        self._connect()
        assert self._platform
        return self._platform

    def _connect(self) -> Channel:
        if self._closed:
            raise RError("R was stopped")
        if self._channel is None:
            home = str(find_r())
            settings = {
                "R_HOME": home,
                "PATH": os.pathsep.join([str(Path(home, "bin")), os.environ.get("PATH", "")]),
                "RPY2_CFFI_MODE": "ABI",
                "R_DEFAULT_PACKAGES": "utils",  # rpy2 starts R three times, and needs no more
                "LC_ALL": "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8",
                "LANGUAGE": "en",
                "TZ": "UTC",
                "TMPDIR": self._folder.name,
                "OPENBLAS_NUM_THREADS": "1",
            }
            child = subprocess.Popen(
                child_command("gd.live_r.child"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=self._folder.name,
                env=os.environ | settings,
                start_new_session=True,
            )
            self._channel = Channel.to(child)
            if not self._online:
                self.go_offline()
            self._platform = from_plain(self.ask("start"), RPlatform)
            for job, args in self._setup:
                self.ask(job, **args)
        return self._channel

    def go_offline(self) -> None:
        self._online = False
        self.ask("go_offline")

    def ask(self, job: str, wait: float = LOAD_SECONDS, **args: Any) -> Any:
        """Run one of the job_* functions of R/."""
        try:
            reply = self._connect().ask({"job": job, "args": plain(args).to_json()}, wait)
        except Gone as gone:
            self._channel = None
            if gone.late:
                raise RError(f"it ran for over {wait:.0f} s; look for an endless loop") from None
            raise RError("it ended R; remove any call to quit() or q()") from None
        if "problem" in reply:
            raise RError(_with_mend(reply["problem"]))
        return reply["result"]

    def prepare(self, job: str, **args: Any) -> Any:
        """As `ask`, for a job whose effect must outlast a restart."""
        result = self.ask(job, **args)
        self._setup.append((job, args))
        return result

    def load(self, source: str, data: dict[str, str], name: object) -> list[str]:
        """Run R source, in place of any loaded before; returns the functions that it defines."""
        self._setup.clear()
        for file, text in data.items():  # where the source may read it
            for place in re.findall(rf"""["']((?:\w[\w -]*/)*{re.escape(file)})["']""", source):
                write_text(self.folder / place, text)
        try:
            return list(self.prepare("load", source=source, data=data))
        except RError as error:
            raise InputError(f"R could not load {name}: {error}") from None

    def run(
        self,
        function: str,
        cases: Sequence[Args],
        variants: Sequence[str] = ("traced",),
        seconds: float = CALL_SECONDS,
    ) -> list[Outcome]:
        """Each variant of a function on each case. A time-out or the end of R is an outcome."""
        if not cases or not variants:
            return []
        wait = min(len(cases) * len(variants) * (3 * seconds + 1) + 5, 600)
        try:
            job = {"name": function, "variants": variants, "cases": cases, "seconds": seconds}
            return [outcome_of(reply, Outcome) for reply in self.ask("run", wait, **job)]
        except RError as error:
            if self._channel or self._closed:
                raise
            if len(cases) == len(variants) == 1:
                return [Outcome("error", message=str(error), flags=("crashed",))]
        return [self.run(function, [c], [v], seconds)[0] for v in variants for c in cases]


def outcome_of(reply: dict[str, Any], kind: type[AnyOutcome]) -> AnyOutcome:
    """What R says of one call. R lets code build a value whose parts do not fit together."""
    try:
        return from_plain(reply, kind)
    except ValidationError:
        return from_plain(reply | {"value": {"other": ["malformed value"]}}, kind)


def open_r(stack: ExitStack, mode: str) -> tuple[RSession | None, str]:
    """Live R under `--r MODE`, or why there is none."""
    reason = "--r never" if mode == "never" else why_no_r()
    if not reason:
        r = stack.enter_context(RSession())
        try:
            _ = r.platform
        except RError:
            reason = "R does not start; run `gd-parity doctor`"
        else:
            return r, ""
    if mode == "require":
        raise InputError(f"Live R is required, but {reason}.")
    return None, reason


def _with_mend(problem: str) -> str:
    if found := re.search(r"no package called .([\w.]+).", problem):
        return f"{problem}. Install it with `gd-parity setup-r --package {found[1]}`."
    return problem
