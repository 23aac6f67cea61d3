"""Ask R whether it heeds an order, a pairing or a size that the examples happen to have."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from random import Random
from typing import Any

from gd.recording.inputs.domain import Domain
from gd.recording.inputs.slots import first_values, rows_of, with_slot
from gd.recording.inputs.uses import Source
from gd.recording.inputs.variation import Variation
from gd.suites.cases import Args
from gd.values.value import Value

Answer = Callable[[Args], Value | None]  # None where R stops or warns
TRIES, CONVINCING = 16, 5
ROWS = 6
WIDE = 500
NOT_BY_PLACE = {"match", "findInterval", "cut", "sum", "mean", "median", "min", "max", "quantile"}


def loosen(
    domain: Domain, free: Collection[str], examples: Sequence[Args], source: Source, answer: Answer
) -> None:
    """Drop the orders and the linked lengths, of the `free` slots, that make no difference to R."""

    def calls() -> Iterator[Args]:
        variation = Variation(examples, domain, source, Random(0))
        return (variation.inside(ROWS) for _ in range(TRIES))

    for name in free:
        link = domain[name].link
        if not link or link[0] not in free or link[1] or _picks_by(name, link[0], source):
            continue
        if _is_unpaired(name, calls(), answer):
            domain[name].as_long_as = None
            domain[name].fewest = domain[link[0]].fewest
    for leader in dict.fromkeys(_leader(name, domain) for name in free):
        together = [name for name in domain if _leader(name, domain) == leader]
        ordered = [n for n in together if domain[n].is_ordered]
        if ordered and set(ordered) <= set(free):
            moved = [name for name in together if not _holder(name, domain)]
            if _ignores(moved, calls(), answer, in_any_order=True):
                for name in ordered:
                    domain[name].flags -= {"increasing", "decreasing", "no repeats"}


def widen_size(domain: Domain, example: Args, answer: Answer) -> None:
    """Let a size that is the only input take many values, unless R's answer grows fast with it.

    Where it does, as with Fibonacci's numbers, so may the time of a faithful translation.
    """
    if len(domain) != 1:
        return
    ((name, kind),) = domain.items()
    if "a size" in kind.flags and name in example and (kind.at_most or WIDE) < WIDE:
        value = example[name]
        far = answer({name: value.replace(type(item)(WIDE) for item in value.items)})
        if far and far.size() <= WIDE and all(abs(n) < WIDE**3 for n in far.numbers()):
            kind.at_most = WIDE


def _picks_by(name: str, other: str, source: Source) -> bool:
    """Whether R takes items of one input by their places in the other, or by a test of it."""
    for pick in source.meetings([name, other], r"\[\[?|ifelse", "near"):
        own, index = pick.use.args[pick.at], pick.others
        is_alone = index.far.isdisjoint(own.far) and not index.through & NOT_BY_PLACE
        if index.far & ({name, other} - own.far) and (is_alone or "seq_along" in index.through):
            return True
    return False


def _holder(name: str, domain: Domain) -> str | None:
    """The table that a slot is a column of."""
    tables = (slot for slot, kind in domain.items() if kind.sort == "table")
    return next((table for table in tables if name.startswith(f"{table}.")), None)


def _leader(name: str, domain: Domain) -> str:
    """The slot whose rows these are."""
    name = _holder(name, domain) or name
    link = domain[name].link
    return link[0] if link else name


def _is_unpaired(name: str, calls: Iterator[Args], answer: Answer) -> bool:
    """Whether one input can be reordered alone, and can be longer than the other."""
    if not _ignores([name], calls, answer, in_any_order=False):
        return False
    longer = (_reordered(args, [name], lambda rows: [*rows, 0]) for args in calls)
    return any(answer(args) is not None for args in longer)


def _ignores(
    names: list[str], calls: Iterator[Args], answer: Answer, *, in_any_order: bool
) -> bool:
    """Whether R's answer stays when the rows of some slots are moved together."""
    random, agreed = Random(0), 0

    def moved(rows: list[int]) -> list[int]:
        return [rows[at % len(rows)] for at in order if at < len(rows)] + rows[ROWS:]

    for args in calls:
        order = [*random.sample(range(1, ROWS), ROWS - 1), 0]
        if (before := answer(args)) is None:
            continue
        after = answer(_reordered(args, names, moved))
        if after is None or not _alike(before, after, in_any_order=in_any_order):
            return False
        if (agreed := agreed + 1) == CONVINCING:
            return True
    return False


def _reordered(args: Args, names: list[str], change: Callable[[list[int]], list[int]]) -> Args:
    for name, value in first_values(args).items():
        if name in names and value.height:
            args = with_slot(args, name, rows_of(value, change(list(range(value.height)))))
    return args


def _alike(one: Value, other: Value, *, in_any_order: bool) -> bool:
    def leaves(value: Value) -> list[Any]:
        found = [item for vector in value.vectors() for item in vector.items]
        return sorted(found, key=_sort_key) if in_any_order else found

    ours, theirs = leaves(one), leaves(other)
    return len(ours) == len(theirs) and all(map(_same, ours, theirs))


def _sort_key(item: Any) -> tuple[str, Any]:
    return (type(item).__name__, item) if item is not None and item == item else ("", 0)


def _same(a: Any, b: Any) -> bool:
    numbers = isinstance(a, float) and isinstance(b, float)
    return repr(a) == repr(b) or (numbers and math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-12))
