"""The one loop: a candidate and a golden in, verdicts out."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack

from msgspec.structs import replace

from gd.checking.examiner import FunctionExaminer
from gd.checking.helpers import excused
from gd.checking.results import ResultExaminer, result_examiners
from gd.checking.ruling import Examiner, rule
from gd.checking.runs import ScriptRunner, data_files
from gd.checking.unjudged import unloadable
from gd.checking.verdicts import Judgement, Run, Verdict, because, unchecked
from gd.explaining.evidence import Note
from gd.sandbox.candidate import Candidate
from gd.sandbox.pool import Pool
from gd.sandbox.protocol import DataFile, Load, Loaded
from gd.suites.cases import Oracle
from gd.suites.golden import Golden
from gd.suites.suite import Suite
from gd.text import simplified

PATIENCE, PORT_PATIENCE = 10.0, 45.0  # CPU seconds a call; a port's first may have to compile
MOST_PROBLEMS = 3  # of a file's top level, to show
Oracles = Mapping[str, list[Oracle]]  # by target


def judge(
    pool: Pool,
    suite: Suite,
    golden: Golden,
    code: Load,
    oracles: Callable[[], Oracles] = dict,
    *,
    port: bool = False,
) -> Judgement:
    """Hold Python code to a golden, and then to the answers of any other `oracles`.

    A `port` is held to more than a student's work is: to every target, to the edges, and to R's
    bits where the suite asks for them.
    """
    run, names = Run(suite, golden), asked(suite, golden, port=port)
    judgement = Judgement(code.module or ", ".join(code.entries), runs=[run])
    examiners: dict[str, Examiner] = {}
    with ExitStack() as stack:
        if functions := [name for name in names if name in golden.functions]:
            candidate = stack.enter_context(Candidate(pool, _with_data(code, suite, golden)))
            run.candidate, judgement.notes = candidate.loaded.digest, _top_level(candidate.loaded)
            for name in functions:
                if name in candidate.loaded.signatures:
                    examiners[name] = _function(candidate, suite, golden, name, port)
        if golden.script and (results := {n: t for n, t in golden.results.items() if n in names}):
            runner = stack.enter_context(ScriptRunner(pool, code, golden.script))
            examiners |= result_examiners(runner, suite, results)
        helpers = [n for n in functions if not (port or suite.spec.functions[n].required)]
        verdicts = {}
        for name in sorted(names, key=helpers.__contains__):  # what uses a helper vouches for it
            trials = None
            if examiner := examiners.get(name):
                cases = golden.targets[name].binding(port=port, exact=examiner.exact)
                trials = run.trials[name] = examiner.trials(cases)
            if name in helpers and (excuse := excused(name, trials, run)):
                verdicts[name] = excuse
            elif examiner and trials is not None:
                obstacle = isinstance(examiner, ResultExaminer) and examiner.obstacle(trials)
                verdicts[name] = obstacle or rule(examiner, trials)
            else:
                verdicts[name] = _absent(name, candidate.loaded, code.files)
        judgement.verdicts += map(verdicts.__getitem__, names)
        judged = {verdict.target for verdict in judgement.verdicts if verdict.cases}
        for name, others in oracles().items():
            for oracle in others if name in judged else ():
                judgement.verdicts.append(_against(oracle, examiners[name], run))
    judgement.verdicts += set_aside(suite, golden)
    return judgement


def asked(suite: Suite, golden: Golden, *, port: bool = False) -> list[str]:
    """The targets that a translation, or a port, is asked for."""
    return [name for name in golden.targets if port or suite.spec.target(name).graded]


def set_aside(suite: Suite, golden: Golden) -> Iterator[Verdict]:
    """A verdict of "not checked" for each target that the suite had to leave out."""
    for name, why in (suite.spec.set_aside | golden.set_aside).items():
        cause = Note("set-aside", {"reason": why})
        yield unchecked(name, cause, f"{name} was set aside: {why}", optional=True)


def _with_data(code: Load, suite: Suite, golden: Golden) -> Load:
    """With the files that the lesson's functions and its top level read."""
    files = [DataFile(n, text.encode()) for n, text in suite.data.items() if n in suite.source]
    functions = {
        name: place for name, place in code.functions.items() if name not in golden.results
    }
    return replace(
        code,
        functions=functions,
        data=files + (data_files(golden.script, {}) if golden.script else []),
    )


def _function(
    candidate: Candidate, suite: Suite, golden: Golden, name: str, port: bool
) -> FunctionExaminer:
    spec, patience = suite.spec.functions[name], PORT_PATIENCE if port else PATIENCE
    examiner = FunctionExaminer(
        candidate, name, golden.functions[name], suite.aliases(name), patience
    )
    examiner.r_source, examiner.suite_mistakes = suite.source, suite.spec.mistakes
    if port:
        examiner.exact = spec.exact
        examiner.trace = spec.trace if spec.trace in candidate.loaded.signatures else ""
    return examiner


def _top_level(loaded: Loaded) -> list[Note]:
    problems = loaded.problems[:MOST_PROBLEMS] if loaded.signatures else []
    return [Note("top-level", {"where": p.where, "message": p.message}) for p in problems]


def _against(oracle: Oracle, examiner: Examiner, run: Run) -> Verdict:
    examiner.exact = oracle.exact
    trials = examiner.trials(oracle.cases)
    verdict = rule(examiner, trials)
    verdict.against, verdict.live, verdict.optional = oracle.name, True, True
    if failed := [trial.case for trial in trials if trial.failed]:
        run.disputed.setdefault(examiner.name, []).append(Oracle(oracle.name, failed, oracle.exact))
    return verdict


def _absent(name: str, loaded: Loaded, files: dict[str, str]) -> Verdict:
    for problem in loaded.problems:
        if "*" in problem.defines or simplified(name) in map(simplified, problem.defines):
            return unloadable(name, problem, files)
    verdict = because(name, "missing", Note("not-defined", {"name": name}))
    verdict.detail = "the module does not define it"
    if others := [other for other in loaded.others if other not in loaded.signatures]:
        verdict.notes.append(Note("other-functions", {"names": ", ".join(others)}))
    return verdict
