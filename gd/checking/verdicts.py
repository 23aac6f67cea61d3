"""What checking concludes, as data for the reports."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from gd.explaining.evidence import Explanation, Note
from gd.suites.cases import Oracle
from gd.suites.golden import Golden, RPlatform
from gd.suites.suite import Suite
from gd.suites.trial import Trial

GOLDEN = "golden"
Word = Literal["faithful", "fragile", "unfaithful", "broken", "missing", "not checked"]


@dataclass
class Verdict:
    """One target, held against one source of answers."""

    target: str
    word: Word
    against: str = GOLDEN
    passed: int = 0
    cases: int = 0  # that ran, and counted
    explanation: Explanation = field(default_factory=Explanation)
    notes: list[Note] = field(default_factory=list)
    closeness: Literal["identical", "within rounding", "agrees", "accepted"] = "agrees"
    ulps: int | None = None  # the widest gap
    detail: str = ""  # a line for the parity table
    live: bool = False  # it needs R, so it enters a record's claim only if it differs
    optional: bool = False  # if it is not checked, the rest can still agree

    @property
    def differs(self) -> bool:
        return self.word not in ("faithful", "not checked")

    @property
    def status(self) -> str:
        """The verdict in the words of the parity table."""
        if self.word == "faithful":
            return self.closeness
        return "different" if self.differs else "not run"


@dataclass
class Run:
    """One candidate on one suite, with all that a record needs to replay it."""

    suite: Suite
    golden: Golden
    candidate: str = ""  # the digest of its source
    trials: dict[str, list[Trial]] = field(default_factory=dict)  # by target
    disputed: dict[str, list[Oracle]] = field(default_factory=dict)  # live cases that it fails


@dataclass
class Judgement:
    """The result of `check`, `verify` and `fit --verify`, and of each submission in `grade`."""

    subject: str
    verdicts: list[Verdict] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    live_r: RPlatform | None = None

    @property
    def status(self) -> int:
        """The exit status: 0 agrees, 1 differs, 2 could not check."""
        if any(verdict.differs for verdict in self.verdicts):
            return 1
        left = [verdict for verdict in self.verdicts if verdict.word == "not checked"]
        nothing_ran = len(left) == len(self.verdicts)
        return 2 if nothing_ran or not all(verdict.optional for verdict in left) else 0

    @property
    def agrees(self) -> bool:
        return self.status == 0


def because(target: str, word: Word, cause: Note) -> Verdict:
    """A verdict that took no case to reach."""
    return Verdict(target, word, explanation=Explanation([cause]))


def unchecked(target: str, cause: Note, detail: str, *, optional: bool) -> Verdict:
    """The verdict "not checked", with its line for the parity table."""
    verdict = because(target, "not checked", cause)
    verdict.detail, verdict.optional = detail, optional
    return verdict


def not_run(target: str, against: str, why: str = "", *, live: bool = False) -> Verdict:
    """A check that was left out, and that the others do not need."""
    return Verdict(target, "not checked", against, detail=why, live=live, optional=True)


def bounded(target: str, against: str, gaps: Iterable[tuple[float, float]], bound: str) -> Verdict:
    """The verdict on (gap, bound) pairs; it shows the pair nearest to failing."""
    pairs = list(gaps)
    failing = [(gap, most) for gap, most in pairs if not gap <= most]
    gap, most = failing[0] if failing else max(pairs, key=lambda pair: pair[0] / (pair[1] or 1))
    detail = f"gap {gap:.2g} {'>' if failing else '<='} {most:.2g} ({bound})"
    word: Word = "unfaithful" if failing else "faithful"
    return Verdict(target, word, against, len(pairs) - len(failing), len(pairs), detail=detail)
