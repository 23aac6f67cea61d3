"""Preconditioned gradient descent on the deviance.

With g = X'(y - mean) and a triangle U with U'U near X'WX, each step is

    beta <- beta + t (U'U)^-1 g,    t = 1, 1/2, 1/4, ... until the deviance does not rise.

U is kept while the gradient falls fast, and rebuilt when it does not. The gradient is summed in
twice the working precision, which makes the last steps iterative refinement: rounding in U can
slow the descent, but cannot move the point where it stops.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from gd.errors import InputError
from gd.regression.solver import Floats, curvature, kernels
from gd.regression.solver.chunks import map_chunks, map_threads
from gd.regression.solver.families import Family

MAX_STEPS = 200
_SUSPICIOUS_STEPS = 15  # a fit that has an estimate seldom needs as many
_MAX_HALVINGS = 60
_FAST_FALL = 0.01
_SAMPLE_ROWS = 30_000
_ROUNDING = 1e-14  # some 50 roundings, relative to the problem's scale
_STEP_TOLERANCE = 1e-10


class Solution(NamedTuple):
    """An estimate `beta`, and the curvature's `triangle` there, for the `kept` columns only."""

    kept: list[int]
    beta: Floats
    triangle: Floats
    deviance: float
    history: list[tuple[float, float]]  # the deviance and the gradient's length at each step
    is_extreme: bool  # whether some fitted mean is numerically on a bound


class _Start(NamedTuple):
    kept: list[int]
    beta: Floats
    triangle: Floats
    is_near: bool  # whether the triangle is good enough for the first step


class _Point(NamedTuple):
    beta: Floats
    deviance: float
    gradient: Floats


class NoEstimate(InputError):
    """The descent gave up. `column` is the coefficient that was moving most, if any was."""

    def __init__(self, column: int | None = None) -> None:
        super().__init__(
            "The descent did not converge, so there is no estimate to report. Look for an offset "
            "without its log(), extreme values, or terms that nearly repeat one another."
        )
        self.column = column


@dataclass(frozen=True)
class Model:
    columns: list[Floats]
    y: Floats
    offset: Floats
    family: Family


@np.errstate(all="ignore")
def descend(model: Model, diagnose: Callable[[list[int]], None] = lambda kept: None) -> Solution:
    """The maximum-likelihood estimate.

    If the descent drags on, `diagnose` is called once with the kept columns, to raise the cause.
    """
    with suppress(NoEstimate):
        if start := _start_from_sample(model):
            return _descend_from(start, model, diagnose)
    return _descend_from(_start_from_guess(model), model, diagnose)


def as_r_reports(model: Model, solution: Solution) -> Solution:
    """The same estimate, with the deviance and curvature of glm's clamped fitted values."""
    if not solution.is_extreme:
        return solution
    columns = [model.columns[j] for j in solution.kept]
    eta = model.family.clamp(linear_predictor(columns, solution.beta, model.offset))
    surface = _Surface(replace(model, offset=eta), kept=[])
    deviance = surface.at(np.empty(0)).deviance
    return solution._replace(
        deviance=deviance, triangle=curvature.factorise(columns, surface.weights)
    )


def linear_predictor(columns: list[Floats], beta: Floats, offset: Floats) -> Floats:
    return sum((b * x for b, x in zip(beta, columns, strict=True)), offset)


def _descend_from(start: _Start, model: Model, diagnose: Callable[[list[int]], None]) -> Solution:
    kept, triangle = start.kept, start.triangle
    surface = _Surface(model, kept)
    point = surface.start(start.beta)
    expected_slope = math.inf if start.is_near else 0.0
    history: list[tuple[float, float]] = []
    while len(history) <= MAX_STEPS and math.isfinite(point.deviance):
        direction, slope = _precondition(triangle, point.gradient)
        scale = np.abs(point.beta) @ curvature.lengths(triangle) + surface.spread(point)
        tolerance = max(_ROUNDING * float(scale), model.family.tolerance)
        if not model.family.is_linear and not tolerance < slope < expected_slope:
            triangle = curvature.factorise(surface.columns, surface.weights)
            direction, slope = _precondition(triangle, point.gradient)
        history.append((point.deviance, slope))
        expected_slope = _FAST_FALL * slope
        # Under separation the gradient vanishes too, but the steps stay long.
        stride = np.linalg.norm(start.triangle @ direction)
        granularity = _ROUNDING * np.abs(point.beta) @ curvature.lengths(start.triangle)
        if slope <= tolerance and stride <= _STEP_TOLERANCE * scale + granularity:
            deviance = max(point.deviance - slope**2, 0.0)  # after the last, unevaluated step
            is_extreme = not model.family.is_linear and surface.weights.min() < math.exp(-30)
            return Solution(kept, point.beta + direction, triangle, deviance, history, is_extreme)
        if len(history) == _SUSPICIOUS_STEPS:
            diagnose(kept)
        if not math.isfinite(slope) or not (following := surface.step(point, direction, tolerance)):
            break
        point = following
    if len(history) < _SUSPICIOUS_STEPS:
        diagnose(kept)
    moves = np.abs(_precondition(triangle, point.gradient)[0]) * curvature.lengths(start.triangle)
    raise NoEstimate(kept[int(np.argmax(moves))] if 0 < moves.sum() < math.inf else None)


