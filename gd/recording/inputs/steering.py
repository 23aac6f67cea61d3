"""Steer a call to where the two sides of a comparison meet, and to just beside it."""

import math
import re
from collections.abc import Iterator
from itertools import zip_longest
from random import Random
from typing import Any, NamedTuple

from gd.recording.inputs import figures
from gd.recording.inputs.domain import NUMERIC, Domain, fits
from gd.recording.inputs.draws import FIRST_DAY, LARGEST_INTEGER, LAST_DAY
from gd.recording.inputs.slots import day_of, day_text, first_values, rank_of, with_slot
from gd.suites.cases import Args
from gd.values.value import CONTAINERS

MOST_ITEMS = 3  # of one vector, to try
NEAR, FARTHEST = 1e-3, 1e12  # steps
MINUTE = 1 / 1440  # of a day


class Change(NamedTuple):
    """The one number or date in which a call differs from `args`."""

    args: Args
    slot: str
    at: int
    ends: tuple[float, float]  # its rank in `args`, and in the other call


def towards_tie(
    args: Args, sides: tuple[float, float], domain: Domain, random: Random
) -> list[Args]:
    """Calls inside the domain that may make the sides equal, the likeliest first."""
    found = []
    for slot, value in first_values(args).items():
        kind = domain.get(slot)
        if kind is None or kind.sort not in (*NUMERIC, "dates", "text"):
            continue
        places = [at for at, item in enumerate(value.items) if item is not None]
        random.shuffle(places)
        places.sort(key=lambda at: value.items[at] not in sides)
        for at in places[:MOST_ITEMS]:
            old = value.items[at]
            for new in _moved(old, kind.sort, *sides):
                found.append((old not in sides, _with_items(args, slot, {at: new})))
    random.shuffle(found)
    found.sort(key=lambda pair: pair[0])
    return [changed for _, changed in found if fits(changed, domain)]


def straddling(
    args: Args, sides: tuple[float, float], domain: Domain, random: Random
) -> list[Args]:
    """Where a vector holds one side, calls with an item on the other side and one next to each."""
    found = []
    for slot, value in first_values(args).items():
        is_numeric = slot in domain and domain[slot].sort in NUMERIC and len(value) > 2
        for own, edge in (sides, sides[::-1]) if is_numeric else ():
            if own in value.items:
                at, step = value.items.index(own), _step(domain[slot].sort, edge)
                others = random.sample([n for n in range(len(value)) if n != at], 2)
                around = (_rounded(n * step) for _, n in steps_around(edge / step))
                found.append(
                    _with_items(args, slot, dict(zip([at, *others], around, strict=False)))
                )
    return [changed for changed in found if fits(changed, domain)]


def sole_change(one: Args, other: Args, domain: Domain) -> Change | None:
    """How two calls differ, if only in one number or date."""
    ours, theirs = first_values(one), first_values(other)
    vectors = (slot for slot, value in ours.items() if value.type not in CONTAINERS)
    changed = [slot for slot in vectors if ours[slot] != theirs.get(slot)]
    if len(changed) != 1 or ours.keys() != theirs.keys() or changed[0] not in domain:
        return None
    (slot,) = changed
    if domain[slot].codes or domain[slot].sort not in (*NUMERIC, "dates"):
        return None
    pairs = list(zip_longest(ours[slot].items, theirs[slot].items))
    places = [at for at, (old, new) in enumerate(pairs) if old != new]
    if len(places) != 1 or None in pairs[places[0]]:
        return None
    start, end = map(rank_of, pairs[places[0]])
    return Change(one, slot, places[0], (start, end)) if math.isfinite(start - end) else None


def halfway(one: Args, other: Args, domain: Domain) -> Args | None:
    """The call between two that differ in one number or date; None if there is none."""
    if not (change := sole_change(one, other, domain)):
        return None
    middle = sum(change.ends) / 2
    if domain[change.slot].sort != "numbers":
        middle = round(middle)
    else:
        middle = round(middle, 2) if abs(middle) > 10 else float(f"{middle:.4g}")
    return None if middle in change.ends else _at_rank(change, middle, domain)


def across(change: Change, gaps: tuple[float, float], domain: Domain) -> list[Args]:
    """The calls on and beside a tie, if a gap goes on moving with an item as it did in a change."""
    (start, end), (before, after) = change.ends, gaps
    root = end - after * (end - start) / (after - before)
    if not math.isfinite(root):
        return []
    sort, old = domain[change.slot].sort, first_values(change.args)[change.slot].items[change.at]
    step = MINUTE if sort == "dates" and ":" in old else _step(sort, root)
    calls = (_at_rank(change, n * step, domain) for _, n in steps_around(root / step))
    return list(filter(None, calls))


def steps_around(distance: float) -> Iterator[tuple[int, int]]:
    """The whole steps that end just before a distance (-1), on it (0), and just after it (1)."""
    if abs(distance) < FARTHEST:
        if abs(distance - round(distance)) < NEAR:
            yield 0, round(distance)
        yield -1, math.ceil(distance - NEAR) - 1
        yield 1, math.floor(distance + NEAR) + 1


def _step(sort: str, number: float) -> float:
    """From a number to the next that someone would type: a unit, a cent, or its fourth digit."""
    if sort != "numbers":
        return 1
    return min(0.01, 10.0 ** (math.floor(math.log10(max(abs(number), 1e-9) if number else 10)) - 3))


def _rounded(number: float) -> float:
    return float(f"{number:.14g}") + 0.0


def _at_rank(change: Change, rank: float, domain: Domain) -> Args | None:
    """The call with another value of the item that changed, if the domain allows it."""
    old = first_values(change.args)[change.slot].items[change.at]
    is_day = isinstance(old, str)
    if not (FIRST_DAY < rank < LAST_DAY if is_day else abs(rank) < LARGEST_INTEGER):
        return None
    new = day_text(rank, old) if is_day else _rounded(rank)
    args = _with_items(change.args, change.slot, {change.at: new})
    return args if fits(args, domain) else None


def _with_items(args: Args, slot: str, new: dict[int, Any]) -> Args:
    value = first_values(args)[slot]
    if value.type == "integer":
        new = {at: round(item) for at, item in new.items()}
    return with_slot(args, slot, value.replace(new.get(*pair) for pair in enumerate(value.items)))


def is_typed(number: float) -> bool:
    """Whether someone might type a number."""
    return float(f"{number:.8g}") == number


def _moved(item: Any, sort: str, left: float, right: float) -> Iterator[Any]:
    for one, other in ((left, right), (right, left)):
        if sort == "dates":
            day = (day_of(item) or 0) + round(other - one)
            if FIRST_DAY < day < LAST_DAY:
                yield day_text(day, item)
        elif sort == "text":
            yield from _with_digits(item, one, other)
            yield from figures.moved(item, round(other - one, 2))
        elif item == one:
            yield other + 0.0
        elif item not in (left, right):
            guesses = [item + other - one, *([item * other / one] if one else [])]
            typed = (float(f"{guess:.12g}") + 0.0 for guess in guesses)
            yield from (n for n in typed if is_typed(n) and abs(n) < LARGEST_INTEGER)


def _with_digits(text: str, old: float, new: float) -> Iterator[str]:
    """The text with one number's digits in the place of another's, as for a check digit."""
    if min(old, new) >= 0 and old % 1 == new % 1 == 0:
        width = len(f"{max(old, new):.0f}")
        for found in re.finditer(f"{old:0{width}.0f}", text):
            yield f"{text[: found.start()]}{new:0{width}.0f}{text[found.end() :]}"
