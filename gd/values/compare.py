"""Grade an outcome against R's: identical, within rounding, or different."""

import math
import struct
from dataclasses import dataclass, field
from typing import Literal

from gd.values.align import KINDS, Alignment, Difference, Guess, Key, Leaf, Reading, show
from gd.values.outcome import Outcome
from gd.values.value import Value, label

Grade = Literal["identical", "within rounding", "different"]
WHOLE_NUMBER_SLACK = 1e-9  # however large the data, a count or a position must be right


@dataclass
class Comparison:
    differences: list[Difference] = field(default_factory=list)  # the most important first
    same_bits: bool = True
    gap: float = 0.0  # the largest between two numbers
    ulps: int = 0
    assumed: set[tuple[str, str]] = field(default_factory=set)
    guessed: Guess = (), ()

    @property
    def grade(self) -> Grade:
        if self.differences:
            return "different"
        return "identical" if self.same_bits else "within rounding"


def compare(
    expected: Outcome, obtained: Outcome, tolerance: float | None, reading: Reading
) -> Comparison:
    """A tolerance of None demands the same bits. Paths are compared where both sides have one."""
    if expected.value is None or obtained.value is None:
        if expected.kind == obtained.kind and "crashed" not in obtained.flags:
            return Comparison()
        return Comparison([Difference("error", "result", describe(expected), describe(obtained))])
    aligned = Alignment(expected.value, obtained.value, reading)
    result = Comparison(aligned.differences, assumed=aligned.assumed, guessed=aligned.guessed)
    for leaf in aligned.leaves:
        _compare_leaf(leaf, tolerance, result)
    result.differences.sort(key=lambda difference: (KINDS.index(difference.kind), -difference.size))
    if expected.path and obtained.path:
        result.differences[:0] = _path_difference(expected.path, obtained.path, tolerance)
    return result


def describe(outcome: Outcome) -> str:
    if outcome.value is not None:
        return show(outcome.value)
    return outcome.message or ("no answer in time" if outcome.kind == "timeout" else "an error")


def _compare_leaf(leaf: Leaf, tolerance: float | None, result: Comparison) -> None:
    place, ours, theirs = leaf
    kind, gap = "value", 0.0
    if is_missing(ours) or is_missing(theirs):
        # Python has no NA of its own, so None and NaN may each stand for either.
        result.same_bits &= (ours is None) == (theirs is None)
        kind, agree = "missing", is_missing(ours) and is_missing(theirs)
    elif isinstance(ours, str) or isinstance(theirs, str):
        agree = theirs == (label(ours) if isinstance(theirs, Key) else ours)
    elif _bits(ours) == _bits(theirs):
        return
    else:
        gap = abs(ours - theirs)
        result.same_bits = False
        result.gap = max(result.gap, gap)
        if abs(ours) > (tolerance or 0):  # a zero made of rounding noise has no last place
            result.ulps = max(result.ulps, ulps(ours, theirs))
        slack = math.inf if isinstance(ours, float) else WHOLE_NUMBER_SLACK
        agree = tolerance is not None and gap <= min(tolerance, slack)
    if not agree:
        result.differences.append(Difference(kind, place, show(ours), show(theirs), gap))


def _path_difference(expected: Value, obtained: Value, tolerance: float | None) -> list[Difference]:
    """The first pass at which the two loops part."""
    theirs, found = obtained.fields(), []
    for name, column in expected.fields().items():
        ours, other = column.items, theirs[name].items if name in theirs else ()
        if _bits(*ours) == _bits(*other):
            continue
        at = min(len(ours), len(other))
        for index, pair in enumerate(zip(ours, other, strict=False)):
            _compare_leaf(Leaf(name, *pair), tolerance, step := Comparison())
            if step.differences:
                at = index
                break
        if at < max(len(ours), len(other)):
            sides = (show(side[at]) if at < len(side) else "no such pass" for side in (ours, other))
            found.append(Difference("path", f"pass {at + 1}, {name}", next(sides), next(sides), at))
    return sorted(found, key=lambda difference: difference.size)[:1]


def is_missing(item: object) -> bool:
    return item is None or item != item


def _bits(*numbers: float | None) -> bytes:
    known = [math.nan if n is None else n for n in numbers] if None in numbers else numbers
    return struct.pack(f"{len(numbers)}d", *known)


def ulps(a: float, b: float) -> int:
    """How many doubles apart two numbers are."""
    signed = struct.unpack("2q", _bits(a, b))
    first, second = (n if n >= 0 else -(n + 2**63) for n in signed)
    return int(abs(first - second))
