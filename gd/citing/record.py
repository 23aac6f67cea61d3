"""The citable record: a claim that is the same everywhere, and the circumstances that are not."""

import hashlib
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from msgspec.structs import replace

import gd
from gd.checking.allowances import Allowance, allowances
from gd.checking.verdicts import Judgement, Run, Verdict
from gd.citing.environment import commit, environment
from gd.errors import InputError
from gd.files import digest
from gd.suites import migrations
from gd.suites.cases import Oracle, Target
from gd.suites.golden import RPlatform
from gd.suites.sealed import FORMAT, Stored, read_sealed
from gd.suites.strength import Strength, strengths
from gd.values.codec import Data, to_plain
from gd.values.outcome import Outcome

if TYPE_CHECKING:
    from gd.regression import Fit

Kind = Literal["verify", "check", "fit"]


class SuiteClaim(Data):
    bundled: str  # the suite's name; empty for a user's, whose folder may be renamed
    digests: dict[str, str]
    recorded_with: RPlatform
    functions: dict[str, Target]  # the inputs, and R's exact answers
    own_module: bool = False  # `verify --module`
    disputed: dict[str, list[Oracle]] = {}  # live R's answers, where the port differs from them
    allowances: list[Allowance] = []


class FitClaim(Data):
    formula: str
    family: str
    options: dict[str, str]  # for reading the file
    data: str  # the file's digest
    nobs: int
    coefficients: list[tuple[str, str]]  # to 8 digits


class Claim(Data):
    kind: Kind
    outcomes: dict[str, str]  # of each verdict
    suites: list[SuiteClaim] = []
    fit: FitClaim | None = None

    def allowances(self) -> list[str]:
        return [str(allowance) for suite in self.suites for allowance in suite.allowances]

    def failures(self) -> list[str]:
        passes = "agrees", "faithful", "not run", "accepted"
        return [f"{what}: {came}" for what, came in self.outcomes.items() if came not in passes]


class Row(Data):
    """A verdict as a line of the parity table."""

    subject: str
    against: str
    status: str
    cases: int = 0
    ulps: int | None = None
    detail: str = ""
    live: bool = False


class Record(Data):
    format: int
    digest: str
    subject: str
    created: datetime
    version: str
    commit: str
    environment: dict[str, str]
    claim: Claim
    checks: list[Row] = []
    strengths: list[Strength] = []
    results: dict[str, dict[str, Outcome]] = {}  # as obtained, by target and case
    fit: dict[str, Any] | None = None


def record_of(judgement: Judgement, kind: Kind, fit: FitClaim | None = None) -> Record:
    """Make the record of a `verify`, a `check` or a `fit`."""
    suites = [_suite_claim(run, kind) for run in judgement.runs]
    claim = Claim(kind, _outcomes(judgement.verdicts, kind), suites, fit)
    return Record(
        format=FORMAT,
        digest=digest(to_plain(claim)),
        subject=judgement.subject,
        created=datetime.now(UTC).replace(microsecond=0),
        version=gd.__version__,
        commit=commit(),
        environment=environment(judgement.live_r),
        claim=claim,
        checks=[] if kind == "check" else rows(judgement),
        strengths=[s for run in judgement.runs for s in strengths(run.suite, run.golden)],
        # An error's text is left out, since it can name the user's folders.
        results={
            name: {t.case.name: Outcome(t.obtained.kind, t.obtained.value) for t in trials}
            for run in judgement.runs
            for name, trials in run.trials.items()
        },
    )


def record_of_fit(fit: "Fit", file: Path, options: dict[str, str], checked: Judgement) -> Record:
    exact = fit.as_dict()
    rounded = [(n, "NA" if v is None else f"{v:.8g}") for n, v in exact["coefficients"].items()]
    model = FitClaim(fit.formula, fit.family, options, file_digest(file), exact["nobs"], rounded)
    return replace(record_of(checked, "fit", model), subject=file.name, fit=exact)


def rows(judgement: Judgement) -> list[Row]:
    return [
        Row(v.target, v.against, v.status, v.cases, v.ulps, v.detail, v.live)
        for v in judgement.verdicts
    ]


def read_record(path: Path) -> Record:
    """Read a record.json, or the one in a folder."""
    path = path / "record.json" if path.is_dir() else path
    mend = "Get the original record.json from its author."

    def migrate(data: Stored) -> None:
        if data["digest"] != digest(data["claim"]):
            raise InputError(f"{path} was edited or damaged: it does not match its digest. {mend}")
        migrations.record(data)

    return read_sealed(path, Record, migrate, mend)


def file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _outcomes(verdicts: list[Verdict], kind: Kind) -> dict[str, str]:
    """Each verdict in words that hold on any machine.

    A last digit may come out identical or only close, and R may be absent: neither counts. A
    difference from live R does, or a failed run could be cited as a passed one.
    """
    outcomes = {}
    for verdict in (v for v in verdicts if v.differs or not v.live):
        what = verdict.target if kind == "check" else f"{verdict.target} against {verdict.against}"
        if verdict.word == "not checked":
            outcomes[what] = "not run" if verdict.optional else "could not check"
        elif kind == "check":
            outcomes[what] = verdict.word
        elif verdict.status == "accepted":
            outcomes[what] = "accepted"
        else:
            outcomes[what] = "different" if verdict.differs else "agrees"
    return outcomes


def _without_inputs(results: dict[str, Target]) -> dict[str, Target]:
    """A script's data stays in its suite, which the claim names by its digests."""
    return {n: replace(t, cases=[replace(c, args={}) for c in t.cases]) for n, t in results.items()}


def _suite_claim(run: Run, kind: Kind) -> SuiteClaim:
    suite, golden = run.suite, run.golden
    functions = {
        name: replace(f, cases=f.binding() if kind == "check" else f.cases, mutants=[])
        for name, f in (golden.functions | _without_inputs(golden.results)).items()
        if kind == "verify" or suite.spec.target(name).graded
    }
    digests = golden.digests | ({"candidate": run.candidate} if run.candidate else {})
    name = suite.name if suite.bundled else ""
    allowed = list(allowances(suite, golden)) if kind == "verify" else []
    return SuiteClaim(name, digests, golden.r, functions, suite.own_module, run.disputed, allowed)
