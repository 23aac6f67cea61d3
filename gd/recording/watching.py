"""What R's watchers report: the places that they watch in the source, and what each reached."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gd.values.codec import Data

# The marks of live_r/R/watch.R.
FALSE, TRUE, MISSING, EQUAL, JUST_BELOW, JUST_ABOVE, INEXACT_HALF, ACCIDENT, FULL_TIE = range(1, 10)
# The outcomes that each kind of site should have had, and how to say that one never came.
OUTCOMES = {
    "test": {TRUE: "is never true", FALSE: "is never false"},
    "order": {TRUE: "is never true", FALSE: "is never false", EQUAL: "never meets a tie"},
    "bound": {TRUE: "never takes its second value", FALSE: "never takes its first value"},
    "edge": {EQUAL: "never meets an edge"},
    "rank": {EQUAL: "never meets a tie"},
}


class Site(Data):
    """A place in the source that is watched."""

    kind: str  # one of OUTCOMES, "join" (of tests), "split" (of a text), "gap" or "accident"
    code: str
    statement: int = 0  # of a script, from 1


class Mark(NamedTuple):
    site: int  # from 1
    edge: int  # which of the breaks of a `cut`, or of a model's accidents
    what: int


def marks_of(codes: Iterable[int]) -> frozenset[Mark]:
    return frozenset(Mark(code // 1000, code % 1000 // 10, code % 10) for code in codes)


def sides_of(numbers: Sequence[float]) -> dict[int, tuple[float, float]]:
    """Two unequal numbers that met at each site, from R's list of a site, one, the other, ..."""
    return {
        int(numbers[at]): (numbers[at + 1], numbers[at + 2]) for at in range(0, len(numbers), 3)
    }


def tied_sites(marks: Iterable[Mark]) -> set[int]:
    return {mark.site for mark in marks if mark.what == EQUAL}


def has_tie(marks: frozenset[Mark]) -> bool:
    return any(mark.what in (EQUAL, INEXACT_HALF) for mark in marks)


def unreached(sites: Iterable[tuple[int, Site]], marks: Iterable[Mark]) -> list[str]:
    """The outcomes of some numbered sites that no mark shows, in words."""
    reached = {(mark.site, mark.what) for mark in marks}

    def missed(number: int, site: Site) -> Iterator[str]:
        outcomes = OUTCOMES.get(site.kind, {})
        if TRUE in outcomes and reached.isdisjoint([(number, TRUE), (number, FALSE)]):
            yield "is never run"
        else:
            yield from (text for what, text in outcomes.items() if (number, what) not in reached)

    found = (f"`{site.code}` {text}" for number, site in sites for text in missed(number, site))
    return list(dict.fromkeys(found))
