"""Python data as R would see it: numbers, with None as NA and length one recycled."""

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd.errors import InputError

SMALL = 4096
Numbers = NDArray[Any]  # float64, or int64 left as it is to spare a copy


def numbers(name: str, data: object) -> Numbers:
    try:
        array = np.asarray(() if data is None else data)
    except ValueError:
        raise InputError(f"`{name}` has rows of unequal length; give it plain numbers.") from None
    if getattr(getattr(data, "dtype", None), "name", "") == "category":
        raise InputError(f"`{name}` holds categories; convert it with .astype(float).")
    if array.dtype == np.float64 or array.dtype == np.int64:
        return np.ma.filled(data.astype(float), np.nan) if np.ma.isMA(data) else array
    if array.dtype.kind in "biuf":
        return np.ma.filled(np.ma.asarray(data).astype(float), np.nan)
    items = array.flat if array.dtype.kind == "O" else map(str, array.flat)
    return np.array([_number(name, item) for item in items]).reshape(array.shape)


def _number(name: str, item: object) -> float:
    if item is None or type(item).__name__ == "NAType":
        return np.nan
    if isinstance(item, Real | Decimal | np.bool_):
        return float(item)
    raise InputError(f"`{name}` must hold real numbers, but holds {item!r}; convert it first.")


def scalar(name: str, value: object) -> float:
    if isinstance(value, float | int):
        return float(value)
    array = numbers(name, [None] if value is None else value)
    if array.size != 1:
        raise InputError(f"`{name}` must be one number, but has {array.size}.")
    return float(array.item())


def paired(x: ArrayLike, y: ArrayLike) -> tuple[Numbers, Numbers]:
    """Two vectors of one length, by purrr's rule: only length one is recycled."""
    xs, ys = _flat(numbers("x", x)), _flat(numbers("y", y))
    if len(xs) != len(ys) and len(xs) != 1 and len(ys) != 1:
        raise InputError(
            f"`x` has {len(xs)} values and `y` has {len(ys)}; give one of each per row."
        )
    size = len(ys) if len(xs) == 1 else len(xs)
    return _stretched(xs, size), _stretched(ys, size)


def _stretched(array: Numbers, size: int) -> Numbers:
    """Each type and layout of array takes a second to compile for, so small ones are made alike."""
    if size > SMALL:
        return np.broadcast_to(array, size)
    copy = np.empty(size)
    copy[:] = array
    return copy


def _flat(array: Numbers) -> Numbers:
    return array if array.ndim == 1 else array.ravel(order="F")  # R reads a matrix by column
