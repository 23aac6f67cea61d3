"""Logistic regression by batch gradient descent on the mean log loss.

With p = 1 / (1 + exp(-(x @ weights + intercept))), the gradient is mean((p - y) * x) for the
weights and mean(p - y) for the intercept. Shapes: x is (rows, features) and y is (rows,).
"""

import math
import warnings
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from gd.errors import ConvergenceWarning, DescentError, InputError
from gd.r.vectors import Numbers, numbers, scalar

BLOCK = 512  # rows at a time: they stay in cache, and 2**BLOCK fits in a double
MOST_ITERATIONS = 10**8


class Logistic(NamedTuple):
    intercept: float
    weights: Numbers
    probabilities: Numbers
    losses: Numbers  # at the start, and after each update
    converged: bool


def logistic(
    x: ArrayLike, y: ArrayLike, learning_rate: float = 0.1, tol: float = 1e-6, max_iter: int = 1000
) -> Logistic:
    """Descend from zero until no parameter moves by more than `tol`, or for `max_iter` updates."""
    features, outcomes = _checked(x, y)
    rate, tol = scalar("learning_rate", learning_rate), scalar("tol", tol)
    cap = scalar("max_iter", max_iter)
    if not (0 < rate < math.inf and tol >= 0 and 0 <= cap <= MOST_ITERATIONS and cap % 1 == 0):
        raise InputError(
            f"Give learning_rate > 0, tol >= 0 and a whole max_iter up to {MOST_ITERATIONS:,}; "
            f"they are {rate:g}, {tol:g} and {cap:g}."
        )
    theta, probabilities, losses, converged = _descend(features, outcomes, rate, tol, int(cap))
    if not np.isfinite(theta).all():
        raise DescentError("The descent overflowed. Rescale `x`, or lower `learning_rate`.")
    if not converged:
        message = f"Not the minimum: the parameters were still moving after {cap:.0f} updates."
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return Logistic(float(theta[0]), theta[1:], probabilities, losses, converged)


def _checked(x: ArrayLike, y: ArrayLike) -> tuple[Numbers, Numbers]:
    """The features as (features, rows), so that each is contiguous, and the outcomes."""
    features, outcomes = numbers("x", x), numbers("y", y).ravel()
    if features.ndim not in (1, 2) or len(features) != len(outcomes) or not len(outcomes):
        raise InputError(
            f"`x` needs one row for each value of `y`, and at least one; "
            f"its shape is {features.shape}, and `y` has {len(outcomes)}."
        )
    if not np.isfinite(features).all():
        raise InputError("`x` has missing or infinite values. Drop or replace them.")
    if len(strays := outcomes[(outcomes != 0) & (outcomes != 1)]):
        raise InputError(f"`y` must hold only 0 and 1, but holds {strays[0]:g}.")
    return np.array(np.atleast_2d(features.T), float, order="C"), outcomes.astype(float)


@njit(cache=True, nogil=True)
def _descend(
    x: Numbers, y: Numbers, rate: float, tol: float, max_iter: int
) -> tuple[Numbers, Numbers, Numbers, bool]:
    theta, gradient = np.zeros(len(x) + 1), np.empty(len(x) + 1)
    probabilities, work = np.empty(len(y)), np.empty((2, BLOCK))
    losses = [_evaluate(x, y, theta, probabilities, gradient, work)]
    converged = False
    while len(losses) <= max_iter and not converged:
        converged = True
        for j in range(len(theta)):
            update = rate * gradient[j] / len(y)
            theta[j] -= update
            converged = converged and abs(update) <= tol
        losses.append(_evaluate(x, y, theta, probabilities, gradient, work))
    return theta, probabilities, np.array(losses), converged


@njit(cache=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _evaluate(
    x: Numbers, y: Numbers, theta: Numbers, p: Numbers, gradient: Numbers, work: Numbers
) -> float:
    """The mean loss; fills in the probabilities and the summed gradient."""
    gradient[:] = 0
    loss = 0.0
    for first in range(0, len(y), BLOCK):
        rows = slice(first, first + BLOCK)
        outcome, probability = y[rows], p[rows]
        size = len(outcome)
        score, error = work[0, :size], work[1, :size]
        score[:] = theta[0]
        for j in range(len(x)):
            weight, feature = theta[j + 1], x[j, rows]
            for i in range(size):
                score[i] += weight * feature[i]
        # The loss of a row is log(1 + exp(-|score|)), plus |score| if on the wrong side. The
        # logarithms add up as one, of a product that is kept less its leading 1.
        product = 0.0
        for i in range(size):
            error[i] = math.exp(-abs(score[i]))
            product = product * (1 + error[i]) + error[i]
        loss += math.log1p(product)
        total = 0.0
        for i in range(size):
            probability[i] = (1.0 if score[i] >= 0 else error[i]) / (1 + error[i])
            loss += max(score[i] * (1 - 2 * outcome[i]), 0.0)
            error[i] = probability[i] - outcome[i]
            total += error[i]
        gradient[0] += total
        for j in range(len(x)):
            total, feature = 0.0, x[j, rows]
            for i in range(size):
                total += error[i] * feature[i]
            gradient[j + 1] += total
    return loss / len(y)
