"""Take arguments one step beyond their domain, as real data does."""

import re
from random import Random
from typing import Any

from gd.recording.inputs.domain import NUMERIC, Kind
from gd.recording.inputs.figures import without_cents, zeroed
from gd.recording.inputs.slots import first_values, rows_of, with_slot
from gd.recording.inputs.texts import ACCENTED, LABELS, cased_like, other_case
from gd.suites.cases import Args
from gd.values.value import CONTAINERS, Value

LARGE = 100_000  # times
FEW_ITEMS = 12
# What a lesson's own `stop` may be there for.
NONSENSE = (
    "missing",
    "zero",
    "negative",
    "fraction",
    "reversed",
    "unknown",
    "empty",
    "longer",
    "large",
)
OF_ONE_ITEM = ("zero", "negative", "fraction", "repeat", "conflict", "unknown", "accent", "case")


def reason(what: str) -> str:
    """The key of the message that says what a case beyond the domain brings."""
    return f"beyond-{what}"


def breached(args: Args, slot: str, kind: Kind, what: str, random: Random) -> Args | None:
    """The arguments with `what` in a slot; None if it has no place there."""
    values = first_values(args)
    if slot not in values or not values[slot].height:
        return None
    value, rows = values[slot], list(range(values[slot].height))
    what = random.choice(NONSENSE) if what == "refused" else what
    is_column = any(slot.startswith(f"{n}.") for n, v in values.items() if v.type == "frame")
    if what in ("empty", "longer"):
        resized = rows_of(value, [*rows, 0] if what == "longer" else [])
        return None if is_column or len(rows) == 1 else with_slot(args, slot, resized)
    if value.type in CONTAINERS:
        return None
    if what == "unsorted":
        return with_slot(args, slot, rows_of(value, [*rows[1:], 0]))
    if what == "integer":
        fits = kind.sort == "whole numbers" and not value.dim and value.type == "double"
        # R writes 100000 otherwise as an integer, and Python's int stands for either type.
        fits = fits and all(abs(n) < 2**31 and (n % 10**5 or not n) for n in value.known())
        whole = (None if item is None else int(item) for item in value.items)
        return with_slot(args, slot, Value("integer", whole, names=value.names)) if fits else None
    if what == "large":
        scaled = (item and item * LARGE for item in value.items)
        return with_slot(args, slot, value.replace(scaled)) if value.type == "double" else None
    if what == "negative" and kind.may_repeat and kind.sort in NUMERIC and random.random() < 0.3:
        return with_slot(args, slot, value.replace(n and -abs(n) for n in value.items))  # all
    at = random.randrange(len(value))
    if what == "reversed":
        other = values.get(kind.upper or "")
        if other is None or other.type != value.type or len(other) != len(value):
            return None
        args = with_slot(args, kind.upper or "", _with_item(other, at, value.items[at]))
        return with_slot(args, slot, _with_item(value, at, other.items[at]))
    if what == "repeat":
        for name in filter(None, (slot, kind.key_with)):
            args = with_slot(args, name, _with_item(values[name], at, values[name].items[at - 1]))
        return args
    if what == "conflict" and (key := values.get(kind.fixed_by or "")):
        return with_slot(args, kind.fixed_by or "", _with_item(key, at, key.items[at - 1]))
    if what == "missing":  # at times in many rows, to be some group's first, last or only one
        many = len(value) // 4 if len(value) >= FEW_ITEMS else random.choice((0, len(value) // 2))
        gaps = {at, *random.sample(range(len(value)), many)}
        holed = (None if place in gaps else item for place, item in enumerate(value.items))
        return with_slot(args, slot, value.replace(holed))
    if value.items[at] not in value.known():
        return None
    item = odd_item(value.items[at], kind, what, random) if value.type != "factor" else None
    fitting = item is not None and (value.type != "integer" or isinstance(item, int))
    return with_slot(args, slot, _with_item(value, at, item)) if fitting else None


def all_zero(args: Args, slots: list[str]) -> Args | None:
    """The arguments with nothing but zeros in some slots; None if they lack one."""
    values = first_values(args)
    if not values.keys() >= set(slots):
        return None
    for slot in slots:
        zeros = (item and type(item)(0) for item in values[slot].items)
        args = with_slot(args, slot, values[slot].replace(zeros))
    return args


def odd_item(item: Any, kind: Kind, what: str, random: Random) -> Any:
    """A known item with `what` in it; None if it has no place there."""
    if kind.sort in NUMERIC:
        return _odd_number(item, what, random)
    is_text = isinstance(item, str) and kind.sort != "dates"
    return _odd_text(item, what, random) if is_text else None


def _with_item(value: Value, at: int, item: Any) -> Value:
    return value.replace((*value.items[:at], item, *value.items[at + 1 :]))


def _odd_number(number: float, what: str, random: Random) -> float | None:
    odd = {
        "zero": type(number)(0),
        "negative": -number or None,
        "fraction": round(number + random.choice((0.5, 0.1, 0.37, 0.85)), 8),
    }
    return odd.get(what)


def _odd_text(text: str, what: str, random: Random) -> str | None:
    accented = cased_like(random.choice(ACCENTED), text)
    marks = random.sample(("-", " d'"), 2)
    odd = {
        "unknown": random.choice(("", f"{text} ")) + cased_like(random.choice(LABELS), text),
        "accent": f"{accented} {text}" if " " in text else accented,
        "zero": zeroed(text),
        "cents": without_cents(text),
        "case": other_case(text, random),
        "hyphen": re.sub(r"(?<=\w) (?=\w)", lambda _: marks.pop(), text, count=len(marks)),
        "blanks": random.choice((f" {text} ", text.replace(" ", "  ", 1))),
    }
    return odd.get(what)
