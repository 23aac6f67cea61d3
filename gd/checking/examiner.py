"""Run one Python function on a set of cases, in the kind of container that suits it best."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice, permutations

from gd.sandbox.candidate import Candidate
from gd.sandbox.protocol import STYLES, Call
from gd.sandbox.signature import bind
from gd.suites.golden import Args, Case, Function
from gd.suites.trial import Trial
from gd.values.align import Reading
from gd.values.compare import Comparison, compare
from gd.values.outcome import Outcome

PATIENCE = 10.0  # CPU seconds; only a time-out this long ever decides a verdict
SLOWDOWN = 16  # a call this much slower than the function's others is put aside
MOST_READINGS = 120  # five unknown labels, in every order
MOST_MISHAPS = 2  # time-outs and crashes, once the function is known to be wrong


@dataclass
class Sweep:
    style: str
    trials: list[Trial] = field(default_factory=list)  # the first is the lesson's own example

    @property
    def failures(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.failed]

    @property
    def broken(self) -> bool:
        return self.trials[0].failed and self.trials[0].obtained.value is None


class Examiner:
    def __init__(
        self,
        candidate: Candidate,
        name: str,
        function: Function,
        aliases: Mapping[str, list[str]],
        *,
        exact: bool = False,
        patience: float = PATIENCE,
    ) -> None:
        self.candidate, self.name, self.function = candidate, name, function
        self.exact, self.patience = exact, patience
        self.signature = candidate.loaded.signatures[name]
        self.matches = bind(function.parameters, self.signature, aliases)
        # A result may be labelled as the parameter that it started from.
        own = {n: [*aliases.get(n, ()), match.parameter.name] for n, match in self.matches.items()}
        self.reading = Reading(frozenset(function.fields), {**aliases, **own})
        required = [self.matches.get(p.name) for p in function.parameters if not p.optional]
        # Such a function is wrong on nearly every case, and more of them would tell nothing.
        self._ignores_data = bool(required) and not any(m and m.parameter.used for m in required)
        # A known mistake gets no answer on these, so they come last; a wrong value is quicker.
        hinted = (mutant.answers.items() for mutant in function.mutants if mutant.hint)
        lost = {name for answers in hinted for name, answer in answers if not answer.value}
        self._endless = {case.name for case in function.cases if case.long and case.name in lost}
        self._pace = (0, patience)  # the cost and seconds of the costliest call that agreed

    def request(self, args: Args, style: str, seconds: float) -> Call:
        names = {name: match.parameter.name for name, match in self.matches.items()}
        vectors = [names.get(p.name, p.name) for p in self.function.parameters if p.vector]
        return Call(
            self.name, {names.get(n, n): v for n, v in args.items()}, seconds, style, vectors
        )

    def trial(
        self, case: Case, style: str, *, quick: bool = False, extra: Args | None = None
    ) -> Trial:
        cost, seconds = self._pace
        soon = 0.03 + SLOWDOWN * seconds * max(1, case.cost / (cost or 1))
        limit = min(soon, self.patience) if quick else self.patience
        started = time.monotonic()
        obtained = self.candidate.call(self.request((extra or {}) | case.args, style, limit))
        trial = Trial(case, obtained, self.compare(case, obtained))
        if case.cost > cost and obtained.value and (not trial.failed or not cost):
            self._pace = case.cost, time.monotonic() - started
        return trial

    def compare(self, case: Case, obtained: Outcome) -> Comparison:
        value = case.expected.value
        no_answer = case.undefined or (value and value.has_na() and not self.function.minds_na)
        if no_answer and obtained.kind == "error" and not (obtained.flags or self.exact):
            return Comparison(same_bits=False, assumed={("raises-where-undefined", "")})
        return compare(
            case.expected, obtained, None if self.exact else case.tolerance, self.reading
        )

    def best_sweep(self, cases: list[Case]) -> Sweep:
        """A function agrees with R if there is one style in which it agrees on every case."""
        best = self._relabelled(self.sweep(cases, STYLES[0]))
        for style in STYLES[1:]:
            if best.failures and self._may_help(style, best):
                other = self._relabelled(self.sweep(cases, style))
                # An error that is let pass does not undo a wrong value.
                wrong = {t.case.name for t in best.failures if t.obtained.value}
                if best.broken or not any(t.excused and t.case.name in wrong for t in other.trials):
                    best = min(best, other, key=lambda sweep: (sweep.broken, len(sweep.failures)))
        return best

    def _relabelled(self, sweep: Sweep) -> Sweep:
        """Labels that say nothing, as in {"a": .., "b": ..}, are read as fits R best."""
        names, labels = sweep.trials[0].comparison.guessed
        for order in islice(permutations(labels, len(names)), MOST_READINGS if names else 0):
            if not sweep.failures:
                break
            before, guesses = self.reading, dict(zip(names, ([n] for n in order), strict=True))
            self.reading = Reading(before.fields, {**before.aliases, **guesses})
            other = Sweep(
                sweep.style, [Trial(c, o, self.compare(c, o)) for c, o, _ in sweep.trials]
            )
            if len(other.failures) < len(sweep.failures):
                sweep = other
            else:
                self.reading = before
        return sweep

    def _may_help(self, style: str, best: Sweep) -> bool:
        failure = min(best.failures, key=lambda t: (t.obtained.kind == "timeout", t.case.cost))
        if failure.obtained.kind == "timeout" or "crashed" in failure.obtained.flags:
            return False
        if best.broken:
            return True
        # No container mends a function that is right on every short run and wrong on long ones.
        if failure.case.long and failure.obtained.value:
            return False
        return not self.trial(failure.case, style).failed

    def sweep(self, cases: list[Case], style: str, extra: Args | None = None) -> Sweep:
        """The example, then the rest from the cheapest; slow calls are put aside until last."""
        sweep = Sweep(style, [self.trial(cases[0], style, extra=extra)])
        if sweep.broken:
            return sweep
        mishaps: list[Trial] = []
        waiting = sorted(cases[1:], key=lambda case: (case.name in self._endless, case.cost))
        while waiting and len(mishaps) < MOST_MISHAPS * (1 if sweep.failures else 3):
            if sweep.failures and self._ignores_data:
                break
            trial = self.trial(waiting.pop(0), style, quick=True, extra=extra)
            if trial.obtained.kind != "timeout":
                sweep.trials.append(trial)
            if trial.obtained.kind == "timeout" or "crashed" in trial.obtained.flags:
                mishaps.append(trial)
        late = [trial for trial in mishaps if trial.obtained.kind == "timeout"]
        if sweep.failures:
            sweep.trials += late
        elif late:
            sweep.trials += self._patiently([t.case for t in late] + waiting, style, extra)
        return sweep

    def _patiently(self, cases: list[Case], style: str, extra: Args | None) -> Iterable[Trial]:
        for case in cases:
            yield (trial := self.trial(case, style, extra=extra))
            if trial.obtained.kind == "timeout":
                return
