"""New calls in the image of a lesson's own: other sizes and values, each within its kind."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import cycle
from math import isfinite
from random import Random
from typing import Any

from gd.parity.golden import Args, Parameter
from gd.parity.values import CONTAINERS, Value

LENGTHS = (1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 12, 21)
THEMES = (
    "like", "small", "na", "signs", "ties", "rows", "unequal", "edges", "words", "zeros",
    "halves", "na", "large", "like", "tiny", "halves",
)  # fmt: skip
# Dictionary order and Python's order disagree on these.
WORDS = ("acordo", "Óbito", "Tutela", "ética", "Multa", "zona", "Ação", "dano")
ROUNDERS = {"round", "signif", "floor", "ceiling", "trunc"}
NA_WORDS = {
    "is.na",
    "anyNA",
    "na.rm",
    "na.omit",
    "complete.cases",
    "useNA",
    "addNA",
    "exclude",
    "coalesce",
    "drop_na",
    "replace_na",
}
DATE_FORMATS = {r"\d{4}-\d\d-\d\d": "%Y-%m-%d", r"\d\d/\d\d/\d{4}": "%d/%m/%Y"}
MONEY = re.compile(r"\d{1,3}(?:\.\d{3})*,\d\d(?!\d)")
WORDY = re.compile(r"[^\W\d]+(?:[ -][^\W\d]+)*")


@dataclass(frozen=True)
class Source:
    """What a function's R source says about its inputs."""

    parameters: list[Parameter]
    calls: list[str] = field(default_factory=list)
    numbers: list[float] = field(default_factory=list)
    strings: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)

    @property
    def minds_na(self) -> bool:
        return bool(NA_WORDS & {*self.calls, *self.labels})


def vary(examples: Sequence[Args], source: Source, seed: str) -> Iterator[tuple[str, Args]]:
    """Endless (theme, arguments) pairs, the same for the same seed."""
    random = Random(seed)
    themes = [t for t in THEMES if t != "halves" or ROUNDERS & set(source.calls)]
    for theme in cycle(themes):
        yield theme, _Call(random, theme, examples, source).arguments()


def with_tie(args: Args, source: Source, sides: Sequence[float]) -> Iterator[Args]:
    """Calls in which an input that was one side of a comparison takes the other side's value."""
    for parameter in source.parameters:
        value = args.get(parameter.name, parameter.default)
        if value is None or value.type != "double" or parameter.counts or sides[0] == sides[1]:
            continue
        for this, other in (sides, sides[::-1]):
            if value.items[:1] == (this,) and other is not None and isfinite(other):
                yield args | {parameter.name: value.replace((other, *value.items[1:]))}


