"""Pair each number or string of R's answer with its place in Python's, whatever the container."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from gd.values.labels import INTERCEPT, Reading, match_terms
from gd.values.spellings import is_respelling
from gd.values.tree import Branch, children, show, tree
from gd.values.value import CONTAINERS, Labels, Value, label

# From most to least important.
KINDS = ("error", "shape", "labels", "length", "order", "missing", "value", "path")
NA_SPELLINGS = ("NA", "<NA>", "nan", "NaN", "None")
ROW_LABELS = ("", "index", "Unnamed: 0")  # columns that only hold what pandas' index held
SUMMARY_ALIASES = {
    "pvalue": ["p", "PR(>F)"],
    "statistic": ["t", "z", "f", "chi2", "qui2", "correlation"],
}
PER_DAY: dict[str | None, float] = {"secs": 86400, "mins": 1440, "hours": 24, "weeks": 1 / 7}
LONG = 1000  # items; so many are not paired one by one if they are identical
Place = tuple[str | int, ...]  # the labels and positions that lead to a part of a result


class Difference(NamedTuple):
    kind: str
    place: Place
    expected: Any  # an item, a branch, labels, or the text of an error
    obtained: Any
    size: float = 0.0


class Leaf(NamedTuple):
    place: Place
    expected: Any
    obtained: Any


class Key(str):
    """A label standing in for a value, as when a Series stands in for a two-column table."""


def place_text(place: Place) -> str:
    """A place as Python would index it: result["media"][2]."""
    return "result" + "".join(f"[{json.dumps(step, ensure_ascii=False)}]" for step in place)


def part_of(place: Place) -> str:
    """The part that a place lies in, such as a column: its labels, without its positions."""
    return "/".join(step for step in place if isinstance(step, str))


class Alignment:
    """Two values side by side: their paired `leaves`, and the `differences` in their structure."""

    def __init__(self, expected: Value, obtained: Value, reading: Reading) -> None:
        self.expected, self.reading = expected, reading
        self.leaves: list[Leaf] = []
        self.differences: list[Difference] = []
        self.assumed: set[tuple[str, str]] = set()  # (what, about which labels)
        # NULL may be None, NaN or empty, but NA may not be empty.
        empty = expected.type == "null" and obtained.type != "null" and not obtained.items
        if not empty:
            self._pair(tree(expected), tree(_in_units_of(expected, obtained)), ())

    def _pair(self, expected: Any, obtained: Any, place: Place) -> None:
        if not isinstance(expected, Branch):
            self._pair_item(expected, obtained, place)
        elif expected.source.flavour in ("model", "test"):
            self._pair_summary(expected, obtained, place)
        elif isinstance(obtained, Branch) and not _is_lone_row(expected, obtained):
            self._pair_branches(expected, self._reshaped(expected, obtained), place)
        elif len(expected.children) == 1:
            named = filter(None, expected.labels or ())  # its tolerance goes by that name
            self._pair(expected.children[0], obtained, (*place, *named))
        elif expected.children or obtained is not None:
            self._differ("shape", place, expected, obtained)

    def _pair_item(self, expected: Any, obtained: Any, place: Place) -> None:
        if not isinstance(obtained, Branch):
            textual = isinstance(expected, str) or isinstance(obtained, str)
            respelled = textual and expected != obtained and self._respells(expected, obtained)
            self.leaves.append(Leaf(place, expected, expected if respelled else obtained))
            return
        at = 0 if len(obtained.children) == 1 else None
        if at is None and not place and obtained.children and self.reading.lone:
            at = self.reading.find("result", obtained.labels or ())
            at = 0 if at is None and _is_tuple(obtained) else at
            self.assumed.add(("extra-results", ""))
        if at is not None:
            self._pair(expected, obtained.children[at], place)
        elif expected is not None or obtained.children or not place:
            self._differ("shape", place, expected, obtained)

    def _pair_summary(self, expected: Branch, obtained: Any, place: Place) -> None:
        """A model needs its coefficients, and a test its p-value; other parts count if given."""
        ours = dict(zip(map(str, expected.labels or ()), expected.children, strict=True))
        test = _parts_of(obtained, "pvalue", "statistic")
        if "coefficients" not in ours:
            theirs = test or {"pvalue": obtained}
        elif test and "pvalue" in ours:  # an analysis of variance is both
            theirs = test
        else:
            theirs = _parts_of(obtained, "coefficients", "std_errors") or {"coefficients": obtained}
        for name in ours:
            if name in theirs:
                self._pair(ours[name], theirs[name], (*place, name))

    def _pair_branches(self, expected: Branch, obtained: Branch, place: Place) -> None:
        if not place and (inner := self._wrapped(expected, obtained)):
            self.assumed.add(("extra-results", ""))
            obtained = inner
        if INTERCEPT in (expected.labels or ()) and "rvalue" in (obtained.labels or ()):
            obtained = Branch(None, obtained.children[1::-1])  # linregress: slope, intercept, ...
        if len(expected.children) > LONG and _are_identical(expected, obtained):
            return
        places = self._places(expected, obtained, place)
        for index, (child, at) in enumerate(zip(expected.children, places, strict=False)):
            if at is not None:
                name = expected.labels[index] if expected.labels else None
                self._pair(child, obtained.children[at], (*place, name or index))
        ours, theirs = expected.source.levels or (), obtained.source.levels or ()
        if [n for n in ours if n in theirs] != [n for n in theirs if n in ours]:
            self._differ("order", (*place, "categories"), ours, theirs)

    def _wrapped(self, expected: Branch, obtained: Branch) -> Branch | None:
        """R's named numbers, if they are one part of a larger result, as in ((a, b), passes)."""
        parts = expected.children
        if not self._has_parts(expected) or any(isinstance(part, Branch) for part in parts):
            return None
        if self._share_a_label(expected.labels, obtained.labels):
            return None
        first = obtained.children[0] if obtained.children else None
        fits = isinstance(first, Branch) and len(first.children) == len(parts) > 1
        return first if fits else None

    def _places(self, expected: Branch, obtained: Branch, place: Place) -> Sequence[int | None]:
        """Where each expected child is among the obtained ones."""
        wanted, given = expected.labels, obtained.labels
        parts = self._has_parts(expected)
        terms = expected.source.flavour == "terms" or INTERCEPT in (wanted or ())
        if wanted and given and terms and len(wanted) == len(given):
            return match_terms(wanted, given)
        if wanted and given and terms:
            self._differ("labels", place, wanted, given)
            return []
        if wanted and given:
            if len(wanted) == len(given):
                pairs = zip(wanted, given, strict=True)
                given = tuple(a if a == b or self._respells(a, b) else b for a, b in pairs)
            given = tuple(None if n in NA_SPELLINGS and n not in wanted else n for n in given)
            wanted = tuple(None if n in NA_SPELLINGS and n not in given else n for n in wanted)
            if parts and self._has_a_dropped_part(wanted, obtained):
                self._differ("labels", place, wanted, given)
                return []
            if parts:
                return self._places_of_parts(wanted, given, place, expected.source)
            if wanted != given:
                same = sorted(map(str, wanted)) == sorted(map(str, given))
                self._differ("order" if same else "labels", place, wanted, given)
                return list(map({name: at for at, name in enumerate(given)}.get, wanted))
        spare = len(obtained.children) - len(expected.children)
        if spare > 0 and parts and _is_tuple(obtained):
            self.assumed.add(("extra-results", ""))
        elif spare:
            self._differ("length", place, expected, obtained)
            return []
        if parts and len(expected.children) > 1:
            self.assumed.add(("result-by-position", ", ".join(map(str, wanted or ()))))
        return range(len(expected.children))

    def _places_of_parts(
        self, wanted: Labels, given: Labels, place: Place, source: Value
    ) -> Sequence[int | None]:
        if wanted == given:
            return range(len(wanted))
        table = source.type == "frame"
        labels_rows = given[0] in ROW_LABELS or (
            source.flavour == "row names" and self.reading.find(given[0], wanted) is None
        )
        first = 1 if table and len(given) > len(wanted) and labels_rows else 0
        spare = len(given) - first - len(wanted)
        # Among spare columns, the order cannot tell which is meant.
        found = self.reading.match(wanted, given[first:], in_order=not (table and spare > 0))
        places = [at if at is None else first + at for at in found]
        # A function may return more than R's, but a table with another column is another table.
        if None in places or (table and spare and not self.reading.spare_columns):
            self._differ("labels", place, wanted, given)
            return places
        pairs = (
            (name, given[at]) for name, at in zip(wanted, places, strict=True) if at is not None
        )
        self.assumed |= {("result-label", f"{b} = {a}") for a, b in pairs if a != b}
        if spare:
            self.assumed.add(("extra-results", ""))
        return places

    def _has_a_dropped_part(self, wanted: Labels, obtained: Branch) -> bool:
        """Whether it has, as an extra, a part that R gives in other cases but not in this one."""
        parts = zip(obtained.labels or (), obtained.children, strict=False)
        filled = {name for name, part in parts if part is not None and part == part}
        if len(obtained.children) <= len(wanted) or obtained.source.type == "frame":
            return False
        return bool(filled.intersection(self.reading.fields).difference(*self.expected.labels()))

    def _respells(self, ours: Any, theirs: Any) -> bool:
        return self.reading.respells and is_respelling(ours, theirs)

    def _has_parts(self, branch: Branch) -> bool:
        """Whether its labels name parts, which may come in any order, and are not data."""
        if branch.source.type == "frame" or branch.source.flavour == "table":
            return branch.source.type == "frame"
        return bool(branch.labels) and self.reading.fields.issuperset(branch.labels or ())

    def _share_a_label(self, ours: Labels | None, theirs: Labels | None) -> bool:
        return any(self.reading.find(name, theirs or ()) is not None for name in ours or ())

    def _reshaped(self, expected: Branch, obtained: Branch) -> Branch:
        """The obtained table or mapping, turned to face the same way as R's."""
        ours, theirs = expected.source, obtained.source
        if (ours.type == "frame") == (theirs.type == "frame"):
            return obtained
        if self._share_a_label(ours.names, obtained.labels):
            return obtained
        if ours.type == "frame":
            return _by_column(expected, obtained)
        keyed = theirs.flavour == "indexed" or (ours.names is not None and len(theirs) == 2)
        keyed &= len(theirs) > 1
        columns = [children(column) for column in theirs.items]
        keys = tuple(map(_as_label, columns.pop(0))) if keyed else None
        names = (theirs.names or ())[1:] if keyed else theirs.names
        return Branch(keys, [Branch(names, row) for row in zip(*columns, strict=True)])

    def _differ(self, kind: str, place: Place, expected: Any, obtained: Any) -> None:
        self.differences.append(Difference(kind, place, expected, obtained))


