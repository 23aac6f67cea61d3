"""What `check` and `verify` conclude, as data for the reports."""

from collections.abc import Iterable
from typing import Literal

from gd.suites.golden import RPlatform
from gd.values.codec import Data
from gd.values.outcome import Outcome

Status = Literal["identical", "within rounding", "agrees", "different", "not run"]


class Note(Data):
    """A message, still in no language: its key and the values for its blanks."""

    code: str
    details: dict[str, str] = {}
    name: str = ""  # as a mistake in a gradebook, where the code alone says too little


class Witness(Data):
    """The smallest call that fails."""

    call: str
    expected: str
    obtained: str
    differences: list[Note] = []


class Verdict(Data):
    function: str
    verdict: Literal["faithful", "unfaithful", "broken", "missing"]
    mistakes: list[Note] = []
    witness: Witness | None = None
    notes: list[Note] = []
    passed: int = 0
    cases: int = 0


class Check(Data):
    """One row of a parity table."""

    subject: str
    against: str
    status: Status
    cases: int = 0
    ulps: int | None = None  # the widest gap
    detail: str = ""
    live: bool = False  # needs R, so it enters a record's claim only if it differs


class Strength(Data):
    """How many of a function's mutants its cases expose."""

    function: str
    exposed: int
    survivors: list[str]
    equivalent: list[str]


class SuiteRun(Data):
    """One candidate on one suite, with every result."""

    suite: str
    digests: dict[str, str]  # of the R source, the data, the cases and the candidate
    bundled: bool
    own_module: bool = False  # the user named a port in place of the suite's
    results: dict[str, dict[str, Outcome]] = {}  # by function and case


class Assessment(Data):
    """A translation's verdicts."""

    file: str
    verdicts: list[Verdict]
    run: SuiteRun
    notes: list[Note] = []

    @property
    def agrees(self) -> bool:
        return all(verdict.verdict == "faithful" for verdict in self.verdicts)


class Verification(Data):
    checks: list[Check]
    runs: list[SuiteRun] = []
    strengths: list[Strength] = []
    live_r: RPlatform | None = None

    @property
    def agrees(self) -> bool:
        return all(check.status != "different" for check in self.checks)


class Reproduction(Data):
    digest: str
    moved: list[str]
    circumstances: list[str]  # what else differs from the record's
    failures: list[str]  # that the record itself reports


def bounded(subject: str, against: str, gaps: Iterable[tuple[float, float]], bound: str) -> Check:
    """A row for (gap, bound) pairs; it shows the pair nearest to failing."""
    pairs = list(gaps)
    failing = [(gap, most) for gap, most in pairs if not gap <= most]
    gap, most = failing[0] if failing else max(pairs, key=lambda pair: pair[0] / (pair[1] or 1))
    detail = f"gap {gap:.2g} {'>' if failing else '<='} {most:.2g} ({bound})"
    return Check(subject, against, "different" if failing else "agrees", len(pairs), detail=detail)
