"""JUnit XML, for CI."""

from collections.abc import Iterable
from typing import Any

from junitparser import Failure, JUnitXml, Skipped, TestCase, TestSuite

from gd.checking.verdicts import Verification
from gd.reports.wording import printable


def of_verification(verification: Verification) -> str:
    results = {"different": Failure, "not run": Skipped}
    return _xml(
        (c.subject, c.against, results.get(c.status), c.detail) for c in verification.checks
    )


def of_assessment(shown: dict[str, Any]) -> str:
    def message(function: dict[str, Any]) -> str:
        call = [function["witness"]["call"]] if function["witness"] else []
        return " ".join([f"{function['verdict']}:", *function["explanations"], *call])

    return _xml(
        (shown["file"], f["function"], None if f["verdict"] == "faithful" else Failure, message(f))
        for f in shown["functions"]
    )


def _xml(rows: Iterable[tuple[str, str, Any, str]]) -> str:
    suite, root = TestSuite("gd-parity"), JUnitXml()
    for group, name, result, message in rows:
        case = TestCase(printable(name), printable(group))
        case.result = [result(printable(message))] if result else []
        suite.add_testcase(case)
    root.add_testsuite(suite)
    root.update_statistics()
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n'
        + str(root.tostring().decode()).split("?>")[-1].strip()
        + "\n"
    )