def _parts_of(summary: Any, needed: str, other: str) -> dict[str, Any]:
    """Two parts of Python's model or test; none if it lacks the one that is needed."""
    if not isinstance(summary, Branch):
        return {}
    if _is_tuple(summary) and needed == "pvalue" and len(summary.children) > 1:
        return {"statistic": summary.children[0], "pvalue": summary.children[1]}
    names = needed, other
    reading = Reading(frozenset(names), SUMMARY_ALIASES)
    places = zip(names, reading.match(names, summary.labels or (), in_order=False), strict=True)
    found = {name: summary.children[at] for name, at in places if at is not None}
    if "PR(>F)" in (summary.labels or ()):  # anova_lm's table, with a row for the residuals
        found = {n: Branch(None, _filled(column)) for n, column in found.items()}
    return found if needed in found else {}


def _is_lone_row(matrix: Branch, obtained: Branch) -> bool:
    """Whether a plain vector stands for a labelled matrix of one row, as confint gives."""
    ours, theirs = matrix.source, obtained.source
    is_flat = not any(isinstance(child, Branch) for child in obtained.children)
    labelled = bool(ours.dimnames and all(ours.dimnames)) and ours.flavour != "table"
    return (
        labelled
        and is_flat
        and theirs.type != "frame"
        and ours.dim == (1, len(obtained.children)) != (1, 1)
    )


