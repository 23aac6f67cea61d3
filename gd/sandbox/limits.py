"""A limit on CPU time, so that a busy machine fails nobody."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

GRACE_SECONDS = 1.0


class OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` in a translation lets it through."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime in the main thread once the block has used `seconds` of CPU."""
    fired = False

    def interrupt(*_: object) -> None:
        nonlocal fired
        fired = True
        raise OutOfTime

    cancel = _set_alarm(seconds, interrupt)
    try:
        yield
    finally:
        cancel()
        if fired:  # even if a bare `except` caught it
            raise OutOfTime


def _set_alarm(seconds: float, handler: Callable[..., None]) -> Callable[[], None]:
    """Have a signal's handler called after `seconds` of CPU; gives the way to call it off."""
    if sys.platform == "win32":
        return _set_alarm_in_thread(seconds, handler)
    signal.signal(signal.SIGPROF, handler)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    # Unhandled, this one ends code that swallows the interrupt or never comes back from C.
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds + GRACE_SECONDS)

    def cancel() -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.setitimer(signal.ITIMER_PROF, 0)

    return cancel


def _set_alarm_in_thread(seconds: float, handler: Callable[..., None]) -> Callable[[], None]:
    """Windows has no CPU timers. Code that ignores this one is ended by the checker."""
    end, cancelled = time.process_time() + seconds, threading.Event()

    def watch() -> None:
        while not cancelled.wait(0.05):
            if time.process_time() > end:
                _thread.interrupt_main(signal.SIGINT)
                return

    def cancel() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        cancelled.set()

    signal.signal(signal.SIGINT, handler)
    threading.Thread(target=watch, daemon=True).start()
    return cancel
