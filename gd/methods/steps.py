"""The tutorial's steps towards the descent, each with R's bits."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gd.errors import InputError
from gd.methods import descent, rsum
from gd.methods.inputs import paired
from gd.r.sequences import seq
from gd.r.vectors import Numbers, numbers, scalar


class Search(NamedTuple):
    intercept: float
    sum_of_squares: float
    position: int  # counts from 1, as R's which.min does
    sums: Numbers


def predictions(x: ArrayLike, slope: float = 0.5, intercept: float = 0) -> Numbers:
    return numbers("x", x) * scalar("slope", slope) + scalar("intercept", intercept)


def residuals(x: ArrayLike, y: ArrayLike, slope: float = 0.5, intercept: float = 0) -> Numbers:
    xs, ys = paired(x, y)
    errors: Numbers = ys - predictions(xs, slope, intercept)
    return errors


def sum_of_squares(x: ArrayLike, y: ArrayLike, slope: float = 0.5, intercept: float = 0) -> float:
    return float(search_sums(x, y, slope, [scalar("intercept", intercept)])[0])


def gradients(x: ArrayLike, y: ArrayLike, slope: float = 0.5, intercept: float = 0) -> descent.Line:
    """The derivatives of the sum of squares by the intercept and by the slope."""
    at = scalar("intercept", intercept), scalar("slope", slope)
    return descent.Line(*descent.gradients(*paired(x, y), *at, True))


def search_sums(x: ArrayLike, y: ArrayLike, slope: float, intercepts: ArrayLike) -> Any:
    """The sum of squares at each intercept."""
    return _sums(*paired(x, y), scalar("slope", slope), numbers("intercepts", intercepts).ravel())


def search_intercept(
    x: ArrayLike, y: ArrayLike, slope: float = 0.5, intercepts: ArrayLike | None = None
) -> Search:
    """The first of `intercepts`, by default seq(1, 10, by = .1), with the least sum of squares."""
    grid = seq(1, 10, 0.1) if intercepts is None else numbers("intercepts", intercepts).ravel()
    sums = search_sums(x, y, slope, grid)
    known = np.flatnonzero(~np.isnan(sums))
    if not len(known):
        raise InputError("No sum of squares is a number: drop missing values and give intercepts.")
    best = int(known[sums[known].argmin()])
    return Search(float(grid[best]), float(sums[best]), best + 1, sums)


@rsum.compiled
def _sums(x: Numbers, y: Numbers, slope: float, intercepts: Numbers) -> Numbers:
    sums = np.empty(len(intercepts))
    for k, intercept in enumerate(intercepts):
        total = rsum.start()
        for i in range(len(x)):
            residual = y[i] - (x[i] * slope + intercept)
            total = rsum.add(total, residual * residual)
        sums[k] = rsum.finish(total)
    return sums
