"""Loops that NumPy cannot express: interpreted at first, and compiled once that would pay."""

from collections.abc import Callable
from typing import Any

import numpy as np

STEPS_WORTH_COMPILING = 3_000_000  # interpreting these takes about as long as compiling


class HotLoop:
    """A function of numbers and flat arrays, with the `helpers` that it calls."""

    def __init__(self, function: Callable[..., Any], *helpers: Callable[..., Any]) -> None:
        self._function, self._helpers = function, helpers
        self._compiled: Callable[..., Any] | None = None
        self._steps = 0

    def __call__(self, *args: Any, steps: int) -> Any:
        """Run it; `steps` is about how many turns its loops will take."""
        self._steps += steps
        if self._steps < STEPS_WORTH_COMPILING:
            # A memoryview gives Python's own numbers, which are faster here than NumPy's.
            return self._function(*(a.data if isinstance(a, np.ndarray) else a for a in args))
        self._compiled = self._compiled or self._compile()
        return self._compiled(*args)

    def _compile(self) -> Any:
        from numba import njit
        from numba.extending import register_jitable

        for helper in self._helpers:
            register_jitable(helper)
        return njit(self._function)  # with no cache: the sandbox has nowhere to keep one
