"""R's answers today, on the goldens' cases and on fresh ones."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from gd.checking.port import binding_cases
from gd.errors import InputError
from gd.files import read_text
from gd.live_r.session import RSession
from gd.recording.calibration import calibrate, is_fair
from gd.recording.recorder import describe
from gd.recording.variation import vary
from gd.suites.golden import Case, Golden
from gd.suites.suite import Suite

FRESH_EXACT, FRESH_INEXACT = 24, 6  # an inexact case takes 17 calls, to find its tolerance


class LiveAnswers(NamedTuple):
    oracle: str
    exact: bool
    known: list[Case]
    fresh: list[Case]


def ask_r(
    r: RSession, suite: Suite, golden: Golden, reference: Path | None, seed: int
) -> dict[str, LiveAnswers]:
    """With a `reference`, the functions that it defines come from it."""
    answers = {}
    sources = [("live R", suite.source, suite.spec.source)]
    if reference:
        sources.insert(0, (reference.name, read_text(reference), str(reference)))
    for oracle, source, place in sources:
        defined = r.load(source, {}, place)
        for name in golden.functions:
            if name in defined and name not in answers:
                answers[name] = _ask(r, suite, golden, name, oracle, seed)
    if missing := golden.functions.keys() - answers.keys():
        raise InputError(f"{suite.spec.source} does not define `{min(missing)}`.")
    return answers


def _ask(
    r: RSession, suite: Suite, golden: Golden, name: str, oracle: str, seed: int
) -> LiveAnswers:
    spec, function = suite.spec.functions[name], golden.functions[name]
    same_sum = r.platform.long_double == golden.r.long_double
    exact = spec.exact and same_sum
    # The edges probe the very digits in which another long double differs.
    cases = binding_cases(function, exact=exact) if same_sum else function.graded()
    outcomes = r.run(name, [case.args for case in cases])
    known = [msgspec.structs.replace(c, expected=o) for c, o in zip(cases, outcomes, strict=True)]
    if not spec.graded:
        return LiveAnswers(oracle, exact, known, [])
    examples = [case for case in function.graded() if case.name in spec.cases] or function.graded()
    source = describe(r, name, examples)
    varied = vary([case.args for case in examples], source, f"fresh {seed}")
    calls = [args for _, args in islice(varied, FRESH_EXACT if exact else FRESH_INEXACT)]
    pairs = enumerate(zip(calls, r.run(name, calls), strict=True), 1)
    fresh = [Case(f"seed {seed}, case {i}", args, outcome) for i, (args, outcome) in pairs]
    if not exact:
        fresh = [c for c in fresh if is_fair(c, examples) and calibrate(r, name, c, source)]
    return LiveAnswers(oracle, exact, known, fresh)
