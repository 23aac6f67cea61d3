"""What a function's failures have in common, for when no mutant answers as it does."""

import struct
from collections.abc import Callable

from gd.explaining.evidence import Evidence, Explanation, Note
from gd.explaining.mutants import numeric_leaves
from gd.r.collation import dictionary_key
from gd.suites.trial import Trial
from gd.values.align import Difference, Leaf
from gd.values.value import Value

ENOUGH = 6  # wrong numbers, for a pattern among them to be no accident
TRAITS: dict[str, Callable[[Value], bool]] = {
    "only-with-integers": lambda vector: vector.type == "integer",
    "only-with-negatives": lambda vector: min(vector.numbers(), default=0) < 0,
    "only-with-zeros": lambda vector: 0 in vector.numbers(),
    "only-with-repeats": lambda vector: len(set(vector.items)) < len(vector),
}


def fails_at_once(evidence: Evidence, explanation: Explanation) -> None:
    if evidence.broken:
        endless = evidence.trials[0].obtained.kind == "timeout"
        explanation.causes.append(Note("never-finishes" if endless else "fails-on-example"))


def traps(evidence: Evidence, explanation: Explanation) -> None:
    """Name the traps that the differences alone show: the order of text, and positions from 0."""
    firsts, wrong = _first_differences(evidence), _wrong_numbers(evidence)
    if all(first.kind == "order" and _is_by_code_point(first) for first in firsts):
        explanation.causes.append(Note("level-order"))
    elif wrong and all(type(ours) is int and ours - theirs == 1 for _, ours, theirs in wrong):
        explanation.causes.append(Note("index-base"))


def common(evidence: Evidence, explanation: Explanation) -> None:
    """Name the kind of failure, if all are of one kind."""
    failures = [trial for trial in evidence.trials if trial.differs]
    outcomes, wrong = [trial.obtained for trial in failures], _wrong_numbers(evidence)
    only_na = all(t.case.has_na for t in failures) and not all(
        t.case.has_na for t in evidence.trials
    )
    kinds = {
        "other-order": all(first.kind == "order" for first in _first_differences(evidence)),
        "dropped-group": only_na and all(map(_lacks_na_group, failures)),
        "missing-values": only_na,
        "single-precision": wrong and all(map(_is_single_precision, wrong)),
        "never-finishes": all(outcome.kind == "timeout" for outcome in outcomes),
        "raises-error": all(outcome.kind == "error" for outcome in outcomes),
        "returns-nothing": all(outcome.value == Value("null") for outcome in outcomes),
    }
    explanation.causes += [Note(code) for code, holds in kinds.items() if holds][:1]


def not_repeatable(evidence: Evidence, explanation: Explanation) -> None:
    for first in (evidence.trials[0], *evidence.failures[:2]):
        again = evidence.retry(first.case).obtained
        if first.obtained.value and again.value and again.value != first.obtained.value:
            explanation.causes.append(Note("not-repeatable"))
            return


def clue(evidence: Evidence, explanation: Explanation) -> None:
    """Where no cause is named, give a trait of the data that all failures and few others have."""
    data = [p.name for p in evidence.target.parameters if not p.optional]
    failed = [_vectors(trial, data) for trial in evidence.trials if trial.differs]
    passed = [_vectors(trial, data) for trial in evidence.trials if not trial.differs]
    if explanation.causes[-1].code not in ("cause-unknown", "raises-error") or not (
        failed and passed
    ):
        return
    longest = max(len(vector) for vectors in passed for vector in vectors or [Value("null")])
    if all(any(len(vector) > longest for vector in vectors) for vectors in failed):
        explanation.clues.append(Note("only-when-long", {"length": str(longest)}))
        return
    for code, has in TRAITS.items():
        among_failed, among_passed = (sum(any(map(has, v)) for v in s) for s in (failed, passed))
        if among_failed == len(failed) > max(1, among_passed / 2):
            explanation.clues.append(Note(code))
            return


def _vectors(trial: Trial, data: list[str]) -> list[Value]:
    return [v for name, value in trial.case.args.items() if name in data for v in value.vectors()]


def _first_differences(evidence: Evidence) -> list[Difference]:
    return [trial.comparison.differences[0] for trial in evidence.trials if trial.differs]


def _wrong_numbers(evidence: Evidence) -> list[Leaf]:
    """The numbers that differ, if there are enough of them and nothing else does."""
    leaves = numeric_leaves(evidence.failures, evidence.reading)
    wrong = [leaf for leaf in leaves if leaf.expected != leaf.obtained]
    only_values = all(first.kind == "value" for first in _first_differences(evidence))
    return wrong if only_values and len(wrong) >= ENOUGH else []


def _lacks_na_group(trial: Trial) -> bool:
    ours = trial.case.expected.value or Value("null")
    keys = ours.items[0].items if ours.type == "frame" and ours.items else ours.names
    keyless = any(None in (side or ()) for side in (keys, *(ours.dimnames or ())))
    return keyless and trial.comparison.differences[0].kind in ("labels", "length")


def _is_by_code_point(order: Difference) -> bool:
    ours, theirs = (list(filter(None, labels)) for labels in (order.expected, order.obtained))
    return ours == sorted(ours, key=dictionary_key) and theirs == sorted(theirs)


def _is_single_precision(leaf: Leaf) -> bool:
    number = leaf.obtained
    if abs(number) > 1e38:
        return False
    fits = struct.unpack("f", struct.pack("f", number))[0] == number
    return bool(fits and abs(leaf.expected - number) < 1e-2 * max(abs(number), 1))
