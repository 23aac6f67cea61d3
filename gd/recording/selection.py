"""Pick, from a pool of varied calls, the cases that tell a function from its mutants."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import combinations, islice, zip_longest

from gd.live_r.session import RSession
from gd.recording.calibration import calibrate, is_fair, obstacle, undefined
from gd.recording.mutation import answers_alike
from gd.recording.traits import Traits
from gd.recording.variation import THEMES, vary, with_tie
from gd.suites.cases import Args, Case, Mutant
from gd.values.outcome import Outcome
from gd.values.value import Value

POOL = 240
COVER = 3  # a minimal cover exposes every mutant, yet passes wrong translations
VARIED = 20
LONG_ANSWER = 120  # values
REFERENCE = "plain"
Pair = tuple[str, str]


class Selection:
    """Each step works cheap cases first, until its share of the time budget is spent."""

    def __init__(
        self, r: RSession, name: str, source: Traits, examples: list[Case], seconds: float
    ) -> None:
        self.r, self.name, self.source = r, name, source
        self.examples = examples
        self.chosen = [case for case in examples if case.role == "graded"]
        self._refused: list[Case] = []
        self.pool: list[Case] = []
        self.answers: dict[tuple[str, str], Outcome] = {}  # by case and variant
        self.cut_short = False
        self._start, self._seconds = time.monotonic(), seconds
        self._seen = {repr(case.args) for case in examples}
        self._slowest = 0.0

    def run(self, mutants: list[Mutant], progress: Callable[[], None]) -> list[Mutant]:
        names = [mutant.name for mutant in mutants]
        against_r = [(REFERENCE, name) for name in names]
        steps = (
            lambda: self._fill_pool(until=0.15),
            lambda: self._separate(against_r, times=1, until=0.55),
            lambda: self._add_varied(until=0.7),
            lambda: self._separate(against_r, times=COVER, until=0.85),
            lambda: self._separate(combinations(self._exposed(names), 2), times=COVER, until=0.9),
            lambda: self._complete(names, until=1),
        )
        for step in steps:
            step()  # type: ignore[no-untyped-call]
            progress()
        return self._merged(mutants)

    def refusals(self) -> list[Case]:
        """The smallest input for each of R's first few error messages."""
        smallest: dict[str, Case] = {}
        for case in sorted(self._refused, key=lambda case: case.cost):
            smallest.setdefault(re.sub(r"\d+", "", case.expected.message), case)
        return list(smallest.values())[:3]

    def _in_time(self, until: float) -> bool:
        late = time.monotonic() > self._start + until * self._seconds
        self.cut_short |= late
        return not late

    def _fill_pool(self, until: float) -> None:
        started, examples = time.monotonic(), [case.args for case in self.examples]
        self.r.run(self.name, examples[:1])
        # One slow call must not take the time of many quick ones.
        limit = min(5, max(self._seconds / 100, 10 * (time.monotonic() - started)))
        for theme, args in islice(vary(examples, self.source, self.name), POOL):
            if not self._in_time(until if len(self.pool) > len(THEMES) else 2.5 * until):
                break
            if self._try(theme, args, limit) and theme == "small":
                compared = self.r.ask("comparisons", name=self.name, args=args, seconds=limit)
                for sides in compared[:4]:
                    for tie in with_tie(args, self.source, Value.from_json(sides).items):
                        self._try("tie", tie, limit)
        self.pool.sort(key=lambda case: case.cost)

    def _try(self, theme: str, args: Args, limit: float) -> bool:
        if repr(args) in self._seen:
            return False
        self._seen.add(repr(args))
        started = time.monotonic()
        (outcome,) = self.r.run(self.name, [args], seconds=limit)
        case = Case(f"{theme} {len(self._seen)}", args, outcome)
        if outcome.kind == "error" and not outcome.flags and not case.dear:
            case.role, case.reason = "noted", obstacle(outcome)
            self._refused.append(case)
        if not is_fair(case, self.examples):
            return False
        self._slowest = max(self._slowest, time.monotonic() - started)
        self.pool.append(case)
        return True

    def _limit(self) -> float:
        return max(min(1.0, self._seconds / 100), 10 * self._slowest)

    def _answer(self, case: Case, variants: Iterable[str], until: float) -> None:
        self.answers[case.name, REFERENCE] = case.expected
        missing = [variant for variant in variants if (case.name, variant) not in self.answers]
        batch = 4 if self._slowest > 0.02 else 40
        while missing and self._in_time(until):
            now, missing = missing[:batch], missing[batch:]
            outcomes = self.r.run(self.name, [case.args], now, self._limit())
            self.answers.update({(case.name, v): o for v, o in zip(now, outcomes, strict=True)})

    def _parts(self, case: Case, pair: Pair) -> bool:
        one, other = (self.answers.get((case.name, variant)) for variant in pair)
        return one is not None and other is not None and not answers_alike(case, one, other)

    def _take(self, case: Case) -> bool:
        self.pool.remove(case)
        stable = calibrate(self.r, self.name, case, self.source)
        if stable:
            self.chosen.append(case)
        return stable

    def _separate(self, pairs: Iterable[Pair], times: int, until: float) -> None:
        """Add cases until each pair of variants answers differently `times` times."""
        needed = Counter(dict.fromkeys(pairs, times))
        taken = {case.name for case in self.chosen}
        for case in sorted(self.chosen, key=lambda case: case.cost) + self.pool:
            if not needed or not self._in_time(until):
                break
            self._answer(case, dict.fromkeys(v for pair in needed for v in pair), until)
            parted = [pair for pair in needed if self._parts(case, pair)]
            if parted and (case.name in taken or self._take(case)):
                needed -= Counter(parted)

    def _exposed(self, names: list[str]) -> list[str]:
        return [n for n in names if any(self._parts(case, (REFERENCE, n)) for case in self.chosen)]

    def _add_varied(self, until: float) -> None:
        """Some of every theme, for the mistakes that no mutant foresees."""
        by_theme: dict[str, list[Case]] = {}
        for case in sorted(self.pool, key=_plainness):
            by_theme.setdefault(case.name.split()[0], []).append(case)
        turns = (case for row in zip_longest(*by_theme.values()) for case in row if case)
        in_time = (case for case in turns if self._in_time(until))
        cheap = not any(case.dear for case in self.chosen)
        list(islice(filter(self._take, in_time), 2 * VARIED if cheap else VARIED))

    def _complete(self, names: list[str], until: float) -> None:
        for case in sorted(self.chosen, key=lambda case: case.cost):
            self._answer(case, names, until)

    def _merged(self, mutants: list[Mutant]) -> list[Mutant]:
        """With their answers; one that answers as an earlier one always does is merged into it."""
        kept: list[Mutant] = []
        for mutant in mutants:
            for case in self.chosen:
                answer = self.answers.get((case.name, mutant.name))
                if answer is None:
                    mutant.unknown.append(case.name)
                elif not answers_alike(case, case.expected, answer):
                    mutant.answers[case.name] = _brief(answer)
            twin = next((other for other in kept if self._same(mutant, other)), None)
            if twin:
                twin.alike.append(mutant.name)
            else:
                kept.append(mutant)
        return kept

    def _same(self, one: Mutant, other: Mutant) -> bool:
        if one.unknown != other.unknown or one.answers.keys() != other.answers.keys():
            return False
        return not any(self._parts(case, (one.name, other.name)) for case in self.chosen)


def _brief(answer: Outcome) -> Outcome:
    if answer.value and answer.value.size() > LONG_ANSWER:
        return Outcome("error", message="differs; too long to keep")
    return Outcome(answer.kind, answer.value)


def _plainness(case: Case) -> tuple[int, bool]:
    """Sorts first the cases that do real work at little cost."""
    passes = case.expected.passes
    return 1 if passes == 1 else passes // 200, case.size < 4 or undefined(case)
