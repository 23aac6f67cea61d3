"""What a function's failures have in common, for when no mutant answers as it does."""

import re
import struct
from collections.abc import Callable

from gd.checking.verdicts import Note
from gd.explaining.mutants import numeric_leaves
from gd.suites.trial import Trial
from gd.text import simplified
from gd.values.align import Leaf, Reading
from gd.values.value import Value

TRAITS: dict[str, Callable[[Value], bool]] = {
    "only-with-integers": lambda vector: vector.type == "integer",
    "only-with-negatives": lambda vector: min(vector.numbers(), default=0) < 0,
    "only-with-zeros": lambda vector: 0 in vector.numbers(),
    "only-with-repeats": lambda vector: len(set(vector.items)) < len(vector),
}


def common_ground(trials: list[Trial], data: list[str]) -> list[Note]:
    """A trait of the data that every failure has, and few other cases: a clue, not a cause."""
    failed = [_vectors(trial, data) for trial in trials if trial.differs]
    passed = [_vectors(trial, data) for trial in trials if not trial.differs]
    if not failed or not passed:
        return []
    longest = max(len(vector) for vectors in passed for vector in vectors or [Value("null")])
    if all(any(len(vector) > longest for vector in vectors) for vectors in failed):
        return [Note("only-when-long", {"length": str(longest)})]
    for code, has in TRAITS.items():
        among_failed, among_passed = (sum(any(map(has, v)) for v in s) for s in (failed, passed))
        if among_failed == len(failed) > max(1, among_passed / 2):
            return [Note(code)]
    return []


def _vectors(trial: Trial, data: list[str]) -> list[Value]:
    return [v for name, value in trial.case.args.items() if name in data for v in value.vectors()]


def symptoms(trials: list[Trial], reading: Reading) -> list[Note]:
    """A cause, where the kind of difference alone points at one."""
    failures = [trial for trial in trials if trial.differs]
    firsts = [trial.comparison.differences[0] for trial in failures]
    wrong = [leaf for leaf in numeric_leaves(failures, reading) if leaf.expected != leaf.obtained]
    only_values = all(first.kind == "value" for first in firsts) and bool(wrong)
    if all(first.kind == "order" for first in firsts):
        by_code_point = all(
            _is_sorted(first.expected, simplified) and _is_sorted(first.obtained, str)
            for first in firsts
        )
        return [Note("level-order" if by_code_point else "other-order")]
    if all(trial.case.has_na for trial in failures) and not all(t.case.has_na for t in trials):
        dropped = all(map(_lacks_na_group, failures))
        return [Note("dropped-group" if dropped else "missing-values")]
    if only_values and all(type(e) is int and e - o == 1 for _, e, o in wrong) and len(wrong) > 5:
        return [Note("index-base")]
    if only_values and len(wrong) > 5 and all(map(_is_single_precision, wrong)):
        return [Note("single-precision")]
    if all(trial.obtained.kind == "timeout" for trial in failures):
        return [Note("never-finishes")]
    if all(trial.obtained.kind == "error" for trial in failures):
        return [Note("raises-error")]
    if all(trial.obtained.value and trial.obtained.value.type == "null" for trial in failures):
        return [Note("returns-nothing")]
    return []


def _lacks_na_group(trial: Trial) -> bool:
    ours = trial.case.expected.value or Value("null")
    keys = ours.items[0].items if ours.type == "frame" and ours.items else ours.names
    keyless = any(None in (side or ()) for side in (keys, *(ours.dimnames or ())))
    return keyless and trial.comparison.differences[0].kind in ("labels", "length")


def _is_sorted(shown: str, key: Callable[[str], str]) -> bool:
    labels = re.findall(r"'([^']*)'", shown)
    return labels == sorted(labels, key=key)


def _is_single_precision(leaf: Leaf) -> bool:
    number = leaf.obtained
    if abs(number) > 1e38:
        return False
    fits = struct.unpack("f", struct.pack("f", number))[0] == number
    return bool(fits and abs(leaf.expected - number) < 1e-2 * max(abs(number), 1))
