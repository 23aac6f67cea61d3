"""`fit`, the fitted model that it returns, and what R derives from one."""

import math
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from scipy import special
from scipy.linalg import solve_triangular

from gd.errors import InputError
from gd.regression.formula import response
from gd.regression.formula.design import Design, apply_design, build_design
from gd.regression.separation import SeparationError, refuse_separation
from gd.regression.solver import Floats, descent
from gd.regression.solver.chunks import serial_blas
from gd.regression.solver.curvature import lengths
from gd.regression.solver.families import family_named
from gd.regression.solver.profile import profile_limits
from gd.regression.summary import Summary, coefficient_lines, number, p_value

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["Fit", "SeparationError", "fit", "json_numbers"]


def fit(formula: str, frame: pd.DataFrame, family: str = "gaussian") -> "Fit":
    """Fit an R formula, as `lm` does (gaussian) or as `glm` does (binomial, poisson).

    Returns the converged estimate, or raises an `InputError` that names the cause.
    """
    distribution = family_named(family)
    with serial_blas():
        design = build_design(formula, frame)
        y = response.response_values(design, distribution)
        model = descent.Model(design.columns, y, design.offset, distribution)
        try:
            solution = descent.descend(model, partial(refuse_separation, design, model))
        except descent.NoEstimate as error:
            if error.column is None:
                raise
            name = design.names[error.column]
            raise InputError(f"{error} The data do not pin down {name}.") from None
        return Fit(design, model, solution)


