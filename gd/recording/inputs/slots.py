"""The places in a call's arguments that a domain speaks of, and the days that dates stand for.

A slot is a parameter, `parameter.name` for a table's column or a list's named part, or
`parameter[]` for all the items of a list without names.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from typing import Any

from gd.suites.cases import Args
from gd.values.value import CONTAINERS, Value

# Each way to write a day, as a pattern and as a template.
DATE_FORMS = {
    re.compile(r"(?P<y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)"): "{y:04}-{m:02}-{d:02}",
    re.compile(r"(?P<d>\d\d)/(?P<m>\d\d)/(?P<y>\d{4})"): "{d:02}/{m:02}/{y:04}",
    re.compile(r"(?P<d>\d\d)-(?P<m>\d\d)-(?P<y>\d{4})"): "{d:02}-{m:02}-{y:04}",
    re.compile(r"(?P<y>\d{4})-(?P<m>\d\d)$"): "{y:04}-{m:02}",
    re.compile(r"(?P<m>\d\d)/(?P<y>\d{4})$"): "{m:02}/{y:04}",
}
CLOCK = re.compile(r"[T ](\d\d):(\d\d)(?::(\d\d))?[\d.]*")
SECONDS_A_DAY = 86400


def slots(args: Args) -> Iterator[tuple[str, Value]]:
    """Each value in the arguments with its slot, a container before what it holds."""
    for name, value in args.items():
        yield name, value
        if value.type in CONTAINERS:
            for slot, item in zip(inner_slots(name, value), value.items, strict=True):
                yield from slots({slot: item})


def inner_slots(slot: str, container: Value) -> list[str]:
    names = container.names or [""] * len(container)
    return [f"{slot}.{name}" if name else f"{slot}[]" for name in names]


def with_slot(args: Args, slot: str, new: Value) -> Args:
    """The arguments with another value in a slot; in a list's first item, if it has many."""

    def changed(place: str, value: Value) -> Value:
        if place == slot:
            return new
        if value.type not in CONTAINERS or not slot.startswith(place):
            return value
        places = inner_slots(place, value)
        return value.replace(
            changed(inner, item) if places.index(inner) == at else item
            for at, (inner, item) in enumerate(zip(places, value.items, strict=True))
        )

    return {name: changed(name, value) for name, value in args.items()}


def first_values(args: Args) -> dict[str, Value]:
    """The first value in each slot."""
    found: dict[str, Value] = {}
    for slot, value in slots(args):
        found.setdefault(slot, value)
    return found


def rows_of(value: Value, rows: list[int]) -> Value:
    """The chosen rows of a table or a matrix, or the chosen items of anything else."""
    if value.type == "frame":
        return value.replace(rows_of(column, rows) for column in value.items)
    if not value.dim:
        names = value.names and [value.names[row] for row in rows]
        return value.replace((value.items[row] for row in rows), names=names)
    tall, wide = value.dim
    dimnames = value.dimnames
    if dimnames and dimnames[0]:
        dimnames = (tuple(dimnames[0][row] for row in rows), dimnames[1])
    items = (value.items[column * tall + row] for column in range(wide) for row in rows)
    return value.replace(items, dim=(len(rows), wide), dimnames=dimnames)


def columns_of(matrix: Value, columns: list[int]) -> Value:
    """The chosen columns of a matrix."""
    tall, (rows, names) = matrix.height, matrix.dimnames or (None, None)
    items = (item for at in columns for item in matrix.items[at * tall : (at + 1) * tall])
    dimnames = matrix.dimnames and (rows, names and [names[at] for at in columns])
    return matrix.replace(items, dim=(tall, len(columns)), dimnames=dimnames)


@lru_cache(maxsize=2**14)
def day_of(text: str) -> float | None:
    """The day that a text stands for, as an ordinal with the time as its fraction; or None."""
    for pattern in DATE_FORMS:
        found = pattern.match(text)
        clock = found and CLOCK.fullmatch(text, found.end())
        if found and (clock or found.end() == len(text)):
            parts = {"d": 1} | {name: int(part) for name, part in found.groupdict().items()}
            hours, minutes, seconds = map(int, clock.groups("0")) if clock else (0, 0, 0)
            try:
                day = date(parts["y"], parts["m"], parts["d"]).toordinal()
            except ValueError:
                return None
            return day + (3600 * hours + 60 * minutes + seconds) / SECONDS_A_DAY
    return None


def day_text(day: float, like: str) -> str:
    """A day, written as the text `like` is."""
    whole, seconds = divmod(round(day * SECONDS_A_DAY), SECONDS_A_DAY)
    when = date.fromordinal(whole)
    found, template = next((f, t) for p, t in DATE_FORMS.items() if (f := p.match(like)))
    text = template.format(y=when.year, m=when.month, d=when.day)
    if clock := CLOCK.fullmatch(like, found.end()):
        text += f"{clock[0][0]}{seconds // 3600:02}:{seconds // 60 % 60:02}"
        text += f":{seconds % 60:02}" if clock[3] else ""
    return text


def yearly_days(texts: Iterable[str]) -> list[tuple[int, int]]:
    """The months and days that texts such as 07-01 may stand for, read either way round."""
    found = (re.fullmatch(r"(\d\d)[-/]?(\d\d)", text) for text in texts)
    pairs = [(int(f[1]), int(f[2])) for f in found if f]
    both = [*pairs, *((day, month) for month, day in pairs)]
    return [(month, day) for month, day in both if day_of(f"2023-{month:02}-{day:02}")]


def rank_of(item: Any) -> Any:
    """What an item is ordered by."""
    return day_of(item) or item if isinstance(item, str) else item
