"""One case, tried."""

from typing import NamedTuple

from gd.parity.compare import Comparison
from gd.parity.golden import Case
from gd.parity.outcome import Outcome
from gd.parity.results import CaseResult


class Trial(NamedTuple):
    case: Case
    obtained: Outcome
    comparison: Comparison

    @property
    def changed(self) -> list[str]:
        """The arguments that the call altered."""
        return [flag[8:] for flag in self.obtained.flags if flag.startswith("changed:")]

    @property
    def differs(self) -> bool:
        return bool(self.comparison.differences)

    @property
    def excused(self) -> bool:
        """Python raised an error where R has no real answer."""
        return bool(self.case.expected.value) and not (self.obtained.value or self.differs)

    @property
    def failed(self) -> bool:
        return self.differs or bool(self.changed)

    @property
    def complaint(self) -> str:
        """The most important thing wrong."""
        if not self.differs:
            return f"it changes its argument {', '.join(self.changed)}"
        first = self.comparison.differences[0]
        return f"{first.place}: expected {first.expected}, obtained {first.obtained}"

    def result(self, exact: bool = False) -> CaseResult:
        case = self.case
        tolerance = None if exact else case.tolerance
        return CaseResult(
            case.name, case.args, case.expected, self.obtained, not self.failed, tolerance
        )
