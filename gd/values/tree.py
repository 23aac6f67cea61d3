"""A value as nested branches, whatever its container, and that tree as short text."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from gd.values.value import CONTAINERS, Labels, Value

MOST_SHOWN = 8
LONGEST_TEXT = 120
FEWEST_DIGITS, EVERY_DIGIT = 4, 17


class Dialect(NamedTuple):
    """A language's own words for what is not an ordinary number or text."""

    null: str
    missing: str
    words: Mapping[str, str] = {}  # by Python's word


NEUTRAL = Dialect("NULL", "NA")
PYTHON = Dialect("None", "None")
R = Dialect(
    "NULL", "NA", {"True": "TRUE", "False": "FALSE", "nan": "NaN", "inf": "Inf", "-inf": "-Inf"}
)


class Branch(NamedTuple):
    labels: Labels | None
    children: Sequence[Any]  # branches, or bare items
    source: Value = Value("list")


def tree(value: Value) -> Any:
    """A branch, or a bare item for a lone unnamed value. A matrix is a branch of rows."""
    if value.type == "null":
        return None
    items = children(value)
    if value.dim:
        (height, _), (rows, columns) = value.dim, value.dimnames or (None, None)
        return Branch(rows, [Branch(columns, items[i::height]) for i in range(height)], value)
    if value.type == "frame" and value.flavour == "row names":  # which Python need not keep
        return Branch((value.names or ())[1:], items[1:], value)
    bare = len(items) == 1 and value.type not in CONTAINERS and value.names is None
    return items[0] if bare else Branch(value.names, items, value)


def children(value: Value) -> Sequence[Any]:
    """A value's items, each as a branch or a bare item."""
    return [tree(item) for item in value.items] if value.type in CONTAINERS else value.items


def show(item: Any, dialect: Dialect = NEUTRAL, digits: int = EVERY_DIGIT) -> str:
    """Short text for a value or a part of one."""
    if isinstance(item, Value):
        if item.type == "double" and None in item.items and dialect is PYTHON:
            item = item.replace(math.nan if number is None else number for number in item.items)
        return dialect.null if item.type == "null" else show(tree(item), dialect, digits)
    if isinstance(item, tuple) and not isinstance(item, Branch):
        item = Branch(None, item)
    if not isinstance(item, Branch):
        text = _item_text(item, dialect, digits)
        return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 3] + "..."
    count = len(item.children)
    places = range(count) if count <= MOST_SHOWN else [*range(MOST_SHOWN - 2), count - 1]
    parts = [show(item.children[at], dialect, digits) for at in places]
    if item.labels:
        labels = (show(item.labels[at], dialect) for at in places)
        parts = [f"{label}: {part}" for label, part in zip(labels, parts, strict=True)]
    if count > MOST_SHOWN:
        parts.insert(-1, f"... +{count - len(parts)}")
    return ("{%s}" if item.labels else "[%s]") % ", ".join(parts)


def digits_to_tell(pairs: Iterable[tuple[Any, Any]]) -> int:
    """The fewest significant digits at which each pair of unequal numbers looks unequal."""
    numbers = [p for p in pairs if all(isinstance(n, int | float) and n == n for n in p)]
    unequal = [(one, other) for one, other in numbers if one != other]
    for digits in range(FEWEST_DIGITS, EVERY_DIGIT):
        if all(f"{one:.{digits}g}" != f"{other:.{digits}g}" for one, other in unequal):
            return digits
    return EVERY_DIGIT


def _item_text(item: Any, dialect: Dialect, digits: int) -> str:
    if item is None:
        return dialect.missing
    if isinstance(item, float) and math.isfinite(item) and digits < EVERY_DIGIT:
        whole = len(f"{abs(item):.0f}")  # 12345.6 is 12346, and not 1.235e+04
        return f"{item:.{max(digits, whole) if whole < EVERY_DIGIT - 1 else digits}g}"
    return repr(item) if isinstance(item, str) else dialect.words.get(repr(item), repr(item))
