"""How many of a target's mutants its cases expose."""

from collections.abc import Iterator

from gd.suites.cases import Target
from gd.suites.golden import Golden
from gd.suites.suite import Suite
from gd.values.codec import Data
from gd.values.compare import compare
from gd.values.labels import Reading


class Strength(Data):
    function: str
    exposed: int
    survivors: list[str]
    equivalent: list[str]
    unreached: list[str] = []  # outcomes of R's tests that no case brings about

    def __str__(self) -> str:
        total = self.exposed + len(self.survivors)
        spare = f" ({len(self.equivalent)} more equivalent)" if self.equivalent else ""
        gaps = f", and never reach {len(self.unreached)} of R's outcomes" if self.unreached else ""
        return f"{self.function}: the cases expose {self.exposed} of {total} mutants{spare}{gaps}"


def strengths(suite: Suite, golden: Golden) -> list[Strength]:
    """Each function's strength. A mutant is exposed if it fails a case, as a translation would."""
    found = []
    for name, function in golden.targets.items():
        hidden, excused = list(_unexposed(function)), suite.spec.target(name).equivalent
        total = sum(1 + len(mutant.alike) for mutant in function.mutants)
        if total or function.unreached:
            survivors = [mutant for mutant in hidden if mutant not in excused]
            equivalent = [mutant for mutant in hidden if mutant in excused]
            found.append(
                Strength(name, total - len(hidden), survivors, equivalent, function.unreached)
            )
    return found


def _unexposed(function: Target) -> Iterator[str]:
    cases, reading = {case.name: case for case in function.binding()}, Reading()
    for mutant in function.mutants:
        if not any(
            compare(cases[name].expected, answer, cases[name].slack, reading).differences
            for name, answer in mutant.answers.items()
        ):
            yield from (mutant.name, *mutant.alike)
