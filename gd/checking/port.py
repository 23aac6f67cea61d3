"""The Python module that a suite names, run on its cases."""

from pathlib import Path
from typing import Self

import msgspec

from gd.checking.examiner import Examiner
from gd.errors import InputError
from gd.sandbox.candidate import Candidate
from gd.sandbox.pool import Pool
from gd.sandbox.protocol import Load
from gd.suites.golden import Case, Function, Golden
from gd.suites.suite import Suite
from gd.suites.trial import Trial
from gd.values.value import Value

PATIENCE = 45.0  # a first call may have to compile


class Port:
    def __init__(self, pool: Pool, suite: Suite, golden: Golden) -> None:
        self.suite, self.golden = suite, golden
        specs = {name: suite.spec.functions[name] for name in golden.functions}
        names = {name: spec.python or name for name, spec in specs.items()}
        names |= {spec.trace: spec.trace for spec in specs.values() if spec.trace}
        module = suite.spec.module
        if not module:
            raise InputError('Name your Python module in suite.toml, as module = "name".')
        path = [] if suite.bundled and not suite.own_module else [suite.folder, Path.cwd()]
        if module.endswith(".py"):
            module = str(suite.folder / module)
            path.insert(0, Path(module).parent)
        self._candidate = Candidate(pool, Load(names, module=module, path=list(map(str, path))))
        self._examiners: dict[str, Examiner] = {}
        self._styles: dict[str, str] = {}
        loaded = self._candidate.loaded
        self.digest = loaded.digest
        if loaded.problems:
            raise InputError(
                f"The module `{suite.spec.module}` does not load: {loaded.problems[0].message}. "
                "Mend it, or `module` in suite.toml."
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._candidate.reset()

    def defines(self, name: str) -> bool:
        return name in self._candidate.loaded.signatures

    def _examiner(self, name: str, exact: bool) -> Examiner:
        """One for each function, since it learns how to read that function's results."""
        if name not in self._examiners:
            function, aliases = self.golden.functions[name], self.suite.aliases(name)
            examiner = Examiner(self._candidate, name, function, aliases, patience=PATIENCE)
            self._examiners[name] = examiner
        self._examiners[name].exact = exact
        return self._examiners[name]

    def against(
        self, name: str, trials: list[Trial], cases: list[Case], *, exact: bool
    ) -> list[Trial]:
        """The outcomes already obtained, held to other answers for the same cases."""
        examiner = self._examiner(name, exact)
        obtained = {trial.case.name: trial.obtained for trial in trials}
        pairs = ((case, obtained[case.name]) for case in cases if case.name in obtained)
        return [Trial(case, outcome, examiner.compare(case, outcome)) for case, outcome in pairs]

    def run(self, name: str, cases: list[Case], *, exact: bool) -> list[Trial]:
        examiner, trace = self._examiner(name, exact), self.suite.spec.functions[name].trace
        done = {}
        if name not in self._styles:
            sweep = examiner.best_sweep(examiner.function.graded())
            self._styles[name] = sweep.style
            done = {id(trial.case): trial for trial in sweep.trials}
        trials = []
        for case in cases:
            trial = done.get(id(case)) or examiner.trial(case, self._styles[name])
            if self.defines(trace) and case.expected.path and trial.obtained.value:
                call = examiner.request(case.args, self._styles[name], PATIENCE)
                traced = self._candidate.call(msgspec.structs.replace(call, function=trace))
                trial.obtained.path = traced.value or Value("list")
                trial = Trial(case, trial.obtained, examiner.compare(case, trial.obtained))
            trials.append(trial)
            if trial.obtained.kind == "timeout":
                break
        return trials


def binding_cases(function: Function, *, exact: bool) -> list[Case]:
    """An exact port is held to everything that R answers or refuses."""
    if exact:
        return [case for case in function.cases if case.expected.kind != "timeout"]
    return [case for case in function.cases if case.role != "noted"]
