"""Pair each number or string of R's answer with its place in Python's, whatever the container."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from gd.text import simplified
from gd.values.value import CONTAINERS, Labels, Value, label

# From most to least important.
KINDS = ("error", "shape", "labels", "length", "order", "missing", "value", "path")


MOST_SHOWN = 8
Guess = tuple[tuple[str, ...], tuple[str, ...]]  # R's names left over, and Python's labels


class Difference(NamedTuple):
    kind: str
    place: str
    expected: str
    obtained: str
    size: float = 0.0


class Leaf(NamedTuple):
    place: str
    expected: Any
    obtained: Any


class Branch(NamedTuple):
    labels: Labels | None
    children: Sequence[Any]  # branches, or bare items
    source: Value | None = None


class Key(str):
    """A label standing in for a value, as when a Series stands in for a two-column table."""


@dataclass(frozen=True)
class Reading:
    """How to read results. `fields` name parts and may come in any order; other labels are data."""

    fields: frozenset[str] = frozenset()
    aliases: Mapping[str, Iterable[str]] = field(default_factory=dict)

    def find(self, name: str | None, labels: Labels) -> int | None:
        if name in labels:
            return labels.index(name)
        simple = list(map(simplified, labels))
        spellings = map(simplified, (name, *self.aliases.get(name or "", ())))
        return next((simple.index(s) for s in spellings if s and s in simple), None)


class Alignment:
    def __init__(self, expected: Value, obtained: Value, reading: Reading) -> None:
        self.reading = reading
        self.leaves: list[Leaf] = []
        self.differences: list[Difference] = []
        self.assumed: set[tuple[str, str]] = set()  # (what, about which labels)
        self.guessed: Guess = (), ()
        self._pair(_tree(expected), _tree(obtained), "result")

    def _pair(self, expected: Any, obtained: Any, place: str) -> None:
        if not isinstance(expected, Branch):
            self._pair_item(expected, obtained, place)
        elif isinstance(obtained, Branch):
            self._pair_branches(expected, self._reshaped(expected, obtained), place)
        elif len(expected.children) == 1:
            self._pair(expected.children[0], obtained, place)
        elif expected.children or obtained is not None:
            self._differ("shape", place, expected, obtained)

    def _pair_item(self, expected: Any, obtained: Any, place: str) -> None:
        if not isinstance(obtained, Branch):
            self.leaves.append(Leaf(place, expected, obtained))
            return
        at = 0 if len(obtained.children) == 1 else None
        if at is None and place == "result" and obtained.children:
            at = self.reading.find("result", obtained.labels or ())
            at = 0 if at is None and _is_tuple(obtained) else at
            self.assumed.add(("extra-results", ""))
        if at is not None:
            self._pair(expected, obtained.children[at], place)
        elif expected is not None or obtained.children:
            self._differ("shape", place, expected, obtained)

    def _pair_branches(self, expected: Branch, obtained: Branch, place: str) -> None:
        if place == "result" and (inner := self._wrapped(expected, obtained)):
            self.assumed.add(("extra-results", ""))
            obtained = inner
        places = self._places(expected, obtained, place)
        for index, (child, at) in enumerate(zip(expected.children, places, strict=False)):
            if at is not None:
                name = expected.labels[index] if expected.labels else None
                step = json.dumps(name, ensure_ascii=False) if name else index
                self._pair(child, obtained.children[at], f"{place}[{step}]")
        ours, theirs = ((b.source and b.source.levels) or () for b in (expected, obtained))
        if [n for n in ours if n in theirs] != [n for n in theirs if n in ours]:
            self._differ("order", f"{place}.categories", ours, theirs)

    def _wrapped(self, expected: Branch, obtained: Branch) -> Branch | None:
        """R's named numbers, if they are one part of a larger result, as in ((a, b), passes)."""
        names, parts = expected.labels or (), expected.children
        if not self._has_parts(expected) or any(isinstance(part, Branch) for part in parts):
            return None
        if any(self.reading.find(name, obtained.labels or ()) is not None for name in names):
            return None
        first = obtained.children[0] if obtained.children else None
        fits = isinstance(first, Branch) and len(first.children) == len(parts) > 1
        return first if fits else None

    def _places(self, expected: Branch, obtained: Branch, place: str) -> Sequence[int | None]:
        """Where each expected child is among the obtained ones."""
        wanted, given = expected.labels, obtained.labels
        parts = self._has_parts(expected)
        if wanted and given and parts:
            return self._places_of_parts(wanted, given, place)
        if wanted and given:
            given = tuple(None if n in _NA_SPELLINGS and n not in wanted else n for n in given)
            wanted = tuple(None if n in _NA_SPELLINGS and n not in given else n for n in wanted)
            if wanted != given:
                same = sorted(map(str, wanted)) == sorted(map(str, given))
                self._differ("order" if same else "labels", place, wanted, given)
                return [given.index(name) if name in given else None for name in wanted]
        spare = len(obtained.children) - len(expected.children)
        if spare > 0 and parts and _is_tuple(obtained):
            self.assumed.add(("extra-results", ""))
        elif spare:
            self._differ("length", place, expected, obtained)
            return []
        if parts and len(expected.children) > 1:
            self.assumed.add(("result-by-position", ", ".join(map(str, wanted or ()))))
        return range(len(expected.children))

    def _places_of_parts(self, wanted: Labels, given: Labels, place: str) -> list[int | None]:
        places = [self.reading.find(name, given) for name in wanted]
        spare = [at for at in range(len(given)) if at not in places]
        for _, index, at in sorted(self._resemblances(wanted, given), reverse=True):
            if places[index] is None and at in spare:
                places[index] = spare.pop(spare.index(at))
        if places.count(None) > len(spare):
            self._differ("labels", place, wanted, given)
            return places
        if None in places and not self.guessed[0]:
            unplaced = (str(name) for name, at in zip(wanted, places, strict=True) if at is None)
            self.guessed = tuple(unplaced), tuple(str(given[at]) for at in spare)
        places = [spare.pop(0) if at is None else at for at in places]
        pairs = ((n, given[at]) for n, at in zip(wanted, places, strict=True) if at is not None)
        self.assumed |= {("result-label", f"{b} = {a}") for a, b in pairs if a != b}
        if spare:
            self.assumed.add(("extra-results", ""))
        return places

    def _resemblances(self, wanted: Labels, given: Labels) -> Iterator[tuple[int, int, int]]:
        """(letters, wanted, given) for a label such as "final_slope", or "max" for "maximo"."""
        for (index, name), (at, other) in product(enumerate(wanted), enumerate(given)):
            theirs = simplified(other)
            for ours in map(simplified, (name, *self.reading.aliases.get(name or "", ()))):
                shared = min(len(ours), len(theirs))
                if shared > 2 and (ours in theirs or ours.startswith(theirs)):
                    yield shared, index, at

    def _has_parts(self, branch: Branch) -> bool:
        if branch.source and (branch.source.type == "frame" or branch.source.flavour == "table"):
            return branch.source.type == "frame"
        return bool(branch.labels) and self.reading.fields.issuperset(branch.labels or ())

    def _reshaped(self, expected: Branch, obtained: Branch) -> Branch:
        """The obtained table or mapping, turned to face the same way as R's."""
        ours, theirs = expected.source or Value("list"), obtained.source or Value("list")
        shared = any(
            self.reading.find(n, obtained.labels or ()) is not None for n in ours.names or ()
        )
        if theirs.type == "frame" and ours.type != "frame" and not shared:
            keyed = theirs.flavour == "indexed" or (ours.names is not None and len(theirs) == 2)
            columns = [column.items for column in theirs.items]
            keys = tuple(map(label, columns.pop(0))) if keyed and columns else None
            names = (theirs.names or ())[keyed:]
            return Branch(keys, [Branch(names, row) for row in zip(*columns, strict=True)])
        if ours.type != "frame" or theirs.type == "frame" or shared:
            return obtained
        rows = obtained.children
        if not rows:
            return Branch(expected.labels, [Branch(None, ())] * len(expected.children))
        rows = [row if isinstance(row, Branch) else Branch(None, [row]) for row in rows]
        if len({(row.labels, len(row.children)) for row in rows}) > 1:
            return obtained
        by_column = [Branch(None, c) for c in zip(*(row.children for row in rows), strict=True)]
        if obtained.labels and len(by_column) == len(expected.children) - 1:
            keys_column = Branch(None, [n and Key(n) for n in obtained.labels])
            return Branch(rows[0].labels and ("", *rows[0].labels), [keys_column, *by_column])
        return (
            obtained
            if obtained.labels or _is_tuple(obtained)
            else Branch(rows[0].labels, by_column)
        )

    def _differ(self, kind: str, place: str, expected: Any, obtained: Any) -> None:
        self.differences.append(Difference(kind, place, show(expected), show(obtained)))


_NA_SPELLINGS = ("NA", "<NA>", "nan", "NaN", "None")


def _is_tuple(branch: Branch) -> bool:
    return branch.source is not None and branch.source.flavour == "tuple"


def _tree(value: Value) -> Any:
    if value.type == "null":
        return None
    items = [_tree(item) for item in value.items] if value.type in CONTAINERS else value.items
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
        return "NULL" if item.type == "null" else show(_tree(item))
    if isinstance(item, tuple) and not isinstance(item, Branch):
        item = Branch(None, item)
    if not isinstance(item, Branch):
        text = "NA" if item is None else repr(item)
        return text if len(text) <= 120 else text[:117] + "..."
    count = len(item.children)
    places = range(count) if count <= MOST_SHOWN else [*range(MOST_SHOWN - 2), count - 1]
    parts = [show(item.children[at]) for at in places]
    if item.labels:
        parts = [f"{show(item.labels[at])}: {part}" for at, part in zip(places, parts, strict=True)]
    if count > MOST_SHOWN:
        parts.insert(-1, f"... {count - len(parts)} more")
    return ("{%s}" if item.labels else "[%s]") % ", ".join(parts)
