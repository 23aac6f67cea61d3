"""The tutorial's figures and the descent's, each drawn on a matplotlib axis that you pass."""

import warnings
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from gd.methods import steps
from gd.methods.descent import trace_gd
from gd.methods.inputs import paired
from gd.methods.logistic_descent import logistic
from gd.r.sequences import seq

DATA, MODEL, MARK = "#9b2226", "#1d5fa8", "#555555"


def points(ax: Axes, x: ArrayLike, y: ArrayLike) -> None:
    ax.plot(x, y, "o", color=DATA, zorder=3)
    ax.set(xlabel="x", ylabel="y")


def residuals(
    ax: Axes, x: ArrayLike, y: ArrayLike, slope: float = 0.5, intercept: float = 0
) -> None:
    """The points, a line, and each point's distance from it."""
    points(ax, x, y)
    fitted = steps.predictions(x, slope, intercept)
    ax.plot(x, fitted, color=MODEL, label=f"y = {intercept:.4g} + {slope:.4g} x")
    ax.vlines(x, fitted, y, colors=MARK, linestyles="dashed", linewidth=1)
    ax.legend(loc="upper left")


def sum_of_squares(ax: Axes, x: ArrayLike, y: ArrayLike, slope: float = 0.5) -> None:
    """By intercept, with the tangent at the best one of the search."""
    grid, best = seq(1, 10, 0.1), steps.search_intercept(x, y, slope)
    rise = steps.gradients(x, y, slope, best.intercept).intercept
    ax.plot(grid, best.sums, color=MODEL)
    tangent = best.sum_of_squares + rise * (grid - best.intercept)
    ax.plot(grid, tangent, color=DATA, linewidth=1, label=f"tangent at {best.intercept:.4g}")
    ax.plot(best.intercept, best.sum_of_squares, "o", color=DATA)
    ax.set(xlabel="intercept", ylabel="sum of squares")
    ax.legend(loc="upper right")


def descent(ax: Axes, x: ArrayLike, y: ArrayLike, **options: Any) -> None:
    """The path of `gd` over the contours of the sum of squares. `options` go to `gd`."""
    xs, ys = paired(x, y)
    path, best = trace_gd(x, y, **options), np.polyfit(xs, ys, 1)[::-1]
    sides = []
    for walked, target in zip((path.intercept, path.slope), best, strict=True):
        low, high = min(walked.min(), target), max(walked.max(), target)
        margin = 0.2 * (high - low) or 1
        sides.append(np.linspace(low - margin, high + margin, 50))
    losses = np.array([steps.search_sums(xs, ys, slope, sides[0]) for slope in sides[1]])
    levels = np.unique(np.quantile(losses, np.linspace(0.12, 1, 9) ** 2))
    ax.contour(*sides, losses, levels, colors="#bbbbbb", linewidths=0.7)
    ax.plot(path.intercept, path.slope, color=MODEL, linewidth=1, label="gd")
    ax.plot(*best, "*", color=DATA, markersize=11, label="least squares")
    ax.set(xlabel="intercept", ylabel="slope")
    ax.legend(loc="upper right")


def gradient(ax: Axes, x: ArrayLike, y: ArrayLike, m_final: float = 0.0009, **options: Any) -> None:
    """The size of the intercept's gradient at each pass of `gd`, against the stopping threshold."""
    ax.semilogy(
        trace_gd(x, y, m_final=m_final, **options).m_intercept.abs(), color=MODEL, label="gd"
    )
    ax.axhline(m_final, color=DATA, linestyle="dashed", label="m_final")
    ax.yaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    ax.set(xlabel="pass", ylabel="size of the gradient")
    ax.legend(loc="upper right")


def logistic_loss(ax: Axes, x: ArrayLike, y: ArrayLike, **options: Any) -> None:
    with warnings.catch_warnings(action="ignore"):  # the curve shows whether it converged
        ax.plot(logistic(x, y, **options).losses, color=MODEL)
    ax.set(xlabel="update", ylabel="mean log loss")
