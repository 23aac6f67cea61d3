"""A script's part of a golden: the cases of its results."""

from collections.abc import Collection
from itertools import chain, count, islice
from random import Random

from msgspec.structs import replace

from gd.live_r.session import RError, RSession
from gd.recording.fields import fields
from gd.recording.scripts.answers import Answers, open_ended
from gd.recording.scripts.coverage import Coverage
from gd.recording.scripts.probes import Probes, expose
from gd.recording.scripts.replay import Replayer, read_inputs
from gd.recording.scripts.samples import Sample, Sampler
from gd.recording.scripts.sifting import sifted
from gd.recording.scripts.steps import Steps
from gd.recording.scripts.ties import Ties
from gd.suites.cases import Args, Target
from gd.suites.golden import Golden
from gd.suites.script import GIVEN, Recipe, Script
from gd.suites.suite import Suite

USUAL, MORE = 11, 14  # samples that are kept, and that are tried beyond those
MOST_SIFTED = 6
MOST = 32  # cases: each is a run of every student's script
EPSILONS = (1e-8, 1e-14)  # glm's own, and one at which it has converged
LARGER = 8  # times the usual sizes, for a script that needs many rows
ENOUGH = 5  # different answers; more samples are tried for a result with fewer
CONSTANT = "no variation of the inputs changes it, so a copied answer would pass"
UNVARIED = "each variation that changes it leaves the lesson, so a copied answer would pass"


class Recorder:
    """Replays a suite's script on samples, and gathers each result's cases."""

    def __init__(self, r: RSession, suite: Suite) -> None:
        spec = suite.spec
        variables = list(dict.fromkeys(map(spec.variable, spec.results)))
        tables, layouts = read_inputs(spec.inputs, suite.input_files)
        self.replayer = Replayer(
            r, suite.script, spec.inputs, variables, tables, layouts, spec.seconds
        )
        self.set_aside = {name: why for name in variables if (why := self._obstacle(name))}
        labels = open_ended(tables.values())
        self.answers = [
            Answers(self.replayer, n, labels) for n in variables if n not in self.set_aside
        ]
        self.inputs: dict[str, Args] = {}  # by case; those that differ from the given ones
        self.probes: Probes | None = None
        self.steps: Steps | None = None
        self.coverage: Coverage | None = None
        self._ties = Ties(self.replayer, [answers.variable for answers in self.answers])
        self.add(GIVEN, Sample(GIVEN, {}))

    def add(self, name: str, sample: Sample, *, only_if_telling: bool = False) -> None:
        """Keep a sample as a case.

        A telling one exposes a mutant, reaches something new, or gives a rare new answer.
        """
        try:
            replay = self.replayer.run(sample.args) if self.inputs else self.replayer.given
        except RError:  # made-up inputs may be too much for R, which starts again
            _ = self.replayer.r.platform  # unless it was stopped for good
            return
        given = self.inputs.get(GIVEN, {})
        inputs = {
            k: v for k, v in replay.inputs.items() if v is not given.get(k) and v != given.get(k)
        }
        if self.inputs and (not inputs or inputs in self.inputs.values()):
            return
        iterative = [answers.variable for answers in self.answers if answers.iterative]
        others = [self.replayer.run(sample.args, e, iterative) for e in EPSILONS if iterative]
        found = {a: case for a in self.answers if (case := a.case(name, sample, replay, others))}
        is_edited = sample.made_up or sample.way == "ties"
        tied = self._ties.decide(sample.args, replay) if is_edited else []
        if sample.on_a_tie:
            tied += self._ties.hang_on_rounding(sample.args, replay, [a.variable for a in found])
        found = {answers: case for answers, case in found.items() if answers.variable not in tied}
        graded = {answers: case for answers, case in found.items() if case.role == "graded"}
        exposed = self.probes.exposed_by(a.variable for a in graded) if self.probes else []
        rare = any(a.variety() < ENOUGH and a.lacks(case) for a, case in graded.items())
        reaches = self.coverage and self.coverage.grows_by(
            sample.args, (a.variable for a in graded)
        )
        if (only_if_telling and not (exposed or rare or reaches)) or (self.inputs and not found):
            return
        self.inputs[name] = inputs
        expose(exposed, name)
        if self.steps:
            self.steps.follow(name, replay)
        thin = any(answers.is_thin(replay) for answers in self.answers)
        for answers, case in found.items():
            case.may_raise |= thin
            answers.cases.append(case)

    def _obstacle(self, variable: str) -> str:
        if variable not in self.replayer.flow.last_writer:
            return "the script does not assign it"
        if failure := self.replayer.flow.failure_behind(variable):
            return f"R stops at line {failure.line} of the script: {failure.error}"
        odd = (v for v in self.replayer.given.results[variable].vectors() if v.type == "other")
        return next((f"it holds a {v.items[0]}, which cannot be compared" for v in odd), "")


