"""Draw numbers and days in the image of the examples, and at the edges that the source names."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from random import Random

from gd.recording.inputs.domain import Kind
from gd.recording.inputs.profiles import Slot
from gd.recording.inputs.slots import day_of, yearly_days
from gd.recording.inputs.vocabulary import CALENDAR, COMPARING
from gd.values.value import Value

Style = Callable[[], float]
TRIES = 12
SMALL = (1, 1, 2, 2, 2, 3, 3, 4, 5, 6)
LARGEST_INTEGER = 10**9
FIRST_DAY, LAST_DAY = date(1900, 1, 1).toordinal(), date(2100, 1, 1).toordinal()


class Numbers:
    """Numbers for one slot. `peers` are those drawn for the slots that it is compared with."""

    def __init__(self, slot: Slot, kind: Kind, model: Value, random: Random) -> None:
        self.kind, self.random, self.is_lone = kind, random, slot.is_lone
        # The inputs of one example go together: its rate suits its amounts, and not another's.
        own = [n for n in model.numbers() if math.isfinite(n)]
        self.seen = own if any(own) else [n for n in slot.items if math.isfinite(n)]
        self.low, self.high = min(self.seen), max(self.seen)
        self.size = max(-self.low, self.high)
        self.digits = next((d for d in range(5) if all(round(n, d) == n for n in self.seen)), 15)
        if kind.sort == "numbers":
            self.digits = max(self.digits, 2)
        bounds = [n for n in (kind.at_least, kind.above, kind.at_most, kind.below) if n is not None]
        near = [n for m in slot.meets(COMPARING, "near") for n in m.others.numbers()]
        far = [n for m in slot.meets(f"{COMPARING}|[-*/]|%[%/]%?") for n in m.others.numbers()]
        self.edges = [*near, *near, *far, *(bounds if not slot.is_years else ())]
        self.reach = max([self.size, *(abs(n) for n in near if abs(n) < 1000 * self.size)]) or 1
        if "a size" in kind.flags:
            self.reach = max(self.reach, (kind.at_most or 0) / 1.5)
        # To a function that takes its digits or its divisors, a larger number is a longer input.
        self.is_taken_apart = any(not meeting.at for meeting in slot.meets("%%"))
        self.is_taken_apart &= slot.is_lone and slot.source.mentions("while|repeat")
        self.rounds = bool(slot.meets("round|signif"))
        pairs = (m.others.far & slot.names for m in slot.meets("[-/]"))
        self.is_set_against_itself = slot.is_column and (any(pairs) or bool(slot.meets("diff")))
        self.peers: Sequence[float] = ()

    def style(self, *, plain: bool = False) -> Style:
        """A way to draw the items of one vector. A plain one gives small numbers."""
        styles: list[Style] = [self._alike, self._alike, self._example, self._small, self._edge]
        styles += [self._edge, self._spread, self._rescaled(), self._round]
        if self.rounds and self.kind.sort == "numbers":
            styles.append(self._half)
        if self.is_set_against_itself:
            styles += [self._clustered()] * 3
        chosen = self._small if plain and not self.is_lone else self.random.choice(styles)
        signed = self.kind.admits(-1) and self.random.random() < 0.4

        def draw() -> float:
            for attempt in range(TRIES):
                mixed = attempt > 2 or (not plain and self.random.random() < 0.2)
                number = (self.random.choice(styles[:5]) if mixed else chosen)()
                if signed and self.random.random() < 0.5:
                    number = -number
                if self.random.random() < 0.04:
                    number = 0
                number = round(number) if self.kind.sort == "whole numbers" else number
                if self.kind.admits(number) and abs(number) <= max(LARGEST_INTEGER, self.size):
                    return number + 0.0  # never a negative zero
            return self._within_bounds()

        return draw

    def _within_bounds(self) -> float:
        kind = self.kind
        low = next((n for n in (kind.at_least, kind.above) if n is not None), None)
        high = next((n for n in (kind.at_most, kind.below) if n is not None), None)
        if low is None:
            low = self.low if high is None else high - self.reach
        number = self.random.uniform(low, low + self.reach if high is None else high)
        return float(round(number)) if kind.sort == "whole numbers" else self._tidy(number)

    def _tidy(self, number: float) -> float:
        if self.digits < 15 and abs(number) >= 10.0 ** (1 - self.digits):
            return float(round(number, self.digits))
        return float(f"{number:.{2 if self.digits < 15 else 5}g}")

    def _example(self) -> float:
        return float(self.random.choice(self.seen))

    def _alike(self) -> float:
        if self.low == self.high:
            return self._tidy((self.low or self._peer() or 10) * self.random.uniform(0.2, 2))
        margin = (self.high - self.low) / 3
        return self._tidy(self.random.uniform(self.low - margin, self.high + margin))

    def _peer(self) -> float:
        return self.random.choice(self.peers) * self.random.random() if self.peers else 0

    def _spread(self) -> float:
        return self._tidy(self.random.uniform(0, 1.5 * self.reach))

    def _small(self) -> float:
        unit = 10.0 ** math.floor(math.log10(self.size)) if 0 < self.size < 1 else 1
        return self._tidy(self.random.choice(SMALL) * unit)

    def _edge(self) -> float:
        edges = self.random.choice([e for e in (self.edges, self.peers) if e] or [self.seen])
        step = 10.0 ** -min(self.digits, 4)
        return round(self.random.choice(edges) + self.random.choice((0, 0, 0, step, -step)), 12)

    def _powers(self) -> tuple[int, int]:
        """How many times ten smaller, and larger, a number can be and still be of this kind."""
        if 0 < self.size < 0.05:  # a rate or a threshold
            return -6, 2
        if self.is_taken_apart:
            return -2, 3
        if self.size >= 100:  # an amount
            return -2, 2
        return -2, 1 if self.size < 10 else 0

    def _rescaled(self) -> Style:
        scale = 10.0 ** self.random.uniform(*self._powers())
        return lambda: self._tidy(self._alike() * scale)

    def _clustered(self) -> Style:
        """Within a few per cent of each other, as one year's figure is of the last."""
        centre = self._example()
        return lambda: self._tidy(centre * self.random.uniform(0.88, 1.12))

    def _round(self) -> float:
        power = math.ceil(math.log10(self.reach)) + self.random.randint(-2, self._powers()[1])
        return float(f"{self.random.choice((1, 1, 2, 5))}e{power}")

    def _half(self) -> float:
        fraction = self.random.choice((0.5, 0.5, 0.25, 0.125, 0.05, 0.15, 0.45, 0.005))
        return round(math.floor(self._alike()) * self.random.choice((0, 1)) + fraction, 3)


