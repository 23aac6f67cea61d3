"""How far a translation may land from R in each part of an answer, measured on R itself."""

import math
from collections.abc import Collection, Iterable
from random import Random

from gd.recording.inputs.slots import inner_slots
from gd.suites.cases import Args, Case
from gd.values.align import Alignment, part_of
from gd.values.compare import Tolerance, compare
from gd.values.labels import Reading
from gd.values.outcome import Outcome
from gd.values.value import CONTAINERS, Value

Spread = dict[str, float]  # by part
MARGIN = 16  # times the spread
# Each limit is the lesser of a share of the case's scale and a share of the part's own size.
FLOOR = 1e-12, 1e-9
UNSTABLE = 1e-11, 1e-8  # with a wider spread, the case amplifies rounding too much to grade
NOISE = 1e-14  # of the case's scale: a part this unsteady, and hardly larger, stands for zero
# Of an iterative result: the least tolerance, and the most that R may miss by, as shares of a part.
SETTLED, UNSETTLED = 1e-7, 1e-2


def nudged(args: Args, random: Random, kept: Collection[str] = ()) -> list[Args]:
    """The arguments with each double a few ULP one way, and then the other. `kept` slots stay."""
    moves: dict[float, int] = {}  # equal numbers stay equal

    def nudge(slot: str, value: Value, sign: int) -> Value:
        if value.type in CONTAINERS:
            inner = zip(inner_slots(slot, value), value.items, strict=True)
            return value.replace(nudge(name, item, sign) for name, item in inner)
        if value.type != "double" or slot in kept:
            return value
        for number in filter(None, value.items):
            moves.setdefault(number, random.choice((-3, -2, -1, 1, 2, 3)))
        return value.replace(n and n * (1 + sign * moves[n] * 2.0**-52) for n in value.items)

    return [{name: nudge(name, value, sign) for name, value in args.items()} for sign in (1, -1)]


def spread(case: Case, repeats: Iterable[Outcome]) -> Spread | None:
    """The farthest that a repeat lands from R's answer; None if more than digits change."""
    widest: Spread = {}
    for repeat in repeats:
        if repeat.value == case.expected.value:
            continue
        result = compare(Outcome(value=case.expected.value), repeat, Tolerance(math.inf), Reading())
        if result.differences:
            return None
        widest |= {part: max(gap, widest.get(part, 0)) for part, gap in result.gaps.items()}
    return widest


def sizes(answer: Value | None) -> dict[str, float]:
    """The largest finite number in each part of an answer."""
    found: dict[str, float] = {}
    for place, number, _ in Alignment(answer, answer, Reading()).leaves if answer else ():
        if isinstance(number, float) and math.isfinite(number):
            found[part_of(place)] = max(abs(number), found.get(part_of(place), 0))
    return found


def tolerances(
    case: Case,
    usual_sizes: dict[str, float],
    rounding: Spread,
    stopping: Spread | None = None,
    condition: float = 0,
    least: float = 0,
) -> dict[str, float] | None:
    """Each part's tolerance; None if one is too unstable to hold anyone to.

    `usual_sizes` are the example's, since a part may be small here by cancellation. `rounding` is
    the spread under other roundings, and `stopping` how far R's own stopping rule may miss.
    `condition` is how many times a model's normal equations magnify rounding, which R's QR avoids.
    `least` is the share of each part to which R's routines are only approximations.
    """
    is_counted = not any(value.numbers() for value in case.args.values())  # as labels are
    scale, found = max(case.scale(), 1.0 if is_counted else 0.0), {}
    for part, own in sizes(case.expected.value).items():
        size, moved = max(own, usual_sizes.get(part, 0)), rounding.get(part, 0)
        if not size or size <= 100 * moved <= 100 * NOISE * scale:
            size = scale
        unstable = min(UNSTABLE[0] * scale, UNSTABLE[1] * size)
        if moved > unstable:
            return None
        moved = min(max(moved, condition * math.ulp(1) * size), unstable)
        found[part] = max(MARGIN * moved, min(FLOOR[0] * scale, FLOOR[1] * size), least * size)
        if stopping and part in stopping:
            if stopping[part] > UNSETTLED * size:
                return None
            found[part] = max(found[part], 2 * stopping[part], SETTLED * size)
    return found


def set_tolerances(case: Case, by_part: dict[str, float]) -> None:
    """Store them briefly: the widest for the case, and apart those that are much narrower."""
    widest = max(by_part.values(), default=0.0)
    case.tolerance = float(f"{widest:.2g}")
    case.tolerances = {p: float(f"{t:.2g}") for p, t in by_part.items() if t < widest / 4}
