"""A limit on CPU time, so that a busy machine fails nobody."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

GRACE_SECONDS = 1.0


class OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` in a translation lets it through."""


def _interrupt(*_: object) -> None:
    raise OutOfTime


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    if sys.platform == "win32":  # no such timers: the parent's deadline kills the worker
        yield
        return
    signal.signal(signal.SIGPROF, _interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    # Unhandled, this one ends code that swallows the interrupt or never comes back from C.
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds + GRACE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
