"""The citable record: a claim that is the same everywhere, and the circumstances that are not."""

from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from gd.checking.verdicts import Check, Strength
from gd.errors import InputError
from gd.files import digest
from gd.suites.golden import Function, RPlatform
from gd.suites.sealed import read_sealed
from gd.values.codec import Data
from gd.values.outcome import Outcome

FORMAT = 1


class SuiteClaim(Data):
    bundled: str  # the suite's name; empty for a user's, whose folder may be renamed
    digests: dict[str, str]
    recorded_with: RPlatform
    functions: dict[str, Function]  # the inputs, and R's exact answers
    own_module: bool = False  # `verify --module`


class FitClaim(Data):
    formula: str
    family: str
    options: dict[str, str]  # for reading the file
    data: str  # the file's digest
    nobs: int
    coefficients: list[tuple[str, str]]  # to 8 digits


class Claim(Data):
    kind: Literal["verify", "check", "fit"]
    outcomes: dict[str, str]  # of each check or verdict
    suites: list[SuiteClaim] = []
    fit: FitClaim | None = None

    def failures(self) -> list[str]:
        passes = "agrees", "faithful", "not run"
        return [f"{what}: {came}" for what, came in self.outcomes.items() if came not in passes]


class Record(Data):
    format: int
    digest: str
    subject: str
    created: datetime
    version: str
    commit: str
    environment: dict[str, str]
    claim: Claim
    checks: list[Check] = []
    strengths: list[Strength] = []
    results: dict[str, dict[str, Outcome]] = {}  # as obtained, by function and case
    fit: dict[str, Any] | None = None


def read_record(path: Path) -> Record:
    path = path / "record.json" if path.is_dir() else path
    mend = "Get the original record.json from its author."
    record, data = read_sealed(path, Record, FORMAT, mend)
    if record.digest != digest(data["claim"]):
        raise InputError(f"{path} was edited or damaged: it does not match its digest. {mend}")
    return record
