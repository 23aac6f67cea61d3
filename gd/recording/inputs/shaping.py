"""Bring freely drawn items into the order, the total and the keys that a domain asks for."""

import math
from collections.abc import Callable
from itertools import cycle, permutations
from random import Random
from typing import Any

from gd.recording.inputs.domain import Kind
from gd.recording.inputs.slots import (
    first_values,
    inner_slots,
    rank_of,
    rows_of,
    with_slot,
)
from gd.suites.cases import Args
from gd.values.value import CONTAINERS, Value


def distinct(draw: Callable[[], Any], draw_widely: Callable[[], Any], count: int) -> list[Any]:
    """Different items, as far as they can be found."""
    found = dict.fromkeys(draw() for _ in range(count))
    for _ in range(4 * count):
        if len(found) < count:
            found[draw_widely()] = None
    return [*found, *(draw() for _ in range(count - len(found)))]


def adding_up(items: list[float], kind: Kind) -> list[float]:
    total, digits = kind.total or 0, 0 if kind.sort == "whole numbers" else 2
    shares = [round(total * abs(item) / (sum(map(abs, items)) or 1), digits) for item in items[1:]]
    return [round(total - sum(shares), digits) + 0.0, *shares]


def sorted_like(items: list[Any], model: Value, kind: Kind) -> list[Any]:
    """In order, and with the open ends of the example's: a first 0, or an infinity."""
    items = sorted(items, key=rank_of, reverse="decreasing" in kind.flags)
    for end in (0, -1) if len(model) > 1 and len(items) > 1 else ():
        if model.items[end] in (0, math.inf, -math.inf):
            items[end] = model.items[end]
    return items


def with_twins(table: Value, free: list[int], random: Random) -> Value:
    """With two rows alike in all but one or two of the `free` columns, to tie on several keys."""
    shared = random.sample(free, max(len(free) - random.choice((0, 1, 1, 2)), 0))
    rows = list(range(table.height))
    one, other = random.sample(rows, 2)
    rows[other] = one
    return table.replace(
        rows_of(column, rows) if at in shared else column for at, column in enumerate(table.items)
    )


def in_order(args: Args, low: str, high: str) -> Args:
    """The arguments, with any pair that is the wrong way round mended."""
    values = first_values(args)
    if low not in values or high not in values:
        return args
    lows, highs = values[low], values[high]
    if len(lows) > 1 == len(highs):
        return with_slot(args, low, _beside(lows, rank_of(highs.items[0]), -1))
    if len(highs) > 1 == len(lows):
        return with_slot(args, high, _beside(highs, rank_of(lows.items[0]), 1))
    if len(lows) != len(highs) or lows.type != highs.type or not lows.items:
        return args
    pairs = zip(lows.items, highs.items, strict=True)
    ordered = [pair if None in pair else sorted(pair, key=rank_of) for pair in pairs]
    args = with_slot(args, low, lows.replace(pair[0] for pair in ordered))
    return with_slot(args, high, highs.replace(pair[1] for pair in ordered))


def _beside(vector: Value, bound: float | None, side: int) -> Value:
    """The vector, with items from the right side of a bound in the place of the others."""
    right = [item for item in vector.known() if bound and side * (rank_of(item) - bound) >= 0]
    spare = cycle(right)
    return vector.replace(
        i if i is None or i in right or not right else next(spare) for i in vector.items
    )


def without_repeated_keys(args: Args, column: str, other: str) -> Args:
    values = first_values(args)
    tables = [n for n, v in values.items() if v.type == "frame" and column in inner_slots(n, v)]
    if not tables or other not in values:
        return args
    keys = list(zip(values[column].items, values[other].items, strict=False))
    rows = sorted({key: row for row, key in enumerate(keys)}.values())
    return with_slot(args, tables[0], rows_of(values[tables[0]], rows))


def following(args: Args, column: str, key: str) -> Args:
    """The arguments, with a column holding for each key what its first row holds."""
    values = first_values(args)
    if column not in values or key not in values or len(values[column]) != len(values[key]):
        return args
    first: dict[Any, Any] = {}
    pairs = zip(values[key].items, values[column].items, strict=True)
    return with_slot(args, column, values[column].replace(first.setdefault(*p) for p in pairs))


def picking(args: Args, slot: str, column: str, random: Random) -> Args:
    """The arguments, with a lone one taken from the column in which R looks for it."""
    values = first_values(args)
    if slot not in values or column not in values or not (known := values[column].known()):
        return args
    item = random.choice(known)
    item = type(values[slot].items[0])(item) if values[slot].known() else item
    return with_slot(args, slot, values[slot].replace([item]))


def referring(args: Args, example: Args, random: Random) -> Args:
    """The arguments, with most rows of a table given the keys of a few of another's rows.

    That is where the example's tables share some columns, and one has each key just once.
    """
    tables = [name for name, value in example.items() if value.type == "frame"]
    for child, parent in permutations(tables, 2):
        vectors = (
            n for n, column in example[child].fields().items() if column.type not in CONTAINERS
        )
        shared = [name for name in vectors if name in example[parent].fields()]
        ours, theirs = (_keys(example[name], shared) for name in (child, parent))
        is_key = len(set(theirs)) == len(theirs) and len(set(ours)) < len(ours)
        if is_key and set(ours) & set(theirs) and (keys := _keys(args[parent], shared)):
            few = random.choices(keys, k=1 + args[child].height // 2)
            rows = [
                random.choice(few) if random.random() < 0.8 else own
                for own in _keys(args[child], shared)
            ]
            for at, name in enumerate(shared):
                column = args[child].fields()[name]
                if column.type == args[parent].fields()[name].type != "factor":
                    args = with_slot(
                        args, f"{child}.{name}", column.replace(row[at] for row in rows)
                    )
    return args


def _keys(table: Value, columns: list[str]) -> list[tuple[Any, ...]]:
    return list(zip(*(table.fields()[name].items for name in columns), strict=True))
