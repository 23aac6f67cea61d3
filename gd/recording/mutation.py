"""What mutants say about a suite's cases."""

from itertools import combinations

from gd.errors import InputError
from gd.suites.cases import JUMP, Case
from gd.suites.suite import Suite
from gd.values.compare import Tolerance, compare
from gd.values.labels import Reading
from gd.values.outcome import Outcome


def mistaken_sources(suite: Suite) -> dict[str, str]:
    """The R source with each of the suite's mistakes in it, and with each pair of common ones."""
    mistakes = suite.spec.mistakes
    common = [name for name, mistake in mistakes.items() if mistake.common]
    sources = {}
    for names in (*((name,) for name in mistakes), *combinations(common, 2)):
        source = suite.source
        for old, new in (edit for name in names for edit in mistakes[name].edits):
            if old not in suite.source:
                raise InputError(
                    f"A mistake in suite.toml edits {old!r}; the R source has no such text."
                )
            if old not in source:  # the other mistake took it
                break
            source = source.replace(old, new)
        else:
            sources[";".join(names)] = source
    return sources


def answers_alike(case: Case, one: Outcome, other: Outcome) -> bool:
    """Looser than the case's tolerance, since a mutant can amplify rounding more than R does."""
    if one.value is None or other.value is None:
        return one.value is other.value
    if one.value.items == other.value.items and one.value.names == other.value.names:
        return True
    return not compare(one, other, Tolerance(JUMP * case.scale(one)), Reading()).differences
