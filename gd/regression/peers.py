"""The same model as statsmodels fits it, and as R needs it, for checking a fit against them."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from gd.errors import InputError
from gd.regression import fit
from gd.regression.columns import Columns, Vector
from gd.regression.curvature import lengths
from gd.regression.design import build_design
from gd.regression.families import family_named
from gd.regression.response import response_values
from gd.regression.result import by_name, plain


def statsmodels_fit(formula: str, frame: pd.DataFrame, family: str = "gaussian") -> dict[str, Any]:
    """statsmodels' estimate on our design matrix, without the columns that we find aliased."""
    from statsmodels.genmod import families
    from statsmodels.genmod.generalized_linear_model import GLM
    from statsmodels.regression.linear_model import OLS

    ours = fit(formula, frame, family)
    design = build_design(formula, frame)
    y = response_values(design, family_named(family))
    kept = np.flatnonzero(ours.params.notna()).tolist()
    # statsmodels truncates small singular values, so it gets columns of equal length.
    x = np.array([design.columns[j] for j in kept]).reshape(len(kept), len(y)).T
    scales = lengths(x)
    x = x / scales
    with warnings.catch_warnings(action="ignore"):  # of perfect fits and 0 degrees of freedom
        if not kept:
            x = np.zeros((len(y), 1))  # statsmodels needs a column, even an idle one
        if family == "gaussian":
            result = OLS(y - design.offset, x).fit()
            deviance = result.ssr
        else:
            distribution = families.Binomial() if family == "binomial" else families.Poisson()
            model = GLM(y, x, distribution, offset=design.offset)
            try:
                result = model.fit(atol=0, rtol=1e-13)
                # Its standard errors belong to the step before the last, hence the restart.
                result = model.fit(start_params=result.params, atol=0, rtol=1e-13)
            except ValueError as error:
                raise InputError(f"statsmodels cannot fit this model: {error}") from None
            deviance = result.deviance
        return {
            "coefficients": plain(by_name(design, kept, result.params / scales)),
            "std_errors": plain(by_name(design, kept, result.bse / scales)),
            "nobs": int(result.nobs),
            "deviance": float(deviance),
        }


def r_inputs(formula: str, frame: pd.DataFrame) -> tuple[str, pd.DataFrame]:
    """The formula written again from its checked syntax tree, and the columns that it uses.

    Each column is float64, "boolean", object (str or None) or categorical; dates are numbers.
    """
    terms = build_design(formula, frame).terms
    used = {name for node in (terms.response, *terms.variables.values()) for name in node.names()}
    columns = Columns(frame)
    cleaned = {name: _series(columns[name]) for name in columns.names if name in used}
    return terms.formula, pd.DataFrame(cleaned)


def _series(vector: Vector) -> pd.Series:
    if vector.kind in ("number", "logical"):
        return pd.Series(vector.values).astype("boolean" if vector.levels else "float64")
    codes = np.nan_to_num(vector.values, nan=-1).astype(np.intp)
    if vector.kind == "text":
        return pd.Series(np.array([*vector.levels, None])[codes], dtype=object)
    levels = pd.Index(vector.levels)
    return pd.Series(pd.Categorical.from_codes(codes, levels, ordered=vector.kind == "ordered"))
