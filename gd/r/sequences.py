"""R's `seq`, whose last bits differ from those of `arange` and `linspace`."""

import math
import sys
from numbers import Integral
from typing import Any

import numpy as np

from gd.errors import InputError
from gd.r.vectors import LONGEST, Numbers, length, scalar


def seq(
    from_: Any = None,
    to: float | None = None,
    by: float | None = None,
    length_out: float | None = None,
) -> Numbers:
    """R's `seq`, which includes `to`. Integers give integers, unless `length_out` divides them."""
    if to is None and by is None and length_out is None and from_ is not None:
        if np.size(from_) != 1:
            return np.arange(1, len(from_) + 1)
        from_, to = 1, from_
    given = {"from_": from_, "to": to, "by": by}
    start, end, step = (None if v is None else _finite(name, v) for name, v in given.items())
    if length_out is None:
        return _stepping(_or_one(start), _or_one(end), step)
    count = length("length_out", math.ceil(_finite("length_out", length_out)))
    if start is not None and end is not None:
        if step is not None and count:
            raise InputError("Give `seq` only three of `from_`, `to`, `by` and `length_out`.")
        return _dividing(start, end, count)
    if end is None:
        grid = _or_one(start) + np.arange(count) * _or_one(step)
    else:
        grid = end - np.arange(count)[::-1] * _or_one(step)
    if step is None and count and grid.dtype == float:  # R finds the other end, then divides
        return _dividing(grid[0], grid[-1], count)
    return grid


def _or_one(number: float | None) -> float:
    return 1 if number is None else number


def _finite(name: str, value: object) -> float:
    number = scalar(name, value)
    if not math.isfinite(number):
        raise InputError(f"`{name}` must be a finite number, but is {value}.")
    return int(number) if isinstance(value, Integral) and abs(number) <= 2**53 else number


def _stepping(start: float, end: float, step: float | None) -> Numbers:
    span = end - start
    if step is None:  # R's `start:end`, which forgives more
        count = length("to - from_", abs(span) + 1 + 2**-23)
        return start + np.arange(count) * (1 if span >= 0 else -1)
    if span == 0:
        return np.array([start])
    if step == 0 or not 0 <= span / step < LONGEST:
        raise InputError(f"Steps of {step:g} do not lead from {start:g} to {end:g}.")
    if abs(span) / max(abs(start), abs(end)) < 100 * sys.float_info.epsilon:
        return np.array([start])
    grid = start + np.arange(int(span / step + 1e-10) + 1) * step
    capped: Numbers = np.minimum(grid, end) if step > 0 else np.maximum(grid, end)
    return capped


def _dividing(start: float, end: float, count: int) -> Numbers:
    if count < 2:
        return np.full(count, float(start))
    grid = start + np.arange(count) * ((end - start) / (count - 1))
    grid[-1] = end
    return grid
