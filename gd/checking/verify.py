"""A port against its goldens and live R; the bundled one also against statsmodels."""

import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from gd.checking.allowances import Terms
from gd.checking.judge import Oracles, judge
from gd.checking.port import NO_MODULE, load_of, port_of
from gd.checking.verdicts import Judgement, Run, Verdict, not_run
from gd.errors import InputError
from gd.files import digest
from gd.live_r.session import RSession, open_r
from gd.recording.functions.live import ask_r
from gd.recording.scripts.fresh import live_results
from gd.sandbox.pool import Pool
from gd.suites.cases import LIVE
from gd.suites.golden import Golden
from gd.suites.suite import Suite, bundled_names

Suites = list[tuple[Suite, Golden]]


class _RSide(NamedTuple):
    session: RSession | None
    why_not: str
    oracles: list[Oracles]  # for each suite


def verify(
    suites: Suites,
    mode: str = "auto",
    reference: Path | None = None,
    seed: int = 0,
    stored: Sequence[Oracles] = (),
) -> Judgement:
    """Judge each suite's port, while R and the cross-checks work beside it.

    `stored` has, for each suite, oracles that a record kept; they stand in for live R.
    """
    if reference and mode == "never":
        raise InputError("--reference runs R code, so it cannot go with --r never.")
    if not all(port_of(suite) for suite, _ in suites):
        raise InputError(f"Nothing to verify: pass --module, or {NO_MODULE}.")
    # The children stop first, so that an error or an interrupt does not wait for the threads.
    with ThreadPoolExecutor(len(suites) + 1) as threads, ExitStack() as stack:
        pool = stack.enter_context(Pool(strangers=False))
        r = threads.submit(_ask_r, stack, suites, "require" if reference else mode, reference, seed)

        def verify_one(at: int) -> Judgement:
            kept = stored[at] if stored else {}
            return verify_port(pool, *suites[at], lambda: {**r.result().oracles[at], **kept})

        ports = threads.map(verify_one, range(len(suites)))
        modules = crosschecks([suite for suite, _ in suites])
        result = Judgement(" and ".join(suite.name for suite, _ in suites))
        for port in ports:
            result.verdicts += port.verdicts
            result.runs += port.runs
        session, why_not, _ = r.result()
        for module in modules:
            result.verdicts += _crosscheck(module, session, result.runs)
        result.live_r = session.platform if session else None
    for verdict in result.verdicts:
        if verdict.word == "not checked":
            verdict.detail = verdict.detail or why_not
    return result


def verify_port(
    pool: Pool, suite: Suite, golden: Golden, oracles: Callable[[], Oracles] = dict
) -> Judgement:
    """Judge the module that a suite names."""
    terms = Terms(suite, golden)
    result = _judge_port(pool, suite, terms.golden, lambda: terms.oracles(oracles()))
    terms.settle(result)
    result.verdicts += (
        not_run(n, LIVE, live=True) for n in terms.golden.targets if n not in oracles()
    )
    order = list(dict.fromkeys(verdict.target for verdict in result.verdicts))
    result.verdicts.sort(key=lambda verdict: order.index(verdict.target))
    return result


def crosschecks(suites: list[Suite]) -> list[ModuleType]:
    """The cross-checks of the bundled ports among these suites; with all of them, `fit`'s too."""
    names = [suite.name for suite in suites if suite.bundled and not suite.own_module]
    if names == bundled_names():
        names.append("regression")
    return [import_module(f"gd.checking.crosschecks.{name}") for name in names]


def _judge_port(
    pool: Pool, suite: Suite, golden: Golden, oracles: Callable[[], Oracles]
) -> Judgement:
    code = load_of(suite, golden)
    with ExitStack() as stack:
        if golden.results:  # a script writes its case's files where it runs
            pool = stack.enter_context(Pool(strangers=True, hidden=[suite.folder]))
        result = judge(pool, suite, golden, code, oracles, port=True)
    if golden.results:
        result.runs[0].candidate = digest(sorted(code.files.values()))
    _refuse_unloadable(result)
    for verdict in result.verdicts:
        # A student may draw a sample of their own; a port must draw the cases that R drew.
        if any(cause.code == "own-draw-seeded" for cause in verdict.explanation.causes):
            verdict.word, verdict.optional = "unfaithful", False
            verdict.explanation.causes.clear()
            verdict.detail = (
                "it is not R's draw. Draw it with gd.r after r.set_seed, "
                'or give it skip = "the reason" in suite.toml.'
            )
    return result


def _refuse_unloadable(result: Judgement) -> None:
    for cause in (cause for verdict in result.verdicts for cause in verdict.explanation.causes):
        if cause.code == "does-not-load":
            raise InputError(
                f"The port `{result.subject}` does not load: {cause.details['message']}. "
                "Mend it, or `module` and `python` in suite.toml."
            )


def _ask_r(
    stack: ExitStack, suites: Suites, mode: str, reference: Path | None, seed: int
) -> _RSide:
    r, why_not = open_r(stack, mode)
    oracles: list[Oracles] = [
        ask_r(r, *pair, reference, seed) | live_results(r, *pair, seed) if r else {}
        for pair in suites
    ]
    names = {oracle.name for suite in oracles for some in suite.values() for oracle in some}
    if reference and reference.name not in names:
        raise InputError(f"{reference} defines none of the suite's functions.")
    return _RSide(r, why_not, oracles)


def _crosscheck(module: ModuleType, r: RSession | None, runs: list[Run]) -> list[Verdict]:
    name = module.__name__.rpartition(".")[2]
    outcomes = (t.obtained for run in runs for trials in run.trials.values() for t in trials)
    if any(outcome.kind == "timeout" or "crashed" in outcome.flags for outcome in outcomes):
        return [not_run(name, "statsmodels", "the port hangs or crashes")]  # these run it here
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(module.checks(r))
    except InputError as error:
        return [Verdict(name, "unfaithful", "statsmodels", detail=str(error))]
