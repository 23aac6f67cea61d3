"""Vary the data and the numbers that a script types in, within their domain."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from random import Random

from gd.recording.inputs.domain import Domain, Kind, fits, parsed, written
from gd.recording.inputs.inference import infer
from gd.recording.inputs.slots import first_values, slots, with_slot
from gd.recording.inputs.source import read_source
from gd.recording.inputs.steering import towards_tie
from gd.recording.inputs.uses import Source
from gd.recording.inputs.variation import Variation
from gd.recording.scripts.replay import Replayer
from gd.recording.scripts.rows import cell_for
from gd.suites.cases import Args

NUMBERS = ("double", "integer", "date")
BREAKS = {"cut", "findInterval", "hist", "quantile", "seq", "confint"}  # take limits, not data
TRIES = 10
FEW = 5  # values; beside longer data, they are weights or the like
MOST_BEYOND = 3


def is_data(replayer: Replayer, name: str, required: list[str]) -> bool:
    """Whether a typed value is an input, and not a label, a limit or something to look up."""
    value, variable = replayer.given.inputs[name], replayer.specs[name].r or name
    if value.type in ("null", "other", "list") or (len(value) == 1 and value.type != "frame"):
        return value.type in NUMBERS
    behind = map(replayer.inputs_behind, required)
    if not any(name in inputs and not replayer.tables.keys() & set(inputs) for inputs in behind):
        return False
    others = [v for n, v in replayer.given.inputs.items() if n != name and v.type in NUMBERS]
    if value.type == "character" and len(set(value.items)) == len(value):
        return len(value) > 3 and any(len(other) == len(value) for other in others)
    rising = (
        value.type in NUMBERS
        and None not in value.items
        and list(value.items) == sorted({*value.items})
    )
    beside = {word for said in replayer.words if variable in said.names for word in said.names}
    return not (rising and len(value) < 8 and beside & BREAKS)


def _inferred(given: Args, source: Source) -> Domain:
    """With no new level, name or size: a script may list those that its data has."""
    domain = infer([given], source)
    for inferred in domain.values():
        inferred.flags -= {"any names", "any square"}
    for slot, value in first_values(given).items():
        kind = domain.get(slot)
        if kind and "other labels too" in kind.flags and len({*value.items}) < len(value):
            kind.flags.remove("other labels too")
            kind.codes = list(dict.fromkeys(value.known()))
    return domain


def _keeping_keys(variation: Variation) -> Domain:
    """Its domain, with every length, label and date as given."""
    domain = {}
    for name, kind in variation.domain.items():
        is_key = kind.sort == "labels" or (
            name in variation.slots and variation.slots[name].is_a_step
        )
        domain[name] = Kind("as given") if is_key else replace(kind, fewest=None, most=None)
    return domain


class TypedInputs:
    def __init__(self, replayer: Replayer, random: Random) -> None:
        self.random = random
        specs = {name: spec for name, spec in replayer.specs.items() if spec.kind == "typed"}
        self.given = {name: replayer.given.inputs[name] for name in specs}
        source = read_source(replayer.r, replayer.script, [s.r or n for n, s in specs.items()])
        self.source = source
        texts = {slot: text for spec in specs.values() for slot, text in spec.domain.items()}
        self.domain = parsed(texts, _inferred(self.given, source), "the script") if specs else {}
        self._variation = Variation([self.given], self.domain, source, random)
        self._keyed = Variation([self.given], _keeping_keys(self._variation), source, random)
        heights = {name: value.height for name, value in self.given.items()}
        least = min(FEW + 1, max([2, *heights.values()]))
        self.data = [name for name in self.given if heights[name] >= least]
        # A script may spell out a number, or a few weights, that R names: each is varied by itself.
        self._numbers = cycle([name for name in self.given if name not in self.data])
        self._has_numbers = len(self.data) < len(self.given)
        self._length = max((self.given[name].height for name in self.data), default=0)
        numbers = replayer.numbers
        self._edges = sorted(n for n in numbers if n.is_integer())
        self._counted_on = self._length in numbers or self._length - 1 in numbers

    def domains(self) -> dict[str, dict[str, str]]:
        """Each input's slots, in the terms of suite.toml; no real data comes in their place."""
        terms = {s: text.partition("; beyond:")[0] for s, text in written(self.domain).items()}
        return {
            n: {s: terms[s] for s, _ in slots({n: v}) if s in terms} for n, v in self.given.items()
        }

    def inside(self, *, with_number: bool, length: int = 0) -> Args:
        """Other data, about as long as the given unless a `length` is asked for."""
        number = next(self._numbers) if self._has_numbers and with_number else ""
        if not length:
            length = self._length + (0 if self._counted_on else self.random.randint(-1, 6))
        for _ in range(TRIES if number or self.data else 0):
            drawn = self._variation.inside(length or None)
            chosen = {name: drawn[name] for name in self.data if name in drawn}
            if number and self.given[number].height > 1:
                drawn = self._variation.inside(self.given[number].height)
            chosen |= {number: drawn[number]} if number in drawn else {}
            if fits(self.given | chosen, self.domain):
                return chosen
        return {}

    def remeasured(self) -> Args:
        """The given keys with other amounts: a table with each year of each court stays whole."""
        drawn = self._keyed.inside() if self.data else {}
        chosen = {name: drawn[name] for name in self.data if name in drawn}
        return chosen if fits(self.given | chosen, self.domain) else {}

    def round_numbers(self) -> Args:
        """Other data, in halves where its domain allows: those tie often, and exactly."""
        drawn = self.remeasured() if self.random.random() < 0.5 else self.inside(with_number=False)
        for slot, value in first_values(drawn).items():
            if value.type == "double":
                halves = (n and (round(2 * n) / 2 if math.isfinite(n) else n) for n in value.items)
                coarse = with_slot(drawn, slot, value.replace(halves))
                is_fine = max(map(abs, value.numbers()), default=0) < 2
                drawn = coarse if not is_fine and fits(self.given | coarse, self.domain) else drawn
        return drawn

    def towards_tie(self, args: Args, sides: tuple[float, float]) -> list[Args]:
        """The inputs, each time with one typed item moved so as to make two sides equal."""
        typed = {name: args[name] for name in self.data if name in args}
        moved = towards_tie(typed, sides, self.domain, self.random)
        return [args | new for new in moved if fits(self.given | new, self.domain)]

    def at_edges(self, args: Args) -> Args:
        """With a row for each of the script's numbers, held by every vector that spans it.

        A mean or a weighted sum of that row is then on the edge too.
        """
        vectors = {n: v for n, v in args.items() if n in self.data and v.type in NUMBERS[:2]}
        rows = min(map(len, vectors.values()), default=0)
        edges = self.random.sample(self._edges, min(len(self._edges), rows))
        moved = dict(args)
        for name, vector in vectors.items():
            known, items = list(self.given[name].numbers()), list(vector.items)
            for row, edge in enumerate(edges):
                if min(known, default=math.inf) <= edge <= max(known, default=0):
                    items[row] = cell_for(edge, vector)
            moved[name] = vector.replace(items)
        return moved if fits(self.given | {n: moved[n] for n in vectors}, self.domain) else args

    def tiny(self, length: int) -> Args:
        short = self._length > length and not self._counted_on
        return self.inside(with_number=False, length=length) if short else {}

    def beyond(self) -> Iterator[tuple[str, Args]]:
        """Data with what real data brings, each with the key of the message that says what."""
        wanted = [b for b in self._variation.breaches() if b[0].partition(".")[0] in self.data]
        for slot, what in wanted[:MOST_BEYOND]:
            if args := self._variation.breach(slot, what):
                yield f"beyond-{what}", {name: args[name] for name in self.data if name in args}
