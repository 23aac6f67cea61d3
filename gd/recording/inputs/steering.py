"""Steer a call towards a tie: change an input by the gap between the two sides of a comparison."""

import math
import re
from collections.abc import Iterator
from random import Random
from typing import Any

from gd.recording.inputs import figures
from gd.recording.inputs.domain import NUMERIC, Domain, fits
from gd.recording.inputs.draws import FIRST_DAY, LARGEST_INTEGER, LAST_DAY
from gd.recording.inputs.slots import day_of, day_text, first_values, rank_of, with_slot
from gd.suites.cases import Args

MOST_ITEMS = 3  # of one vector, to try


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
                new = round(new) if value.type == "integer" else new
                items = (*value.items[:at], new, *value.items[at + 1 :])
                found.append((old not in sides, with_slot(args, slot, value.replace(items))))
    random.shuffle(found)
    found.sort(key=lambda pair: pair[0])
    return [changed for _, changed in found if fits(changed, domain)]


def halfway(one: Args, other: Args, domain: Domain) -> Args | None:
    """The call between two that differ in one lone number or date; None if there is none."""
    names = [name for name in one if one[name] != other.get(name)]
    if len(names) != 1 or names[0] not in domain or names[0] not in other:
        return None
    name, sort = names[0], domain[names[0]].sort
    ends = (*one[name].items, *other[name].items)
    if len(ends) != 2 or None in ends or sort not in (*NUMERIC, "dates") or domain[name].codes:
        return None
    middle = sum(map(rank_of, ends)) / 2
    if not math.isfinite(middle):
        return None
    if sort == "dates":
        middle = day_text(round(middle), ends[0])
    elif sort == "whole numbers":
        middle = type(ends[0])(round(middle))
    else:
        middle = round(middle, 2) if abs(middle) > 10 else float(f"{middle:.4g}")
    args = one | {name: one[name].replace([middle])}
    return args if middle not in ends and fits(args, domain) else None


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
