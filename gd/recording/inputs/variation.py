"""Draw a call's arguments inside a domain, or one step beyond it."""

import math
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from gd.recording.inputs import breaches, shaping
from gd.recording.inputs.domain import NUMERIC, Domain, Kind, fits, keeps_bounds
from gd.recording.inputs.draws import Days, Numbers
from gd.recording.inputs.profiles import slots_of, spare_columns
from gd.recording.inputs.slots import (
    columns_of,
    day_text,
    first_values,
    inner_slots,
    rank_of,
    rows_of,
    with_slot,
)
from gd.recording.inputs.texts import Texts, new_label
from gd.recording.inputs.uses import ANY_TABLE, Source, merged
from gd.recording.inputs.vocabulary import COMPARING, FILLING, GROUPING
from gd.suites.cases import Args
from gd.values.value import CONTAINERS, Value

LENGTHS = (1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 9, 12, 21)
TABLE_LENGTHS = (1, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 8, 9, 10, 12, 14, 20)
WIDTHS = (2, 2, 3, 3, 4, 5)
TRIES = 40
FEW_ROWS, MORE_BREACHES = (3, 4, 5, 6), 3


class Variation:
    """Every draw comes from `random`, so that one seed gives one series of calls."""

    def __init__(
        self, examples: Sequence[Args], domain: Domain, source: Source, random: Random
    ) -> None:
        self.examples, self.domain, self.random = examples, domain, random
        self.slots = slots_of(examples, source)
        self._numbers: dict[tuple[str, int], Numbers | Days] = {}
        self.texts: dict[str, Texts] = {}
        self.labels: dict[str, list[str]] = {}
        self.rivals: dict[str, list[str]] = {}  # the slots whose values one is drawn close to
        sought = [
            t
            for s in self.slots.values()
            if s.sort == "labels" and not s.is_column
            for t in s.items
        ]
        for name, slot in self.slots.items():
            kind = domain[name]
            if kind.sort in NUMERIC:
                met = slot.names.union(
                    *(meeting.others.far for meeting in slot.meets(f"{COMPARING}|%in%")),
                    *(meeting.others.near for meeting in slot.meets("-", "near")),
                )
                alike = (n for n, s in self.slots.items() if s.names & met)
                self.rivals[name] = [n for n in alike if domain[n].sort in NUMERIC]
            elif kind.sort == "dates":
                self.rivals[name] = [n for n in self.slots if domain[n].sort == "dates"]
            elif kind.sort == "text":
                self.texts[name] = Texts(slot, kind, sought, random)
            elif kind.sort == "labels":
                self.labels[name] = kind.codes or self._family(name)
        tests = source.meetings({ANY_TABLE, *source.everything.far}, COMPARING, "lengths")
        self.length_edges = [int(n) for m in tests for n in m.others.numbers() if 0 <= n <= 300]

    def numbers(self, name: str, example: Args) -> Numbers | Days:
        """What draws a slot's numbers or days, in the image of one example."""
        key, slot, kind = (name, id(example)), self.slots[name], self.domain[name]
        if key not in self._numbers and kind.sort == "dates":
            self._numbers[key] = Days(slot, self.random)
        elif key not in self._numbers:
            model = first_values(example).get(name, slot.values[0])
            self._numbers[key] = Numbers(slot, kind, model, self.random)
        return self._numbers[key]

    def _family(self, name: str) -> list[str]:
        """A slot's labels, with those of the slots that share some, as the keys of a join do."""
        own = set(self.slots[name].items)
        kin = (s for s in self.slots.values() if s.sort == "labels" and own & set(s.items))
        return sorted(own.union(*(slot.items for slot in kin)))

    def inside(self, length: int | None = None) -> Args:
        """Arguments inside the domain; with `length` rows, wherever that is allowed."""
        for _ in range(TRIES):
            args = _Call(self, length).arguments()
            if fits(args, self.domain):
                return args
        return self.random.choice(self.examples)

    def near(self, args: Args) -> Args:
        """The same arguments, but for one slot or one item."""
        values = first_values(args)
        names = [n for n, v in values.items() if v.items and v.type not in CONTAINERS]
        for _ in range(TRIES if names else 0):
            name = self.random.choice(names)
            call = _Call(self, None)
            call.drawn = {n: v.known() for n, v in values.items() if n in names}
            old = values[name]
            items = list(call.items(name, old))
            if self.random.random() < 0.6:
                at = self.random.randrange(len(items))
                items = [*old.items[:at], items[at], *old.items[at + 1 :]]
            changed = with_slot(args, name, old.replace(items))
            if fits(changed, self.domain):
                return changed
        return args

    def breaches(self) -> list[tuple[str, str]]:
        """Each slot, with each thing that real data may bring to it."""
        return [(name, what) for name, kind in self.domain.items() for what in kind.beyond]

    def breach(self, slot: str, what: str, *, on_example: bool = False) -> Args | None:
        """A few rows that leave the domain in just that way."""
        args = dict(self.examples[0]) if on_example else self.inside(self.random.choice(FEW_ROWS))
        return self._breached(args, slot, what, alone=on_example)

    def many_breaches(self, args: Args, slot: str, what: str) -> Args | None:
        """Arguments that leave it in several places: some mistakes show only at one of them."""
        found = self._breached(dict(args), slot, what, alone=True)
        for _ in range(MORE_BREACHES if what in breaches.OF_ONE_ITEM else 0):
            more = found and breaches.breached(found, slot, self.domain[slot], what, self.random)
            found = more if more and keeps_bounds(more, self.domain) else found
        return found

    def _breached(self, args: Args, slot: str, what: str, *, alone: bool) -> Args | None:
        """With `alone`, no other slot or item is drawn in."""
        example = self.examples[0]
        # The example's columns are those that the source is known to use.
        args |= {
            n: example[n]
            for n in args
            if n in example and n in self.slots and self.slots[n].names_a_column
        }
        if what == "missing" and self.domain[slot].sort == "table":
            for name in spare_columns(slot, self.slots, self.domain):
                args = breaches.breached(args, name, self.domain[name], what, self.random) or args
            return args
        divisor = self._in_a_divisor_with(slot) if what == "zero" and not alone else []
        if divisor and self.random.random() < 0.5:
            found = breaches.all_zero(args, divisor)
        else:
            found = breaches.breached(args, slot, self.domain[slot], what, self.random)
        # A new code may have to be on both sides of a comparison to matter.
        is_code = what == "zero" and self.slots[slot].meets("==|%in%") and not alone
        for other in self.rivals.get(slot, ()) if is_code else ():
            if (
                found
                and other != slot
                and what in self.domain[other].beyond
                and self.random.random() < 0.5
            ):
                found = breaches.breached(found, other, self.domain[other], what, self.random)
        # A zero is one thing that real data brings, and a maximum under its minimum another.
        return (
            found
            if found and (what in ("reversed", "refused") or keeps_bounds(found, self.domain))
            else None
        )

    def _in_a_divisor_with(self, slot: str) -> list[str]:
        """The slots that may be zero and make up a divisor with this one, as a total's parts do."""
        names = merged(m.use.args[1] for m in self.slots[slot].meets("/", "near") if m.at).near
        return [
            name
            for name, kind in self.domain.items()
            if kind.sort in NUMERIC and names & self.slots[name].names and "zero" in kind.beyond
        ]

    def beyond(self) -> Iterator[tuple[str, Args]]:
        """Arguments for each breach, each with the key of the message that says what it brings."""
        for slot, what in self.breaches():
            if args := self.breach(slot, what):
                yield breaches.reason(what), args