class Days:
    """Days for one slot. `peers` are those already drawn for the call."""

    def __init__(self, slot: Slot, random: Random) -> None:
        self.random = random
        self.seen = [day for day in map(day_of, slot.items) if day]
        self.has_clock = any(len(text) > 10 for text in slot.items)
        everything = slot.source.everything
        self.spans = [int(n) for n in everything.numbers() if 1 < abs(n) < 40000 and n % 1 == 0]
        self.named = [day for day in map(day_of, everything.texts()) if day]
        self.yearly = [(2, 29), (2, 28), (12, 31), (1, 1), (1, 31), (3, 31), (8, 31), (4, 30)]
        self.reads_calendar = bool(slot.meets(rf"{CALENDAR}|as\.POSIXlt"))
        self.adds_months = slot.source.mentions("%m[-+]%|months|.*rollback")
        self.yearly += [*yearly_days(everything.texts()), *slot.named_days()] * 3
        self.peers: Sequence[float] = ()

    def style(self, *, plain: bool = False) -> Style:
        styles = [self._alike, self._close, self._close, self._special, self._apart, self._apart]
        styles += [self._anniversary] * 2 if self.reads_calendar and self.peers else []
        styles += [self._month_end] * 2 if self.adds_months else []
        chosen = self.random.choice(styles)

        def draw() -> float:
            day = math.floor(
                (chosen if self.random.random() < 0.7 else self.random.choice(styles))()
            )
            day = day if FIRST_DAY < day < LAST_DAY else math.floor(self.seen[0])
            minutes = self.random.choice(
                (self.random.randrange(1440), 60 * self.random.randrange(24))
            )
            return day + minutes / 1440 if self.has_clock else day

        return draw

    def _anchor(self) -> float:
        return self.random.choice(self.peers or self.seen)

    def _alike(self) -> float:
        margin = self.random.choice((30, 400, 1500))
        return self.random.uniform(min(self.seen) - margin, max(self.seen) + margin)

    def _close(self) -> float:
        reach = self.random.choice((1, 7, 30))
        return self._anchor() + self.random.randint(-reach, reach)

    def _special(self) -> float:
        """The end of a month or a year, or about a day that the source names."""
        slip = self.random.choice((0, 0, 0, 1, -1, -self.random.randrange(15)))
        if self.named and self.random.random() < 0.5:
            return self.random.choice(self.named) + slip
        year = date.fromordinal(int(self._alike())).year
        for near_year in (year, year - year % 4):
            with suppress(ValueError):
                return date(near_year, *self.random.choice(self.yearly)).toordinal() + slip
        return self._alike()

    def _anniversary(self) -> float:
        start = date.fromordinal(int(self._anchor()))
        year = min(max(start.year + self.random.randint(-25, 25), 1), date.max.year)
        slip = self.random.choice((0, 0, 1, -1))
        return date(year, start.month, 1).toordinal() + start.day - 1 + slip

    def _month_end(self) -> float:
        first = date.fromordinal(int(self._alike())).replace(day=1)
        return first.toordinal() - self.random.choice((1, 1, 2))

    def _apart(self) -> float:
        """As many days, months or years from another day as the source names."""
        start = date.fromordinal(int(self._anchor()))
        count = self.random.choice([1, *self.spans]) * self.random.choice((1, -1))
        slip = self.random.choice((0, 0, 0, 1, -1, self.random.randint(-20, 20)))
        months = self.random.choice((0, 0, 1, 12, 12)) * count if abs(count) < 120 else 0
        if not months:
            return start.toordinal() + count + slip
        year, month = divmod(12 * start.year + start.month - 1 + months, 12)
        return date(max(year, 1), month + 1, 1).toordinal() + start.day - 1 + slip
