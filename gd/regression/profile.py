"""Profile-likelihood intervals, which R's `confint` gives for a `glm`."""

import numpy as np

from gd.regression.columns import Floats
from gd.regression.descent import Solution, descend
from gd.regression.design import Design
from gd.regression.families import Family


def profile_limits(
    design: Design, y: Floats, family: Family, solution: Solution, errors: Floats, reach: float
) -> Floats:
    """A row of lower and a row of upper limits: the values at which each coefficient, held fixed
    while the others are refitted, raises the deviance by `reach` squared."""
    from scipy.optimize import brentq

    def shortfall(distance: float, others: Floats, offset: Floats, unit: Floats) -> float:
        if distance == 0:
            return reach
        deviance = descend(others, y, offset + distance * unit, family).deviance
        return reach - float(np.sqrt(max(deviance - solution.deviance, 0)))

    limits = np.empty((2, len(solution.kept)))
    for j, column in enumerate(solution.kept):
        others = design.matrix[[other for other in solution.kept if other != column]]
        offset = design.offset + solution.beta[j] * design.matrix[column]
        for side, step in enumerate((-errors[j], errors[j])):
            model = (others, offset, step * design.matrix[column])
            near, far = 0.0, 1.05 * reach  # in standard errors
            while shortfall(far, *model) > 0:
                near, far = far, 2 * far
            distance = brentq(shortfall, near, far, args=model, xtol=1e-7)
            limits[side, j] = solution.beta[j] + distance * step
    return limits
