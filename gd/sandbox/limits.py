"""A limit on CPU time, so that a busy machine fails nobody."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

GRACE_SECONDS = 1.0


class OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` in a translation lets it through."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    if sys.platform == "win32":  # no such timers: the parent's deadline kills the worker
        yield
        return
    fired = False

    def interrupt(*_: object) -> None:
        nonlocal fired
        fired = True
        raise OutOfTime

    signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    # Unhandled, this one ends code that swallows the interrupt or never comes back from C.
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds + GRACE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if fired:  # even if a bare `except` caught it
            raise OutOfTime
