"""What Python code receives for each R value, and how what it returns is read."""

import dataclasses
import datetime as dt
import math
import re
import struct
import zlib
from collections.abc import Iterator, Mapping, MappingView, Sequence, Set
from decimal import Decimal
from itertools import islice
from numbers import Integral, Real
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from gd.values.models import model_parts
from gd.values.value import CONTAINERS, NA_REAL, Value, label

MOST_ITEMS = 10**6
MOST_DEPTH = 20
_ARRAYS: dict[str, Any] = {
    "double": float,
    "integer": np.int64,
    "logical": bool,
    "date": "datetime64[D]",
    "time": "datetime64[us]",
}
_NULLABLE = {"integer": "Int64", "logical": "boolean"}
_NA_PAYLOAD = struct.pack("<d", NA_REAL)[:4]


class TableFile(str):
    """The name of a file that a function is to read, with the `text` that it must hold."""

    text: str

    def __new__(cls, table: Value) -> "TableFile":
        flavour = table.flavour or ""
        separator = flavour.removeprefix("file")[0]
        text = _frame(_as_integers(table), "series").to_csv(
            sep=separator,
            decimal="," if separator == ";" else ".",
            header=not flavour.endswith("headless"),
            index=False,
            na_rep="NA",
            lineterminator="\n",
        )
        name = super().__new__(cls, f"table-{zlib.crc32(text.encode()):08x}.csv")
        name.text = text
        return name


def to_python(value: Value, style: str, *, vector: bool = False, ints: bool = True) -> Any:
    """Make the Python object that stands for an R value.

    `style` is one of `protocol.STYLES`. With `ints`, a lone whole number comes as an int.
    """
    if style.startswith("whole-"):
        value, style = _as_integers(value), style.removeprefix("whole-")
    vector |= value.flavour == "vector"
    if value.type == "null":
        return None
    if (value.flavour or "").startswith("file"):
        return TableFile(value)
    if value.type == "frame":
        return _frame(value, style)
    if value.type == "list":
        items = [to_python(item, style, ints=ints) for item in value.items]
    elif value.dim:
        return _matrix(value, style)
    elif len(value) == 1 and not vector and not value.names:
        return _scalar(value, style, ints)
    elif style == "series":
        return _series(value)
    elif style == "arrays":
        return _array(value)
    else:
        items = _list(value, style)
    return items if value.names is None else dict(zip(value.names, items, strict=True))


def _list(value: Value, style: str) -> list[Any]:
    if value.type == "date" and style != "text":
        return [item and dt.date.fromisoformat(item) for item in value.items]
    if value.type == "time" and style != "text":
        return [item and dt.datetime.fromisoformat(item) for item in value.items]
    if value.type in ("double", "integer") and style != "plain":
        return [NA_REAL if item is None else item for item in value.items]
    return list(value.items)


def _scalar(value: Value, style: str, ints: bool) -> Any:
    (item,) = _list(value, style)
    if value.type in ("date", "time") and style == "series":
        return pd.Timestamp(item)
    if type(item) is int and not ints:
        return float(item)
    return int(item) if ints and _is_whole(item) else item


def _is_whole(item: Any) -> bool:
    small = isinstance(item, float) and abs(item) < 2**31
    return small and item.is_integer() and str(item) != "-0.0"


def _as_integers(value: Value) -> Value:
    """With each vector of whole doubles as integers, as Python users would type or read it.

    One with a missing value stays as it is, as in pandas: Int64 would hide how NaN compares.
    """
    if value.type in CONTAINERS:
        return value.replace(map(_as_integers, value.items))
    if value.type != "double" or not all(map(_is_whole, value.items)):
        return value
    whole = value.replace(map(int, value.items))
    whole.type = "integer"
    return whole


def _array(value: Value) -> Any:
    dtype: Any = _ARRAYS.get(value.type, object)
    if None in value.items:
        dtype = {"integer": float, "logical": object}.get(value.type, dtype)
    return np.array(_list(value, "lists"), dtype)


