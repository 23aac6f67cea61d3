"""New calls in the image of a lesson's own: other sizes and values, each within its kind."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import cycle
from math import isfinite
from random import Random
from typing import Any

from gd.recording.draws import WORDY, Draws
from gd.recording.traits import ROUNDING, TEXT, ZERO_SHY, Traits
from gd.suites.cases import Args, Parameter
from gd.values.value import CONTAINERS, Value

LENGTHS = (1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 12, 21)
THEMES = (
    "like", "small", "na", "signs", "ties", "rows", "unequal", "edges", "words", "zeros",
    "halves", "spelling", "na", "large", "like", "tiny", "halves", "spelling",
)  # fmt: skip
NEEDS = {"halves": ROUNDING, "spelling": TEXT}


def vary(examples: Sequence[Args], source: Traits, seed: str) -> Iterator[tuple[str, Args]]:
    """Endless (theme, arguments) pairs, the same for the same seed."""
    random = Random(seed)
    for theme in cycle([t for t in THEMES if t not in NEEDS or source.uses(NEEDS[t])]):
        yield theme, _Call(random, theme, examples, source).arguments()


def with_tie(args: Args, source: Traits, sides: Sequence[float | None]) -> Iterator[Args]:
    """Calls that may make equal the two sides of a comparison that `args` led to."""
    left, right = sides
    if left is None or right is None or left == right or not isfinite(left - right):
        return
    for parameter in source.parameters:
        value = args.get(parameter.name, parameter.default)
        if value is not None and not parameter.counts:
            yield from (args | {parameter.name: tied} for tied in _tied(value, left, right))


def _tied(value: Value, left: float, right: float) -> Iterator[Value]:
    """A number that was one side takes the other's value; a date moves by the gap between them."""
    first, *rest = value.items or [None]
    if value.type == "frame":
        for at, column in enumerate(value.items):
            before, after = value.items[:at], value.items[at + 1 :]
            yield from (value.replace((*before, c, *after)) for c in _tied(column, left, right))
    elif value.type == "double" and first in (left, right):
        yield value.replace((right if first == left else left, *rest))
    elif value.type == "date" and first:
        for gap in (left - right, right - left):
            with suppress(OverflowError):
                day = date.fromisoformat(first) + timedelta(round(gap))
                yield value.replace((day.isoformat(), *rest))


