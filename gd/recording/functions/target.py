"""Record one function: its written cases, those that a search adds, and its mutants' answers."""

import math
from collections.abc import Callable, Iterator
from itertools import chain

from gd.errors import InputError
from gd.live_r.session import RError, RSession
from gd.recording.fields import fields
from gd.recording.functions.beyond import look_beyond
from gd.recording.functions.calibration import calibrate
from gd.recording.functions.fairness import obstacle
from gd.recording.functions.finds import Find
from gd.recording.functions.mutation import Probes, mistaken_sources
from gd.recording.functions.search import Search
from gd.recording.functions.selection import Selection, in_turns
from gd.recording.functions.steps import function_workings
from gd.recording.functions.subject import Subject
from gd.recording.inputs.breaches import reason
from gd.recording.watching import unreached
from gd.suites.cases import Case, Mutant, Target
from gd.suites.suite import Suite
from gd.values.codec import from_plain
from gd.values.value import SEED, Value

WORK = 3_400_000  # for a function, at the usual effort
STEPS = 6  # of progress
PROBED = 24  # made-up cases on which every mutant is run


class SetAside(Exception):
    """A function that cannot be checked, and why."""


def written_case(r: RSession, function: str, name: str, call: str) -> Case:
    """A case of suite.toml, with R's answer. One that draws random numbers gets a seed."""
    try:
        args = Value.from_json(r.ask("arguments", name=function, text=call)).fields()
    except RError as error:
        raise InputError(f"In suite.toml, case `{name}` of `{function}`: {error}.") from None
    return Case(name, args, r.run(function, [args])[0])


def study(r: RSession, suite: Suite, name: str) -> tuple[Subject, list[Case]]:
    """A loaded function as a subject, and its written cases, the first that R answers leading."""
    spec = suite.spec.functions[name]
    cases = [written_case(r, name, case, call) for case, call in spec.cases.items()]
    if any("random" in case.expected.flags for case in cases):
        for seed, case in enumerate(cases, 1):
            case.args[SEED] = Value("integer", [seed])
            case.expected = r.run(name, [case.args])[0]
    examples = [case for case in cases if not obstacle(case.expected)]
    if not examples:
        raise SetAside(obstacle(cases[0].expected))
    if all(case.expected.value == Value("null") for case in examples):
        raise SetAside("it returns nothing")
    cases = [case for case in cases if "absent" not in case.expected.flags]
    cases.sort(key=lambda case: case is not examples[0])
    return Subject(r, name, examples, spec.domain, suite.spec.effort), cases


