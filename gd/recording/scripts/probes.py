"""Mutants of a script's statements, which show what its cases would catch."""

from collections.abc import Iterable

from gd.recording.scripts.replay import Replayer
from gd.suites.cases import Mutant
from gd.values.codec import Data, from_plain
from gd.values.outcome import Outcome

MOST_MUTANTS = 20  # for a result
MOST_TRIES = 500  # of a mutant on a case
SECONDS = 2.0


class _Made(Data):
    result: str
    name: str
    change: tuple[str, str]


class Probes:
    """Tries the mutants that are still hidden on each case, just after it was replayed."""

    def __init__(self, replayer: Replayer, results: list[str], effort: float) -> None:
        self._r, self._tries = replayer.r, round(MOST_TRIES * effort)
        flow = replayer.flow
        owned = [
            [at + 1 for at in flow.decisive(name, results) if flow.steps[at].computes]
            for name in results
        ]
        slices = [[at + 1 for at in flow.behind(name)] for name in results]
        made = self._r.prepare(
            "script_mutants", results=results, owned=owned, slices=slices, most=MOST_MUTANTS
        )
        self._all = [
            (m.result, Mutant(m.name, change=m.change)) for m in from_plain(made, list[_Made])
        ]

    @property
    def wanting(self) -> bool:
        return self._tries > 0 and not all(mutant.answers for _, mutant in self._all)

    def exposed_by(self, results: Iterable[str]) -> list[Mutant]:
        """The hidden mutants of these results that the last replay exposes."""
        names = set(results)
        hidden = [i for i, (name, m) in enumerate(self._all) if name in names and not m.answers]
        hidden = hidden[: max(self._tries, 0)]
        self._tries -= len(hidden)
        job = {"mutants": [i + 1 for i in hidden], "seconds": SECONDS}
        found = self._r.ask("exposed", 60 + 3 * SECONDS * len(hidden), **job) if hidden else []
        return [self._all[i][1] for i, exposed in zip(hidden, found, strict=True) if exposed]

    def of(self, result: str) -> list[Mutant]:
        return [mutant for name, mutant in self._all if name == result]


def expose(mutants: Iterable[Mutant], case: str) -> None:
    for mutant in mutants:
        mutant.answers[case] = Outcome("error", message="differs")
