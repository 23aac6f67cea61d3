"""A port against its goldens and live R; the bundled one also against statsmodels."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from gd.errors import InputError
from gd.jobs.live import LiveAnswers, ask_r
from gd.jobs.port import Port, binding_cases
from gd.parity.align import Reading
from gd.parity.compare import compare
from gd.parity.golden import Golden
from gd.parity.mutation import strengths
from gd.parity.results import Check, SuiteRun, Verification
from gd.parity.suite import Suite, bundled_names
from gd.parity.trial import Trial
from gd.runners.pool import Pool
from gd.runners.r_session import RError, RSession, open_r

ROUNDING = "exp, BLAS and the order of sums vary"
Live = dict[str, LiveAnswers]


def verify(
    suites: list[tuple[Suite, Golden]],
    mode: str = "auto",
    reference: Path | None = None,
    seed: int = 0,
) -> Verification:
    if reference and mode == "never":
        raise InputError("--reference runs R code, so it cannot go with --r never.")
    with ThreadPoolExecutor(2) as threads, ExitStack() as stack:
        r, no_r = open_r(stack, "require" if reference else mode)
        pool = stack.enter_context(Pool(strangers=False))

        def ask_all() -> list[Live]:
            nonlocal r, no_r
            try:
                result.live_r = r.platform if r else None
            except RError as error:
                if mode == "require" or reference:
                    raise InputError(
                        f"R does not start: {error}. Run `gd-parity doctor`."
                    ) from None
                r, no_r = None, "R does not start; run `gd-parity doctor`"
            return [ask_r(r, *pair, reference, seed) if r else {} for pair in suites]

        result = Verification([])
        live = threads.submit(ask_all)
        runs = threads.submit(
            lambda: [_run(pool, *pair, live, at) for at, pair in enumerate(suites)]
        )
        bundled = [suite.name for suite, _ in suites if suite.bundled]
        bundled += ["regression"] * (bundled == bundled_names())
        # These imports take over a second, which R and the port spend working.
        modules = {name: import_module(f"gd.crosschecks.{name}") for name in bundled}
        for (suite, golden), (run, checks) in zip(suites, runs.result(), strict=True):
            result.runs.append(run)
            result.checks += checks
            result.strengths += strengths(suite, golden)
        if reference and all(a.oracle != reference.name for s in live.result() for a in s.values()):
            raise InputError(f"{reference} defines none of the suite's functions.")
        outcomes = [
            c.obtained for run in result.runs for cases in run.results.values() for c in cases
        ]
        wild = any(o.kind == "timeout" or "crashed" in o.flags for o in outcomes)
        for name, module in modules.items():
            result.checks += _crosscheck(name, module.checks, r, wild)
    for check in result.checks:
        if check.live and check.status == "not run":
            check.detail = check.detail or no_r
    if all(check.status == "not run" for check in result.checks):
        raise InputError(
            'Nothing to verify: name your Python module in suite.toml, as module = "name".'
        )
    return result


def _crosscheck(
    name: str, checks: Callable[[RSession | None], Iterable[Check]], r: RSession | None, wild: bool
) -> list[Check]:
    if wild:  # these run the port in this process
        return [Check(name, "statsmodels", "not run", detail="the port hangs or crashes")]
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(checks(r))
    except InputError as error:
        return [Check(name, "statsmodels", "different", detail=str(error))]


def _run(
    pool: Pool, suite: Suite, golden: Golden, live: Future[list[Live]], at: int
) -> tuple[SuiteRun, list[Check]]:
    run = SuiteRun(suite.name, suite.spec.title, dict(golden.digests), golden.r, suite.bundled)
    if not suite.spec.module:
        return run, list(_without_port(suite, golden, live.result()[at]))
    specs = {name: suite.spec.functions[name] for name in golden.functions}
    minor = [name for name, spec in specs.items() if not spec.graded]
    rows: dict[tuple[str, str, bool], list[tuple[str, Trial]]] = {}
    checks = []
    with Port(pool, suite, golden) as port:
        run.digests["candidate"] = port.digest
        recorded = {}
        for name, spec in specs.items():
            if not port.defines(name):
                checks.append(Check(name, "golden", "different", detail="the module lacks it"))
                continue
            cases = binding_cases(golden.functions[name], exact=spec.exact)
            recorded[name] = port.run(name, cases, exact=spec.exact)
            run.results[name] = [
                t.result(None if spec.exact else t.case.tolerance) for t in recorded[name]
            ]
        for name, trials in recorded.items():
            subject = f"{len(minor)} other functions" if name in minor and len(minor) > 1 else name
            found = {("golden", False): trials, ("live R", True): []}
            if answers := live.result()[at].get(name):
                del found["live R", True]
                found[answers.oracle, True] = port.against(
                    name, trials, answers.known, exact=answers.exact
                )
                if answers.fresh:
                    found[f"{answers.oracle}, fresh", True] = port.run(
                        name, answers.fresh, exact=answers.exact
                    )
            for (against, is_live), some in found.items():
                rows.setdefault((subject, against, is_live), []).extend((name, t) for t in some)
    checks += [_row(*key, trials) for key, trials in rows.items()]
    for check in checks:
        if check.status == "within rounding":
            exact = specs.get(check.subject, specs[minor[0]] if minor else None)
            check.detail = "this R has another long double" if exact and exact.exact else ROUNDING
    return run, checks


def _without_port(suite: Suite, golden: Golden, live: Live) -> Iterator[Check]:
    for name, function in golden.functions.items():
        yield Check(name, "golden", "not run", detail="suite.toml names no module")
        if name in live:
            then = {case.name: case for case in function.cases}
            trials = [
                (
                    name,
                    Trial(
                        old, c.expected, compare(old.expected, c.expected, c.tolerance, Reading())
                    ),
                )
                for c in live[name].known
                for old in [then[c.name]]
            ]
            yield _row(f"{name}, its golden", live[name].oracle, True, trials)


def _row(subject: str, against: str, live: bool, trials: list[tuple[str, Trial]]) -> Check:
    check = Check(subject, against, "not run", len(trials), live=live)
    if failures := [(name, trial) for name, trial in trials if trial.failed]:
        name, first = failures[0]
        check.status = "different"
        check.detail = f"{len(failures)} differ; {name}, case {first.case.name}: {first.complaint}"
    elif trials:
        same = all(trial.comparison.same_bits for _, trial in trials)
        check.status = "identical" if same else "within rounding"
        check.ulps = max(trial.comparison.ulps for _, trial in trials)
        if passes := sum(trial.case.expected.passes for _, trial in trials if trial.obtained.path):
            check.detail = f"and at each of {passes:,} passes"
    return check
