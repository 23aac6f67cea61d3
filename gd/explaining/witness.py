"""Show the failure that is easiest to follow by hand."""

from gd.explaining.evidence import Evidence, Explanation, Note, Witness
from gd.suites.trial import Trial
from gd.values.compare import describe, where

MOST_DIFFERENCES = 3
READABLE = 50  # values in an input


def smallest(evidence: Evidence, explanation: Explanation) -> None:
    trial = easiest(evidence)
    differences = [
        Note(
            f"differs-{d.kind}",
            {"place": where(d), "expected": describe(d.expected), "obtained": describe(d.obtained)},
        )
        for d in trial.comparison.differences[:MOST_DIFFERENCES]
        if d.place or d.kind in ("order", "labels")
    ]
    sides = describe(trial.case.expected), describe(trial.obtained)
    explanation.witness = Witness(evidence.written(trial), *sides, differences)


def easiest(evidence: Evidence) -> Trial:
    """The failing trial to show."""
    example = evidence.trials[0]
    if not evidence.broken:
        return min(evidence.failures, key=lambda trial: _awkwardness(evidence, trial))
    if example.case.size < READABLE or example.obtained.kind != "error":
        return example
    small = evidence.retry(min(evidence.target.graded(), key=lambda case: case.cost))
    return small if small.obtained.message == example.obtained.message else example


def _awkwardness(evidence: Evidence, trial: Trial) -> tuple[object, ...]:
    case = trial.case
    negated = any(
        p.default and p.name in case.args and min(case.args[p.name].numbers(), default=0) < 0
        for p in evidence.target.parameters
    )
    odd = negated or case.scale() > 1e6
    return case.hidden, not trial.obtained.value, odd, case.dear, case.size, case.cost
