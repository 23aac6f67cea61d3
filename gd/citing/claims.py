"""Make the record of a `verify`, a `check` or a `fit`."""

import hashlib
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

import gd
from gd.checking.verdicts import Assessment, Check, SuiteRun, Verification
from gd.citing.environment import commit, environment
from gd.citing.record import FORMAT, Claim, FitClaim, Record, SuiteClaim
from gd.files import digest
from gd.suites.golden import Golden, RPlatform
from gd.values.codec import to_plain

if TYPE_CHECKING:
    from gd.regression import Fit


def of_verification(verification: Verification, goldens: list[Golden]) -> Record:
    suites = list(map(_suite_claim, verification.runs, goldens))
    claim = Claim("verify", _outcomes(verification.checks), suites)
    subject = " and ".join(run.suite for run in verification.runs)
    record = _record(claim, subject, verification.runs, verification.live_r)
    return replace(record, checks=verification.checks, strengths=verification.strengths)


def of_assessment(assessment: Assessment, golden: Golden) -> Record:
    outcomes = {verdict.function: verdict.verdict for verdict in assessment.verdicts}
    graded = {name: golden.functions[name] for name in outcomes}
    functions = {name: replace(f, cases=f.graded()) for name, f in graded.items()}
    suite = _suite_claim(assessment.run, replace(golden, functions=functions))
    return _record(Claim("check", dict(outcomes), [suite]), assessment.file, [assessment.run], None)


def of_fit(fit: "Fit", file: Path, options: dict[str, str], verification: Verification) -> Record:
    exact = fit.as_dict()
    rounded = [(n, "NA" if v is None else f"{v:.8g}") for n, v in exact["coefficients"].items()]
    model = FitClaim(fit.formula, fit.family, options, file_digest(file), exact["nobs"], rounded)
    claim = Claim("fit", _outcomes(verification.checks), fit=model)
    record = _record(claim, file.name, [], verification.live_r)
    return replace(record, checks=verification.checks, fit=exact)


def file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _outcomes(checks: list[Check]) -> dict[str, str]:
    """A last digit may come out identical or only close, and R may be absent: neither counts.
    A difference from live R does, or a failed run could be cited as a passed one."""
    same = {"identical": "agrees", "within rounding": "agrees"}
    counted = (check for check in checks if not check.live or check.status == "different")
    return {f"{c.subject} against {c.against}": same.get(c.status, c.status) for c in counted}


def _suite_claim(run: SuiteRun, golden: Golden) -> SuiteClaim:
    functions = {name: replace(f, mutants=[]) for name, f in golden.functions.items()}
    name = run.suite if run.bundled else ""
    return SuiteClaim(name, run.digests, golden.r, functions, run.own_module)


def _record(claim: Claim, subject: str, runs: list[SuiteRun], r: RPlatform | None) -> Record:
    results = {name: answers for run in runs for name, answers in run.results.items()}
    created = datetime.now(UTC).replace(microsecond=0)
    about = subject, created, gd.__version__, commit(), environment(r)
    return Record(FORMAT, digest(to_plain(claim)), *about, claim, results=results)
