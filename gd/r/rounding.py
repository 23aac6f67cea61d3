"""R's `round` since 4.0.0, as Maechler describes it in "Rounding to Decimal Digits in Binary"."""

import math
from typing import Any

import numpy as np

from gd.errors import InputError
from gd.r.vectors import Numbers, numbers, scalar

LARGEST_POWER = 308  # of ten, in a double


def round(x: Any, digits: int = 0) -> Any:
    """R's `round`: the nearer of the two candidates as doubles and, on a tie, the even one.

    A number gives a number, a Series or DataFrame keeps its labels, and the rest give an array.
    """
    places = scalar("digits", digits)
    if math.isnan(places):
        raise InputError("`digits` is missing; give a whole number.")
    if hasattr(x, "columns"):
        rounded = x.copy()
        for name in x.select_dtypes("number"):
            rounded[name] = round(x[name], digits)
        return rounded
    values = numbers("x", math.nan if x is None else x)
    with np.errstate(all="ignore"):
        rounded = _nearest(values, places)
    if hasattr(x, "iloc"):
        return type(x)(rounded, x.index, name=x.name)
    return rounded if rounded.ndim else rounded.item()


def _nearest(x: Numbers, places: float) -> Any:
    if x.dtype == np.int64 and places >= 0:
        return x.copy()
    if places == 0:
        return np.rint(x)
    digits = math.floor(max(-400, min(places, 400)) + 0.5)
    if digits < -LARGEST_POWER:
        return np.where(np.isfinite(x) & (x != 0), 0.0, x)
    size = np.abs(x)
    scale = _power_of_ten(min(digits, LARGEST_POWER))
    rest = _power_of_ten(max(digits - LARGEST_POWER, 0))
    scaled = size * scale * rest
    floor = np.floor(scaled)
    below, above = floor / scale / rest, np.ceil(scaled) / scale / rest
    down, up = size - below, above - size
    is_even = np.floor(floor / 2) * 2 == floor
    nearer = np.where((down < up) | ((down == up) & is_even), below, above)
    # Asked for more than the 15 digits that a double holds, R leaves it alone.
    is_too_fine = digits + (np.frexp(size)[1] - 0.5) * math.log10(2) > 15
    return np.where(is_too_fine, x, np.copysign(nearer, x))


def _power_of_ten(exponent: int) -> float:
    """By repeated squaring, as R does: past 10**22, that is not the nearest double."""
    power, square = 1.0, 10.0
    for bit in reversed(f"{abs(exponent):b}"):
        if bit == "1":
            power *= square
        square *= square
    return power if exponent >= 0 else 1 / power
