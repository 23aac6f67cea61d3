"""A call as Python source, ready to paste."""

import math
from collections.abc import Collection, Mapping
from typing import Any

from gd.values.value import Value


def python_call(name: str, args: Mapping[str, Value], style: str, vectors: Collection[str]) -> str:
    listed = ", ".join(
        f"{key}={_code(value, style, key in vectors)}" for key, value in args.items()
    )
    return f"{name}({listed})"


def _code(value: Value, style: str, vector: bool = False) -> str:
    if value.type == "null":
        return "None"
    if value.type == "frame":
        inner = "plain" if style == "plain" else "series"
        columns = _mapping(value, [_code(column, inner, True) for column in value.items])
        return columns if style == "plain" else f"pd.DataFrame({columns})"
    if value.type == "list":
        return _mapping(value, [_code(item, style) for item in value.items])
    items = [_item(item, value.type, style) for item in value.items]
    if len(items) == 1 and not (vector or value.names or value.dim):
        return (
            f"pd.Timestamp({items[0]})"
            if (value.type, style) == ("date", "series")
            else items[0].removesuffix(".0")
        )
    if value.dim:
        items = [f"[{', '.join(items[row :: value.dim[0]])}]" for row in range(value.dim[0])]
    text = _mapping(value, items)
    if style == "arrays" or (style == "series" and value.dim):
        dates = ', dtype="datetime64[D]"' if value.type == "date" else ""
        return f"np.array([{', '.join(items)}]{dates})"
    if style == "series" and value.type == "factor":
        return f"pd.Series({text}, dtype=pd.CategoricalDtype({list(value.levels or ())}))"
    if style == "series":
        return (
            f'pd.Series({text}, dtype="datetime64[s]")'
            if value.type == "date"
            else f"pd.Series({text})"
        )
    return text


def _mapping(value: Value, items: list[str]) -> str:
    if value.names is None:
        return f"[{', '.join(items)}]"
    return "{" + ", ".join(f"{n!r}: {i}" for n, i in zip(value.names, items, strict=True)) + "}"


def _item(item: Any, kind: str, style: str) -> str:
    if item is None and kind in ("double", "integer") and style != "plain":
        item = math.nan
    if isinstance(item, float) and not math.isfinite(item):
        return f'float("{item}")'
    if item and kind == "date" and style in ("lists", "plain"):
        return f"datetime.date.fromisoformat({item!r})"
    return repr(item)
