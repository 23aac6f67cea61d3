"""Matrix-vector products in twice the working precision (Ogita, Rump and Oishi's Dot2).

A value is a pair (high, low) whose exact sum it is. `matrix` has one row for each coefficient,
and the products cover its columns from `start` on, as many as the vectors have.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic

from gd.regression.columns import Floats

_LANES = 128  # independent running sums, so that the compiler can vectorise


def _emit_fma(_context: Any, _a: Any, _b: Any, _c: Any) -> Any:
    """a * b + c with a single rounding."""
    signature = types.float64(types.float64, types.float64, types.float64)
    return signature, lambda _context, builder, _signature, args: builder.fma(*args)


_fma: Any = intrinsic(_emit_fma)


@njit(cache=True, inline="always")
def _two_sum(a: float, b: float) -> tuple[float, float]:
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


@njit(cache=True, inline="always")
def _add_product(total: float, a: float, b: float) -> tuple[float, float]:
    """total + a * b, and what rounding took from it."""
    product = a * b
    total, error = _two_sum(total, product)
    return total, error + _fma(a, b, -product)


@njit(cache=True, nogil=True)
def linear_predictor(
    matrix: Floats, start: int, beta: Floats, offset: Floats
) -> tuple[Floats, Floats]:
    """offset + X beta."""
    high, low = offset.copy(), np.zeros(len(offset))
    for j in range(len(beta)):
        x, coefficient = matrix[j, start : start + len(offset)], beta[j]
        for i in range(len(x)):
            high[i], error = _add_product(high[i], x[i], coefficient)
            low[i] += error
    for i in range(len(high)):
        high[i], low[i] = _two_sum(high[i], low[i])
    return high, low


@njit(cache=True, nogil=True)
def cross_product(matrix: Floats, start: int, high: Floats, low: Floats) -> Floats:
    """X'(high + low), as a row of high parts and a row of low parts."""
    result = np.zeros((2, len(matrix)))
    for j in range(len(matrix)):
        sums, errors = np.zeros(_LANES), np.zeros(_LANES)
        for first in range(0, len(high), _LANES):
            highs, lows = high[first : first + _LANES], low[first : first + _LANES]
            x = matrix[j, start + first : start + first + len(highs)]
            for i in range(len(x)):
                sums[i], error = _add_product(sums[i], x[i], highs[i])
                errors[i] += error + x[i] * lows[i]
        for i in range(_LANES):
            result[0, j], error = _two_sum(result[0, j], sums[i])
            result[1, j] += error + errors[i]
    return result


@njit(cache=True)
def total(parts: Floats) -> Floats:
    """The sum of the rows, rounded once."""
    high, low = np.zeros(parts.shape[1]), np.zeros(parts.shape[1])
    for part in parts:
        for j in range(len(part)):
            high[j], error = _two_sum(high[j], part[j])
            low[j] += error
    return high + low
