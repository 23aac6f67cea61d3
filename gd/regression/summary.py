"""A table of coefficients as text, laid out like R's `summary()`."""

import math

import pandas as pd

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))


class Summary(str):
    """Text that a console or a notebook shows as it is, without `print`."""

    def __repr__(self) -> str:
        return str(self)


def coefficient_lines(
    estimates: pd.DataFrame, statistics: pd.Series, p_values: pd.Series, letter: str
) -> list[str]:
    """The table with its heading and legend. `letter` names the statistic: t or z."""
    columns = [[str(name), *map(number, values)] for name, values in estimates.items()]
    columns.append([f"{letter} value", *(number(value, ".3f") for value in statistics)])
    columns.append([f"Pr(>|{letter}|)", *map(p_value, p_values)])
    stars = [next((mark for limit, mark in _STARS if p < limit), "") for p in p_values]
    names = _padded(["", *estimates.index], "<")
    rows = zip(names, *(_padded(column, ">") for column in columns), ["", *stars], strict=True)
    aliased = estimates["Estimate"].isna().sum()
    return [
        "Coefficients:" + (f" ({aliased} not defined because of singularities)" if aliased else ""),
        *("  ".join(row).rstrip() for row in rows),
        "---",
        "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1",
    ]


def _padded(cells: list[str], alignment: str) -> list[str]:
    width = max(map(len, cells))
    return [f"{cell:{alignment}{width}}" for cell in cells]


def number(value: float, style: str = ".6g") -> str:
    return "NA" if math.isnan(value) else format(value, style)


def p_value(p: float) -> str:
    return "<2e-16" if p < 2e-16 else number(p, ".3g")
