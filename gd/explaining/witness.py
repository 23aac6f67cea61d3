"""Show the failure that is easiest to follow by hand, and one of each other kind."""

import re

from gd.explaining import grids
from gd.explaining.evidence import Evidence, Explanation, Note, Witness
from gd.suites.cases import Case
from gd.suites.trial import Trial
from gd.values.align import part_of
from gd.values.compare import describe, where
from gd.values.outcome import Outcome
from gd.values.tree import PYTHON, Dialect, R, digits_to_tell, show

MOST_DIFFERENCES = 2
MOST_OTHERS = 5
READABLE = 40  # values in an input
AT_A_GLANCE = 4  # values in a result


def smallest(evidence: Evidence, explanation: Explanation) -> None:
    """A hidden case is shown only when no public one fails, and then only that one."""
    shown = easiest(evidence)
    explanation.witness = _witness(evidence, shown)
    public = (trial for trial in evidence.failures if not trial.case.hidden)
    kinds = {_kind(shown): shown}
    for trial in sorted(public, key=lambda trial: _awkwardness(evidence, trial)):
        kinds.setdefault(_kind(trial), trial)
    others = list(kinds.values())[1 : 1 + MOST_OTHERS]
    explanation.others = [_witness(evidence, trial) for trial in others]


def easiest(evidence: Evidence) -> Trial:
    """The failing trial to show."""
    example = evidence.trials[0]
    if not evidence.broken:
        return min(evidence.failures, key=lambda trial: _awkwardness(evidence, trial))
    if example.case.size < READABLE or example.obtained.kind != "error":
        return example
    public = (case for case in evidence.target.graded() if not case.hidden)
    small = evidence.retry(min(public, key=lambda case: case.cost))
    return small if small.obtained.message == example.obtained.message else example


def _witness(evidence: Evidence, trial: Trial) -> Witness:
    case, found = trial.case, trial.comparison.differences
    digits = digits_to_tell((d.expected, d.obtained) for d in found[:MOST_DIFFERENCES])
    witness = Witness(
        evidence.written(trial),
        _side(case.expected, R, digits),
        _side(trial.obtained, PYTHON, digits),
        brief=evidence.outlined(trial) if evidence.outlined else "",
        results=grids.results(case.expected.value, trial.obtained.value, digits),
        reason=Note(case.reason) if case.role == "beyond" and case.reason else None,
    )
    r_source = evidence.workshop.r_source if evidence.workshop else ""
    witness.inputs = grids.inputs(evidence.inputs(case), r_source)
    large = case.expected.value and case.expected.value.size() > AT_A_GLANCE
    for d in found[:MOST_DIFFERENCES] if large and not witness.results else ():
        sides = {
            "expected": show(d.expected, R, digits),
            "obtained": show(d.obtained, PYTHON, digits),
        }
        if d.place or d.kind in ("order", "labels"):
            witness.differences.append(Note(f"differs-{d.kind}", sides | {"place": where(d)}))
    return witness


def _side(outcome: Outcome, dialect: Dialect, digits: int) -> str:
    return describe(outcome) if outcome.value is None else show(outcome.value, dialect, digits)


def _awkwardness(evidence: Evidence, trial: Trial) -> tuple[object, ...]:
    case, workings = trial.case, evidence.target.workings
    followed = workings is not None and case.name in workings.cases
    odd = _has_new_negative(evidence.trials[0].case, case) or case.scale() > 1e6
    plain = case.hidden, case.role != "graded", not trial.obtained.value, not followed
    return *plain, case.size > READABLE, odd, case.dear, case.size, case.cost, _digits(case)


def _has_new_negative(example: Case, case: Case) -> bool:
    return bool(_negatives(case) - _negatives(example))


def _negatives(case: Case) -> set[str]:
    return {name for name, value in case.args.items() if min(value.numbers(), default=0) < 0}


def _digits(case: Case) -> int:
    """Of inputs of one size, the one with the shortest text is easiest to read."""
    return len(repr(case.args)) if case.size <= READABLE else 0


def _kind(trial: Trial) -> tuple[object, ...]:
    """What tells one way of failing from another: how it fails, and on what sort of input."""
    case, outcome = trial.case, trial.obtained
    how: tuple[object, ...] = (outcome.changed,)
    if trial.differs:
        first = trial.comparison.differences[0]
        truth = first.expected if isinstance(first.expected, bool) else None
        part = part_of(first.place) if first.kind == "value" and len(first.place) > 1 else ""
        how = first.kind, part, truth, case.expected.kind, re.split(r"\W", outcome.message)[0]
    lone = [n for value in case.args.values() if len(value) == 1 for n in value.numbers()]
    empty = any(not value.size() for value in case.args.values())
    return *how, case.has_na, empty, bool(_negatives(case)), 0 in lone
