"""One case, tried."""

from typing import NamedTuple

from gd.suites.cases import Case
from gd.values.compare import Comparison, Tolerance, compare, describe, where
from gd.values.labels import Reading
from gd.values.outcome import Outcome


class Trial(NamedTuple):
    case: Case
    obtained: Outcome
    comparison: Comparison
    excused: bool = False  # Python raised an error where it may: neither a pass nor a failure

    @property
    def differs(self) -> bool:
        return bool(self.comparison.differences)

    @property
    def failed(self) -> bool:
        return self.differs or bool(self.obtained.changed)

    @property
    def passed(self) -> bool:
        return not (self.failed or self.excused)

    @property
    def complaint(self) -> str:
        """The most important thing wrong, in a line."""
        if not self.differs:
            return f"it changes its argument {', '.join(self.obtained.changed)}"
        first = self.comparison.differences[0]
        expected, obtained = describe(first.expected), describe(first.obtained)
        return f"{where(first)}: expected {expected}, obtained {obtained}"


def tried(case: Case, obtained: Outcome, tolerance: Tolerance | None, reading: Reading) -> Trial:
    """Hold an outcome to R's. With no tolerance it must have R's bits, and no error is excused."""
    raised = obtained.kind == "error" and not obtained.flags and case.expected.value is not None
    if raised and tolerance is not None and (case.may_raise or case.role == "beyond"):
        return Trial(case, obtained, Comparison(), excused=True)
    return Trial(case, obtained, compare(case.expected, obtained, tolerance, reading))
