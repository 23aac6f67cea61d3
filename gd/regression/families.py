"""The three families, each with its canonical link. `eta` is the linear predictor."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, gammaln, xlogy

from gd.errors import InputError
from gd.regression.columns import Floats


@dataclass(frozen=True)
class Family:
    name: str
    bounds: tuple[float, float]  # of the response
    mean: Callable[[Floats], Floats]
    # (y, eta) to the residuals y - mean, the variances, and the deviance less `saturated(y)`
    assess: Callable[[Floats, Floats], tuple[Floats, Floats, float]]
    saturated: Callable[[Floats], float]
    # y to a first guess of eta, and the weight of each guess (None if all are equal)
    guess: Callable[[Floats], tuple[Floats, Floats | None]]
    # (y, deviance) to -2 log likelihood
    misfit: Callable[[Floats, float], float]

    @property
    def is_linear(self) -> bool:
        return self.name == "gaussian"


def _assess_gaussian(y: Floats, eta: Floats) -> tuple[Floats, Floats, float]:
    residuals = y - eta
    return residuals, np.ones(len(y)), float(residuals @ residuals)


def _assess_binomial(y: Floats, eta: Floats) -> tuple[Floats, Floats, float]:
    # Written from the less likely outcome, whose probability keeps its digits in the tails.
    odds = np.exp(-np.abs(eta))
    likely = 1 / (1 + odds)
    unlikely = odds * likely
    surprise = y - ~np.signbit(eta)
    deviance = 2 * float(np.log1p(odds).sum() - surprise @ eta)
    return surprise + np.copysign(unlikely, eta), likely * unlikely, deviance


def _assess_poisson(y: Floats, eta: Floats) -> tuple[Floats, Floats, float]:
    mean = np.exp(eta)
    residuals = y - mean
    # Cancelled row by row: with counts in the millions, the sums would lose the deviance.
    log_ratio = np.log(np.where(y > 0, y, 1)) - eta
    return residuals, mean, 2 * float((y * log_ratio - residuals).sum())


def _saturated_binomial(y: Floats) -> float:
    shares = y[(y > 0) & (y < 1)]
    return 2 * float((xlogy(shares, shares) + xlogy(1 - shares, 1 - shares)).sum())


FAMILIES = {
    "gaussian": Family(
        "gaussian",
        bounds=(-np.inf, np.inf),
        mean=lambda eta: eta,
        assess=_assess_gaussian,
        saturated=lambda y: 0.0,
        guess=lambda y: (y, None),
        misfit=lambda y, deviance: len(y) * (np.log(2 * np.pi * deviance / len(y)) + 1),
    ),
    "binomial": Family(
        "binomial",
        bounds=(0, 1),
        mean=expit,
        assess=_assess_binomial,
        saturated=_saturated_binomial,
        guess=lambda y: (4 * y - 2, None),  # the first step from eta = 0
        misfit=lambda y, deviance: deviance,
    ),
    "poisson": Family(
        "poisson",
        bounds=(0, np.inf),
        mean=np.exp,
        assess=_assess_poisson,
        saturated=lambda y: 0.0,
        guess=lambda y: (np.log(y + 0.1), y + 0.1),
        misfit=lambda y, deviance: deviance - 2 * (xlogy(y, y) - y - gammaln(y + 1)).sum(),
    ),
}


def family_named(name: str) -> Family:
    if not isinstance(name, str) or name not in FAMILIES:
        raise InputError(f"The family must be one of {', '.join(FAMILIES)}, not {name!r}.")
    return FAMILIES[name]