def _start_from_guess(model: Model) -> _Start:
    """The columns that are not aliased, and their fit to the family's guess of eta."""
    guess, weights = model.family.guess(model.y)
    target = guess - model.offset if model.offset.any() else guess
    products = curvature.gram([*model.columns, target], weights)
    triangle = curvature.factorise(model.columns, weights, products[:-1, :-1])
    kept = curvature.independent_columns(triangle, model.family.alias_tolerance)
    if len(kept) < len(model.columns):
        triangle = curvature.qr_triangle(triangle[:, kept])
    return _Start(kept, _precondition(triangle, products[kept, -1])[0], triangle, is_near=False)


def _start_from_sample(model: Model) -> _Start | None:
    """A fit to evenly spaced rows, which saves a large model its first steps."""

    def give_up(kept: list[int]) -> None:
        raise NoEstimate

    every = len(model.y) // _SAMPLE_ROWS
    if every < 4 or model.family.is_linear:
        return None
    arrays = [*model.columns, model.y, model.offset]
    *columns, y, offset = map_threads(lambda x: x[::every].copy(), arrays, len(model.y))
    sample = descend(Model(columns, y, offset, model.family), give_up)
    if len(sample.kept) < len(columns):  # only all the rows can say what is aliased
        return None
    return _Start(sample.kept, sample.beta, sample.triangle * math.sqrt(every), is_near=True)


class _Surface:
    """The deviance as a function of beta. `weights` belongs to the point evaluated last."""

    def __init__(self, model: Model, kept: list[int]) -> None:
        self.family = model.family
        self.columns = [model.columns[j] for j in kept]
        self.packed = kernels.pack(self.columns)
        self.y, self.offset = kernels.frozen(model.y), kernels.frozen(model.offset)
        self.weights = np.empty(len(self.y))
        # The size of the terms that cancel in the deviance; a sum of squares has none.
        self.size = 0.0 if self.family.is_linear else len(self.y) + float(self.y.sum())

    def at(self, beta: Floats) -> _Point:
        def chunk(rows: slice) -> tuple[float, Floats]:
            y, offset, weights = self.y[rows], self.offset[rows], self.weights[rows]
            return kernels.deviance_and_gradient(
                self.packed, rows.start, y, offset, beta, self.family.code, weights
            )

        deviances, gradients = zip(*map_chunks(chunk, len(self.y)), strict=True)
        return _Point(beta, sum(deviances), kernels.total(np.vstack(gradients)).sum(axis=0))

    def spread(self, point: _Point) -> float:
        """The size of the residuals, by which rounding errors are measured."""
        return math.sqrt(abs(point.deviance) + self.size)

    def start(self, beta: Floats) -> _Point:
        """The point at beta, or nearer zero if exp(eta) is absurd: a step takes only 1 off eta."""
        point = self.at(beta)
        for _ in range(_MAX_HALVINGS):
            if self.family.is_linear or self.weights.max() <= 1e4 * self.size:
                break
            point = self.at(point.beta / 2)
        return point

    def step(self, point: _Point, direction: Floats, noise: float) -> _Point | None:
        """The first of the halved steps at which the deviance does not rise, if any."""
        ceiling = point.deviance + 1e-12 * self.spread(point) ** 2 + noise**2
        for halvings in range(_MAX_HALVINGS):
            trial = self.at(point.beta + direction / 2**halvings)
            if trial.deviance <= ceiling:
                return trial
        return None


def _precondition(triangle: Floats, gradient: Floats) -> tuple[Floats, float]:
    """(U'U)^-1 g, and the length of U'^-1 g: the gradient in units of standard errors."""
    if not len(gradient):
        return gradient, 0.0
    whitened, singular = lapack.dtrtrs(triangle, gradient, trans=1)
    slope = math.inf if singular else float(np.linalg.norm(whitened))
    return lapack.dtrtrs(triangle, whitened)[0], slope
