"""R's answers today, on a golden's cases and on fresh ones."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from gd.errors import InputError
from gd.files import read_text
from gd.live_r.session import RSession
from gd.recording.functions.calibration import calibrate
from gd.recording.functions.fairness import fair_case
from gd.recording.functions.subject import Subject, key_of, work_of
from gd.recording.watching import has_tie
from gd.suites.cases import LIVE, Case, Oracle
from gd.suites.golden import Golden
from gd.suites.suite import Suite

FRESH_EXACT, FRESH_INEXACT = 24, 6  # an inexact case takes several calls, to find its tolerance
WORK, FEWEST = 250_000, 12  # a slow function gets fewer
ROUNDS = 2  # of draws, since some are unfair


def ask_r(
    r: RSession, suite: Suite, golden: Golden, reference: Path | None, seed: int
) -> dict[str, list[Oracle]]:
    """Ask R for each function's answers. Those that a `reference` defines come from it."""
    oracles = {}
    sources = [(LIVE, suite.source, suite.spec.source)]
    if reference:
        sources.insert(0, (reference.name, read_text(reference), str(reference)))
    for oracle, source, place in sources:
        defined = r.load(source, {}, place)
        for name in golden.functions:
            if name in defined and name not in oracles:
                oracles[name] = list(_ask(r, suite, golden, name, oracle, seed))
    if missing := golden.functions.keys() - oracles.keys():
        raise InputError(f"{suite.spec.source} does not define `{min(missing)}`.")
    return oracles


def fresh_cases(
    r: RSession, suite: Suite, golden: Golden, name: str, seed: int, count: int, *, exact: bool
) -> list[Case]:
    """Up to `count` new cases inside a loaded function's domain, the same for the same seed."""
    spec, known = suite.spec.functions[name], golden.functions[name].graded()
    examples = [case for case in known if case.name in spec.cases] or known[:1]
    subject = Subject(r, name, examples, spec.domain)
    variation, seen = subject.variation(f"fresh {seed}"), {key_of(case.args) for case in known}
    fresh: list[Case] = []
    count = min(count, max(WORK // work_of(examples[0].args, examples[0].expected), FEWEST))
    for _ in range(ROUNDS):
        drawn = (subject.draw(variation) for _ in range(count - len(fresh)))
        calls = {text: args for args in drawn if (text := key_of(args)) not in seen}
        seen.update(calls)
        outcomes = subject.run(list(calls.values()), ["traced" if exact else subject.watcher])
        for args, outcome in zip(calls.values(), outcomes, strict=True):
            case = fair_case(subject, args, outcome)
            if case is None or case.role != "graded":
                continue
            if not exact:
                subject.traced(case)
            if exact or calibrate(subject, case, on_a_tie=has_tie(outcome.reached())):
                case.name = f"seed {seed}, case {len(fresh) + 1}"
                fresh.append(case)
    return fresh


def _ask(
    r: RSession, suite: Suite, golden: Golden, name: str, oracle: str, seed: int
) -> Iterator[Oracle]:
    spec, function = suite.spec.functions[name], golden.functions[name]
    same_sum = r.platform.long_double == golden.r.long_double
    exact = spec.exact and same_sum
    # The edges probe the very digits in which another long double differs.
    cases = function.binding(port=same_sum, exact=exact)
    outcomes = r.run(name, [case.args for case in cases])
    yield Oracle(
        oracle, [replace(c, expected=o) for c, o in zip(cases, outcomes, strict=True)], exact
    )
    count = FRESH_EXACT if exact else FRESH_INEXACT
    if spec.graded and (fresh := fresh_cases(r, suite, golden, name, seed, count, exact=exact)):
        yield Oracle(f"{oracle}, fresh", fresh, exact)
