"""Repeat a case in R with other roundings, to set its tolerances or find it too unstable."""

import re
from random import Random

from gd.recording.functions.subject import Subject, work_of
from gd.recording.functions.tolerance import (
    Spread,
    nudged,
    set_tolerances,
    sizes,
    spread,
    tolerances,
)
from gd.recording.inputs.source import ARITHMETIC
from gd.recording.inputs.uses import ROUNDED_TWICE, Source
from gd.recording.inputs.vocabulary import (
    APPROXIMATED,
    COMPARING,
    GROUPING,
    ITERATIVE,
    MODELS,
    OPAQUE,
    SOLVING,
    SORTING,
)
from gd.suites.cases import JUMP, Case

WORK = 1000  # for each side of the repeats of a case, at the usual effort
MOST_PAIRS = 8
PAIRS_ON_A_TIE = 4  # since the errors of one pair may cancel
# Beside these, plain arithmetic on whole numbers is rounded once at most, and alike by everyone.
INEXACT = rf"{ROUNDED_TWICE}|\^|weighted\.mean|sd|var|sqrt|exp|log.*|quantile|scale"
DECIDING = rf"{COMPARING}|{GROUPING}|{SORTING}|round|signif|floor|ceiling|trunc|as\..*|sign|which.*"


def calibrate(subject: Subject, case: Case, *, on_a_tie: bool = True) -> bool:
    """Set the case's tolerances; False if rounding decides its answer."""
    if case.expected.value is None:
        return True
    rounding, stopping = _rounding(subject, case, on_a_tie), _stopping(subject, case)
    if rounding is None or stopping is None:
        return False
    source, usual = subject.source, sizes(subject.examples[0].expected.value)
    fits = subject.run([case.args], [subject.watcher] if source.mentions(MODELS) else [])
    least = max((s for calls, s in APPROXIMATED.items() if source.mentions(calls)), default=0)
    by_part = tolerances(case, usual, rounding, stopping, fits[0].condition if fits else 0, least)
    if by_part is not None:
        set_tolerances(case, by_part)
    return by_part is not None


def _stopping(subject: Subject, case: Case) -> Spread | None:
    """How far R's stopping rules may miss, in the parts that hang on one."""
    if not subject.source.mentions(f"{ITERATIVE}|{SOLVING}"):
        return {}
    moved = spread(case, subject.run([case.args], ["settled"] * 2))
    if moved is not None and subject.source.mentions(ITERATIVE):
        return dict.fromkeys(sizes(case.expected.value), 0.0) | moved
    return moved and {part: gap for part, gap in moved.items() if gap}


def _rounding(subject: Subject, case: Case, on_a_tie: bool) -> Spread | None:
    work, opaque = work_of(case.args, case.expected), subject.source.mentions(OPAQUE)
    pairs = min(max(int(WORK * subject.effort**2 / work), 1), MOST_PAIRS)
    if subject.source.mentions(ITERATIVE):
        return {}  # a nudge may change where R stops, which matters far more than rounding
    if subject.is_heavy and not opaque:
        needed = _decides_on_rounded(subject.source, case)
        return _jittered(subject, case, 2 if on_a_tie else 1) if needed else {}
    exact = [name for name, kind in subject.domain.items() if kind.codes or "a size" in kind.flags]
    random = Random(case.size)
    nudges = [args for _ in range(pairs) for args in nudged(case.args, random, exact)]
    moved = spread(case, subject.run(nudges, ["plain"]))
    jumps = moved is None or max(moved.values(), default=0) > JUMP * case.scale()
    is_unsure = (jumps and not opaque) or _may_cancel(subject.source)
    if case.dear or not (on_a_tie or is_unsure):
        return moved
    # On a tie, the inputs are exact for everyone; what matters is the arithmetic before it.
    least = PAIRS_ON_A_TIE if jumps else 2 if is_unsure else 1
    jittered = _jittered(subject, case, 2 * max(pairs // 2, least))
    if jumps or moved is None or jittered is None:
        return jittered
    return {part: max(moved.get(part, 0), jittered.get(part, 0)) for part in moved | jittered}


def _may_cancel(source: Source) -> bool:
    """As (1 + rate)^n - 1 does. No nudge shows that, since the sum rounds the nudge away."""
    parts = (arg.through for use in source.calls("-|log") for arg in use.args)
    return any("+" in calls and not calls.isdisjoint(("^", "prod", "cumprod")) for calls in parts)


def _decides_on_rounded(source: Source, case: Case) -> bool:
    """Whether a number that was rounded on the way is then compared, ranked or rounded again."""
    whole = all(n % 1 == 0 for value in case.args.values() for n in value.numbers())
    whole = whole and all(n % 1 == 0 for n in source.everything.numbers())
    rounding = INEXACT if whole else f"{INEXACT}|{ARITHMETIC.pattern}"
    decided = (arg.through for use in source.calls(DECIDING) for arg in use.args)
    return any(re.fullmatch(rounding, call) for calls in decided for call in calls)


def _jittered(subject: Subject, case: Case, times: int) -> Spread | None:
    return spread(case, subject.run([case.args], [f"jittered {turn}" for turn in range(times)]))
