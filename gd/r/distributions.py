"""R's `runif` and `rnorm`."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd.r.generator import Doubles, blocks, stream, to_uniform
from gd.r.normal import quantiles
from gd.r.vectors import flat, length, numbers


def runif(n: ArrayLike, min: ArrayLike = 0, max: ArrayLike = 1) -> Doubles:
    """R's `runif`: an array of `n` uniform draws."""
    count, low, high = _recycled(n, min=min, max=max)
    with np.errstate(all="ignore"):
        is_valid = np.isfinite(low) & np.isfinite(high) & (low <= high)
        return _draw(stream.uniforms, count, low, high - low, is_valid)


def rnorm(n: ArrayLike, mean: ArrayLike = 0, sd: ArrayLike = 1) -> Doubles:
    """R's `rnorm`: an array of `n` normal draws."""
    count, centre, spread = _recycled(n, mean=mean, sd=sd)
    with np.errstate(all="ignore"):
        is_valid = ~np.isnan(centre) & np.isfinite(spread) & (spread >= 0)
        return _draw(_normals, count, centre, spread, is_valid)


def _normals(count: int) -> Doubles:
    """By inversion, of a uniform with 27 bits from one word and the rest from another."""
    found = np.empty(count)
    for block in blocks(found):
        words = stream.take(2 * len(block))
        block[:] = quantiles(((words[::2] >> 5) + to_uniform(words[1::2])) * 2.0**-27)
    return found


def _recycled(n: ArrayLike, **parameters: ArrayLike) -> tuple[Any, ...]:
    """The number of draws, then each parameter: one number, or one for each draw."""
    size = 1 if isinstance(n, int) else np.size(n)
    count = length("n", n) if size == 1 else size
    arrays = [flat(numbers(name, value)).astype(float) for name, value in parameters.items()]
    arrays = [array if len(array) else np.array([math.nan]) for array in arrays]
    return count, *(array[0] if len(array) == 1 else np.resize(array, count) for array in arrays)


def _draw(
    standard: Callable[[int], Doubles],
    count: int,
    location: Doubles,
    scale: Doubles,
    is_valid: NDArray[np.bool_],
) -> Doubles:
    """Shift and scale standard draws. R draws nothing for a value that the parameters settle."""
    is_random = is_valid & (scale != 0) & np.isfinite(location)
    if is_random.all():
        found = standard(count)
        found *= scale
        found += location
        return found
    if count and not is_valid.all():
        message = "NaN for each missing or impossible parameter, as in R."
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    is_random = np.broadcast_to(is_random, count)
    found = np.zeros(count)
    found[is_random] = standard(int(is_random.sum()))
    return np.where(is_random, location + scale * found, np.where(is_valid, location, math.nan))