class FunctionRecorder:
    def __init__(self, r: RSession, suite: Suite, name: str) -> None:
        self.r, self.suite, self.name, self.spec = r, suite, name, suite.spec.functions[name]
        self.subject, self.written = study(r, suite, name)
        self.cut_short = False  # whether a surviving mutant was not tried on every case

    def target(self, progress: Callable[[], None]) -> Target:
        subject = self.subject
        for case in self.written:
            self._settle_role(case)
        target = Target(subject.parameters, self.written + list(self._edges()))
        if not target.graded():
            raise SetAside("its answers do not repeat: it keeps state, or magnifies rounding")
        if self.spec.graded:
            self._add_cases(target, progress)
            answers = [case.expected.value for case in target.binding() if case.expected.value]
            if all(answer == answers[0] for answer in answers):
                raise SetAside(
                    "R gives the same answer on every case found, so a constant would pass; "
                    "add a call with another answer to suite.toml"
                )
            target.workings = function_workings(self.r, self.name, target)
        for case in target.cases:  # only a port's trace is held to a path, and long ones are large
            if not self.spec.trace or (
                case.dear and case.name not in self.spec.cases | self.spec.edges
            ):
                case.expected.path = None
        target.fields = fields(
            target.cases, subject.source.names | set(subject.source.everything.texts())
        )
        return target

    def _settle_role(self, case: Case) -> None:
        case.reason = obstacle(case.expected)
        if not case.reason and not calibrate(self.subject, case):
            case.reason = "rounding decides its answer"
        case.role = "noted" if case.reason else "graded"
        if case.expected.kind == "error":
            (watched,) = self.subject.run([case.args], [self.subject.watcher])
            if "refused" in watched.flags:
                case.role, case.reason = "beyond", reason("refused")

    def _edges(self) -> Iterator[Case]:
        for name, call in self.spec.edges.items():
            edge = written_case(self.r, self.name, name, call)
            edge.role = "edge" if calibrate(self.subject, edge) else "noted"
            if "absent" not in edge.expected.flags:
                yield edge

    def _add_cases(self, target: Target, progress: Callable[[], None]) -> None:
        subject, mutants = self.subject, self._mutants()
        graded = target.graded()
        outcomes = subject.run([case.args for case in graded], [subject.watcher])
        written = [Find(case, seen.reached()) for case, seen in zip(graded, outcomes, strict=True)]
        subject.work = 0

        def share(part: float) -> float:
            progress()
            return part * WORK * subject.effort

        search = Search(subject, self.name)
        search.explore(share(0.42))
        search.stretch()
        if not subject.is_heavy:
            search.close_in(subject.work + 0.15 * WORK * subject.effort)
        look_beyond(search, subject.work + 0.08 * WORK * subject.effort)
        search.enlarge(max(share(0.5), subject.work + 0.1 * WORK))
        selection = Selection(subject, search, (case.name for case in target.cases))
        selection.take_beyond(subject.work + 0.06 * WORK * subject.effort)
        until = max(share(0.72), subject.work + 0.3 * WORK)
        selection.take_inside(self.suite.spec.most_cases, until)

        probes, until = Probes(subject, mutants), max(share(0.9), subject.work + 0.2 * WORK)
        inside = written + [find for find in selection.kept if find.case.role == "graded"]
        beyond = [find for find in selection.kept if find.case.role == "beyond"]

        def take(find: Find) -> bool:
            return find in written or selection.take(find)

        telling = sorted(inside, key=_least_telling)
        longest = max(inside, key=lambda find: find.case.expected.passes)
        rest = in_turns([telling[3::3], beyond, telling[4::3], telling[5::3]])
        order = chain(telling[:3], [longest], search.borders, rest)
        probes.expose(written[1:], take, math.inf)  # each was written to expose something
        probes.expose(order, take, until)
        self.cut_short = subject.work >= until
        probes.expose(selection.spare()[: int(150 * subject.effort)], take, until)
        self._probe(probes, written, inside, beyond, share(1))
        probes.tell_apart(chain(inside, selection.spare()[:200]), take, share(1))
        # Last, since the search for an equivalent mutant takes whatever it is given.
        until, known = max(until, subject.work + 0.15 * WORK * subject.effort), len(probes.probed)
        probes.expose(chain(selection.spare(), search.further(until)), take, until)
        probes.expose(
            selection.rounded_ties(), selection.take_as_beyond, math.inf, probes.at_edges()
        )
        probes.complete(probes.probed[known:], math.inf)

        for find in chain(written, selection.kept):
            find.case.unprobed = find not in probes.probed
        # A suite's own mistakes may never end, and only probing tells a check on which long runs.
        kept = (find.case for find in selection.kept)
        target.cases += (
            c for c in kept if not (c.dear and c.unprobed and self.suite.spec.mistakes)
        )
        for what, args in search.stops.items():
            stop = Case(f"R stops on {what}", args, self.r.run(self.name, [args])[0], role="noted")
            stop.reason = obstacle(stop.expected)
            target.cases.append(stop)
        target.mutants = probes.results()
        marks = (mark for find in chain(written, selection.kept) for mark in find.marks)
        target.unreached = unreached(enumerate(subject.sites, 1), marks)

    def _mutants(self) -> list[Mutant]:
        try:
            made = self.r.prepare("mutants", name=self.name, sources=mistaken_sources(self.suite))
        except RError as error:
            raise InputError(f"A mistake in suite.toml is not valid R: {error}") from None
        return from_plain(made, list[Mutant])

    def _probe(
        self,
        probes: Probes,
        written: list[Find],
        inside: list[Find],
        beyond: list[Find],
        until: float,
    ) -> None:
        """The cases that exposed a mutant, the written ones, and a spread of the small others."""
        count = int(PROBED * self.subject.effort**0.3)
        small = [find for find in inside if find not in written and find.case.size <= 40]
        spread = [*small[:: len(small) // count + 1], *beyond[: count // 3]]
        if self.suite.spec.mistakes:  # the written cases are there to tell these apart
            probes.complete([*written, *probes.probed], math.inf)
        probes.complete([*probes.probed, *written, *spread], until)


def _least_telling(find: Find) -> tuple[bool, int]:
    """Sorts first the cases that reach much and can still be read: they expose most mutants."""
    return not 6 <= find.case.size <= 80, -len(find.marks)
