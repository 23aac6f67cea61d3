"""One pytest test for each case of a suite.

from gd.testing import parity_tests
test_parity = parity_tests("suites/prazos", "my_package")
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import pytest

from gd.checking.port import Port, binding_cases
from gd.sandbox.pool import Pool
from gd.suites.golden import read_golden
from gd.suites.suite import find_suite
from gd.suites.trial import Trial
from gd.values.pasting import python_call


def parity_tests(suite: str | Path, module: str | None = None) -> Callable[[str, str], None]:
    """`module` is a module's name or a .py file; by default, the one that suite.toml names."""
    found = find_suite(suite).with_module(module)
    golden = read_golden(found)
    exact = {name: found.spec.functions[name].exact for name in golden.functions}
    cases = {name: binding_cases(f, exact=exact[name]) for name, f in golden.functions.items()}

    @cache
    def trials() -> dict[str, dict[str, Trial]]:
        with Pool(strangers=False) as pool, Port(pool, found, golden) as port:
            ran = {n: port.run(n, cases[n], exact=exact[n]) for n in cases if port.defines(n)}
        return {name: {trial.case.name: trial for trial in some} for name, some in ran.items()}

    @pytest.mark.parametrize(("function", "case"), [(n, c.name) for n in cases for c in cases[n]])
    def test(function: str, case: str) -> None:
        if function not in trials():
            pytest.fail(f"{found.spec.module} does not define {function}", pytrace=False)
        if (trial := trials()[function].get(case)) is None:
            pytest.fail("not run: an earlier case never finished", pytrace=False)
        if trial.excused:
            pytest.skip(f"R has no real answer here, and Python raises {trial.obtained.message}")
        if trial.failed:
            vectors = [p.name for p in golden.functions[function].parameters if p.vector]
            call = python_call(function, trial.case.args, "lists", vectors)
            pytest.fail(f"{call}\n{trial.complaint}", pytrace=False)

    return test
