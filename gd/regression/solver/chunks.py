"""Work on the rows in chunks, on several threads, with the same bits for any number of them."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

import numba
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

# Fixed, so that sums are grouped the same way everywhere.
CHUNK_ROWS = 32_000

S = TypeVar("S")
T = TypeVar("T")
_controller = cache(ThreadpoolController)


def map_chunks(task: Callable[[slice], T], rows: int) -> list[T]:
    """The task's result for each chunk, in row order."""
    chunks = [slice(start, start + CHUNK_ROWS) for start in range(0, rows, CHUNK_ROWS)]
    return map_threads(task, chunks, rows)


def map_threads(task: Callable[[S], T], items: Iterable[S], rows: int) -> list[T]:
    if rows <= CHUNK_ROWS:  # not worth starting threads
        return list(map(task, items))
    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:  # type: ignore[attr-defined]
        return list(pool.map(task, items))


def serial_blas() -> AbstractContextManager[object]:
    """Hold BLAS to one thread: it groups its sums by thread, so more would change the bits."""
    limit: AbstractContextManager[object] = _controller().limit(limits=1, user_api="blas")
    return limit
