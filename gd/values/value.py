"""An R value as plain data, and its exact JSON form."""

import json
import math
import struct
from array import array
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from gd.r.numerals import format_number

Labels = tuple[str | None, ...]
# What each type's items are; None stands for NA, and a date or a time is its ISO text.
ITEM_TYPES: dict[str, type] = {
    "null": type(None),
    "logical": bool,
    "integer": int,
    "double": float,
    "character": str,
    "factor": str,
    "date": str,
    "time": str,
    "other": str,  # the name of something that cannot be compared
}
CONTAINERS = ("list", "frame")
ATTRIBUTES = ("names", "dim", "dimnames", "levels", "flavour")
SEED = ".seed"  # among the arguments of a function that draws: the seed to set before the call
_WORDS = {"nan": "NaN", "inf": "Inf", "-inf": "-Inf"}
NA_REAL: float = struct.unpack("<d", struct.pack("<Q", 0x7FF80000000007A2))[0]  # R's own NaN


class Value:
    """A vector, matrix (by column), list or data frame (a list of columns).

    `flavour` tells apart containers that hold the same: "tibble", "ordered", "table", "tuple",
    or, for a frame whose first column labels the rows, "row names" (R) and "indexed" (pandas).
    It also marks what stands for something else: the parts of a "model" or a "test", a model's
    "terms", a "symbol" (a bare column name), a "file", and a span of time in its unit ("secs").
    """

    def __init__(
        self,
        type: str,
        items: Iterable[Any] = (),
        *,
        names: Iterable[str | None] | None = None,
        dim: Iterable[int] | None = None,
        dimnames: Iterable[Iterable[str | None] | None] | None = None,
        levels: Iterable[str | None] | None = None,
        flavour: str | None = None,
    ) -> None:
        self.type, self.items, self.flavour = type, tuple(items), flavour
        self.names, self.levels = _labels(names), _labels(levels)
        self.dim = None if dim is None else tuple(dim)
        self.dimnames = None if dimnames is None else tuple(map(_labels, dimnames))

    def __eq__(self, other: object) -> bool:
        """Exactly: NaN equals NaN, and -0 does not equal 0."""
        return isinstance(other, Value) and self._key() == other._key()

    def _key(self) -> object:
        items: object = self.items
        if self.type == "double":
            known = None not in self.items and not math.isnan(sum(self.items))
            items = array("d", self.items).tobytes() if known else tuple(map(repr, self.items))
        return self.type, items, [getattr(self, attribute) for attribute in ATTRIBUTES]

    def __repr__(self) -> str:
        return json.dumps(self.to_json())

    def __len__(self) -> int:
        return len(self.items)

    def __bool__(self) -> bool:
        return True

    @property
    def height(self) -> int:
        """How many rows a table or a matrix has, or how many items anything else has."""
        if self.type == "frame":
            return len(self.items[0]) if self.items else 0
        return self.dim[0] if self.dim else len(self)

    def fields(self) -> dict[str, "Value"]:
        return dict(zip(map(str, self.names or ()), self.items, strict=False))

    def replace(self, items: Iterable[Any], **changes: Any) -> "Value":
        return Value(self.type, items, **{a: getattr(self, a) for a in ATTRIBUTES} | changes)

    def vectors(self) -> Iterator["Value"]:
        """The vectors inside, at any depth."""
        if self.type not in CONTAINERS:
            yield self
        else:
            for item in self.items:
                yield from item.vectors()

    def labels(self) -> Iterator[Labels]:
        """The names, and the labels of rows and columns, at any depth."""
        yield from (side or () for side in (self.names, *(self.dimnames or ())))
        for item in self.items if self.type in CONTAINERS else ():
            yield from item.labels()

    def known(self) -> list[Any]:
        """A vector's items, without NA and NaN."""
        return [item for item in self.items if item is not None and item == item]

    def numbers(self) -> list[float]:
        numeric = (v for v in self.vectors() if v.type in ("double", "integer"))
        return [item for vector in numeric for item in vector.items if item is not None]

    def has_na(self) -> bool:
        return any(None in vector.items for vector in self.vectors())

    def size(self) -> int:
        return sum(map(Value.size, self.items)) if self.type in CONTAINERS else len(self.items)

    def to_json(self) -> Any:
        """Plain doubles are bare numbers; all else is {type: items, attribute: ...}."""
        items = list(self.items)
        attributes = {a: getattr(self, a) for a in ATTRIBUTES if getattr(self, a) is not None}
        if self.type in CONTAINERS:
            items = [item.to_json() for item in items]
        elif self.type == "double":
            if not attributes and None not in items and all(map(math.isfinite, items)):
                return items[0] if len(items) == 1 else items
            items = [v if v is None or math.isfinite(v) else _WORDS[str(v)] for v in items]
        return {self.type: items, **attributes}

    @staticmethod
    def from_json(data: Any) -> "Value":
        """Raises ValueError or TypeError for anything that `to_json` would not write."""
        if not isinstance(data, dict):
            return Value("double", map(float, data if isinstance(data, list) else [data]))
        (kind,) = data.keys() - set(ATTRIBUTES)
        items = data[kind]
        if kind in CONTAINERS:
            items = map(Value.from_json, items)
        elif kind == "double":
            items = [None if item is None else float(item) for item in items]
        elif not set(map(type, items)) <= {ITEM_TYPES.get(kind), type(None)}:
            raise ValueError(f"not a vector of {kind}")
        value = Value(kind, items, **{a: data[a] for a in ATTRIBUTES if a in data})
        value._check()
        return value

    def _check(self) -> None:
        sound = self.names is None or len(self.names) == len(self)
        if self.dim is not None:
            rows, columns = self.dim
            sides = zip(self.dimnames or (None, None), self.dim, strict=True)
            sound &= all(side is None or len(side) == size for side, size in sides)
            sound &= rows * columns == len(self) and 0 <= min(self.dim) <= max(self.dim) <= 10**7
        if self.type == "frame":
            sound &= self.names is not None and len(set(map(len, self.items))) <= 1
        if not sound or self.type not in (*ITEM_TYPES, *CONTAINERS):
            raise ValueError("a value whose parts do not fit together")


def _labels(labels: Iterable[object] | None) -> Labels | None:
    return None if labels is None else tuple(None if n is None else str(n) for n in labels)


def label(key: object) -> str | None:
    """A key as R would write it in `names`."""
    if key is None or key != key:
        return None
    if isinstance(key, bool):
        return str(key).upper()
    if isinstance(key, float):
        return format_number(key)
    return key.isoformat() if isinstance(key, date) else str(key)


def plain(data: Any) -> Value:
    """Plain Python data as a value: text, numbers, and lists and dicts of them."""
    if isinstance(data, Value):
        return data
    if isinstance(data, dict):
        return Value("list", map(plain, data.values()), names=data)
    if isinstance(data, list | tuple):
        return Value("list", map(plain, data))
    kind = next(kind for kind, item_type in ITEM_TYPES.items() if type(data) is item_type)
    return Value(kind, [] if data is None else [data])
