"""One suite's rows of the parity table: its port against its golden, and against live R."""

from collections import defaultdict
from collections.abc import Iterator

from gd.checking.live import LiveAnswers
from gd.checking.port import Port, binding_cases
from gd.checking.verdicts import Check, SuiteRun
from gd.suites.golden import Golden
from gd.suites.suite import Suite
from gd.suites.trial import Trial, answers
from gd.values.align import Reading
from gd.values.compare import compare

Live = dict[str, LiveAnswers]
Named = list[tuple[str, Trial]]  # with the function's name


class SuiteChecks:
    def __init__(self, suite: Suite, golden: Golden, port: Port | None) -> None:
        """Runs the port on the golden's cases, which need not wait for R."""
        self.golden, self.port = golden, port
        self.specs = {name: suite.spec.functions[name] for name in golden.functions}
        digests = golden.digests | ({"candidate": port.digest} if port else {})
        self.run = SuiteRun(suite.name, digests, suite.bundled, suite.own_module)
        self.trials: dict[str, list[Trial]] = {}
        for name, spec in self.specs.items():
            if port and port.defines(name):
                cases = binding_cases(golden.functions[name], exact=spec.exact)
                self.trials[name] = port.run(name, cases, exact=spec.exact)
                self.run.results[name] = answers(self.trials[name])

    @property
    def hangs_or_crashes(self) -> bool:
        outcomes = (trial.obtained for trials in self.trials.values() for trial in trials)
        return any(outcome.kind == "timeout" or "crashed" in outcome.flags for outcome in outcomes)

    def rows(self, live: Live) -> Iterator[Check]:
        if self.port is None:
            yield from self._without_port(live)
            return
        for name in sorted(self.specs.keys() - self.trials.keys()):
            yield Check(name, "golden", "different", detail="the module does not define it")
        minor = [name for name, spec in self.specs.items() if not spec.graded]
        groups: dict[tuple[str, str], Named] = defaultdict(list)
        for name in self.trials:
            subject = f"{len(minor)} other functions" if name in minor and minor[1:] else name
            for against, trials in self._held_against(self.port, name, live.get(name)):
                groups[subject, against] += [(name, trial) for trial in trials]
        yield from (self._row(*key, trials) for key, trials in groups.items())

    def _held_against(
        self, port: Port, name: str, live: LiveAnswers | None
    ) -> Iterator[tuple[str, list[Trial]]]:
        yield "golden", self.trials[name]
        if live is None:
            yield "live R", []
            return
        yield live.oracle, port.against(name, self.trials[name], live.known, exact=live.exact)
        if live.fresh:
            yield f"{live.oracle}, fresh", port.run(name, live.fresh, exact=live.exact)

    def _without_port(self, live: Live) -> Iterator[Check]:
        for name, function in self.golden.functions.items():
            yield Check(name, "golden", "not run", detail="suite.toml names no module")
            recorded, trials = {case.name: case for case in function.cases}, []
            for now in live[name].known if name in live else ():
                then = recorded[now.name]
                comparison = compare(then.expected, now.expected, then.tolerance, Reading())
                trials.append((name, Trial(then, now.expected, comparison)))
            yield self._row(f"{name}, its golden", live[name].oracle if live else "live R", trials)

    def _row(self, subject: str, against: str, trials: Named) -> Check:
        excused = sum(trial.excused for _, trial in trials)
        trials = [(name, trial) for name, trial in trials if not trial.excused]
        check = Check(subject, against, "not run", len(trials), live=against != "golden")
        if failures := [(name, trial) for name, trial in trials if trial.failed]:
            name, first = failures[0]
            check.status = "different"
            check.detail = (
                f"{len(failures)} differ; {name}, case {first.case.name}: {first.complaint}"
            )
        elif trials:
            check.ulps = max(trial.comparison.ulps for _, trial in trials)
            passes = sum(trial.case.expected.passes for _, trial in trials if trial.obtained.path)
            if all(trial.comparison.grade == "identical" for _, trial in trials):
                check.status, check.detail = (
                    "identical",
                    f"and at each of {passes:,} passes" * bool(passes),
                )
            elif self.specs[trials[0][0]].exact:
                check.status, check.detail = "within rounding", "this R has another long double"
            else:
                check.status, check.detail = (
                    "within rounding",
                    "exp, BLAS and the order of sums vary",
                )
        if excused:
            uncounted = f"{excused} more raise an error where R has no real answer"
            check.detail = "; ".join(filter(None, [check.detail, uncounted]))
        return check
