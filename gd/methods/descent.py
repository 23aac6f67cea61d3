"""The tutorial's `fi` and `gd`, with R's order of operations and R's stopping rules."""

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike

from gd.errors import ConvergenceWarning, DescentError
from gd.methods import causes, certified, rsum
from gd.methods.certified import Pair
from gd.methods.inputs import paired
from gd.r.vectors import Numbers, scalar

if TYPE_CHECKING:
    from pandas import DataFrame

PASSES = 1000
COLUMNS = ("intercept", "slope", "m_intercept", "m_slope")  # of a path
TOLERANCE, CAP, NAN = range(3)  # why the loop ended


@register_jitable
def _terms(x: Numbers, y: Numbers, i: int, intercept: float, slope: float) -> Pair:
    residual = y[i] - (intercept + slope * x[i])
    return -2.0 * residual, -2.0 * x[i] * residual


@rsum.compiled
def gradients(x: Numbers, y: Numbers, intercept: float, slope: float, both: bool) -> Pair:
    """The derivatives of the sum of squares by the intercept and, if `both`, by the slope."""
    m_intercept = m_slope = rsum.start()
    for i in range(len(x)):
        by_intercept, by_slope = _terms(x, y, i, intercept, slope)
        m_intercept = rsum.add(m_intercept, by_intercept)
        if both:
            m_slope = rsum.add(m_slope, by_slope)
    return rsum.finish(m_intercept), rsum.finish(m_slope)


_quick_gradients = certified.shortcut(_terms, gradients)


@rsum.compiled
def _descend(
    x: Numbers,
    y: Numbers,
    slope: float,
    intercept: float,
    ta: float,
    m_final: float,
    both: bool,
    is_quick: Literal[True] | None,  # None spares compiling the shortcut
    path: Numbers,
) -> tuple[float, float, int, int]:
    scratch = certified.new_scratch()
    for i in range(PASSES):
        if is_quick is not None and i < PASSES - 1:  # a warning quotes the last pass's gradients
            m_intercept, m_slope = _quick_gradients(
                x, y, intercept, slope, both, ta, m_final, scratch
            )
        else:
            m_intercept, m_slope = gradients(x, y, intercept, slope, both)
        path[i, 0], path[i, 1], path[i, 2], path[i, 3] = intercept, slope, m_intercept, m_slope
        if np.isnan(m_intercept) or np.isnan(m_final):  # R's `if` refuses NA
            return intercept, slope, i + 1, NAN
        if abs(m_intercept) <= m_final:
            return intercept, slope, i + 1, TOLERANCE
        intercept = intercept - m_intercept * ta
        if both:
            slope = slope - m_slope * ta
    return intercept, slope, PASSES, CAP


class Line(NamedTuple):
    intercept: float
    slope: float


def fi(
    x: ArrayLike,
    y: ArrayLike,
    slope_i: float = 0.5,
    intercept: float = 0,
    ta: float = 0.01,
    m_final: float = 0.0009,
) -> float:
    """R's `fi`: descend on the intercept of y = intercept + slope_i * x, with the slope fixed.

    `ta` is the learning rate. The descent ends once |gradient| <= m_final, or after 1000 passes
    with a ConvergenceWarning. Where R stops on a NaN, it raises DescentError.
    """
    return _run(x, y, slope_i, intercept, ta, m_final, both=False)[0].intercept


def gd(
    x: ArrayLike,
    y: ArrayLike,
    slope: float = 0.5,
    intercept: float = 0,
    ta: float = 0.001,
    m_final: float = 0.0009,
) -> Line:
    """R's `gd`: as `fi`, but the slope moves too.

    Only the intercept's gradient is tested, so the descent can end with the slope still moving.
    That, too, gives a ConvergenceWarning; `fit` gives the true estimate.
    """
    return _run(x, y, slope, intercept, ta, m_final, both=True)[0]


def trace_fi(
    x: ArrayLike,
    y: ArrayLike,
    slope_i: float = 0.5,
    intercept: float = 0,
    ta: float = 0.01,
    m_final: float = 0.0009,
) -> "DataFrame":
    """Every pass of `fi`; see `trace_gd`."""
    line, path, stop = _run(x, y, slope_i, intercept, ta, m_final, both=False, tracing=True)
    return _table(line, path[:, ::2], stop, COLUMNS[::2])


def trace_gd(
    x: ArrayLike,
    y: ArrayLike,
    slope: float = 0.5,
    intercept: float = 0,
    ta: float = 0.001,
    m_final: float = 0.0009,
) -> "DataFrame":
    """Every pass of `gd`: the parameters before its update, and their gradients.

    `.attrs["stop"]` is "tolerance" or "cap", and `.attrs["result"]` is the Line returned. After
    the cap, that is one update past the last row.
    """
    return _table(*_run(x, y, slope, intercept, ta, m_final, both=True, tracing=True))


def _run(
    x: ArrayLike, y: ArrayLike, *settings: float, both: bool, tracing: bool = False
) -> tuple[Line, Numbers, int]:
    xs, ys = paired(x, y)
    names = "slope" if both else "slope_i", "intercept", "ta", "m_final"
    slope, intercept, ta, m_final = numbers = list(map(scalar, names, settings))
    path = np.empty((PASSES, 4))
    is_quick = True if len(xs) in certified.ROWS and not tracing else None
    intercept, slope, passes, stop = _descend(
        xs, ys, slope, intercept, ta, m_final, both, is_quick, path
    )
    if stop == NAN:
        cause = causes.of_nan(xs, ys, dict(zip(names, numbers, strict=True)), both)
        raise DescentError(f"The descent stops at pass {passes}, as R's does: {cause}")
    if not tracing and (
        doubt := causes.of_doubt(xs, path[passes - 1], m_final, capped=stop == CAP)
    ):
        warnings.warn(doubt, ConvergenceWarning, stacklevel=3)
    return Line(intercept, slope), path[:passes], stop


def _table(line: Line, path: Numbers, stop: int, columns: Sequence[str] = COLUMNS) -> "DataFrame":
    import pandas as pd

    passes = pd.RangeIndex(1, len(path) + 1, name="pass")
    table = pd.DataFrame(path, passes, list(columns))
    table.attrs.update(stop="cap" if stop == CAP else "tolerance", result=line)
    return table
