"""Look just beyond a domain that has been searched, for the calls that real data brings."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from gd.recording.functions.finds import Find
from gd.recording.functions.search import MIDDLING, Search
from gd.recording.inputs.breaches import FEW_ITEMS, all_zero
from gd.recording.inputs.domain import fits, keeps_bounds
from gd.recording.inputs.slots import first_values
from gd.recording.inputs.steering import towards_tie
from gd.recording.watching import has_tie, tied_sites
from gd.suites.cases import Args

TRIES_AT_A_BREACH = 12
TRIES_AT_HALVES = TRIES_AT_A_DEFAULT = 20
EACH_BREACH, SMALL_EXAMPLE = 7, 100


def look_beyond(search: Search, until: float) -> None:
    """Find a few cases for each thing that real data brings to each slot."""
    small = search.subject.examples[0].size <= SMALL_EXAMPLE
    for turn in range(TRIES_AT_A_BREACH):
        for slot, what in search.variation.breaches():
            found, refusal = search.beyond[slot, what], what == "refused"
            if len(found) >= EACH_BREACH:
                continue
            if search.subject.work >= until and turn > (0 if refusal else 1):
                continue
            if turn % 2 and not refusal:
                rich = _rich_call(search, slot) if turn == 1 else _drawn_call(search)
                args = search.variation.many_breaches(rich, slot, what)
            else:
                args = search.variation.breach(slot, what, on_example=small and turn == 2)
            if args:
                seeded = search.subject.seeded(args, search.random)
                fuel = search.long_work() if refusal else 0  # a guard comes early
                found += search.tried([seeded], what, fuel)
    for slot, what in search.variation.breaches():
        if what == "fraction":
            search.beyond[slot, "half"] = _halves(search, slot, until)
        if what == "zero" and slot in search.subject.optional:
            search.beyond[slot, what][:0] = islice(_zeros_for_a_default(search, slot), 2)


def _zeros_for_a_default(search: Search, slot: str) -> Iterator[Find]:
    """Calls on which a zero gives another answer than leaving the argument out."""
    leaving = (find for find in search.inside if slot not in find.case.args)
    for plain in sorted(leaving, key=lambda find: find.case.expected.work)[:TRIES_AT_A_DEFAULT]:
        args = all_zero(search.subject.defaults | plain.case.args, [slot])
        if args and keeps_bounds(args, search.subject.domain):
            finds = search.tried([args], "zero")
            yield from (f for f in finds if f.case.expected.value != plain.case.expected.value)


def _drawn_call(search: Search) -> Args:
    """A new call with rows enough for several breaches."""
    return search.variation.inside(search.random.choice((FEW_ITEMS // 3, FEW_ITEMS)))


def _rich_call(search: Search, slot: str) -> Args:
    """A call with a dozen rows or more in a slot, on which R has most to say."""

    def richness(find: Find) -> tuple[int, int]:
        answer = find.case.expected.value
        return answer.size() if answer else 0, len(find.marks)

    heights = ((f, first_values(f.case.args).get(slot)) for f in search.inside)
    roomy = [f for f, value in heights if value and FEW_ITEMS <= value.height <= MIDDLING[-1]]
    best = max(roomy, key=richness, default=None)
    return (
        search.subject.defaults | best.case.args if best else search.variation.inside(MIDDLING[0])
    )


def _halves(search: Search, slot: str, until: float) -> list[Find]:
    """Calls with fractions in a slot of whole numbers, on which R's rounding meets a half."""
    domain = search.subject.domain | {slot: replace(search.subject.domain[slot], sort="numbers")}
    met = tied_sites(search.by_mark)
    edges = {n for n, site in enumerate(search.subject.sites, 1) if site.kind == "edge"} - met
    found: list[Find] = []
    for find in search.inside[:TRIES_AT_HALVES] if edges else ():
        for site in sorted(edges & find.gaps.keys()) if search.subject.work < until else ():
            calls = towards_tie(find.case.args, find.gaps[site], domain, search.random)
            outside = [args for args in calls if not fits(args, search.subject.domain)]
            found += (new for new in search.tried(outside[:4], "half") if has_tie(new.marks))
    return found
