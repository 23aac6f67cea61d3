"""One pytest test for each case of a suite.

from gd.testing import parity_tests
test_parity = parity_tests("suites/prazos", "my_package")
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import pytest

from gd.checking.verdicts import GOLDEN, Judgement
from gd.checking.verify import NO_MODULE, verify_port
from gd.errors import InputError
from gd.reports.terminal import feedback_lines
from gd.reports.wording import Wording
from gd.sandbox.pool import Pool
from gd.suites.golden import read_golden
from gd.suites.suite import find_suite


def parity_tests(suite: str | Path, module: str | None = None) -> Callable[[str, str], None]:
    """Make the tests. `module` is a module's name or a .py file; by default, suite.toml's."""
    found = find_suite(suite).with_module(module)
    golden, words = read_golden(found), Wording(found)
    if not found.spec.module:
        raise InputError(f"Nothing to test: {NO_MODULE}.")
    cases = [
        (name, case.name)
        for name, target in golden.functions.items()
        for case in target.binding(port=True, exact=found.spec.functions[name].exact)
    ]

    @cache
    def judgement() -> Judgement:
        with Pool(strangers=False) as pool:
            return verify_port(pool, found, golden)

    aside = [(name, "set aside") for name in found.spec.set_aside | golden.set_aside]

    @pytest.mark.parametrize(("function", "case"), cases + aside)
    def test(function: str, case: str) -> None:
        verdict = next(
            v for v in judgement().verdicts if (v.target, v.against) == (function, GOLDEN)
        )
        trials = judgement().runs[0].trials.get(function, [])
        trial = next((trial for trial in trials if trial.case.name == case), None)
        if verdict.optional:
            pytest.skip(verdict.detail)
        if trial and trial.excused:
            pytest.skip(f"beyond the lesson's inputs, Python raises {trial.obtained.message}")
        if not trial or trial.failed or verdict.word == "not checked":
            complaint = trial.complaint if trial and trial.failed else verdict.detail
            pytest.fail(
                "\n".join([complaint, *feedback_lines(words.verdict(verdict), words)]), False
            )

    return test