class _Call:
    def __init__(self, random: Random, theme: str, examples: Sequence[Args], source: Traits):
        self.random, self.theme, self.examples, self.source = random, theme, examples, source
        self.draws = Draws(random, theme, source)
        self.example = random.choice(examples)
        self.rows: dict[int, list[int]] = {}  # vectors of one length keep sharing a length
        self.shortest = 10**9

    def arguments(self) -> Args:
        args = {}
        # Sizes come last, so that they can be made to fit the vectors.
        for parameter in sorted(self.source.parameters, key=lambda p: p.counts):
            if self.theme == "unequal":
                self.rows.clear()
            if (value := self._argument(parameter)) is not None:
                args[parameter.name] = value
        return {p.name: args[p.name] for p in self.source.parameters if p.name in args}

    def _argument(self, parameter: Parameter) -> Value | None:
        given = self.example.get(parameter.name)
        seen = [args[parameter.name] for args in self.examples if parameter.name in args]
        must_fit = parameter.indexes and self._overshoots(given, parameter.default)
        if parameter.optional and not must_fit and self.random.random() < 0.45:
            return given if self.random.random() < 0.6 else None
        like = given or (self.random.choice(seen) if seen else parameter.default)
        if like is None or not like.items:
            return given
        if like.type == "character" and not seen and len(like) > 1:  # choices for match.arg
            return Value("character", [self.random.choice(like.items)])
        if parameter.counts and len(like) > 1:
            return given
        if parameter.vector or len(like) > 1 or like.type in CONTAINERS:
            return self._value(like, resize=not parameter.optional)
        if self.theme == "na" and "is.na" in self.source.calls and self.random.random() < 0.3:
            return like.replace([None]) if not parameter.optional else given
        return like.replace([self._scalar(like, parameter)])

    def _overshoots(self, *values: Value | None) -> bool:
        return any(n > self.shortest for value in values if value for n in value.numbers())

    def _value(self, like: Value, *, resize: bool = True) -> Value:
        if like.type == "frame":
            keep = like.flavour == "row names"
            columns = [self._value(column, resize=not keep) for column in like.items]
            return like.replace([like.items[0], *columns[1:]] if keep else columns)
        if like.type == "list":
            return like.replace(self._value(item, resize=len(item) > 1) for item in like.items)
        if not like.items:
            return like
        if like.dim:
            height, width = like.dim
            fixed = height == width or (like.dimnames and like.dimnames[0])
            rows = list(range(height)) if fixed else self._rows(height)
            cells = [j * height + i for j in range(width) for i in rows]
            return like.replace(self._items(like, cells), dim=(len(rows), width))
        if like.names and self.theme in ("rows", "like"):  # so that a name is not read as a place
            order = self.random.sample(range(len(like)), len(like))
            return like.replace(
                (like.items[i] for i in order), names=[like.names[i] for i in order]
            )
        rows = self._rows(len(like)) if resize and not like.names else list(range(len(like)))
        return like.replace(self._items(like, rows))

    def _rows(self, length: int) -> list[int]:
        if length not in self.rows:
            # R quietly recycles a length that divides another, which no one means to translate.
            size = self.random.choice((3, 4, 5, 7) if self.theme == "unequal" else LENGTHS)
            size = self.random.choice((1, size)) if self.theme == "halves" else size
            limits = [int(n) for n in self.source.numbers if LENGTHS[-1] <= n <= 200]
            if self.theme == "edges" and limits and self.source.uses("length|nrow|n"):
                size = self.random.choice(limits) + self.random.choice((0, 1))
            size += 2 * (self.theme == "na")  # so that two values are known
            self.rows[length] = self.random.choices(range(length), k=size)
            self.shortest = min(self.shortest, size)
        return self.rows[length]

    def _items(self, like: Value, rows: list[int]) -> list[Any]:
        known = [item for item in like.items if item is not None and item == item]
        if self.theme == "rows" or not known:
            return [like.items[row] for row in rows]
        items = [self.draws.item(like, known) for _ in rows]
        if self.theme == "ties":
            items = self.random.choices(items[:2], k=len(items))
        if self.theme == "na" and self.random.random() < 0.7:
            for _ in range((len(items) > 2) + len(items) // 5):
                items[self.random.randrange(len(items))] = None
        return items

    def _scalar(self, like: Value, parameter: Parameter) -> Any:
        random, model = self.random, like.items[0]
        if model is None or (like.type == "double" and not isfinite(model)):
            return model
        if like.type == "character" and parameter.optional:
            return random.choice([model, *self.draws.words()]) if WORDY.fullmatch(model) else model
        if like.type not in ("double", "integer"):
            return self.draws.item(like, [model])
        if parameter.counts:
            if model < 0 or model % 1:
                return model
            lengths = (len(vector) for vector in self._vectors() if len(vector) > 1)
            fits = parameter.indexes and model <= min(lengths, default=0)
            most = min(int(model) + 3, self.shortest) if fits else 2 * int(model) + 3
            least = min(int(model), self.source.uses(ZERO_SHY))
            return type(model)(random.randint(least, max(most, 1)))
        if self.theme in ("halves", "edges") and not parameter.optional:
            return self.draws.item(like, [model, 2])
        factor = random.choice(
            (0, -1, 0.1, 0.1, 0.5, 1, 1.5, 2, 3, 10, 10, 100, 1e4 if model < 0.01 else 5)
        )
        number = float(f"{model * factor:.3g}") if model else random.choice((1, -2, 0.5, 10))
        return type(model)(round(number) if model and model % 1 == 0 else number + 0.0)

    def _vectors(self) -> Iterator[Value]:
        return (vector for value in self.example.values() for vector in value.vectors())
