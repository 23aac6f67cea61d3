"""A fitted model, and what R derives from one."""

import math
import textwrap
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from scipy import special
from scipy.linalg import solve_triangular

from gd.errors import InputError
from gd.regression import response
from gd.regression.chunks import serial_blas
from gd.regression.columns import Floats
from gd.regression.curvature import lengths
from gd.regression.descent import (
    Model,
    NoEstimate,
    Solution,
    as_r_reports,
    descend,
    linear_predictor,
)
from gd.regression.design import Design, apply_design
from gd.regression.profile import profile_limits
from gd.regression.summary import Summary, summarise

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Fit:
    """The result of `fit`. Each Series has R's names and order, with NaN for an aliased column."""

    def __init__(self, design: Design, model: Model, solution: Solution) -> None:
        self._design, self._model, self._solution = design, model, solution
        self._family = family = model.family
        self.formula = design.terms.formula
        self.family = family.name
        self.nobs = len(model.y)
        self.dropped = design.dropped
        self.df_resid = self.nobs - len(solution.kept)
        self.df_null = self.nobs - design.terms.intercept
        reported = as_r_reports(model, solution)
        self.deviance = reported.deviance
        self.steps = len(solution.history)
        self.dispersion = _ratio(self.deviance, self.df_resid) if family.is_linear else 1.0
        inverse = solve_triangular(reported.upper, np.eye(len(solution.kept)))
        self.params = self._by_name(solution.beta)
        self.bse = self._by_name(lengths(inverse.T) * math.sqrt(self.dispersion))

    def __repr__(self) -> str:
        return f"Fit({self.formula!r}, family={self.family!r})\n{self.params.to_string()}"

    @property
    def tvalues(self) -> pd.Series:
        """t for the gaussian family, z for the others."""
        return self.params / self.bse

    @property
    def pvalues(self) -> pd.Series:
        tail = -np.abs(self.tvalues.to_numpy())
        area = special.stdtr(self.df_resid, tail) if self._family.is_linear else special.ndtr(tail)
        return pd.Series(2 * area, self.params.index)

    @cached_property
    def null_deviance(self) -> float:
        """Of the model with only the intercept, if there is one, and the offset."""
        baseline = self._model.columns[: self._design.terms.intercept]
        null = replace(self._model, columns=baseline)
        with serial_blas(), suppress(NoEstimate):
            return as_r_reports(null, descend(null)).deviance
        return math.nan  # the offset alone overflows

    @property
    def aic(self) -> float:
        """NaN where a response that is not whole numbers has no likelihood."""
        if not self._family.is_linear and not response.is_whole(self._model.y):
            return math.nan
        with np.errstate(divide="ignore"):
            misfit = float(self._family.misfit(self._model.y, self.deviance))
        return misfit + 2 * (len(self._solution.kept) + self._family.is_linear)

    @property
    def rsquared(self) -> float:
        """The share of the null deviance that the model explains: R squared, if gaussian."""
        return 1 - _ratio(self.deviance, self.null_deviance)

    @property
    def notes(self) -> list[str]:
        found = response.notes(self._design, self._family)
        if self._solution.is_extreme:
            found.append("Some fitted values are numerically 0 or 1; look for outlying rows.")
        return found

    @property
    def history(self) -> pd.DataFrame:
        """The deviance and the size of the gradient before each step."""
        table = pd.DataFrame(self._solution.history, columns=["deviance", "gradient"])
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
            errors = self.bse.to_numpy()[self._solution.kept]
            with serial_blas():
                found = profile_limits(self._model, self._solution, errors, reach)
            limits = [self._by_name(side) for side in found]
        return pd.concat(limits, axis=1, keys=[f"{100 * p:.4g} %" for p in (tail, 1 - tail)])

    def predict(
        self, frame: pd.DataFrame | None = None, *, type: Literal["link", "response"] = "link"
    ) -> pd.Series:
        """For new rows, or for the rows fitted; NaN where a predictor is missing.

        As in R, the default is the linear predictor; "response" gives probabilities or counts.
        """
        _check_choice("type", type, ("link", "response"))
        design = self._design
        with np.errstate(all="ignore"):
            columns, offset = (
                (design.columns, design.offset) if frame is None else apply_design(design, frame)
            )
            eta = linear_predictor(columns, self.params.fillna(0).to_numpy(), offset)
            values = eta if type == "link" else self._family.mean(eta)
        return pd.Series(values, design.rows if frame is None else frame.index, copy=True)

    def summary(self, *, intervals: bool = False) -> Summary:
        """The text of R's `summary()`, with the columns of `conf_int()` if asked."""
        return summarise(self, intervals)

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
            "coefficients": plain(self.params),
            "std_errors": plain(self.bse),
            "statistics": plain(self.tvalues),
            "p_values": plain(self.pvalues),
            **{str(side): plain(values) for side, values in limits},
            "nobs": self.nobs,
            "dropped": self.dropped,
            "df_resid": self.df_resid,
            "deviance": self.deviance,
            **plain(pd.Series({"null_deviance": self.null_deviance, "aic": self.aic})),
            "steps": self.steps,
            "notes": self.notes,
        }

    def _by_name(self, kept_values: Floats) -> pd.Series:
        return by_name(self._design, self._solution.kept, kept_values)


def by_name(design: Design, kept: list[int], kept_values: Floats) -> pd.Series:
    values = np.full(len(design.names), np.nan)
    values[kept] = kept_values
    return pd.Series(values, design.names)


def plain(series: pd.Series) -> dict[str, float | None]:
    if repeated := list(series.index[series.index.duplicated()]):
        raise InputError(f"Two coefficients are named {repeated[0]}; rename one of their columns.")
    return {str(name): float(x) if math.isfinite(x) else None for name, x in series.items()}


def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else math.nan


def _check_choice(option: str, value: str, choices: tuple[str, str]) -> None:
    if value not in choices:
        raise InputError(f"The {option} must be {choices[0]!r} or {choices[1]!r}, not {value!r}.")
