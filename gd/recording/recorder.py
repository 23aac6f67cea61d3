"""Write a suite's golden from live R. Nothing else ever writes one."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from queue import SimpleQueue
from time import monotonic

from gd.errors import InputError
from gd.live_r.session import RError, RSession
from gd.processes import cores
from gd.recording.calibration import calibrate, obstacle, undefined
from gd.recording.mutation import mistaken_sources
from gd.recording.results import with_results
from gd.recording.selection import Selection
from gd.recording.traits import MISSING, Traits
from gd.suites.cases import Case, Mutant, Parameter, Target
from gd.suites.golden import Golden, read_golden
from gd.suites.sealed import FORMAT, write_sealed
from gd.suites.suite import Suite
from gd.values.codec import from_plain
from gd.values.compare import describe
from gd.values.value import Value

STEPS = 7  # of progress, for each function


@dataclass
class Recording:
    golden: Golden
    changes: list[str] = field(default_factory=list)
    cut_short: list[str] = field(default_factory=list)  # functions that used up their time


def record(suite: Suite, progress: Callable[[], None] = lambda: None) -> Recording:
    names = list(suite.spec.functions)
    lanes = min(cores(), len(names), 4) or 1
    deadline, waiting = monotonic() + suite.spec.seconds, len(names)
    idle: SimpleQueue[RSession] = SimpleQueue()
    functions, set_aside, cut_short = {}, {}, []

    def record_one(name: str) -> None:
        nonlocal waiting
        rounds, waiting = -(-waiting // lanes), waiting - 1
        r, steps = idle.get(), [progress] * STEPS
        try:
            r.load(suite.source, suite.data, suite.spec.source)
            recorder = Recorder(r, suite, name)
            # Over an even share, since most functions hand back most of theirs.
            seconds = (deadline - monotonic()) * 1.5 / (rounds + 0.5)
            functions[name] = recorder.function(seconds, lambda: steps.pop()())
            if recorder.cut_short:
                cut_short.append(name)
        except SetAside as reason:
            set_aside[name] = str(reason)
        finally:
            idle.put(r)
        for step in steps:
            step()

    # The sessions close first, so that an interrupt does not wait for the threads.
    with ThreadPoolExecutor(lanes) as threads, ExitStack() as stack:
        sessions = [stack.enter_context(RSession()) for _ in range(lanes)]
        for session in sessions:
            idle.put(session)
        list(threads.map(record_one, names))
        platform = sessions[0].platform
    ordered = {name: functions[name] for name in names if name in functions}
    golden = Golden(FORMAT, platform, suite.digests(), ordered, dict(sorted(set_aside.items())))
    golden = with_results(suite, golden)
    if not golden.targets:
        reasons = "; ".join(f"`{name}`: {why}" for name, why in golden.set_aside.items())
        raise InputError(f"No target can be checked. {reasons}.")
    changes = ["first recording"]
    with suppress(InputError):
        changes = list(_changes(read_golden(suite, stale_ok=True), golden))
    write_sealed(suite.golden_file, golden)
    return Recording(golden, changes, cut_short)


def _changes(old: Golden, new: Golden) -> Iterator[str]:
    if old.r != new.r:
        yield f"R {old.r.version} on {old.r.platform} is now R {new.r.version} on {new.r.platform}"
    yield from (f"{name}: removed" for name in old.functions if name not in new.functions)
    for name, function in new.functions.items():
        before = {c.name: c for c in old.functions[name].cases} if name in old.functions else {}
        after = {case.name: case for case in function.cases}
        same = [c for c in function.cases if c.name in before and before[c.name].args == c.args]
        for case in same:
            was = before[case.name]
            if (was.expected.value, was.expected.path) != (case.expected.value, case.expected.path):
                then, now = describe(was.expected), describe(case.expected)
                yield f"{name}, {case.name}: {then} is now {now}"
        if len(same) != len(before) or len(same) != len(after):
            yield f"{name}: {len(after) - len(same)} cases added, {len(before) - len(same)} removed"


class SetAside(Exception):
    """A function that cannot be checked, and why."""


def traits_of(r: RSession, name: str, examples: list[Case]) -> Traits:
    source = from_plain(r.ask("describe", name=name), Traits)
    formal = {parameter.name for parameter in source.parameters}
    through_dots = dict.fromkeys(n for case in examples for n in case.args if n not in formal)
    source.parameters.extend(Parameter(extra, optional=True) for extra in through_dots)
    for parameter in source.parameters:
        given = [case.args[parameter.name] for case in examples if parameter.name in case.args]
        parameter.vector = any(len(value) != 1 for value in given if value.type != "null")
    return source


class Recorder:
    def __init__(self, r: RSession, suite: Suite, name: str) -> None:
        self.r, self.suite, self.name, self.spec = r, suite, name, suite.spec.functions[name]
        self.cut_short = False
        self.cases = [self._written(case, call) for case, call in self.spec.cases.items()]
        self.source = traits_of(r, name, self.cases)
        self._settle_roles()

    def _written(self, name: str, call: str) -> Case:
        try:
            args = Value.from_json(self.r.ask("arguments", name=self.name, text=call)).fields()
        except RError as error:
            raise InputError(f"In suite.toml, case `{name}` of `{self.name}`: {error}.") from None
        return Case(name, args, self.r.run(self.name, [args])[0])

    def _settle_roles(self) -> None:
        for case in self.cases:
            if "random" in case.expected.flags:
                raise SetAside(obstacle(case.expected))
            case.reason = obstacle(case.expected)
            if not case.reason and not calibrate(self.r, self.name, case, self.source):
                case.reason = "rounding decides its answer"
            case.role = "noted" if case.reason else "graded"
        self.examples = [case for case in self.cases if not obstacle(case.expected)]
        if not self.examples:
            raise SetAside(self.cases[0].reason)
        if all(case.expected.value == Value("null") for case in self.examples):
            raise SetAside("it returns nothing")
        for name, call in self.spec.edges.items():
            edge = self._written(name, call)
            stable = edge.expected.value is None or calibrate(self.r, self.name, edge, self.source)
            edge.role = "edge" if stable else "noted"
            self.cases.append(edge)

    def function(self, seconds: float, progress: Callable[[], None]) -> Target:
        cases, mutants = self.cases, []
        if self.spec.graded:
            try:
                made = self.r.prepare(
                    "mutants", name=self.name, sources=mistaken_sources(self.suite)
                )
            except RError as error:
                raise InputError(f"A mistake in suite.toml is not valid R: {error}") from None
            selection = Selection(self.r, self.name, self.source, self.examples, seconds)
            mutants = selection.run(from_plain(made, list[Mutant]), progress)
            written = {case.name for case in cases}
            cases = (
                cases
                + [c for c in selection.chosen if c.name not in written]
                + selection.refusals()
            )
            self.cut_short = selection.cut_short
        function = Target(self.source.parameters, cases, mutants=mutants)
        if not function.graded():
            raise SetAside("its answers do not repeat: it keeps state, or magnifies rounding")
        function.fields = _fields(function, self.source)
        minds_na = self.source.uses(MISSING) or any(case.has_na for case in self.examples)
        for case in cases[len(self.cases) :]:
            answer = case.expected.value
            stray_na = bool(answer and answer.has_na() and case.has_na and not minds_na)
            case.may_raise = stray_na or (undefined(case) and not undefined(self.examples[0]))
        return function


def _fields(function: Target, source: Traits) -> list[str]:
    """Labels that the source spells out or every answer has, unless their order tells something."""
    answers = [set(_labels(c.expected.value)) for c in function.graded() if c.expected.value]
    found = [set().union(*rows) for rows in answers]
    spelled = set().union(*found) & {*source.labels, *source.strings}
    orders = Counter(map(frozenset, set().union(*answers)))
    reordered = set().union(*(labels for labels, count in orders.items() if count > 1))
    return sorted((spelled | set.intersection(*found)) - reordered)


def _labels(value: Value) -> Iterator[tuple[str, ...]]:
    for side in (value.names, *(value.dimnames or ())):
        yield tuple(filter(None, side or ()))
    for item in value.items:
        if isinstance(item, Value):
            yield from _labels(item)