class _Call:
    """One draw of all the arguments."""

    def __init__(self, variation: Variation, length: int | None) -> None:
        self.variation, self.domain, self.random = variation, variation.domain, variation.random
        self.example = self.random.choice(variation.examples)
        self.models, self.length = first_values(self.example), length
        self.plain = self.random.random() < 0.3
        self.with_gaps = self.random.random() < 0.45
        self.resampled = self.random.random() < 0.1  # the example's own rows
        self.lengths: dict[str, int] = {}
        self.drawn: dict[str, list[Any]] = {}
        self.pools: dict[tuple[str, ...], list[str]] = {}  # this call's labels, by their family

    def arguments(self) -> Args:
        order = self.random.sample(list(self.example), len(self.example))
        drawn = {name: self._value(name, self.example[name]) for name in order}
        args = {name: drawn[name] for name in self.example}
        if sum(value.type == "frame" for value in args.values()) > 1 and self.random.random() < 0.7:
            args = shaping.referring(args, self.example, self.random)
        for name, slot in self.variation.slots.items():
            if (
                slot.picks_from
                and self.domain[name].sort != "as given"
                and self.random.random() < 0.8
            ):
                args = shaping.picking(args, name, slot.picks_from, self.random)
        for name, kind in self.domain.items():
            if kind.fixed_by:
                args = shaping.following(args, name, kind.fixed_by)
            if kind.upper:
                args = shaping.in_order(args, name, kind.upper)
            if kind.key_with:
                args = shaping.without_repeated_keys(args, name, kind.key_with)
        return args

    def _height(self, name: str, model: Value) -> int:
        kind, random = self.domain[name], self.random
        if kind.link and kind.link[0] in self.models:
            leader, gap = kind.link
            return max(self._height(leader, self.models[leader]) + gap, 0)
        if kind.sort == "as given" or (kind.fewest is None and kind.most is None):
            return model.height
        if name not in self.lengths or "[]" in name:
            fewest, edges = kind.fewest or 0, self.variation.length_edges
            length = random.choice(TABLE_LENGTHS if kind.sort == "table" else LENGTHS)
            if random.random() < 0.12:
                length = min(model.height, 30)
            elif random.random() < 0.15 and (edges or not fewest):
                length = random.choice([0, *edges]) + random.choice((0, 0, 1, -1))
            length = self.length or length
            length = length if length >= fewest else fewest + max(length - 1, 0)
            self.lengths[name] = length if kind.most is None else min(length, kind.most)
        return self.lengths[name]

    def _value(self, name: str, model: Value) -> Value:
        if name not in self.domain or self.domain[name].sort == "as given" or model.type == "null":
            return model
        count, tall = self._height(name, model), model.height
        if not tall:  # an empty default: only another example shows what its items are like
            model = max(self.variation.slots[name].values, key=lambda value: value.height)
            tall = model.height
        if count != tall and tall:
            pick = self.random.sample if count < tall else self.random.choices
            model = rows_of(model, pick(range(tall), k=count))
        if model.dim and "any width" in self.domain[name].flags:
            wide = range(model.dim[1])
            columns = self.random.choices(wide, k=self.random.choice(WIDTHS))
            model = columns_of(model, sorted({*columns, *wide[:2]}) if model.dimnames else columns)
        if model.type == "frame":
            return self._table(name, model)
        if model.type == "list":
            return model.replace(map(self._value, inner_slots(name, model), model.items))
        return self._shuffled_by_name(name, model.replace(self.items(name, model)))

    def _table(self, name: str, model: Value) -> Value:
        columns = zip(inner_slots(name, model), model.items, strict=True)
        return model.replace(
            column if self.resampled else column.replace(self.items(slot, column))
            for slot, column in columns
        )

    def _shuffled_by_name(self, name: str, value: Value) -> Value:
        """A named vector, at times in another order, so that a name is not read as a place."""
        slot = self.variation.slots[name]
        by_name = (
            any(m.others.texts() for m in slot.meets(r"\[\[?", "near")) if value.names else False
        )
        if by_name and self.random.random() < 0.3:
            return rows_of(value, self.random.sample(range(len(value)), len(value)))
        return value

    def items(self, name: str, model: Value) -> Sequence[Any]:
        """New items for a vector, as many as the model has."""
        kind, random, count = self.domain.get(name), self.random, len(model)
        if kind is None or kind.sort == "as given" or model.type in CONTAINERS or not count:
            return model.items
        draw = self._drawer(name, kind, model)
        if "no repeats" in kind.flags:
            items = shaping.distinct(
                draw, lambda: self._drawer(name, kind, model, widely=True)(), count
            )
        elif count > 1 and random.random() < (0.7 if self._is_category(name) else 0.25):  # ties
            items = random.choices([draw() for _ in range(2 + count // 4)], k=count)
        else:
            items = [draw() for _ in range(count)]
        if name in self.variation.texts and count > 2 and random.random() < 0.3:
            items[-1] = self.variation.texts[name].respelled(items[0])
        if kind.total is not None:
            items = shaping.adding_up(items, kind)
        if kind.flags & {"increasing", "decreasing"}:
            items = shaping.sorted_like(items, self.models.get(name, model), kind)
        if model.type == "integer":
            items = [round(item) for item in items]
        self.drawn[name] = list(items)
        if "may be missing" in kind.flags and self.with_gaps and random.random() < 0.7:
            share = random.choice((0.15, 0.15, 0.3, 0.6))
            kept = 1 if self.variation.slots[name].meets(FILLING) else 0
            items[kept:] = (None if random.random() < share else item for item in items[kept:])
        return items

    def _is_category(self, name: str) -> bool:
        """Whether a column of numbers, such as years, is there to gather or to pick rows by."""
        slot = self.variation.slots[name]
        is_key = slot.is_column and slot.sort == "whole numbers" and slot.repeats
        return (
            is_key
            and not self.domain[name].codes
            and bool(slot.meets(f"==|{GROUPING}", "near"))
            and not slot.meets("sum|mean")
        )

    def _drawer(
        self, name: str, kind: Kind, model: Value, *, widely: bool = False
    ) -> Callable[[], Any]:
        variation, random = self.variation, self.random
        if kind.sort == "labels":
            pool = self._labels(name, kind, len(model), widely=widely or len(model) == 1)
            return lambda: random.choice(pool)
        if kind.codes:
            codes = [float(code) for code in kind.codes] if kind.sort in NUMERIC else kind.codes
            return lambda: random.choice(codes)
        if kind.sort == "true or false":
            return lambda: random.random() < 0.5
        if kind.sort == "text":
            return variation.texts[name].draw
        numbers = variation.numbers(name, self.example)
        rivals = (self.drawn.get(rival, ()) for rival in variation.rivals[name])
        ranks = [rank_of(item) for items in rivals for item in items[:20]]
        numbers.peers = [rank for rank in ranks if math.isfinite(rank)]
        style = numbers.style(plain=self.plain and not widely)
        if kind.sort == "dates":
            like = max(variation.slots[name].items, key=len)
            return lambda: day_text(style(), like).removesuffix("T00:00:00")
        if kind.within in self.models and random.random() < 0.8:
            most = max(self._height(kind.within, self.models[kind.within]), 1)
            return lambda: float(random.randint(1, most))
        return style

    def _labels(self, name: str, kind: Kind, count: int, *, widely: bool) -> list[str]:
        """A few labels, which the slots of one family share, so that groups and joins have work."""
        every = self.variation.labels[name]
        is_open = "other labels too" in kind.flags
        extra = [new_label(every, self.random) for _ in range(2)] if is_open else []
        if widely and is_open and count > len(every) + 4:  # more keys than there are words
            return [f"{extra[0]}{self.random.randrange(10, 100 * count)}"]
        if widely and (tuple(every) not in self.pools or self.random.random() < 0.5):
            return every + extra
        if tuple(every) not in self.pools:
            kinds = min(self.random.choice((1, 2, 2, 3, 3, 3, 4, 4, 6)), len(every + extra))
            few = self.random.sample(every + extra, kinds)
            self.pools[tuple(every)] = every if kind.codes and self.random.random() < 0.6 else few
        return self.pools[tuple(every)]
