"""How far a faithful translation may land from R on one case, measured on R itself."""

import math
from collections.abc import Iterable
from random import Random

from gd.suites.cases import Args, Case
from gd.values.compare import Tolerance, compare
from gd.values.labels import Reading
from gd.values.outcome import Outcome
from gd.values.value import CONTAINERS, Value

NUDGES = 16
FLOOR = 1e-12  # this and the next two are shares of the case's scale
UNSTABLE = 1e-11  # with a wider spread, the case amplifies rounding too much to grade


def nudged(args: Args, random: Random, kept: Iterable[str] = ()) -> Args:
    """Each double moved by a few ULP."""

    def nudge(value: Value) -> Value:
        if value.type in CONTAINERS:
            return value.replace(map(nudge, value.items))
        if value.type != "double" or set(value.items) == {0, 1}:  # yes and no
            return value
        moves = {n: n * (1 + random.randint(-3, 3) * 2.0**-52) for n in value.items if n}
        return value.replace(moves.get(n, n) for n in value.items)  # equal numbers stay equal

    return {name: value if name in kept else nudge(value) for name, value in args.items()}


def spread(case: Case, repeats: Iterable[Outcome]) -> float:
    """The farthest that a repeat lands from R's answer; infinite if it changes shape."""
    results = [compare(case.expected, repeat, Tolerance(math.inf), Reading()) for repeat in repeats]
    return max(
        math.inf if result.differences else max(result.gaps.values(), default=0)
        for result in results
    )


def tolerance(case: Case, measured: float) -> float | None:
    """None if the case is too unstable to hold anyone to."""
    size = case.scale()
    return max(16 * measured, FLOOR * size) if measured <= UNSTABLE * size else None
