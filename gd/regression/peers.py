"""The same model as statsmodels fits it, and as R needs it, for checking a fit against them."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from gd.errors import InputError
from gd.regression.formula.columns import Columns
from gd.regression.formula.terms import expand
from gd.regression.formula.vectors import Vector
from gd.regression.result import Fit, json_numbers
from gd.regression.solver.curvature import lengths


def statsmodels_fit(result: Fit) -> dict[str, Any]:
    """statsmodels' estimate on a fit's model matrix, without the columns that it found aliased."""
    from statsmodels.genmod import families
    from statsmodels.genmod.generalized_linear_model import GLM
    from statsmodels.regression.linear_model import OLS

    y, offset, kept = result.model.y, result.model.offset, result.solution.kept
    # statsmodels truncates small singular values, so it gets columns of equal length.
    x = np.array([result.model.columns[j] for j in kept]).reshape(len(kept), len(y)).T
    scales = lengths(x)
    x = x / scales if kept else np.zeros((len(y), 1))  # it needs a column, even an idle one
    with warnings.catch_warnings(action="ignore"):  # of perfect fits and 0 degrees of freedom
        if result.family == "gaussian":
            theirs = OLS(y - offset, x).fit()
        else:
            model = GLM(y, x, getattr(families, result.family.title())(), offset=offset)
            try:
                theirs = model.fit(atol=0, rtol=1e-13)
                # Its standard errors belong to the step before the last, hence the restart.
                theirs = model.fit(start_params=theirs.params, atol=0, rtol=1e-13)
            except ValueError as error:
                raise InputError(f"statsmodels cannot fit this model: {error}") from None
        return {
            "coefficients": json_numbers(result.by_name(theirs.params / scales)),
            "std_errors": json_numbers(result.by_name(theirs.bse / scales)),
            "nobs": int(theirs.nobs),
            "deviance": float(theirs.ssr if result.family == "gaussian" else theirs.deviance),
        }


def columns_for_r(formula: str, frame: pd.DataFrame) -> pd.DataFrame:
    """The columns that a formula uses, as we read them; dates are numbers."""
    columns = Columns(frame)
    terms = expand(formula, columns.names)
    used = {name for node in (terms.response, *terms.variables.values()) for name in node.names()}
    return pd.DataFrame({name: _series(columns[name]) for name in columns.names if name in used})


def _series(vector: Vector) -> pd.Series:
    if vector.is_numeric:
        return pd.Series(vector.values).astype("boolean" if vector.levels else "float64")
    codes = np.nan_to_num(vector.values, nan=-1).astype(np.intp)
    if vector.kind == "text":
        return pd.Series(np.array([*vector.levels, None])[codes], dtype=object)
    levels = pd.Index(vector.levels)
    return pd.Series(pd.Categorical.from_codes(codes, levels, ordered=vector.kind == "ordered"))