def _series(value: Value) -> Any:
    index = None if value.names is None else list(value.names)
    if value.type == "list":
        return pd.Series([to_python(item, "lists") for item in value.items], index, object)
    if value.type == "factor":
        levels = [level for level in value.levels or () if level is not None]
        return pd.Series(pd.Categorical(value.items, levels, value.flavour == "ordered"), index)
    if value.type == "character" or (value.type in _NULLABLE and None in value.items):
        return pd.Series(value.items, index, _NULLABLE.get(value.type, "str"))
    return pd.Series(_array(value), index)


def _matrix(value: Value, style: str) -> Any:
    assert value.dim
    if style not in ("arrays", "series"):
        return [_list(value, style)[row :: value.dim[0]] for row in range(value.dim[0])]
    array = _array(value).reshape(value.dim, order="F")
    if style == "series" and value.dimnames:
        rows, columns = (list(side) if side else None for side in value.dimnames)
        return pd.DataFrame(array, rows, columns)
    return array


def _frame(value: Value, style: str) -> Any:
    columns = value.fields()
    if style == "plain":
        return {n: to_python(column, style, vector=True) for n, column in columns.items() if n}
    frame = pd.DataFrame({name: _series(column) for name, column in columns.items()})
    return frame.set_index("").rename_axis(None) if value.flavour == "row names" else frame


def from_python(data: Any, depth: int = 0) -> Value:
    """Read a Python object as an R value; what has no R form is of type "other"."""
    if data is None:
        return Value("null")
    if scalar := _typed(data):
        flavour = "days" if isinstance(data, dt.timedelta | np.timedelta64) else None
        return Value(scalar[0] or "logical", [scalar[1]], flavour=flavour)
    if depth > MOST_DEPTH or isinstance(data, bytes | ModuleType) or callable(data):
        return Value("other", [f"<{type(data).__name__}>"])
    if model := model_parts(data):
        return model
    if isinstance(data, pd.DataFrame):
        return _from_frame(data, depth)
    if isinstance(data, pd.Series) and data.index.nlevels > 1:  # as from grouping by two columns
        return _from_frame(data.to_frame("" if data.name is None else data.name), depth)
    if isinstance(data, pd.Series):
        return _from_column(data.array, depth, _index_labels(data.index))
    if isinstance(data, np.ndarray) and data.ndim == 2:
        flat = _from_column(np.asarray(data).ravel(order="F"), depth)
        return flat.replace(flat.items, dim=data.shape)
    if isinstance(data, np.ndarray) and data.ndim == 0:
        return from_python(data[()], depth + 1)
    if isinstance(data, np.ndarray | pd.Index | pd.api.extensions.ExtensionArray):
        return _from_column(data.array if isinstance(data, pd.Index) else data, depth)
    if (fields := _fields(data)) is not None:
        return _from_items(fields.values(), depth, list(map(_label, fields)))
    if isinstance(data, Sequence | Set | Iterator | MappingView):
        value = _from_items(data, depth)
        if isinstance(data, tuple):
            value.flavour = "tuple"
        return value
    return Value("other", [f"<{type(data).__name__}>"])


def _typed(item: Any) -> tuple[str | None, Any] | None:
    """A scalar's R type (None for a bare NA) and its item; None if it is not a scalar."""
    if isinstance(item, float):
        is_na = item != item and struct.pack("<d", item)[:4] == _NA_PAYLOAD
        return "double", None if is_na else float(item)
    if item is None or item is pd.NA or item is pd.NaT or item is np.ma.masked:
        return None, None
    if isinstance(item, bool | np.bool_):
        return "logical", bool(item)
    if isinstance(item, str):
        return "character", str(item)
    if isinstance(item, dt.date | np.datetime64):
        moment = pd.Timestamp(item).tz_localize(None)  # as a clock in its own zone shows it
        if pd.isna(moment):
            return "date", None
        return "date", (moment.date() if moment == moment.normalize() else moment).isoformat()
    if isinstance(item, dt.timedelta | np.timedelta64):
        return "double", pd.Timedelta(item) / pd.Timedelta(days=1)
    if isinstance(item, Integral) and abs(int(item)) < 2**53:
        return "integer", int(item)
    if isinstance(item, Real | Decimal) or getattr(type(item), "is_Number", False):
        too_large = isinstance(item, int) and item.bit_length() > 1023
        return "double", (math.inf if item > 0 else -math.inf) if too_large else float(item)
    if isinstance(item, pd.Period | pd.Interval):
        return "character", str(item)
    return None


