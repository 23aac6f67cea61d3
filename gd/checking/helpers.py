"""Functions that are not required, since the lesson only calls them from its others."""

from collections.abc import Mapping

from gd.checking.ruling import Examiner
from gd.checking.verdicts import Verdict, because
from gd.explaining.evidence import Note
from gd.suites.golden import Golden
from gd.suites.r_source import callers
from gd.suites.suite import Suite


def excused(
    name: str, examiners: Mapping[str, Examiner], suite: Suite, golden: Golden
) -> Verdict | None:
    """The verdict "not checked" on a helper that a translation lacks, or has in its own manner.

    That is where it fails the lesson's example, and the functions that call it in R pass theirs.
    """

    def passes(function: str) -> bool:
        return examiners[function].trials(golden.functions[function].binding())[0].passed

    if name not in golden.functions or suite.spec.functions[name].required:
        return None
    if name not in examiners:
        return _unchecked(name, "not-required", "it is not there, and it is not required")
    users = callers(name, examiners.keys() & golden.functions.keys(), suite.source)
    if users and not passes(name) and all(map(passes, users)):
        return _unchecked(name, "other-step", "it is a helper, written in its own manner")
    return None


def _unchecked(name: str, code: str, why: str) -> Verdict:
    verdict = because(name, "not checked", Note(code))
    verdict.optional, verdict.detail = True, f"{name}: {why}"
    return verdict
