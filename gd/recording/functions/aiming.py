"""Aim calls at the edges of a function's comparisons, from what earlier calls showed of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from gd.recording.functions.finds import Find
from gd.recording.functions.subject import Subject
from gd.recording.inputs import steering
from gd.recording.inputs.vocabulary import OPAQUE
from gd.recording.watching import tied_sites
from gd.suites.cases import Args

EACH_SITE = 12  # lines that are followed to its edge


class Shot(NamedTuple):
    """A call to try; the find that it was made from, and the site at whose edge it should lie."""

    args: Args
    parent: Find | None = None
    site: int = 0


class _Line(NamedTuple):
    """How the gap at a site moved when one item of a find did."""

    parent: Find
    change: steering.Change
    gaps: tuple[float, float]


class Aiming:
    def __init__(self, subject: Subject, random: Random) -> None:
        self.subject, self.random = subject, random
        self._ties: Counter[int] = Counter()  # by site, as are all of these
        self._steered: Counter[int] = Counter()
        self._followed: Counter[int] = Counter()
        self._unsteered: dict[int, list[Find]] = defaultdict(list)
        self._lines: dict[int, list[_Line]] = defaultdict(list)

    def note(self, find: Find, parent: Find | None) -> None:
        tied = tied_sites(find.marks)
        self._ties.update(tied)
        for site in find.gaps:
            self._unsteered[site].append(find)
        if not parent:
            return
        defaults, domain = self.subject.defaults, self.subject.domain
        change = steering.sole_change(
            defaults | parent.case.args, defaults | find.case.args, domain
        )
        if not change:
            return
        tied -= tied_sites(parent.marks)
        for site, (left, right) in parent.gaps.items():
            now = (0.0, 0.0) if site in tied else find.gaps.get(site, (left, right))
            gaps = left - right, now[0] - now[1]
            if gaps[0] != gaps[1]:
                self._lines[site].append(_Line(find, change, gaps))

    def at_ties(self, count: int) -> list[Shot]:
        """Calls for the sites that have had the fewest ties, for the tries spent on them."""
        shots: list[Shot] = []
        for _ in range(count):
            sites = sorted(site for site, finds in self._unsteered.items() if finds)
            if not sites or len(shots) >= count:
                break
            site = min(sites, key=lambda site: self._ties[site] + self._steered[site] / 4)
            waiting = self._unsteered[site]
            # Between short numbers, a tie is more likely to be exact.
            some = self.random.choices(waiting, k=4)
            waiting.remove(find := min(some, key=lambda find: len(repr(find.gaps[site]))))
            shots += self._from(find, site)
            self._steered[site] += 1
        return shots

    def _from(self, find: Find, site: int) -> Iterator[Shot]:
        subject, sides = self.subject, find.gaps[site]
        job = subject.defaults | find.case.args, sides, subject.domain, self.random
        # A tie with a p-value, say, would hang on its last bit.
        if all(map(steering.is_typed, sides)) or not subject.source.mentions(OPAQUE):
            around = steering.straddling(*job)[:1] if self._decides(site) else []
            yield from (Shot(args, find, site) for args in around)
            yield from (Shot(args, find) for args in steering.towards_tie(*job)[: 2 - len(around)])

    def at_borders(self, count: int) -> list[Shot]:
        """Calls on either side of an edge, for the sites that have had the fewest."""
        shots: list[Shot] = []
        while len(shots) < count:
            sites = [s for s, lines in self._lines.items() if lines and self._decides(s)]
            site = min(sorted(sites), key=self._followed.__getitem__, default=None)
            if site is None or self._followed[site] >= EACH_SITE:
                break
            # The latest, since a call that missed the edge shows the way to it better.
            parent, change, gaps = self._lines[site].pop()
            calls = steering.across(change, gaps, self.subject.domain)
            shots += (Shot(args, parent, site) for args in calls)
            self._followed[site] += bool(calls)
        return shots

    def _decides(self, site: int) -> bool:
        """Whether it matters on which side of its edge a value lies, as in `<` and not in `==`."""
        return self.subject.sites[site - 1].kind in ("order", "edge")
