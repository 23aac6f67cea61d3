"""The one loop: a candidate and a golden in, verdicts out."""

from collections.abc import Callable, Iterator, Mapping

from gd.checking.examiner import FunctionExaminer
from gd.checking.ruling import rule
from gd.checking.verdicts import Judgement, Run, Verdict, because
from gd.explaining.evidence import Note
from gd.sandbox.candidate import Candidate
from gd.sandbox.pool import Pool
from gd.sandbox.protocol import Load, Loaded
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
) -> Judgement:
    """Hold Python code to a golden, and then to the answers of any other `oracles`.

    A port, which is code given as a module, is held to more than a student's files are: to every
    function, to the edges, and to R's bits where the suite asks for them.
    """
    run, port = Run(suite, golden), bool(code.module)
    judgement = Judgement(code.module or ", ".join(code.entries), runs=[run])
    examiners = {}
    with Candidate(pool, code) as candidate:
        loaded = candidate.loaded
        run.candidate = loaded.digest
        for name in asked(suite, golden, port=port):
            if name not in loaded.signatures:
                judgement.verdicts.append(_absent(name, loaded))
                continue
            spec, target = suite.spec.functions[name], golden.functions[name]
            patience = PORT_PATIENCE if port else PATIENCE
            examiner = FunctionExaminer(candidate, name, target, suite.aliases(name), patience)
            if port:
                examiner.exact = spec.exact
                examiner.trace = spec.trace if spec.trace in loaded.signatures else ""
            examiners[name] = examiner
            run.trials[name] = examiner.trials(target.binding(port=port, exact=examiner.exact))
            judgement.verdicts.append(rule(examiner, run.trials[name]))
        for name, others in oracles().items():
            for oracle in others if name in examiners else ():
                judgement.verdicts.append(_against(oracle, examiners[name], run))
    judgement.verdicts += set_aside(suite, golden)
    if loaded.signatures:
        problems = loaded.problems[:MOST_PROBLEMS]
        judgement.notes += (
            Note("top-level", {"where": p.where, "message": p.message}) for p in problems
        )
    return judgement


def asked(suite: Suite, golden: Golden, *, port: bool = False) -> list[str]:
    """The targets that a translation, or a port, is asked for."""
    return [name for name in golden.functions if port or suite.spec.target(name).graded]


def set_aside(suite: Suite, golden: Golden) -> Iterator[Verdict]:
    """A verdict of "not checked" for each target that the suite had to leave out."""
    for name, why in (suite.spec.set_aside | golden.set_aside).items():
        verdict = because(name, "not checked", Note("set-aside", {"reason": why}))
        verdict.detail, verdict.optional = f"{name} was set aside: {why}", True
        yield verdict


def _against(oracle: Oracle, examiner: FunctionExaminer, run: Run) -> Verdict:
    examiner.exact = oracle.exact
    trials = examiner.trials(oracle.cases)
    verdict = rule(examiner, trials)
    verdict.against, verdict.live, verdict.optional = oracle.name, True, True
    if failed := [trial.case for trial in trials if trial.failed]:
        run.disputed.setdefault(examiner.name, []).append(Oracle(oracle.name, failed, oracle.exact))
    return verdict


def _absent(name: str, loaded: Loaded) -> Verdict:
    for problem in loaded.problems:
        if "*" in problem.defines or simplified(name) in map(simplified, problem.defines):
            details = {"where": problem.where, "message": problem.message}
            verdict = because(name, "broken", Note("does-not-load", details))
            verdict.detail = f"{problem.where} does not load: {problem.message}"
            return verdict
    verdict = because(name, "missing", Note("not-defined", {"name": name}))
    verdict.detail = "the module does not define it"
    if others := [other for other in loaded.others if other not in loaded.signatures]:
        verdict.notes.append(Note("other-functions", {"names": ", ".join(others)}))
    return verdict
