"""`check` for a whole class, on all cores."""

from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from gd.checking.judge import assess
from gd.checking.verdicts import Assessment
from gd.course.submissions import Submission
from gd.errors import InputError
from gd.processes import cores
from gd.sandbox.candidate import heavy_modules
from gd.sandbox.pool import Pool
from gd.suites.golden import Golden
from gd.suites.suite import Suite


def assess_all(
    pool: Pool, suite: Suite, golden: Golden, submissions: list[Submission]
) -> Generator[Assessment, None, None]:
    """As each is finished. Only a few are in hand at a time, so memory stays flat."""
    lanes = cores() + 1  # one more, to fill the gaps while this process compares
    # Last come those that make the server load more, which slows every later fork.
    waiting = iter(sorted(submissions, key=lambda s: len(heavy_modules(s.code()))))

    def assess_one(submission: Submission) -> Assessment:
        try:
            return assess(pool, suite, golden, submission)
        except (InputError, OSError):
            raise
        except Exception as error:  # such as a forged reply: one row's loss, not the class's
            return assess(pool, suite, golden, submission, f"gd-parity failed on it ({error!r})")

    threads = ThreadPoolExecutor(lanes)
    running: set[Future[Assessment]] = set()
    try:
        while True:
            fresh = islice(waiting, 2 * lanes - len(running))
            running |= {threads.submit(assess_one, s) for s in fresh}
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
