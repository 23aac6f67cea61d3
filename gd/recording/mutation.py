"""What mutants say about a suite's cases."""

from collections.abc import Iterator
from itertools import combinations

from gd.checking.verdicts import Strength
from gd.errors import InputError
from gd.recording.tolerance import JUMP, scale
from gd.suites.golden import Case, Function, Golden
from gd.suites.suite import Suite
from gd.values.align import Reading
from gd.values.compare import compare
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
    return not compare(one, other, JUMP * scale(case, one), Reading()).differences


def strengths(suite: Suite, golden: Golden) -> list[Strength]:
    """A mutant is exposed when it fails a graded case, as a translation would."""
    found = []
    for name, function in golden.functions.items():
        hidden, excused = list(_unexposed(function)), suite.spec.functions[name].equivalent
        if total := sum(1 + len(mutant.alike) for mutant in function.mutants):
            survivors = [mutant for mutant in hidden if mutant not in excused]
            equivalent = [mutant for mutant in hidden if mutant in excused]
            found.append(Strength(name, total - len(hidden), survivors, equivalent))
    return found


def _unexposed(function: Function) -> Iterator[str]:
    cases, reading = {case.name: case for case in function.graded()}, Reading()
    for mutant in function.mutants:
        if not any(
            compare(cases[name].expected, answer, cases[name].tolerance, reading).differences
            for name, answer in mutant.answers.items()
        ):
            yield from (mutant.name, *mutant.alike)
