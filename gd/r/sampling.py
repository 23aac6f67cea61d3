"""R's `sample`."""

from collections.abc import Mapping, Set
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd.errors import InputError
from gd.r import indices, weighted
from gd.r.generator import Doubles, Integers
from gd.r.vectors import flat, length, numbers

LARGEST_POPULATION = 4.5e15


def sample(
    x: Any, size: int | None = None, replace: bool = False, prob: ArrayLike | None = None
) -> NDArray[Any]:
    """R's `sample`: an array of `size` elements of `x`, by default as many as it has.

    As in R, a single number n, even in a list, stands for 1, 2, ..., n.
    """
    if isinstance(x, range) and len(x) != 1:  # which may be too long to write out
        return x.start + x.step * positions(len(x), size, replace, prob)
    items = _items(x)
    if len(items) == 1 and _is_count(n := items[0]):
        if n > LARGEST_POPULATION:
            raise InputError(f"R samples from at most {LARGEST_POPULATION:g} numbers, not {n:g}.")
        found = positions(int(n), size, replace, prob)
        found += 1
        return found
    return items[positions(len(items), size, replace, prob)]


def _is_count(item: Any) -> bool:
    return isinstance(item, Real) and not isinstance(item, bool) and 1 <= float(item) < np.inf


def _items(x: Any) -> NDArray[Any]:
    if hasattr(x, "columns") or hasattr(x, "ngroup"):
        raise InputError("To draw the rows of a table, use r.slice_sample(table, n=...).")
    if isinstance(x, Set | Mapping):
        raise InputError("A draw depends on the order of `x`; give a list, in R's order.")
    if hasattr(x, "__array__") or np.isscalar(x):
        return flat(np.asarray(x))
    items = list(() if x is None else x)
    if all(issubclass(kind, Real) for kind in set(map(type, items))):
        return np.array(items)
    return np.fromiter(items, object)  # each as it is: NumPy would turn NaN into "nan"


def positions(n: int, size: object, replace: bool, prob: ArrayLike | None) -> Integers:
    """R's `sample.int`, counting from 0."""
    count = length("size", n if size is None else size)
    if not isinstance(replace, int | np.bool_):
        raise InputError("`replace` must be True or False. Give weights as prob=...")
    if count and not n:
        raise InputError("There is nothing to draw from.")
    if count > n and not replace:
        raise InputError(f"Cannot draw {count} out of {n}; draw fewer, or pass replace=True.")
    if prob is None:
        return (indices.with_replacement if replace else indices.without_replacement)(n, count)
    p = _chances(prob, n, at_least=1 if replace else max(count, 1))
    return (weighted.with_replacement if replace else weighted.without_replacement)(p, count)


def _chances(prob: ArrayLike, n: int, at_least: int) -> Doubles:
    weights = flat(numbers("prob", prob)).astype(float)
    if len(weights) != n:
        raise InputError(f"There are {len(weights)} weights for {n} items; give one for each.")
    if len(strays := weights[~np.isfinite(weights) | (weights < 0)]):
        raise InputError(f"A weight is {strays[0]:g}; each must be a number, zero or more.")
    if (positive := np.count_nonzero(weights)) < at_least:
        raise InputError(f"Only {positive} weights are above zero; this draw needs {at_least}.")
    chances: Doubles = weights / np.cumsum(weights)[-1]  # added in order, as doubles
    return chances