def with_results(r: RSession, suite: Suite, golden: Golden) -> Golden:
    """The golden, with the suite's script and its results added, by R's names."""
    if not suite.spec.results:
        return golden
    recorder = Recorder(r, suite)
    replayer, sampler = recorder.replayer, Sampler(recorder.replayer, Random("public"))
    variables = [answers.variable for answers in recorder.answers]
    probes = recorder.probes = Probes(replayer, variables, suite.spec.effort)
    steps = recorder.steps = Steps(replayer, variables)
    steps.follow(GIVEN, replayer.given)
    coverage = recorder.coverage = Coverage(replayer, variables)
    coverage.grows_by({}, variables)
    samples, numbers = sampler.samples(), count(1)
    usual = islice(samples, round(USUAL * suite.spec.effort))
    for sample in chain(
        usual, sampler.tiny(), sampler.spoken_of(), sampler.uniform(), sampler.beyond()
    ):
        recorder.add(f"{sample.way} {next(numbers)}", sample)
    for sample in islice(sifted(sampler, coverage, suite.spec.effort), MOST_SIFTED):
        recorder.add(f"{sample.way} {next(numbers)}", sample, only_if_telling=True)
    larger, others = sampler.samples(LARGER), chain(sampler.focused(), samples)
    for _ in range(round(MORE * suite.spec.effort)):
        lacking = any(answers.variety() < ENOUGH for answers in recorder.answers)
        wanting = probes.wanting or coverage.wanting
        if len(recorder.inputs) < MOST * suite.spec.effort and (lacking or wanting):
            sample = next(larger if lacking else others)
            recorder.add(f"{sample.way} {next(numbers)}", sample, only_if_telling=True)
    results = {}
    for answers in recorder.answers:
        if answers.variety() < 2:
            recorder.set_aside[answers.variable] = UNVARIED if answers.varies else CONSTANT
            continue
        answers.set_tolerances()
        results[answers.variable] = Target(
            [],
            answers.cases,
            fields(answers.cases, {*replayer.spoken}),
            probes.of(answers.variable),
            coverage.unreached(answers.variable),
        )
    workings, places = steps.packed()
    recipes = {variable: _recipe(replayer, variable, results, places) for variable in results}
    inputs = {name: replayer.input(name) for name in replayer.specs}
    script = Script(inputs, recorder.inputs, recipes, workings)
    return replace(
        golden, results=results, script=script, set_aside=golden.set_aside | recorder.set_aside
    )


def _recipe(
    replayer: Replayer, variable: str, results: Collection[str], places: list[int]
) -> Recipe:
    """`places` has the statement that each of the workings' steps is part of."""
    flow, own = replayer.flow, replayer.flow.own(variable, results)
    needs = [*replayer.inputs_behind(variable), *flow.upstream(variable, results)]
    source = "\n".join(flow.steps[at].code for at in own if not flow.steps[at].setting)
    return Recipe(needs, source, [step for step, at in enumerate(places) if at in own])
