"""One function's part of a golden: its written cases, its chosen ones and its mutants."""

from collections import Counter
from collections.abc import Callable, Iterator

from gd.errors import InputError
from gd.live_r.session import RError, RSession
from gd.recording.calibration import calibrate, obstacle
from gd.recording.mutation import mistaken_sources
from gd.recording.selection import Selection
from gd.recording.traits import MISSING, Source
from gd.suites.golden import Case, Function, Mutant, Parameter
from gd.suites.suite import Suite
from gd.values.codec import from_plain
from gd.values.value import Value


class SetAside(Exception):
    """A function that cannot be checked, and why."""


def describe(r: RSession, name: str, examples: list[Case]) -> Source:
    source = from_plain(r.ask("describe", name=name), Source)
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
        self.source = describe(r, name, self.cases)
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

    def function(self, seconds: float, progress: Callable[[], None]) -> Function:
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
        function = Function(self.source.parameters, cases, mutants=mutants)
        if not function.graded():
            raise SetAside("its answers do not repeat: it keeps state, or magnifies rounding")
        function.fields = _fields(function, self.source)
        function.minds_na = self.source.uses(MISSING) or any(case.has_na for case in self.examples)
        return function


def _fields(function: Function, source: Source) -> list[str]:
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
