"""One case, tried."""

from typing import NamedTuple

from gd.suites.golden import Case
from gd.values.compare import Comparison
from gd.values.outcome import Outcome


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


def answers(trials: list[Trial]) -> dict[str, Outcome]:
    """By case. An error's text is left out, since it can name the user's folders."""
    return {t.case.name: Outcome(t.obtained.kind, t.obtained.value) for t in trials}
