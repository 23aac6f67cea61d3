"""Work on the rows in chunks, on several threads, with the same bits for any number of them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

import numba
import numpy as np
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

# Fixed, so that sums are grouped the same way everywhere; small enough to stay in cache.
CHUNK_ROWS = 16_384

T = TypeVar("T")
_controller = cache(ThreadpoolController)


def map_chunks(task: Callable[[slice], T], rows: int) -> list[T]:
    """The task's results in row order. Overflow is left to the caller, who sees inf or NaN."""

    def run(start: int) -> T:
        with np.errstate(all="ignore"):
            return task(slice(start, min(start + CHUNK_ROWS, rows)))

    if rows <= CHUNK_ROWS:
        return [run(0)]
    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:  # type: ignore[attr-defined]
        return list(pool.map(run, range(0, rows, CHUNK_ROWS)))


def serial_blas() -> AbstractContextManager[object]:
    """BLAS groups its sums by thread, so it gets one; the chunks use the others."""
    limit: AbstractContextManager[object] = _controller().limit(limits=1, user_api="blas")
    return limit
