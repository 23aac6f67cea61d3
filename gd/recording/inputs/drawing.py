"""One draw of a call's arguments: their lengths, their items, and what ties them together."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from gd.recording.inputs import shaping
from gd.recording.inputs.domain import Kind, squared
from gd.recording.inputs.members import CHANGES, with_other_members
from gd.recording.inputs.slots import (
    columns_of,
    day_text,
    first_values,
    inner_slots,
    rank_of,
    rows_of,
)
from gd.recording.inputs.texts import new_label
from gd.recording.inputs.vocabulary import FILLING, GROUPING
from gd.suites.cases import Args
from gd.values.value import CONTAINERS, Value

if TYPE_CHECKING:
    from gd.recording.inputs.variation import Variation

LENGTHS = (1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 9, 12, 21)
TABLE_LENGTHS = (1, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 8, 9, 10, 12, 14, 20)
WIDTHS = (2, 2, 3, 3, 4, 5)


class Drawing:
    """`length` is the rows that are asked for, if any."""

    def __init__(self, variation: "Variation", length: int | None) -> None:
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
        models = self._renamed()
        self.models |= models
        order = self.random.sample(list(self.example), len(self.example))
        drawn = {name: self._value(name, models[name]) for name in order}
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

    def _renamed(self) -> Args:
        """The example, at times with other names where any will do."""
        free = [name for name in self.example if self._has(name, "any names")]
        if not free or self.random.random() < 0.4:
            return self.example
        members = list(filter(None, self.example[self.random.choice(free)].names or ()))
        if not members:
            return self.example
        return with_other_members(self.example, members, self.random, (0, 0, *CHANGES))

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
        if model.dim and "any square" in self.domain[name].flags:
            size = self.random.choice((*WIDTHS, model.height))
            grows = size > model.height and not model.dimnames  # a new row would have no label
            sides = [at % model.height for at in range(size if grows else min(size, model.height))]
            model = columns_of(rows_of(model, sides), sides)
        if model.type == "frame":
            return self._table(name, model)
        if model.type == "list":
            return self._list(name, model)
        items = list(self.items(name, model))
        if "fixed diagonal" in self.domain[name].flags:
            items[:1] = model.items[:1]
        return self._shuffled_by_name(name, squared(model.replace(items), self.domain[name]))

    def _list(self, name: str, model: Value) -> Value:
        inner = inner_slots(name, model)
        known = [slot for slot in inner if slot in self.domain] or inner
        slots = [slot if slot in known else known[-1] for slot in inner]  # for a new member
        kept = [
            at
            for at, slot in enumerate(slots)
            if not self._has(slot, "may be left out") or self.random.random() < 0.7
        ]
        drawn = model.replace(map(self._value, slots, model.items))
        return rows_of(drawn, kept) if kept else drawn

    def _has(self, slot: str, flag: str) -> bool:
        return slot in self.domain and flag in self.domain[slot].flags

    def _table(self, name: str, model: Value) -> Value:
        columns = zip(inner_slots(name, model), model.items, strict=True)
        table = model.replace(
            column if self.resampled else column.replace(self.items(slot, column))
            for slot, column in columns
        )
        if table.height > 1 and self.random.random() < 0.25:
            kinds = map(self.domain.get, inner_slots(name, model))
            free = [at for at, k in enumerate(kinds) if k and k.may_repeat]
            table = shaping.with_twins(table, free, self.random)
        return table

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
        if kind.is_ordered:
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
        if kind.sort == "text":
            return variation.texts[name].draw
        if kind.codes:
            return lambda: float(random.choice(kind.codes))
        if kind.sort == "true or false":
            return lambda: random.random() < 0.5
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
