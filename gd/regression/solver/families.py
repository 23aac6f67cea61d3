"""The three families, each with its canonical link. `eta` is the linear predictor."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, gammaln, xlogy

from gd.errors import InputError
from gd.regression.solver import Floats, kernels

_LOG_EPSILON = np.log(np.finfo(np.float64).eps)


@dataclass(frozen=True)
class Family:
    name: str
    code: int  # selects its loop in `kernels`
    bounds: tuple[float, float]  # of the response
    mean: Callable[[Floats], Floats]
    guess: Callable[[Floats], tuple[Floats, Floats]]  # y to a first eta, and each row's weight
    misfit: Callable[[Floats, float], float]  # y and the deviance to -2 log likelihood
    clamp: Callable[[Floats], Floats]  # eta as glm reports on it: the mean stays off its bounds
    # The gradient, in standard errors, from which one more step reaches the estimate.
    tolerance: float = 1e-6
    alias_tolerance: float = 1e-11  # glm's

    @property
    def is_linear(self) -> bool:
        return self.code == kernels.GAUSSIAN

    def __reduce__(self) -> tuple[object, ...]:
        """Pickled by name, so that a fit can be saved; lambdas cannot be."""
        return family_named, (self.name,)


FAMILIES = {
    "gaussian": Family(
        "gaussian",
        kernels.GAUSSIAN,
        bounds=(-np.inf, np.inf),
        mean=lambda eta: eta,
        guess=lambda y: (y, np.broadcast_to(1.0, len(y))),
        misfit=lambda y, deviance: len(y) * (np.log(2 * np.pi * deviance / len(y)) + 1),
        clamp=lambda eta: eta,
        tolerance=0,  # y has arbitrary units, so only rounding can say when to stop
        alias_tolerance=1e-8,  # lm's 1e-7 wrongly drops a column of NIST's Filip
    ),
    "binomial": Family(
        "binomial",
        kernels.BINOMIAL,
        bounds=(0, 1),
        mean=expit,
        guess=lambda y: (4 * y - 2, np.broadcast_to(0.25, len(y))),  # one step from eta = 0
        misfit=lambda y, deviance: deviance,
        clamp=lambda eta: np.where(np.abs(eta) > 30, np.copysign(_LOG_EPSILON, eta), eta),
    ),
    "poisson": Family(
        "poisson",
        kernels.POISSON,
        bounds=(0, np.inf),
        mean=np.exp,
        guess=lambda y: (np.log(y + 0.1), y + 0.1),  # R's
        misfit=lambda y, deviance: deviance - 2 * (xlogy(y, y) - y - gammaln(y + 1)).sum(),
        clamp=lambda eta: np.maximum(eta, _LOG_EPSILON),
    ),
}


def family_named(name: str) -> Family:
    if not isinstance(name, str) or name not in FAMILIES:
        raise InputError(f"The family must be one of {', '.join(FAMILIES)}, not {name!r}.")
    return FAMILIES[name]
