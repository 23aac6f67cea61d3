"""Run one Python function on cases, in the kind of container that suits it best."""

import time
from collections.abc import Collection, Iterator, Mapping

from msgspec.structs import replace

from gd.explaining.evidence import Evidence, Note
from gd.sandbox.candidate import Candidate
from gd.sandbox.protocol import STYLES, Call
from gd.sandbox.signature import bind
from gd.suites.cases import Args, Case, Target
from gd.suites.trial import Trial, tried
from gd.values.compare import describe
from gd.values.labels import Reading
from gd.values.outcome import Outcome
from gd.values.value import Value

SLOWDOWN = 16  # a call this much slower than the function's others is put aside
MOST_MISHAPS = 2  # time-outs and crashes, once the function is known to be wrong
PROBES = 4  # for a change to the caller's arrays


def reading_of(target: Target, aliases: Mapping[str, list[str]]) -> Reading:
    """How to read what Python gives for a target."""
    answers = (case.expected.value for case in target.graded())
    lone = all(len(answer) == 1 for answer in answers if answer)
    return Reading(frozenset(target.fields), aliases, lone)


class FunctionExaminer:
    """`patience` is in CPU seconds; only a time-out that long ever decides a verdict."""

    def __init__(
        self,
        candidate: Candidate,
        name: str,
        target: Target,
        aliases: Mapping[str, list[str]],
        patience: float,
    ) -> None:
        self.candidate, self.name, self.target, self.patience = candidate, name, target, patience
        self.signature = candidate.loaded.signatures[name]
        self.matches = bind(target.parameters, self.signature, aliases)
        # A result may be labelled as the parameter that it started from.
        own = {n: [*aliases.get(n, ()), match.parameter.name] for n, match in self.matches.items()}
        self.reading = reading_of(target, {**aliases, **own})
        self.style = ""  # chosen by the first cases tried
        self.exact = False  # whether to demand R's bits
        self.trace = ""  # a function of the candidate's that gives the path of its loop
        self.r_source = ""  # the suite's, for hints
        self.suite_mistakes: Collection[str] = ()
        self._answers: dict[tuple[str, str], Outcome] = {}  # by style and case
        self._pace = (0, patience)  # the cost and seconds of the costliest call that agreed
        self._changes_arrays: Trial | None = None

    def trials(self, cases: list[Case]) -> list[Trial]:
        """Try the cases, the first of them first. Once the verdict is plain, some may not run."""
        self.style = self.style or self._best_style(self.target.graded())
        trials = self._sweep(cases, self.style)
        if not any(trial.failed for trial in trials):
            self._changes_arrays = change = next(self._changes_to_arrays(trials), None)
            trials = [change if change and t.case is change.case else t for t in trials]
        return [self._with_path(trial) for trial in trials]

    def evidence(self, trials: list[Trial]) -> Evidence:
        def retry(case: Case) -> Trial:
            return self._tried(case, self._call(case, self.style, quick=True))

        means = retry, self._written, lambda _: None
        return Evidence(self.target, trials, self.reading, *means, self.signature, self.matches)

    def notes(self, *, faithful: bool) -> Iterator[Note]:
        """What was assumed in calling it; and if it is faithful, what it does where R stops."""
        if self.style != STYLES[0]:
            yield Note(f"style-{self.style}")
        for by in ("alias", "default", "position"):
            if pairs := [
                f"{m.parameter.name} = {n}" for n, m in self.matches.items() if m.by == by
            ]:
                yield Note(f"matched-by-{by}", {"names": ", ".join(pairs)})
        for case in self.target.cases:
            if faithful and case.role == "noted" and case.expected.kind == "error":
                trial = self._trial(case, self.style, quick=True)
                if trial.obtained.value:
                    details = {
                        "message": case.expected.message,
                        "obtained": describe(trial.obtained),
                    }
                    yield Note("r-stops", details | {"call": self._written(trial)})

    def _request(self, args: Args, style: str, seconds: float) -> Call:
        names = {name: match.parameter.name for name, match in self.matches.items()}
        vectors = [names.get(p.name, p.name) for p in self.target.parameters if p.vector]
        renamed = {names.get(name, name): value for name, value in args.items()}
        return Call(self.name, renamed, seconds, style, vectors)

    def _call(self, case: Case, style: str, *, quick: bool) -> Outcome:
        cost, seconds = self._pace
        soon = 0.03 + SLOWDOWN * seconds * max(1, case.cost / (cost or 1))
        limit = min(soon, self.patience) if quick else self.patience
        return self.candidate.call(self._request(case.args, style, limit))

    def _tried(self, case: Case, obtained: Outcome) -> Trial:
        return tried(case, obtained, None if self.exact else case.slack, self.reading)

    def _trial(self, case: Case, style: str, *, quick: bool = False) -> Trial:
        if known := self._answers.get((style, case.name)):
            return self._tried(case, known)
        started = time.monotonic()
        trial = self._tried(case, self._call(case, style, quick=quick))
        if trial.obtained.kind != "timeout" or not quick:
            self._answers[style, case.name] = trial.obtained
        cost, _ = self._pace
        if case.cost > cost and trial.obtained.value and (not trial.failed or not cost):
            self._pace = case.cost, time.monotonic() - started
        return trial

    def _sweep(self, cases: list[Case], style: str) -> list[Trial]:
        """The example, then the rest from the cheapest; slow calls are put aside until last."""
        trials = [self._trial(cases[0], style)]
        if _is_broken(trials):
            return trials
        required = [self.matches.get(p.name) for p in self.target.parameters if not p.optional]
        ignores_data = bool(required) and not any(m and m.parameter.used for m in required)
        # A known mistake gets no answer on these, so they come last; a wrong value is quicker.
        hinted = (mutant.answers.items() for mutant in self.target.mutants if mutant.hint)
        lost = {name for answers in hinted for name, answer in answers if not answer.value}
        waiting = sorted(cases[1:], key=lambda case: (case.dear and case.name in lost, case.cost))
        late: list[Trial] = []
        mishaps, wrong = 0, trials[0].failed
        while waiting and mishaps < MOST_MISHAPS * (1 if wrong else 3):
            if wrong and ignores_data:  # more cases would tell nothing
                break
            trial = self._trial(waiting.pop(0), style, quick=True)
            (late if trial.obtained.kind == "timeout" else trials).append(trial)
            mishaps += _is_mishap(trial)
            wrong |= (
                trial.failed and trial.obtained.kind != "timeout" and trial.case.role != "beyond"
            )
        if wrong:
            return trials + late
        for case in [trial.case for trial in late] + waiting:
            trials.append(self._trial(case, style))
            if trials[-1].obtained.kind == "timeout":
                break
        return trials

    def _best_style(self, cases: list[Case]) -> str:
        """The style in which it fails least: it is faithful if it agrees in any one."""
        chosen, best = STYLES[0], self._sweep(cases, STYLES[0])
        for style in STYLES[1:]:
            if self._may_help(style, best):
                other = self._sweep(cases, style)
                # An error that is let pass does not undo a wrong value.
                wrong = {t.case.name for t in best if t.failed and t.obtained.value}
                hides = any(t.excused and t.case.name in wrong for t in other)
                if _badness(other) < _badness(best) and (_is_broken(best) or not hides):
                    chosen, best = style, other
        return chosen

    def _may_help(self, style: str, best: list[Trial]) -> bool:
        failures = [trial for trial in best if trial.failed]
        if not failures:
            return False
        failure = min(failures, key=lambda t: (t.obtained.kind == "timeout", t.case.cost))
        if _is_mishap(failure):
            return False
        if _is_broken(best):
            return True
        # No container mends a function that is right on every short run and wrong on long ones.
        if failure.case.dear and failure.obtained.value and len(failures) < len(best):
            return False
        return not self._trial(failure.case, style).failed

    def _changes_to_arrays(self, trials: list[Trial]) -> Iterator[Trial]:
        """np.asarray copies a list but not an array, so lists alone would hide a change."""
        graded = (trial.case for trial in trials if trial.case.role == "graded")
        with_data = [case for case in graded if any(len(arg) > 1 for arg in case.args.values())]
        if self.style != "arrays":
            for case in with_data[:: len(with_data) // PROBES + 1]:
                trial = self._trial(case, "arrays")
                if trial.obtained.changed and not trial.differs:
                    yield trial

    def _with_path(self, trial: Trial) -> Trial:
        case, obtained = trial.case, trial.obtained
        if not (self.trace and case.expected.path and obtained.value) or obtained.path:
            return trial
        request = replace(self._request(case.args, self.style, self.patience), function=self.trace)
        obtained.path = self.candidate.call(request).value or Value("list")
        return self._tried(case, obtained)

    def _written(self, trial: Trial) -> str:
        from gd.values.pasting import python_call  # it loads pandas

        style = "arrays" if trial is self._changes_arrays else self.style
        call = self._request(trial.case.args, style, 0)
        return python_call(self.signature.name or self.name, call.args, style, call.vectors)


def _is_broken(trials: list[Trial]) -> bool:
    return trials[0].failed and trials[0].obtained.value is None


def _is_mishap(trial: Trial) -> bool:
    return trial.obtained.kind == "timeout" or "crashed" in trial.obtained.flags


def _badness(trials: list[Trial]) -> tuple[bool, int]:
    return _is_broken(trials), sum(trial.failed for trial in trials)