class Fit:
    """The result of `fit`. Each Series has R's names and order, with NaN for an aliased column."""

    def __init__(self, design: Design, model: descent.Model, solution: descent.Solution) -> None:
        self.design, self.model, self.solution = design, model, solution
        self._family = family = model.family
        self.formula = design.terms.formula
        self.family = family.name
        self.nobs = len(model.y)
        self.dropped = design.dropped
        self.df_resid = self.nobs - len(solution.kept)
        self.df_null = self.nobs - 1 if design.terms.intercept else self.nobs
        reported = descent.as_r_reports(model, solution)
        self.deviance = reported.deviance
        self.steps = len(solution.history)
        self.dispersion = _ratio(self.deviance, self.df_resid) if family.is_linear else 1.0
        inverse = solve_triangular(reported.triangle, np.eye(len(solution.kept)))
        self.params = self.by_name(solution.beta)
        self.bse = self.by_name(lengths(inverse.T) * math.sqrt(self.dispersion))

    def __repr__(self) -> str:
        return f"Fit({self.formula!r}, family={self.family!r})\n{self.params.to_string()}"

    @property
    def tvalues(self) -> pd.Series:
        """Each estimate over its standard error: t for the gaussian family, z for the others."""
        return self.params / self.bse

    @property
    def pvalues(self) -> pd.Series:
        tail = -np.abs(self.tvalues.to_numpy())
        area = special.stdtr(self.df_resid, tail) if self._family.is_linear else special.ndtr(tail)
        return pd.Series(2 * area, self.params.index)

    @cached_property
    def null_deviance(self) -> float:
        """The deviance of the model with only the intercept, if any, and the offset."""
        baseline = self.model.columns[:1] if self.design.terms.intercept else []
        null = replace(self.model, columns=baseline)
        with serial_blas(), suppress(descent.NoEstimate):
            return descent.as_r_reports(null, descent.descend(null)).deviance
        return math.nan  # the offset alone overflows

    @property
    def aic(self) -> float:
        """Akaike's criterion; NaN where a response that is not whole numbers has no likelihood."""
        if not self._family.is_linear and not response.is_whole(self.model.y):
            return math.nan
        with np.errstate(divide="ignore"):
            misfit = float(self._family.misfit(self.model.y, self.deviance))
        estimated = len(self.solution.kept) + (1 if self._family.is_linear else 0)  # the variance
        return misfit + 2 * estimated

    @property
    def rsquared(self) -> float:
        """The share of the null deviance that the model explains: R squared, if gaussian."""
        return 1 - _ratio(self.deviance, self.null_deviance)

    @property
    def notes(self) -> list[str]:
        found = response.notes(self.design, self._family)
        if self.solution.is_extreme:
            found.append("Some fitted values are numerically 0 or 1; look for outlying rows.")
        return found

    @property
    def history(self) -> pd.DataFrame:
        """The deviance and the size of the gradient before each step."""
        table = pd.DataFrame(self.solution.history, columns=["deviance", "gradient"])
        return table.rename_axis("step")

    def conf_int(
        self, *, level: float = 0.95, method: Literal["profile", "wald"] = "profile"
    ) -> pd.DataFrame:
        """R's `confint`: t intervals if gaussian, else profile-likelihood intervals.

        `method="wald"` gives the others estimate +- z * standard error, as `confint.default` does.
        """
        if not 0 < level < 1:
            raise InputError(f"The level must be between 0 and 1, such as 0.95, not {level}.")
        _check_choice("method", method, ("profile", "wald"))
        tail, is_linear = (1 - level) / 2, self._family.is_linear
        reach = -float(special.stdtrit(self.df_resid, tail) if is_linear else special.ndtri(tail))
        limits = [self.params - reach * self.bse, self.params + reach * self.bse]
        if method == "profile" and not is_linear:
            errors = self.bse.to_numpy()[self.solution.kept]
            with serial_blas():
                found = profile_limits(self.model, self.solution, errors, reach)
            limits = [self.by_name(side) for side in found]
        return pd.concat(limits, axis=1, keys=[f"{100 * p:.4g} %" for p in (tail, 1 - tail)])

    def predict(
        self, frame: pd.DataFrame | None = None, *, type: Literal["link", "response"] = "link"
    ) -> pd.Series:
        """Predictions for new rows, or for the rows fitted; NaN where a predictor is missing.

        As in R, the default is the linear predictor; "response" gives probabilities or counts.
        """
        _check_choice("type", type, ("link", "response"))
        design = self.design
        with np.errstate(all="ignore"):
            columns, offset = (
                (design.columns, design.offset) if frame is None else apply_design(design, frame)
            )
            eta = descent.linear_predictor(columns, self.params.fillna(0).to_numpy(), offset)
            values = eta if type == "link" else self._family.mean(eta)
        return pd.Series(values, design.rows if frame is None else frame.index, copy=True)

    def summary(self, *, intervals: bool = False) -> Summary:
        """The text of R's `summary()`, with the columns of `conf_int()` if asked."""
        estimates = pd.DataFrame({"Estimate": self.params, "Std. Error": self.bse})
        if intervals:
            estimates = pd.concat([estimates, self.conf_int()], axis=1)
        letter = "t" if self._family.is_linear else "z"
        lines = [
            f"Formula: {self.formula}\nFamily: {self.family}\n",
            *coefficient_lines(estimates, self.tvalues, self.pvalues, letter),
            "",
            *(self._linear_lines() if self._family.is_linear else self._deviance_lines()),
            f"Observations: {self.nobs} used, {self.dropped} deleted due to missingness",
            f"Steps of gradient descent: {self.steps}",
            *(f"Note: {note}" for note in self.notes),
        ]
        return Summary("\n".join(lines))

    def _linear_lines(self) -> Iterator[str]:
        sigma = number(math.sqrt(self.dispersion), ".4g")
        yield f"Residual standard error: {sigma} on {self.df_resid} degrees of freedom"
        if (df_model := self.df_null - self.df_resid) and self.dispersion > 0:
            adjusted = 1 - (1 - self.rsquared) * self.df_null / self.df_resid
            f_value = max(self.null_deviance - self.deviance, 0) / df_model / self.dispersion
            p = p_value(float(special.fdtrc(df_model, self.df_resid, f_value)))
            yield f"Multiple R-squared: {self.rsquared:.4g}, Adjusted R-squared: {adjusted:.4g}"
            yield f"F-statistic: {f_value:.4g} on {df_model} and {self.df_resid} DF, p-value: {p}"

    def _deviance_lines(self) -> Iterator[str]:
        null = number(self.null_deviance, ".2f")
        yield f"    Null deviance: {null} on {self.df_null} degrees of freedom"
        yield f"Residual deviance: {self.deviance:.2f} on {self.df_resid} degrees of freedom"
        yield f"AIC: {number(self.aic, '.2f')}"

    def plot_convergence(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the gradient's length at each step, on a log scale, and return the axes."""
        from matplotlib import pyplot, ticker

        if ax is None:
            ax = pyplot.subplots(layout="constrained")[1]
        gradient = self.history["gradient"]
        ax.semilogy(gradient.where(gradient > 0, np.finfo(float).eps ** 2), marker="o")
        ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
        ax.set(xlabel="step", ylabel="size of the gradient")
        ax.set_title(textwrap.fill(self.formula, 60, max_lines=3), parse_math=False)
        return ax

    def as_dict(self, *, intervals: bool = False) -> dict[str, Any]:
        """Plain data that is valid JSON: None stands for R's NA."""
        limits = self.conf_int().set_axis(["lower", "upper"], axis=1).items() if intervals else ()
        return {
            "formula": self.formula,
            "family": self.family,
            "coefficients": json_numbers(self.params),
            "std_errors": json_numbers(self.bse),
            "statistics": json_numbers(self.tvalues),
            "p_values": json_numbers(self.pvalues),
            **{str(side): json_numbers(values) for side, values in limits},
            "nobs": self.nobs,
            "dropped": self.dropped,
            "df_resid": self.df_resid,
            "deviance": self.deviance,
            **json_numbers(pd.Series({"null_deviance": self.null_deviance, "aic": self.aic})),
            "steps": self.steps,
            "notes": self.notes,
        }

    def by_name(self, kept_values: Floats) -> pd.Series:
        """A value for each coefficient, from those for the columns that are not aliased."""
        values = np.full(len(self.design.names), np.nan)
        values[self.solution.kept] = kept_values
        return pd.Series(values, self.design.names)


def json_numbers(series: pd.Series) -> dict[str, float | None]:
    """The numbers by name, with None for those that JSON cannot hold."""
    if repeated := list(series.index[series.index.duplicated()]):
        raise InputError(f"Two coefficients are named {repeated[0]}; rename one of their columns.")
    return {str(name): float(x) if math.isfinite(x) else None for name, x in series.items()}


def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else math.nan


def _check_choice(option: str, value: str, choices: tuple[str, str]) -> None:
    if value not in choices:
        raise InputError(f"The {option} must be {choices[0]!r} or {choices[1]!r}, not {value!r}.")
