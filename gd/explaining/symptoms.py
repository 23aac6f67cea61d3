"""What a target's failures have in common: facts to state, and patterns to give as clues."""

import struct
from collections.abc import Callable

from gd.explaining.evidence import Evidence, Explanation, Note
from gd.explaining.mutants import numeric_leaves
from gd.r.collation import dictionary_key
from gd.suites.trial import Trial
from gd.values.align import Difference, Leaf
from gd.values.value import Value

ENOUGH = 6  # wrong numbers, for a pattern among them to be worth a mention
FEWEST_ANSWERS = 3  # of R's that differ, for Python's to be called constant
TRAITS: dict[str, Callable[[Value], bool]] = {
    "missing-values": Value.has_na,
    "only-with-integers": lambda vector: vector.type == "integer",
    "only-with-negatives": lambda vector: min(vector.numbers(), default=0) < 0,
    "only-with-zeros": lambda vector: 0 in vector.numbers(),
    "only-with-repeats": lambda vector: len(set(vector.items)) < len(vector),
}


def constant(evidence: Evidence, explanation: Explanation) -> None:
    """State that the answer never changes where R's does, as when it is copied from R's output."""
    first, *others = (trial.obtained.value for trial in evidence.trials)
    wanted = {repr(trial.case.expected.value) for trial in evidence.trials}
    answered = first and first.size() and len(wanted) >= FEWEST_ANSWERS
    if answered and all(other == first for other in others):
        explanation.causes.append(Note("constant"))


def plain_fact(evidence: Evidence, explanation: Explanation) -> None:
    """State what every failure shows, if they all show the same."""
    failures = [trial for trial in evidence.trials if trial.differs]
    outcomes = [trial.obtained for trial in failures]
    facts = {
        "never-finishes": all(outcome.kind == "timeout" for outcome in outcomes),
        "fails-on-example": evidence.broken,
        "raises-error": all(outcome.kind == "error" for outcome in outcomes),
        "returns-nothing": all(outcome.value == Value("null") for outcome in outcomes),
        "wrong-order": all(d.kind == "order" for t in failures for d in t.comparison.differences),
    }
    explanation.causes += [Note(code) for code, holds in facts.items() if holds and failures][:1]


def not_repeatable(evidence: Evidence, explanation: Explanation) -> None:
    for first in (evidence.trials[0], *evidence.failures[:2]):
        again = evidence.retry(first.case).obtained
        if first.obtained.value and again.value and again.value != first.obtained.value:
            explanation.causes.append(Note("not-repeatable"))
            return


def clue(evidence: Evidence, explanation: Explanation) -> None:
    """Give a pattern in the wrong values, or else a trait of the data on which it fails."""
    if not explanation.clues and (found := _in_results(evidence) or _in_data(evidence)):
        explanation.clues.append(found)


def _in_results(evidence: Evidence) -> Note | None:
    firsts = [trial.comparison.differences[0] for trial in evidence.trials if trial.differs]
    if firsts and all(first.kind == "order" and _is_by_code_point(first) for first in firsts):
        return Note("level-order")
    leaves = numeric_leaves(evidence.failures, evidence.reading)
    wrong = [leaf for leaf in leaves if leaf.expected != leaf.obtained]
    if len(wrong) < ENOUGH or any(first.kind != "value" for first in firsts):
        return None
    if all(ours - theirs == 1 for _, ours, theirs in wrong):
        return Note("one-less")
    return Note("single-precision") if all(map(_is_single_precision, wrong)) else None


def _in_data(evidence: Evidence) -> Note | None:
    """A trait that all the failing inputs have, and few of the others."""
    optional = {parameter.name for parameter in evidence.target.parameters if parameter.optional}
    failed = [_vectors(trial, optional) for trial in evidence.trials if trial.differs]
    passed = [_vectors(trial, optional) for trial in evidence.trials if not trial.differs]
    if not (failed and passed):
        return None
    longest = max(len(vector) for vectors in passed for vector in vectors or [Value("null")])
    if all(any(len(vector) > longest for vector in vectors) for vectors in failed):
        return Note("only-when-long", {"length": str(longest)})
    for code, has in TRAITS.items():
        among_failed, among_passed = (sum(any(map(has, v)) for v in s) for s in (failed, passed))
        if among_failed == len(failed) > max(1, among_passed / 2) and among_passed < len(passed):
            return Note(code)
    return None


def _vectors(trial: Trial, optional: set[str]) -> list[Value]:
    data = (value for name, value in trial.case.args.items() if name not in optional)
    return [vector for value in data for vector in value.vectors()]


def _is_by_code_point(order: Difference) -> bool:
    ours, theirs = (list(filter(None, labels)) for labels in (order.expected, order.obtained))
    return ours == sorted(ours, key=dictionary_key) and theirs == sorted(theirs)


def _is_single_precision(leaf: Leaf) -> bool:
    number = leaf.obtained
    if abs(number) > 1e38 or float(number).is_integer():
        return False
    fits = struct.unpack("f", struct.pack("f", number))[0] == number
    return bool(fits and abs(leaf.expected - number) < 1e-2 * max(abs(number), 1))
