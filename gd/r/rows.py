"""The rows that dplyr's `slice_sample` and `sample_n` draw."""

import math
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import DataFrameGroupBy

from gd.errors import InputError
from gd.r.generator import Integers
from gd.r.sampling import positions
from gd.r.vectors import flat, numbers, scalar


def slice_sample(
    data: Any,
    n: int | None = None,
    *,
    prop: float | None = None,
    by: str | list[str] | None = None,
    weight_by: Any = None,
    replace: bool = False,
) -> pd.DataFrame:
    """dplyr's `slice_sample`: `n` rows, or the share `prop` of them, with their index.

    `data.groupby(...)` draws from each group in sorted order, as after `group_by`; `by` does so in
    order of appearance, as in dplyr. `weight_by` is a column's name, or a weight for each row.
    """
    if n is not None and prop is not None:
        raise InputError("Give `n` or `prop`, not both.")
    table, groups = _grouped(data, by)
    weights = None
    if weight_by is not None:
        column = _column(table, weight_by) if isinstance(weight_by, str) else weight_by
        weights = flat(numbers("weight_by", column))
        if len(weights) != len(table):
            raise InputError(f"There are {len(weights)} weights for {len(table)} rows.")
    drawn = [np.empty(0, np.int64)]
    for rows in groups:
        if size := _size(len(rows), n, prop, replace):
            prob = None if weights is None else weights[rows]
            drawn.append(rows[positions(len(rows), size, replace, prob)])
    return table.take(np.concatenate(drawn))


def _grouped(data: Any, by: str | list[str] | None) -> tuple[pd.DataFrame, list[Integers]]:
    """The table, and the rows of each group. As in dplyr, a missing key makes a group too."""
    if isinstance(data, DataFrameGroupBy) and by is None:
        grouped: Any = data
        table, keys, sort = grouped.obj, grouped.keys, True
    elif not isinstance(data, pd.DataFrame):
        raise InputError("Give a DataFrame, or its groupby without `by`; r.sample takes a vector.")
    elif by is None:
        return data, [np.arange(len(data))]
    else:
        names = [by] if isinstance(by, str) else by
        table, keys, sort = data, [_column(data, name) for name in names], False
    codes = table.groupby(keys, sort=sort, dropna=False, observed=True).ngroup().to_numpy()
    return table, np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])


def _column(table: pd.DataFrame, name: str) -> Any:
    if name not in table:
        raise InputError(f"The table has no column {name!r}; it has {list(table.columns)}.")
    return table[name]


def _size(rows: int, n: int | None, prop: float | None, replace: bool) -> int:
    """How many to draw from a group. A negative `n` or `prop` says how many to leave out."""
    if prop is None:
        wanted = scalar("n", 1 if n is None else n)
        if wanted != np.floor(wanted):
            raise InputError(f"`n` must be a whole number, but is {n}; a share goes in `prop`.")
    else:
        wanted = scalar("prop", prop) * rows
    if math.isnan(wanted) or (replace and wanted == math.inf):
        raise InputError("`n` or `prop` must be a finite number.")
    if wanted < 0:
        return math.ceil(max(rows + wanted, 0))
    return math.floor(wanted if replace and rows else min(wanted, rows))
