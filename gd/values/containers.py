"""Put an R value in the kind of container that a script chose for it."""

import datetime as dt
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from gd.text import simplified
from gd.values.labels import Reading
from gd.values.python import from_python, to_python
from gd.values.value import Value

UNFIT = object()  # no such container can be made, as for a fitted model


def like(own: Any, value: Value) -> Any:
    """`value` as the script would hold it, judging by its `own` value, which may be None."""
    if value.flavour in ("model", "test"):
        return UNFIT
    if value.dim and not value.dimnames and isinstance(own, dict | pd.DataFrame):
        return _under_own_labels(own, to_python(value, "whole-lists"))
    if isinstance(own, pd.DataFrame | pd.Series) or (own is None and value.type == "frame"):
        return _table_like(own, value)
    if isinstance(own, pd.Categorical):
        return pd.Categorical(value.items, own.categories, own.ordered)
    if isinstance(own, np.ndarray) or (own is None and len(value) > 1 and value.type != "list"):
        array = to_python(value, _whole(own) + "arrays", vector=True)
        return array.to_numpy() if isinstance(array, pd.DataFrame) else array
    textual = isinstance(own[0] if isinstance(own, list | tuple) and own else own, str)
    textual &= value.type == "date"
    style = "plain" if value.type == "frame" else "text" if textual else _whole(own) + "lists"
    data = to_python(value, style, vector=isinstance(own, list | tuple))
    if isinstance(own, dt.datetime | np.datetime64) and isinstance(data, dt.date):
        moment = pd.Timestamp(data)
        if isinstance(own, np.datetime64):
            return moment.to_datetime64().astype(own.dtype)
        return moment if isinstance(own, pd.Timestamp) else moment.to_pydatetime()
    if isinstance(own, dict) and value.type == "frame" and _is_by_row(own, list(data)):
        return _by_row(next(iter(own.values())), data)
    if isinstance(own, dict) and isinstance(data, dict):
        return dict(zip(_relabelled(list(data), list(own)), data.values(), strict=True))
    if isinstance(own, list | tuple) and isinstance(data, dict):
        rows = zip(*data.values(), strict=True) if value.type == "frame" else None
        if rows is not None and own and isinstance(own[0], dict):
            return [
                dict(zip(_relabelled(list(data), list(own[0])), row, strict=True)) for row in rows
            ]
        return list(rows or data.values())
    return data


def _under_own_labels(own: Any, rows: list[list[Any]]) -> Any:
    """A matrix's rows, labelled as the script's are. Raises ValueError if their sizes differ."""
    if isinstance(own, pd.DataFrame):
        numbered = isinstance(own.index, pd.RangeIndex)
        return pd.DataFrame(rows, None if numbered else own.index, own.columns)
    return {
        key: dict(zip(old, row, strict=True)) if isinstance(old, dict) else row
        for (key, old), row in zip(own.items(), rows, strict=True)
    }


def _is_by_row(own: dict[Any, Any], columns: list[str]) -> bool:
    """Whether a dict has a row under each key, and not a column."""
    first: Any = next(iter(own.values()), [])
    width = len(first) if isinstance(first, list | tuple | dict) else int(np.ndim(first) == 0)
    names = {simplified(str(name)) for name in columns}
    return width == len(columns) - 1 and names.isdisjoint(simplified(str(key)) for key in own)


def _by_row(model: Any, columns: dict[str, list[Any]]) -> dict[Any, Any]:
    """A table keyed by its first column, with each row held as `model` is."""
    rows = {key: row for key, *row in zip(*columns.values(), strict=True)}
    if isinstance(model, dict):
        names = _relabelled(list(columns)[1:], list(model))
        return {key: dict(zip(names, row, strict=True)) for key, row in rows.items()}
    if isinstance(model, list | tuple):
        return {key: row if isinstance(model, list) else tuple(row) for key, row in rows.items()}
    return {key: cell for key, (cell,) in rows.items()}


def _whole(own: Any) -> str:
    """The start of a style's name, if the script holds whole numbers as ints."""
    return "whole-" if from_python(own).type == "integer" else ""


def _table_like(own: Any, value: Value) -> Any:
    table = to_python(value, "series", vector=True)
    if own is None or not isinstance(table, pd.DataFrame | pd.Series):
        return table if isinstance(table, pd.DataFrame) else type(own)(table)
    keys = [name for name in own.index.names if name is not None]
    if isinstance(table, pd.DataFrame) and value.type == "frame":
        flat = own.reset_index(allow_duplicates=True) if keys or own.ndim == 1 else own
        table.columns = pd.Index(_relabelled(list(table.columns), list(flat.columns)))
        for name in table.columns.intersection(flat.columns.unique()):
            table[name] = _typed_like(flat[name], table[name])
        if own.ndim == 1 and len(table) == 1 and not keys:
            return table.iloc[0]
        if own.ndim == 1:
            return table.set_index(list(table.columns[:-1])).iloc[:, 0]
        if len(table) == len(own):  # the script's later lines may need its own columns and index
            spare = flat.loc[:, ~flat.columns.isin(table.columns)]
            table = pd.concat([table.set_axis(flat.index), spare], axis=1)
        return table.set_index(keys) if keys and set(keys) <= set(table.columns) else table
    for axis, theirs in zip(("index", "columns"), own.axes[: table.ndim], strict=False):
        with suppress(TypeError, ValueError):  # R's labels are text
            setattr(table, axis, getattr(table, axis).astype(theirs.dtype).set_names(theirs.names))
    return _typed_like(own, table).rename(own.name) if own.ndim == table.ndim == 1 else table


def _typed_like(own: Any, column: Any) -> Any:
    """A column with the type of the script's own, where that loses nothing."""
    if isinstance(own.dtype, pd.CategoricalDtype):
        return (
            column.astype(own.dtype) if column.dropna().isin(own.cat.categories).all() else column
        )
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    if column.dtype.kind == "M" and from_python(own.dropna().head(1)).type == "character":
        return column.dt.strftime("%Y-%m-%d")
    if column.dtype.name in ("Int64", "boolean"):
        return column.astype(float)
    with suppress(TypeError, ValueError):
        if own.dtype.kind in "iub" and column.astype(own.dtype).eq(column).all():
            return column.astype(own.dtype)
    return column


def _relabelled(ours: list[Any], theirs: list[Any]) -> list[Any]:
    """R's labels, each as the script spells it if it has it."""
    wanted = tuple(map(str, ours))
    places = Reading(frozenset(wanted)).match(wanted, tuple(map(str, theirs)))
    return [name if at is None else theirs[at] for name, at in zip(ours, places, strict=True)]
