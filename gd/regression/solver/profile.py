"""Profile-likelihood intervals, which R's `confint` gives for a `glm`."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from gd.regression.solver import Floats
from gd.regression.solver.descent import Model, NoEstimate, Solution, descend


def profile_limits(model: Model, solution: Solution, errors: Floats, reach: float) -> Floats:
    """A row of lower and a row of upper limits: the values at which each coefficient, held fixed
    while the others are refitted, raises the deviance by `reach` squared."""
    columns = [model.columns[j] for j in solution.kept]

    def limit(j: int, unit: float) -> float:
        from scipy.optimize import brentq

        @cache
        def shortfall(distance: float) -> float:
            offset = model.offset + (solution.beta[j] + distance * unit) * columns[j]
            others = replace(model, columns=columns[:j] + columns[j + 1 :], offset=offset)
            return reach - math.sqrt(max(descend(others).deviance - solution.deviance, 0))

        near, far = 0.0, 1.05 * reach  # in standard errors
        try:
            while shortfall(far) > 0:
                near, far = far, 2 * far
            return float(solution.beta[j] + brentq(shortfall, near, far, xtol=1e-7) * unit)
        except NoEstimate:  # R, too, gives NA for a limit that it cannot reach
            return math.nan

    return np.array(
        [[limit(j, side * error) for j, error in enumerate(errors)] for side in (-1, 1)]
    )
