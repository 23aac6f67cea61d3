"""Run one Python function on cases, in the kind of container that suits it best."""

import time
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from msgspec.structs import replace

from gd.checking.unjudged import lack_of
from gd.checking.workbench import Workbench
from gd.explaining import calls
from gd.explaining.code import Code
from gd.explaining.evidence import Evidence, Note, Workshop
from gd.sandbox.candidate import Candidate
from gd.sandbox.protocol import STYLES, Call
from gd.sandbox.signature import bind
from gd.suites.cases import Args, Case, Target
from gd.suites.r_source import r_code_of
from gd.suites.trial import Trial, tried
from gd.values.compare import describe
from gd.values.labels import Reading
from gd.values.outcome import Outcome
from gd.values.shapes import shaped_like
from gd.values.value import Value

SLOWDOWN = 16  # a call this much slower than the function's others is put aside
MOST_MISHAPS = 2  # time-outs and crashes, once the function is known to be wrong
FIRST_SECONDS = 1.0  # after which a call is looked at for an endless loop
SPARE_SECONDS = 0.3  # for an edit, which may import a library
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
        self.aliases = aliases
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
        self._cases: dict[str, Case] = {}  # all that it has been held to
        self._explained = False
        self._answers: dict[tuple[str, str], Outcome] = {}  # by style and case
        self._pace = (0, patience)  # the cost and seconds of the costliest call that agreed
        self._changes_arrays: Trial | None = None

    def trials(self, cases: list[Case]) -> list[Trial]:
        """Try the cases, the first of them first. Once the verdict is plain, some may not run."""
        self._cases = {case.name: case for case in cases} | self._cases
        self.style = self.style or self._best_style(self.target.graded())
        trials = self._sweep(cases, self.style)
        if not any(trial.failed for trial in trials):
            self._changes_arrays = change = next(self._changes_to_arrays(trials), None)
            trials = [change if change and t.case is change.case else t for t in trials]
        return [self._with_path(trial) for trial in trials]

    def evidence(self, trials: list[Trial]) -> Evidence:
        """A function held to several oracles is mended only the first time that it fails."""

        def retry(case: Case) -> Trial:
            return self._tried(case, self._call(case, self.style, quick=True))

        def written(trial: Trial) -> str:
            return calls.in_full(self._as_shown(trial))

        evidence = Evidence(self.target, trials, self.reading, retry, written)
        evidence.signature, evidence.matches = self.signature, self.matches
        evidence.inputs = lambda case: self._request(case.args, self.style, 0).args
        evidence.outlined = lambda trial: calls.in_brief(self._as_shown(trial))
        evidence.mistakes = self.suite_mistakes
        if not self._explained:
            evidence.workshop = self._workshop(trials)
        self._explained = True
        return evidence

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
                        "call": calls.in_outline(self._as_shown(trial)),
                        "message": case.expected.message,
                        "obtained": describe(trial.obtained),
                    }
                    yield Note("r-stops", details)

    def _request(self, args: Args, style: str, seconds: float) -> Call:
        names = {name: match.parameter.name for name, match in self.matches.items()}
        vectors = [names.get(p.name, p.name) for p in self.target.parameters if p.vector]
        example = self.target.cases[0].args
        renamed = {names.get(n, n): shaped_like(value, example.get(n)) for n, value in args.items()}
        return Call(self.name, renamed, seconds, style, vectors)

    def _soon(self, case: Case) -> float:
        """Seconds within which a call should end, to judge by the others."""
        cost, seconds = self._pace
        return min(0.03 + SLOWDOWN * seconds * max(1, case.cost / (cost or 1)), self.patience)

    def _call(self, case: Case, style: str, *, quick: bool) -> Outcome:
        """A slow call gets all the patience there is, unless it is plainly in an endless loop."""
        limit = self._soon(case) if quick else self.patience
        if limit > FIRST_SECONDS and not self.candidate.request.module:
            outcome = self.candidate.call(self._request(case.args, style, FIRST_SECONDS))
            call = self._request(case.args, style, limit)
            if outcome.kind != "timeout" or self._bench.is_endless(call, case):
                return outcome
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

    def _as_shown(self, trial: Trial) -> Call:
        """A trial's call, under the student's own name for the function."""
        style = "arrays" if trial is self._changes_arrays else self.style
        call = self._request(trial.case.args, style, 0)
        return replace(call, function=self.signature.name or self.name)

    @cached_property
    def _bench(self) -> Workbench:
        return Workbench(self.candidate, self.name)

    def _workshop(self, trials: list[Trial]) -> Workshop:
        broken, style = _is_broken(trials), "arrays" if self._changes_arrays else self.style

        # Code that never runs has not shown which containers it is written for.
        styles, error = [style], trials[0].obtained.message
        for other in ("arrays", "whole-lists") if broken and error else ():
            elsewhere = self._trial(trials[0].case, other).obtained.message
            if other != style and (elsewhere != error or error.startswith("NameError")):
                styles.append(other)

        def ways_to_call(case: Case) -> list[Call]:
            soon = self._soon(case) if self._pace[0] else SPARE_SECONDS  # if no call has ended
            return [self._request(case.args, s, soon + SPARE_SECONDS) for s in styles]

        workshop = self._bench.workshop(trials, ways_to_call, self._tried)
        workshop.r_source = r_code_of(self.r_source, self.name)
        if self.candidate.request.module:  # a port is installed, so it is edited only in memory
            cases = self._cases.values()
            workshop.retest = lambda code: (workshop.attempt(code, case) for case in cases)
        else:
            workshop.retest = lambda code: self._afresh(code, "" if broken else self.style)
        return workshop

    def _afresh(self, code: Code, style: str) -> Iterator[Trial]:
        """Judge edited files as they would be if handed in."""
        cases = list(self._cases.values())
        with self.candidate.with_files(code.files) as candidate:
            if self.name not in candidate.loaded.signatures:
                yield self._tried(cases[0], Outcome("error", flags=("crashed",)))
                return
            other = FunctionExaminer(candidate, self.name, self.target, self.aliases, self.patience)
            other.exact = self.exact
            if not style:
                yield from other.trials(cases)
                return
            other.style, trials = style, []
            for case in [cases[0], *sorted(cases[1:], key=lambda case: case.cost)]:
                trials.append(other._trial(case, style))
                yield trials[-1]
            yield from other._changes_to_arrays(trials)


def _is_broken(trials: list[Trial]) -> bool:
    return trials[0].failed and trials[0].obtained.value is None


def _is_mishap(trial: Trial) -> bool:
    return trial.obtained.kind == "timeout" or "crashed" in trial.obtained.flags


def _badness(trials: list[Trial]) -> tuple[bool, bool, int]:
    """Getting as far as a library that this machine lacks is better than breaking sooner."""
    broken = _is_broken(trials)
    return broken, broken and not lack_of(trials[0].obtained), sum(t.failed for t in trials)
