"""A value as nested branches, whatever its container, and that tree as short text."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gd.values.value import CONTAINERS, Labels, Value

MOST_SHOWN = 8
LONGEST_TEXT = 120


class Branch(NamedTuple):
    labels: Labels | None
    children: Sequence[Any]  # branches, or bare items
    source: Value = Value("list")


def tree(value: Value) -> Any:
    """A branch, or a bare item for a lone unnamed value. A matrix is a branch of rows."""
    if value.type == "null":
        return None
    items = [tree(item) for item in value.items] if value.type in CONTAINERS else value.items
    if value.dim:
        (height, _), (rows, columns) = value.dim, value.dimnames or (None, None)
        return Branch(rows, [Branch(columns, items[i::height]) for i in range(height)], value)
    if value.type == "frame" and value.flavour == "row names":  # which Python need not keep
        return Branch((value.names or ())[1:], items[1:], value)
    bare = len(items) == 1 and value.type not in CONTAINERS and value.names is None
    return items[0] if bare else Branch(value.names, items, value)


def show(item: Any) -> str:
    """Short text for a value or a part of one, with every digit that a double needs."""
    if isinstance(item, Value):
        return "NULL" if item.type == "null" else show(tree(item))
    if isinstance(item, tuple) and not isinstance(item, Branch):
        item = Branch(None, item)
    if not isinstance(item, Branch):
        text = "NA" if item is None else repr(item)
        return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 3] + "..."
    count = len(item.children)
    places = range(count) if count <= MOST_SHOWN else [*range(MOST_SHOWN - 2), count - 1]
    parts = [show(item.children[at]) for at in places]
    if item.labels:
        parts = [f"{show(item.labels[at])}: {part}" for at, part in zip(places, parts, strict=True)]
    if count > MOST_SHOWN:
        parts.insert(-1, f"... {count - len(parts)} more")
    return ("{%s}" if item.labels else "[%s]") % ", ".join(parts)