def _filled(column: Any) -> list[Any]:
    cells = column.children if isinstance(column, Branch) else [column]
    return [cell for cell in cells if cell == cell]


def _are_identical(one: Branch, other: Branch) -> bool:
    """Doubles must have the same bits: to Python, -0 equals 0."""
    if "double" in (one.source.type, other.source.type):
        return one.source == other.source
    plain = one.source.type not in CONTAINERS and one.source.levels == other.source.levels
    return plain and (one.labels, one.children) == (other.labels, other.children)


def _in_units_of(expected: Value, obtained: Value) -> Value:
    """With Python's timedeltas, which are read as days, in the unit of R's spans of time."""
    units = {vector.flavour for vector in expected.vectors()} & PER_DAY.keys()
    if len(units) != 1:
        return obtained
    if obtained.type in CONTAINERS:
        return obtained.replace(_in_units_of(expected, item) for item in obtained.items)
    factor = PER_DAY[units.pop()] if obtained.flavour == "days" else 1
    return obtained if factor == 1 else obtained.replace(n and n * factor for n in obtained.items)


def _by_column(table: Branch, obtained: Branch) -> Branch:
    """A list of rows, or a mapping from keys to rows, as the columns of `table`."""
    if not obtained.children:
        return Branch(table.labels, [Branch(None, ())] * len(table.children))
    rows = [row if isinstance(row, Branch) else Branch(None, [row]) for row in obtained.children]
    if len({(row.labels, len(row.children)) for row in rows}) > 1:
        return obtained
    columns = [Branch(None, c) for c in zip(*(row.children for row in rows), strict=True)]
    if obtained.labels and len(columns) == len(table.children) - 1:
        keys = Branch(None, [name and Key(name) for name in obtained.labels])
        return Branch(rows[0].labels and ("", *rows[0].labels), [keys, *columns])
    return obtained if obtained.labels or _is_tuple(obtained) else Branch(rows[0].labels, columns)


def _as_label(cell: Any) -> str | None:
    return show(cell) if isinstance(cell, Branch) else label(cell)


def _is_tuple(branch: Branch) -> bool:
    return branch.source.flavour == "tuple"
