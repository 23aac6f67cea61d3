"""A case that a search has come upon."""

from dataclasses import dataclass, field

from gd.recording.watching import Mark
from gd.suites.cases import Case


@dataclass(eq=False)
class Find:
    """A fair case, and what R reached on it."""

    case: Case
    marks: frozenset[Mark] = frozenset()
    gaps: dict[int, tuple[float, float]] = field(default_factory=dict)
