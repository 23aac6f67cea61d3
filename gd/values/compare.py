"""Compare an outcome with R's: identical, within rounding, or different."""

import math
import struct
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from gd.values.align import KINDS, Alignment, Difference, Key, Leaf, part_of, place_text
from gd.values.labels import Reading
from gd.values.outcome import Outcome
from gd.values.tree import show
from gd.values.value import Value, label

WHOLE_NUMBER_SLACK = 1e-9  # however large the data, a count or a position must be right


class Tolerance(NamedTuple):
    """How far a number may be from R's."""

    usual: float = 0.0
    by_part: Mapping[str, float] = {}  # for the parts of a result that have one of their own
    relative: float = 0.0  # a share of R's number, if that is more


@dataclass
class Comparison:
    differences: list[Difference] = field(default_factory=list)  # the most important first
    same_bits: bool = True
    gaps: dict[str, float] = field(default_factory=dict)  # the widest between numbers, by part
    ulps: int = 0
    assumed: set[tuple[str, str]] = field(default_factory=set)


def compare(
    expected: Outcome, obtained: Outcome, tolerance: Tolerance | None, reading: Reading
) -> Comparison:
    """Compare two outcomes, and their paths if both have one. No tolerance means the same bits."""
    if expected.value is None or obtained.value is None:
        if expected.kind == obtained.kind and "crashed" not in obtained.flags:
            return Comparison()
        return Comparison([Difference("error", (), expected, obtained)])
    aligned = Alignment(expected.value, obtained.value, reading)
    result = Comparison(aligned.differences, assumed=aligned.assumed)
    for leaf in aligned.leaves:
        _compare_leaf(leaf, tolerance, result)
    result.differences.sort(key=lambda difference: (KINDS.index(difference.kind), -difference.size))
    if expected.path and obtained.path:
        result.differences[:0] = _path_difference(expected.path, obtained.path, tolerance)
    return result


def describe(side: object) -> str:
    """Short text for an outcome, or for one side of a difference."""
    if not isinstance(side, Outcome):
        return show(side)
    if side.value is not None:
        return show(side.value)
    return side.message or ("no answer in time" if side.kind == "timeout" else "an error")


def where(difference: Difference) -> str:
    """The place of a difference, in words."""
    if difference.kind == "path":
        return "pass {}, {}".format(*difference.place)
    return place_text(difference.place)


def _compare_leaf(leaf: Leaf, tolerance: Tolerance | None, result: Comparison) -> None:
    place, ours, theirs = leaf
    kind, gap = "value", 0.0
    if ours == theirs and ours:  # zeros go on, as their signs may differ
        return
    if is_missing(ours) or is_missing(theirs):
        # Python has no NA of its own, so None and NaN may each stand for either.
        result.same_bits &= (ours is None) == (theirs is None)
        kind, agree = "missing", is_missing(ours) and is_missing(theirs)
    elif isinstance(ours, str) or isinstance(theirs, str):
        agree = theirs == (label(ours) if isinstance(theirs, Key) else ours)
    elif _bits(ours) == _bits(theirs):
        return
    else:
        gap, part = abs(ours - theirs), part_of(place)
        result.same_bits = False
        result.gaps[part] = max(result.gaps.get(part, 0.0), gap)
        slack = _slack(ours, part, tolerance or Tolerance())
        if abs(ours) > slack:  # a zero made of rounding noise has no last place
            result.ulps = max(result.ulps, ulps(ours, theirs))
        agree = tolerance is not None and gap <= slack
    if not agree:
        result.differences.append(Difference(kind, place, ours, theirs, gap))


def _slack(number: float, part: str, tolerance: Tolerance) -> float:
    slack = tolerance.by_part.get(part, tolerance.usual)
    if not isinstance(number, float):
        return min(slack, WHOLE_NUMBER_SLACK)
    return max(slack, tolerance.relative * abs(number)) if math.isfinite(number) else 0.0


def _path_difference(
    expected: Value, obtained: Value, tolerance: Tolerance | None
) -> list[Difference]:
    """The first pass at which the two loops part."""
    theirs, found = obtained.fields(), []
    for name, column in expected.fields().items():
        ours, other = column.items, theirs[name].items if name in theirs else ()
        if _bits(*ours) == _bits(*other):
            continue
        at = min(len(ours), len(other))
        for index, pair in enumerate(zip(ours, other, strict=False)):
            _compare_leaf(Leaf((name,), *pair), tolerance, step := Comparison())
            if step.differences:
                at = index
                break
        if at < max(len(ours), len(other)):
            sides = (side[at] if at < len(side) else "no such pass" for side in (ours, other))
            found.append(Difference("path", (at + 1, name), next(sides), next(sides), at))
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
