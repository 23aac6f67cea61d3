"""Preconditioned gradient descent on the deviance.

With g = X'(y - mean) and a triangle R with R'R near X'WX, each step is

    beta <- beta + t (R'R)^-1 g,    t = 1, 1/2, 1/4, ... until the deviance does not rise.

R is kept while the gradient falls fast, and rebuilt when it does not. The gradient is summed in
twice the working precision, which makes the last steps iterative refinement: rounding in R can
slow the descent, but cannot move the point where it stops.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from gd.errors import InputError
from gd.regression import sums
from gd.regression.chunks import map_chunks
from gd.regression.columns import Floats
from gd.regression.curvature import independent_columns, lengths, qr_triangle, triangle
from gd.regression.families import Family

MAX_STEPS = 200
_SUSPICIOUS_STEPS = 15  # a fit that has an estimate seldom needs as many
_MAX_HALVINGS = 60
_FAST_FALL = 0.05
_GRADIENT_TOLERANCE = 1e-14  # of the problem's scale: some 50 roundings
_STEP_TOLERANCE = 1e-10
# glm's tolerance, and a tenth of lm's 1e-7, which wrongly drops a column of NIST's Filip.
_ALIAS_TOLERANCE = {True: 1e-8, False: 1e-11}


@dataclass(frozen=True)
class Solution:
    """`beta` and `upper`, the triangle at the estimate, cover the `kept` columns only."""

    kept: list[int]
    beta: Floats
    upper: Floats
    eta: Floats
    deviance: float
    history: list[tuple[float, float]]  # the deviance and the gradient's length at each step


@dataclass(frozen=True)
class _Point:
    beta: Floats
    deviance: float
    gradient: Floats


class _Problem:
    """`eta` and `weights` belong to the point that was assessed last."""

    def __init__(self, matrix: Floats, y: Floats, offset: Floats, family: Family) -> None:
        self.matrix, self.family = matrix, family
        # Inside the accurate sum, a linear model's residuals keep their low parts.
        self.y, self.offset = (np.zeros(len(y)), offset - y) if family.is_linear else (y, offset)
        self.eta, self.weights = np.empty(len(y)), np.empty(len(y))
        self.saturated = family.saturated(y)
        self.size = 0.0 if family.is_linear else len(y) + float(y.sum())

    def assess(self, beta: Floats) -> _Point:
        def assess_rows(rows: slice) -> tuple[float, Floats]:
            eta, low = sums.linear_predictor(self.matrix, rows.start, beta, self.offset[rows])
            residuals, weights, deviance = self.family.assess(self.y[rows], eta)
            self.eta[rows], self.weights[rows] = eta, weights
            return deviance, sums.cross_product(self.matrix, rows.start, residuals, -weights * low)

        deviances, gradients = zip(*map_chunks(assess_rows, len(self.y)), strict=True)
        return _Point(beta, sum(deviances) + self.saturated, sums.total(np.vstack(gradients)))

    def step(self, point: _Point, direction: Floats, noise: float) -> _Point | None:
        ceiling = point.deviance + 1e-12 * (abs(point.deviance) + self.size) + noise**2
        for halvings in range(_MAX_HALVINGS):
            trial = self.assess(point.beta + direction / 2**halvings)
            if trial.deviance <= ceiling:
                return trial
        return None


@np.errstate(all="ignore")
def descend(
    matrix: Floats,
    y: Floats,
    offset: Floats,
    family: Family,
    diagnose: Callable[[list[int]], None] = lambda kept: None,
) -> Solution:
    """The maximum-likelihood estimate; `matrix` has one row for each coefficient.

    If the descent drags on, `diagnose` is called once with the kept columns, to raise the cause.
    """
    guess, weights = family.guess(y)
    upper = triangle(matrix, weights) if len(matrix) else np.empty((0, 0))
    kept = independent_columns(upper, _ALIAS_TOLERANCE[family.is_linear])
    if len(kept) < len(matrix):
        matrix, upper = matrix[kept], qr_triangle(upper[:, kept])
    problem = _Problem(matrix, y, offset, family)
    target = guess - offset if weights is None else weights * (guess - offset)
    moment = np.sum(map_chunks(lambda rows: matrix[:, rows] @ target[rows], len(y)), axis=0)
    point = _start(problem, _precondition(upper, moment)[0])

    first_upper = upper
    history: list[tuple[float, float]] = []
    while len(history) <= MAX_STEPS and np.isfinite(point.deviance):
        direction, slope = _precondition(upper, point.gradient)
        scale = np.abs(point.beta) @ lengths(upper) + np.sqrt(abs(point.deviance) + problem.size)
        noise = _GRADIENT_TOLERANCE * scale
        is_falling = bool(history) and noise < slope <= _FAST_FALL * history[-1][1]
        if kept and not family.is_linear and not is_falling:
            upper = triangle(matrix, problem.weights)
            direction, slope = _precondition(upper, point.gradient)
        history.append((point.deviance, slope))
        # Under separation the gradient vanishes too, but the steps stay long.
        if slope <= noise and np.linalg.norm(first_upper @ direction) <= _STEP_TOLERANCE * scale:
            eta = problem.eta + y if family.is_linear else problem.eta
            deviance = max(point.deviance - slope**2, 0.0)  # after the last, unassessed step
            return Solution(kept, point.beta + direction, upper, eta, deviance, history)
        if len(history) == _SUSPICIOUS_STEPS:
            diagnose(kept)
        if not np.isfinite(slope) or (following := problem.step(point, direction, noise)) is None:
            break
        point = following
    if len(history) < _SUSPICIOUS_STEPS:
        diagnose(kept)
    raise InputError(
        "The descent did not converge, so there is no estimate to report. Look for an offset "
        "without its log(), extreme values, or terms that nearly repeat one another."
    )


def _start(problem: _Problem, beta: Floats) -> _Point:
    """The guess, shrunk if an outlying row makes exp(eta) absurd: each step would take off 1."""
    point = problem.assess(beta)
    for _ in range(_MAX_HALVINGS):
        if problem.family.is_linear or problem.weights.max() <= 1e4 * problem.size:
            break
        point = problem.assess(point.beta / 2)
    return point


def _precondition(upper: Floats, gradient: Floats) -> tuple[Floats, float]:
    """(R'R)^-1 g, and the length of R'^-1 g: the gradient in units of standard errors."""
    if not len(gradient):
        return gradient, 0.0
    whitened, singular = lapack.dtrtrs(upper, gradient, trans=1)
    return lapack.dtrtrs(upper, whitened)[0], np.inf if singular else float(
        np.linalg.norm(whitened)
    )
