"""Regression by gradient descent: a table and a formula in, R's coefficients out."""

from functools import partial

import pandas as pd

from gd.errors import InputError
from gd.regression.chunks import serial_blas
from gd.regression.descent import Model, NoEstimate, descend
from gd.regression.design import build_design
from gd.regression.families import family_named
from gd.regression.response import response_values
from gd.regression.result import Fit
from gd.regression.separation import SeparationError, refuse_separation

__all__ = ["Fit", "SeparationError", "fit"]


def fit(formula: str, frame: pd.DataFrame, family: str = "gaussian") -> Fit:
    """Fit an R formula, as `lm` does (gaussian) or as `glm` does (binomial, poisson).

    Returns the converged estimate, or raises an `InputError` that names the cause.
    """
    distribution = family_named(family)
    with serial_blas():
        design = build_design(formula, frame)
        y = response_values(design, distribution)
        model = Model(design.columns, y, design.offset, distribution)
        try:
            return Fit(design, model, descend(model, partial(refuse_separation, design, model)))
        except NoEstimate as error:
            if error.column is None:
                raise
            raise InputError(
                f"{error} The data do not pin down {design.names[error.column]}."
            ) from None
