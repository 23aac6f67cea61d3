"""One pytest test for each case of a suite.

from gd.testing import parity_tests
test_parity = parity_tests("suites/prazos", "my_package")
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import pytest

from gd.checking.allowances import Terms
from gd.checking.port import NO_MODULE, port_of
from gd.checking.verdicts import GOLDEN, Judgement
from gd.checking.verify import verify_port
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
    if not port_of(found):
        raise InputError(f"Nothing to test: {NO_MODULE}.")
    terms = Terms(found, golden)
    cases = [(name, case.name) for name in terms.golden.targets for case in terms.cases(name)]
    cases += terms.known
    cases += [(name, "skipped") for name in terms.skipped]
    cases += [(name, "set aside") for name in found.spec.set_aside | golden.set_aside]

    @cache
    def judgement() -> Judgement | InputError:
        try:
            with Pool(strangers=False) as pool:
                return verify_port(pool, found, golden)
        except InputError as error:  # kept, or every case would load the port again
            return error

    @pytest.mark.parametrize(("function", "case"), cases)
    def test(function: str, case: str) -> None:
        if isinstance(result := judgement(), InputError):
            pytest.fail(str(result), False)
        verdicts = {v.against: v for v in result.verdicts if v.target == function}
        verdict = verdicts.get(
            case if (function, case) in terms.known else GOLDEN, verdicts[GOLDEN]
        )
        if verdict.status == "accepted":
            pytest.xfail(verdict.detail)
        trials = result.runs[0].trials.get(function, [])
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
