"""What R code does with its inputs: each call, and which inputs and constants reach it."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from gd.recording.inputs.vocabulary import GAP_LEAVING, ITEM_BY_ITEM, OF_MANY

Constant = float | str
ANY_TABLE = "*"  # what n() counts
ROUNDED_TWICE = "twice"  # among the calls that made a value: arithmetic on a quotient
MOST_CONSTANTS = 200


class Flow(NamedTuple):
    """Where a value comes from. The names are of inputs and of columns."""

    near: frozenset[str] = frozenset()  # it has their sign and size
    far: frozenset[str] = frozenset()  # it depends on them in any way
    lengths: frozenset[str] = frozenset()  # it counts them
    constants: tuple[Constant, ...] = ()
    through: frozenset[str] = frozenset()  # the calls that made it
    homes: frozenset[tuple[str, str]] = frozenset()  # each column, with each input that may hold it

    @property
    def has_own_gaps(self) -> bool:
        """Whether it may be missing where no input is."""
        return any(re.fullmatch(GAP_LEAVING, call) for call in self.through)

    def numbers(self) -> list[float]:
        return [c for c in self.constants if not isinstance(c, str)]

    def texts(self) -> list[str]:
        return [c for c in self.constants if isinstance(c, str)]


class Use(NamedTuple):
    call: str
    args: list[Flow]
    labels: list[str]


class Meeting(NamedTuple):
    """A call that a value reaches, as its argument number `at`."""

    use: Use
    at: int

    @property
    def others(self) -> Flow:
        return merged(arg for i, arg in enumerate(self.use.args) if i != self.at)


@dataclass
class Source:
    uses: list[Use] = field(default_factory=list)
    # Every name, label and call in it, and any of NULL, NA, NaN and Inf that it writes.
    names: set[str] = field(default_factory=set)
    spelled: set[str] = field(default_factory=set)  # the texts in any of the lesson's functions
    _matches: dict[str, set[str]] = field(default_factory=dict)  # names, by pattern

    @cached_property
    def everything(self) -> Flow:
        """All that reaches any call."""
        return merged((arg for use in self.uses for arg in use.args), most=None)

    def mentions(self, pattern: str) -> bool:
        return bool(self._matching(pattern))

    def calls(self, pattern: str) -> Iterator[Use]:
        names = self._matching(pattern)
        return (use for use in self.uses if use.call in names)

    def _matching(self, pattern: str) -> set[str]:
        if pattern not in self._matches:
            self._matches[pattern] = set(filter(re.compile(pattern).fullmatch, self.names))
        return self._matches[pattern]

    def meetings(self, names: Collection[str], calls: str, how: str = "far") -> list[Meeting]:
        """The calls that match a pattern and that any of `names` reaches, by a field of `Flow`."""
        return [
            Meeting(use, at)
            for use in self.calls(calls)
            for at, arg in enumerate(use.args)
            if not getattr(arg, how).isdisjoint(names)
        ]

    def takes_many(self, names: Collection[str]) -> bool:
        """Whether an input is all that is added up, sorted, gone through or looked in."""
        gathered = [
            use.args[0]
            for use, at in self.meetings(names, OF_MANY)
            if not (at or use.labels[0] or "" in use.labels[1:])
        ]
        searched = [use.args[at] for use, at in self.meetings(names, "%in%") if at]
        return any(
            len(arg.far) == 1 and all(re.fullmatch(ITEM_BY_ITEM, call) for call in arg.through)
            for arg in gathered + searched
        )


def merged(flows: Iterable[Flow], most: int | None = MOST_CONSTANTS) -> Flow:
    near, far, lengths, constants, through, homes = zip(Flow(), *flows, strict=True)
    distinct = tuple(dict.fromkeys(c for some in constants for c in some))
    union = frozenset[str]().union
    names = union(*near), union(*far), union(*lengths)
    return Flow(*names, distinct[:most], union(*through), frozenset().union(*homes))
