"""Draw a call's arguments inside a domain, or one step beyond it."""

from collections.abc import Iterator, Sequence
from random import Random

from gd.recording.inputs import breaches
from gd.recording.inputs.domain import NUMERIC, Domain, fits, keeps_bounds
from gd.recording.inputs.drawing import Drawing
from gd.recording.inputs.draws import Days, Numbers
from gd.recording.inputs.members import widened, with_other_members
from gd.recording.inputs.slots import (
    first_values,
    with_slot,
)
from gd.recording.inputs.survey import slots_of, spare_columns
from gd.recording.inputs.texts import Texts
from gd.recording.inputs.uses import ANY_TABLE, Source, merged
from gd.recording.inputs.vocabulary import COMPARING, SQUARING
from gd.suites.cases import Args
from gd.values.value import CONTAINERS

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
            args = Drawing(self, length).arguments()
            if fits(args, self.domain):
                return args
        return self.random.choice(self.examples)

    def near(self, args: Args) -> Args:
        """The same arguments, but for one slot or one item."""
        values = first_values(args)
        names = [n for n, v in values.items() if v.items and v.type not in CONTAINERS]
        for _ in range(TRIES if names else 0):
            name = self.random.choice(names)
            call = Drawing(self, None)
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
        if what == "columns" and slot in args and args[slot].dim:
            is_square = "symmetric" in self.domain[slot].flags or self.slots[slot].meets(SQUARING)
            return args | {slot: widened(args[slot], bool(is_square), self.random)}
        if what == "columns":
            members = self.slots[slot].members
            return with_other_members(args, members, self.random) if members else None
        divisor = self._in_a_divisor_with(slot) if what == "zero" and not alone else []
        if divisor and self.random.random() < 0.5:
            found = breaches.all_zero(args, divisor)
        else:
            found = breaches.breached(args, slot, self.domain[slot], what, self.random)
        if found and what == "repeat" and not self.slots[slot].is_column:
            found = self._seeking_the_repeat(found, slot)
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

    def _seeking_the_repeat(self, args: Args, slot: str) -> Args:
        """With the repeated item as each lone value that R looks for among the others."""
        items, tests = first_values(args)[slot].items, self.slots[slot].meets("==", "near")
        for name in (name for test in tests for name in test.others.near if name in args):
            if self.slots[name].is_lone and args[name].type == first_values(args)[slot].type:
                args = args | {name: args[name].replace([max(items, key=items.count)])}
        return args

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
