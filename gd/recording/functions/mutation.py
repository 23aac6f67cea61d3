"""Run mutants on cases: to find a case that exposes each, and to learn how each answers."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

from gd.errors import InputError
from gd.recording.functions.finds import Find
from gd.recording.functions.subject import Subject
from gd.suites.cases import JUMP, Case, Mutant
from gd.suites.suite import Suite
from gd.values.compare import Tolerance, compare
from gd.values.labels import Reading
from gd.values.outcome import Outcome

R = "plain"  # the variant with no mistake
LEAST_FUEL = 20_000
LONG_ANSWER = 120  # values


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
    by_part = {part: 1000 * tolerance for part, tolerance in case.tolerances.items()}
    slack = Tolerance(max(JUMP * case.scale(one), 2 * case.tolerance), by_part)
    return not compare(Outcome(value=one.value), other, slack, Reading()).differences


class Probes:
    """The answers of a function's mutants so far. Each step ends at a given amount of work."""

    def __init__(self, subject: Subject, mutants: list[Mutant]) -> None:
        self.subject, self.mutants = subject, mutants
        self.names = [mutant.name for mutant in mutants]
        self.probed: list[Find] = []  # the cases whose answers are stored
        self._answers: dict[tuple[Find, str], Outcome] = {}

    def _answer(self, find: Find, names: Iterable[str]) -> None:
        self._answers[find, R] = find.case.expected
        missing = [name for name in names if (find, name) not in self._answers]
        usual = max(example.expected.work for example in self.subject.examples)
        fuel = max(32 * find.case.expected.work, 2 * usual, LEAST_FUEL)  # some mutants never end
        outcomes = self.subject.run([find.case.args], missing, fuel)
        self._answers.update({(find, n): o for n, o in zip(missing, outcomes, strict=True)})

    def _alike(self, find: Find, one: str, other: str) -> bool:
        """Whether two variants answer alike, as far as is known."""
        answers = self._answers.get((find, one)), self._answers.get((find, other))
        return (
            answers[0] is None
            or answers[1] is None
            or answers_alike(find.case, answers[0], answers[1])
        )

    def _keep(self, find: Find) -> None:
        if find not in self.probed:
            self.probed.append(find)

    def expose(
        self,
        finds: Iterable[Find],
        take: Callable[[Find], bool],
        until: float,
        among: Sequence[str] | None = None,
    ) -> None:
        """Try each surviving mutant on case after case, and `take` one that exposes any."""
        names = self.names if among is None else among
        alive = [n for n in names if all(self._alike(find, R, n) for find in self.probed)]
        for find in finds:
            if not alive or (self.probed and self.subject.work >= until):
                break
            self._answer(find, alive)
            survivors = [name for name in alive if self._alike(find, R, name)]
            if survivors != alive and take(find):
                alive = survivors
                self._keep(find)

    def at_edges(self) -> list[str]:
        """The mutants that differ only where two sides are equal, as `<` does from `<=`."""
        changed = (m for m in self.mutants if m.change[0] != m.change[1])
        return [m.name for m in changed if len({code.replace("=", "") for code in m.change}) == 1]

    def complete(self, finds: Iterable[Find], until: float) -> None:
        """Learn every mutant's answer on each case, so that a translation can be likened to one."""
        for find in finds:
            if self.subject.work >= until:
                break
            self._answer(find, self.names)
            self._keep(find)

    def tell_apart(self, finds: Iterable[Find], take: Callable[[Find], bool], until: float) -> None:
        """Look for cases that part the mutants that have hints and have so far answered alike."""
        hints = {mutant.name: mutant.hint for mutant in self.mutants if mutant.hint}
        pairs = [
            (one, other)
            for one, other in combinations(hints, 2)
            if hints[one] != hints[other] and all(self._alike(f, one, other) for f in self.probed)
        ]
        pairs = [p for p in pairs if not all(self._alike(find, R, p[0]) for find in self.probed)]
        for find in finds:
            if not pairs or self.subject.work >= until:
                break
            self._answer(find, dict.fromkeys(name for pair in pairs for name in pair))
            left = [pair for pair in pairs if self._alike(find, *pair)]
            if left != pairs and take(find):
                pairs = left
                self.complete([find], until)

    def results(self) -> list[Mutant]:
        """With their answers; one that answers as an earlier one always does is merged into it."""
        kept: list[Mutant] = []
        for mutant in self.mutants:
            for find in self.probed:
                answer = self._answers.get((find, mutant.name))
                if answer is None:
                    mutant.unknown.append(find.case.name)
                elif not self._alike(find, R, mutant.name):
                    mutant.answers[find.case.name] = _brief(answer)
            twin = next((other for other in kept if self._same(mutant, other)), None)
            if twin:
                twin.alike.append(mutant.name)
            else:
                kept.append(mutant)
        return kept

    def _same(self, one: Mutant, other: Mutant) -> bool:
        if one.unknown != other.unknown or one.answers.keys() != other.answers.keys():
            return False
        return all(self._alike(find, one.name, other.name) for find in self.probed)


def _brief(answer: Outcome) -> Outcome:
    if answer.value and answer.value.size() > LONG_ANSWER:
        return Outcome("error", message="differs; too long to keep")
    return Outcome(answer.kind, answer.value)
