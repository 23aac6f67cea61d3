"""JUnit XML, for CI."""

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from gd.checking.verdicts import GOLDEN, Judgement, Verdict
from gd.reports.terminal import feedback_lines
from gd.reports.wording import Wording
from gd.text import printable

MARK = '<testsuite name="gd-parity"'


def junit_xml(judgement: Judgement, words: Wording) -> str:
    """A test for each verdict."""
    suite, root = TestSuite("gd-parity"), JUnitXml()
    for verdict in judgement.verdicts:
        against = "" if verdict.against == GOLDEN else f" against {verdict.against}"
        case = TestCase(printable(verdict.target + against), printable(judgement.subject))
        if verdict.status == "accepted":
            case.result = [Skipped(printable(f"accepted: {verdict.detail}"))]
        elif verdict.word != "faithful":
            case.result = [_result(verdict, words)]
        suite.add_testcase(case)
    root.add_testsuite(suite)
    root.update_statistics()
    body = str(root.tostring().decode()).split("?>")[-1].strip()
    return f'<?xml version="1.0" encoding="utf-8"?>\n{body}\n'


def _result(verdict: Verdict, words: Wording) -> Failure | Skipped | Error:
    kind = Failure if verdict.differs else Skipped if verdict.optional else Error
    shown = words.verdict(verdict)
    summary = printable(
        " ".join([f"{verdict.word}:", *(shown["explanations"] or [verdict.detail])])
    )
    result: Failure | Skipped | Error = kind(summary)
    # GitLab shows only the body.
    result.text = printable("\n".join([verdict.detail or summary, *feedback_lines(shown, words)]))
    return result