def _fields(data: Any) -> Mapping[Any, Any] | None:
    if isinstance(data, Mapping):
        return data
    if hasattr(data, "_asdict"):  # scipy's results keep private things here too; `_1` is pandas'
        return {n: item for n, item in data._asdict().items() if not re.match(r"_\D", n)}
    if dataclasses.is_dataclass(data):
        return {field.name: getattr(data, field.name) for field in dataclasses.fields(data)}
    names = [*getattr(data, "__dict__", ()), *getattr(data, "__slots__", ())]
    public = {n: getattr(data, n) for n in names if not n.startswith("_") and hasattr(data, n)}
    return public or None


def _from_items(data: Any, depth: int, names: Any = None, kind: str = "logical") -> Value:
    items = list(islice(data, MOST_ITEMS + 1))
    if len(items) > MOST_ITEMS:
        raise ValueError(f"the result has over {MOST_ITEMS:,} values")
    if set(map(type, items)) == {float} and not math.isnan(sum(items)):
        return Value("double", items, names=names)
    typed = [scalar for scalar in map(_typed, items) if scalar]
    kinds = {kind for kind, _ in typed if kind}
    if len(typed) == len(items) and len(kinds) <= 1:
        return Value(kinds.pop() if kinds else kind, [item for _, item in typed], names=names)
    return Value("list", [from_python(item, depth + 1) for item in items], names=names)


def _from_column(data: Any, depth: int, names: Any = None) -> Value:
    if isinstance(data, pd.Categorical):
        levels = list(map(_label, data.categories))
        items = [None if code < 0 else levels[code] for code in data.codes]
        if data.categories.dtype.kind not in "iuf":
            flavour = "ordered" if data.ordered else None
            return Value("factor", items, names=names, levels=levels, flavour=flavour)
    kinds = {"f": "double", "i": "integer", "u": "integer", "b": "logical", "M": "date"}
    kind = kinds.get(data.dtype.kind, "character")
    plain = kind in _ARRAYS and kind != "date" and data.ndim == 1 and len(data) <= MOST_ITEMS
    if (
        plain
        and not pd.isna(data).any()
        and (kind != "integer" or not (abs(np.asarray(data, float)) >= 2**53).any())
    ):
        return Value(kind, np.asarray(data, _ARRAYS[kind]).tolist(), names=names)
    if isinstance(data.dtype, pd.StringDtype) and len(data) <= MOST_ITEMS:
        texts = data.to_numpy(object, na_value=None).tolist()  # which may hold numpy's own str_
        return Value(kind, (None if text is None else str(text) for text in texts), names=names)
    value = _from_items(data, depth, names, kind)
    value.flavour = "days" if data.dtype.kind == "m" else None
    return value


def _from_frame(frame: Any, depth: int) -> Value:
    index, flavour = frame.index, None
    named = list(frame.items())
    if any(index.names) or index.dtype.kind != "i":  # else it only numbers the rows
        named[:0] = [(n or "", index.get_level_values(i)) for i, n in enumerate(index.names)]
        flavour = "indexed" if index.nlevels == 1 else None
    columns = [_from_column(column.array, depth) for _, column in named]
    return Value("frame", columns, names=[_label(name) for name, _ in named], flavour=flavour)


def _index_labels(index: Any) -> list[str | None] | None:
    numbered = isinstance(index, pd.RangeIndex) and index.start == 0 and index.name is None
    return None if numbered else list(map(_label, index))


def _label(key: Any) -> str | None:
    scalar = _typed(key)
    return label(scalar[1] if scalar else key)