class _Call:
    def __init__(self, random: Random, theme: str, examples: Sequence[Args], source: Source):
        self.random, self.theme, self.examples, self.source = random, theme, examples, source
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
        rows = self._rows(len(like)) if resize and not like.names else list(range(len(like)))
        return like.replace(self._items(like, rows))

    def _rows(self, length: int) -> list[int]:
        if length not in self.rows:
            # R quietly recycles a length that divides another, which no one means to translate.
            size = self.random.choice((3, 4, 5, 7) if self.theme == "unequal" else LENGTHS)
            size = self.random.choice((1, size)) if self.theme == "halves" else size
            size += 2 * (self.theme == "na")  # so that two values are known
            self.rows[length] = self.random.choices(range(length), k=size)
            self.shortest = min(self.shortest, size)
        return self.rows[length]

    def _items(self, like: Value, rows: list[int]) -> list[Any]:
        known = [item for item in like.items if item is not None and item == item]
        if self.theme == "rows" or not known:
            return [like.items[row] for row in rows]
        items = [self._item(like, known) for _ in rows]
        if self.theme == "ties":
            items = self.random.choices(items[:2], k=len(items))
        if self.theme == "na" and self.random.random() < 0.7:
            for _ in range((len(items) > 2) + len(items) // 5):
                items[self.random.randrange(len(items))] = None
        return items

    def _item(self, like: Value, known: list[Any]) -> Any:
        model = self.random.choice(known)
        match like.type:
            case "logical":
                return self.random.random() < 0.5
            case "factor":
                return self.random.choice(like.levels or known)
            case "date":
                return self._date(
                    date.fromisoformat(model), date.fromisoformat(known[0])
                ).isoformat()
            case "character":
                return self._text(model)
        if set(known) == {0, 1} or not isfinite(model):
            return model
        number = self._number([n for n in known if isfinite(n)])
        return max(-(10**9), min(round(number), 10**9)) if like.type == "integer" else float(number)

    def _number(self, known: list[float]) -> float:
        random, low, high = self.random, min(known), max(known)
        digits = next((d for d in range(4) if all(round(n, d) == n for n in known)), 4)
        like = random.uniform(low, high) if low < high else low * random.uniform(0.5, 2)
        like = round(like, digits) if digits < 4 else float(f"{like:.4g}")
        match self.theme:
            case "small":
                return random.randint(1, 6)
            case "signs":
                return float(f"{like * random.uniform(-1, 1):.3g}")
            case "zeros":
                return random.choice((0, 0, like))
            case "large":
                return round(like * 1000, 2)
            case "tiny":
                return float(f"{like / (max(high, -low) or 1):.2g}")
            case "halves":
                places = random.choice(
                    [0, 1, 2, *(n for n in self.source.numbers if n in (1, 2, 3, 4))]
                )
                return float(f"{random.randrange(random.choice((10, 300)))}5e-{int(places) + 1}")
            case "edges" if self.source.numbers:
                return random.choice(self.source.numbers) + random.choice((0, 0, 0, 1, -1))
        return like

    def _scalar(self, like: Value, parameter: Parameter) -> Any:
        random, model = self.random, like.items[0]
        if model is None or (like.type == "double" and not isfinite(model)):
            return model
        if like.type == "character" and parameter.optional:
            return random.choice([model, *self._words()]) if WORDY.fullmatch(model) else model
        if like.type not in ("double", "integer"):
            return self._item(like, [model])
        if parameter.counts:
            if model < 0 or model % 1:
                return model
            lengths = (len(vector) for vector in self._vectors() if len(vector) > 1)
            fits = parameter.indexes and model <= min(lengths, default=0)
            most = min(int(model) + 3, self.shortest) if fits else 2 * int(model) + 3
            return type(model)(random.randint(min(int(model), 1), max(most, 1)))
        if self.theme in ("halves", "edges") and not parameter.optional:
            return self._item(like, [model, 2])
        factor = random.choice(
            (0, -1, 0.1, 0.1, 0.5, 1, 1.5, 2, 3, 10, 10, 100, 1e4 if model < 0.01 else 5)
        )
        number = float(f"{model * factor:.3g}") if model else random.choice((1, -2, 0.5, 10))
        return type(model)(round(number) if model and model % 1 == 0 else number + 0.0)

    def _vectors(self) -> Iterator[Value]:
        return (vector for value in self.example.values() for vector in value.vectors())

    def _date(self, model: date, first: date) -> date:
        if (
            self.theme == "edges"
        ):  # gaps of just the sizes that the source names, from a month's end
            gaps = [0, 1, *(n for n in self.source.numbers if abs(n) < 5000)]
            start = self.random.choice((date(2024, 2, 29), date(2023, 12, 31), first, first, first))
            return start + timedelta(int(self.random.choice(gaps)))
        reach = 10 if self.theme in ("small", "tiny") else 400
        return (
            model + timedelta(self.random.randint(-reach, reach))
            if 3 < model.year < 9997
            else model
        )

    def _text(self, model: str) -> str:
        for pattern, spelling in DATE_FORMATS.items():
            if re.fullmatch(pattern, model):
                try:
                    day = datetime.strptime(model, spelling).date()
                except ValueError:
                    return model
                return self._date(day, day).strftime(spelling)
        if MONEY.search(model):
            amount = self.random.randrange(10 ** self.random.randint(2, 10)) / 100
            return MONEY.sub(f"{amount:,.2f}".translate(str.maketrans(",.", ".,")), model)
        if re.search(r"\d", model):
            # A leading zero stays a zero, and no new one appears.
            return re.sub(r"(?<=\d)\d|[1-9]", lambda _: self.random.choice("123456789"), model)
        if WORDY.fullmatch(model.strip()) and self.theme in ("words", "large"):
            return model.replace(model.strip(), self.random.choice(WORDS))
        if WORDY.fullmatch(model) and self.theme == "edges":
            return self.random.choice([model, *self._words()])
        return model

    def _words(self) -> list[str]:
        return [text for text in self.source.strings if WORDY.fullmatch(text)]
