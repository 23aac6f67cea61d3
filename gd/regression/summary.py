"""A fit as text, laid out like R's `summary()`."""

import math
from typing import TYPE_CHECKING

from scipy.special import fdtrc

if TYPE_CHECKING:
    from gd.regression.result import Fit

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))


class Summary(str):
    """Text that a console or a notebook shows as it is, without `print`."""

    def __repr__(self) -> str:
        return str(self)


def summarise(fit: "Fit", intervals: bool) -> Summary:
    is_linear = fit.family == "gaussian"
    aliased = int(fit.params.isna().sum())
    lines = [
        f"Formula: {fit.formula}",
        f"Family: {fit.family}",
        "",
        "Coefficients:" + (f" ({aliased} not defined because of singularities)" if aliased else ""),
        *_coefficient_table(fit, "t" if is_linear else "z", intervals),
        "---",
        "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1",
        "",
        *(_linear_measures(fit) if is_linear else _deviances(fit)),
        f"Observations: {fit.nobs} used, {fit.dropped} deleted due to missingness",
        f"Steps of gradient descent: {fit.steps}",
        *(f"Note: {note}" for note in fit.notes),
    ]
    return Summary("\n".join(lines))


def _coefficient_table(fit: "Fit", statistic: str, intervals: bool) -> list[str]:
    limits = fit.conf_int().items() if intervals else ()
    columns = [
        ["Estimate", *map(_number, fit.params)],
        ["Std. Error", *map(_number, fit.bse)],
        *([str(heading), *map(_number, values)] for heading, values in limits),
        [f"{statistic} value", *(_number(ratio, ".3f") for ratio in fit.tvalues)],
        [f"Pr(>|{statistic}|)", *map(_p_value, fit.pvalues)],
    ]
    stars = [next((mark for limit, mark in _STARS if p < limit), "") for p in fit.pvalues]
    names = _padded(["", *fit.params.index], "<")
    rows = zip(names, *(_padded(column, ">") for column in columns), ["", *stars], strict=True)
    return ["  ".join(row).rstrip() for row in rows]


def _padded(cells: list[str], alignment: str) -> list[str]:
    width = max(map(len, cells))
    return [f"{cell:{alignment}{width}}" for cell in cells]


def _linear_measures(fit: "Fit") -> list[str]:
    sigma = _number(math.sqrt(fit.dispersion), ".4g")
    lines = [f"Residual standard error: {sigma} on {fit.df_resid} degrees of freedom"]
    df_model = fit.df_null - fit.df_resid
    if df_model and fit.dispersion > 0:
        adjusted = 1 - (1 - fit.rsquared) * fit.df_null / fit.df_resid
        f_value = max(fit.null_deviance - fit.deviance, 0) / df_model / fit.dispersion
        p = _p_value(float(fdtrc(df_model, fit.df_resid, f_value)))
        lines += [
            f"Multiple R-squared: {fit.rsquared:.4g}, Adjusted R-squared: {adjusted:.4g}",
            f"F-statistic: {f_value:.4g} on {df_model} and {fit.df_resid} DF, p-value: {p}",
        ]
    return lines


def _deviances(fit: "Fit") -> list[str]:
    null = _number(fit.null_deviance, ".2f")
    return [
        f"    Null deviance: {null} on {fit.df_null} degrees of freedom",
        f"Residual deviance: {fit.deviance:.2f} on {fit.df_resid} degrees of freedom",
        f"AIC: {_number(fit.aic, '.2f')}",
    ]


def _number(value: float, style: str = ".6g") -> str:
    return "NA" if math.isnan(value) else format(value, style)


def _p_value(p: float) -> str:
    return "<2e-16" if p < 2e-16 else _number(p, ".3g")
