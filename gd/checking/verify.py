"""A port against its goldens and live R; the bundled one also against statsmodels."""

import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from gd.checking.live import ask_r
from gd.checking.port import Port
from gd.checking.suite_checks import Live, SuiteChecks
from gd.checking.verdicts import Check, Verification
from gd.errors import InputError
from gd.live_r.session import RSession, open_r
from gd.recording.mutation import strengths
from gd.sandbox.pool import Pool
from gd.suites.golden import Golden
from gd.suites.suite import Suite, bundled_names

Suites = list[tuple[Suite, Golden]]


class _RSide(NamedTuple):
    session: RSession | None
    why_not: str
    answers: list[Live]


def verify(
    suites: Suites, mode: str = "auto", reference: Path | None = None, seed: int = 0
) -> Verification:
    """R, the port and this process all work at once."""
    if reference and mode == "never":
        raise InputError("--reference runs R code, so it cannot go with --r never.")
    # The children stop first, so that an error or an interrupt does not wait for the threads.
    with ThreadPoolExecutor(3) as threads, ExitStack() as stack:
        pool = stack.enter_context(Pool(strangers=False))

        def start(suite: Suite, golden: Golden) -> SuiteChecks:
            port = stack.enter_context(Port(pool, suite, golden)) if suite.spec.module else None
            return SuiteChecks(suite, golden, port)

        def table() -> list[Check]:
            pairs = zip(ports.result(), r.result().answers, strict=True)
            return [row for port, live in pairs for row in port.rows(live)]

        r = threads.submit(_ask_r, stack, suites, "require" if reference else mode, reference, seed)
        ports = threads.submit(lambda: [start(*pair) for pair in suites])
        rows = threads.submit(table)
        names = [suite.name for suite, _ in suites if suite.bundled and not suite.own_module]
        names += ["regression"] * (names == bundled_names())
        modules = [import_module(f"gd.checking.crosschecks.{name}") for name in names]
        wild = any(port.hangs_or_crashes for port in ports.result())
        crosschecks = [c for m in modules for c in _crosscheck(m, lambda: r.result().session, wild)]
        session, why_not, _ = r.result()
        result = Verification(rows.result() + crosschecks, [port.run for port in ports.result()])
        result.live_r = session.platform if session else None
    result.strengths = [strength for pair in suites for strength in strengths(*pair)]
    for check in result.checks:
        if check.status == "not run":
            check.detail = check.detail or why_not
    if all(check.status == "not run" for check in result.checks):
        raise InputError(
            'Nothing to verify: name your Python module in suite.toml, as module = "name".'
        )
    return result


def _ask_r(
    stack: ExitStack, suites: Suites, mode: str, reference: Path | None, seed: int
) -> _RSide:
    r, why_not = open_r(stack, mode)
    answers = [ask_r(r, *pair, reference, seed) if r else {} for pair in suites]
    if reference and all(a.oracle != reference.name for live in answers for a in live.values()):
        raise InputError(f"{reference} defines none of the suite's functions.")
    return _RSide(r, why_not, answers)


def _crosscheck(
    module: ModuleType, get_r: Callable[[], RSession | None], wild: bool
) -> list[Check]:
    name = module.__name__.rpartition(".")[2]
    if wild:  # these run the port in this process
        return [Check(name, "statsmodels", "not run", detail="the port hangs or crashes")]
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(module.checks(get_r))
    except InputError as error:
        return [Check(name, "statsmodels", "different", detail=str(error))]
