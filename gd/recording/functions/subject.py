"""One loaded R function under study: what its source says, its domain, and the work spent on it."""

from collections.abc import Mapping, Sequence
from random import Random

from gd.errors import InputError
from gd.live_r.session import CALL_SECONDS, RError, RSession, outcome_of
from gd.recording.inputs.domain import Domain, fits, parsed
from gd.recording.inputs.inference import infer
from gd.recording.inputs.source import Node, source_of
from gd.recording.inputs.survey import slots_of
from gd.recording.inputs.variation import Variation
from gd.recording.watching import Mark, Site, marks_of, sides_of
from gd.suites.cases import Args, Case, Parameter
from gd.values.codec import Data, from_plain
from gd.values.outcome import Outcome
from gd.values.value import SEED, Value

CALL_WORK = 350  # of getting a call to R and back
HEAVY = 3000
LEAST_FUEL = 200_000


class Watched(Outcome):
    """An outcome, with what the call reached on its way."""

    marks: list[int] = []
    sides: list[float] = []
    undefined: bool = False  # it divided by zero, or summarised too few values
    condition: float = 0  # how many times a model's normal equations magnify rounding

    def reached(self) -> frozenset[Mark]:
        return marks_of(self.marks)

    def gaps(self) -> dict[int, tuple[float, float]]:
        return sides_of(self.sides)

    def bare(self) -> Outcome:
        return Outcome(**{name: getattr(self, name) for name in Outcome.__struct_fields__})


class Description(Data):
    parameters: list[Parameter]
    tree: Node
    spelled: list[str]


def key_of(args: Args) -> str:
    """What two calls share if they are one, in whatever order their arguments come."""
    return repr(sorted(args.items()))


def work_of(args: Args, outcome: Outcome) -> int:
    """What a call cost R, in the units of live_r/R/meter.R."""
    size = sum(value.size() for value in args.values())
    return (CALL_WORK + outcome.work) * (400 + size) // 400


class Subject:
    """`examples` are the written cases that R answers, and `terms` the domain in suite.toml."""

    def __init__(
        self,
        r: RSession,
        name: str,
        examples: list[Case],
        terms: Mapping[str, str],
        effort: float = 1,
    ) -> None:
        self.r, self.name, self.examples, self.effort = r, name, examples, effort
        self.work = 0
        self.fuel = max(LEAST_FUEL, 40 * max(case.expected.work for case in examples))
        self.is_random = SEED in examples[0].args
        described = from_plain(r.ask("describe", name=name), Description)
        self.source = source_of(described.tree)
        self.source.spelled = set(described.spelled)
        self.parameters = _completed(described.parameters, examples)
        self.optional = [parameter.name for parameter in self.parameters if parameter.optional]
        self.defaults, self.models = self._with_defaults()
        self.slots = slots_of(self.models, self.source, self.optional)
        for parameter in (p for p in self.parameters if p.name in self.slots):
            parameter.vector |= self.slots[parameter.name].stands_for_many
        self.sites = from_plain(r.ask("sites", name=name), list[Site])
        self.watcher = "watched"
        first = self.run([examples[0].args], [self.watcher])[0]
        if first.value != examples[0].expected.value:  # the source reads its own code
            self.watcher, self.sites = "plain", []
        self.usual_marks, self.is_usually_undefined = first.reached(), first.undefined
        self.domain = self._domain(terms)

    def _with_defaults(self) -> tuple[Args, list[Args]]:
        """The constant defaults, and the examples with those filled in."""
        defaults, choices = {}, []
        for parameter in self.parameters:
            name, default = parameter.name, parameter.default
            if default is None or default.type == "null":
                continue
            defaults[name] = default
            if default.type == "character" and self.source.meetings(
                [name], r"(match\.arg|arg_match)"
            ):
                defaults[name], *others = (default.replace([item]) for item in default.items)
                choices += [{name: other} for other in others]
        order = [parameter.name for parameter in self.parameters]
        filled = [defaults | case.args for case in self.examples]
        computed = Value.from_json(self.r.ask("computed_defaults", name=self.name, args=filled[0]))
        if computed.items:
            choices.append(computed.fields())
        filled += [filled[0] | choice for choice in (*choices, defaults)]
        return defaults, [{name: args[name] for name in order if name in args} for args in filled]

    def _domain(self, terms: Mapping[str, str]) -> Domain:
        def answer(args: Args) -> Value | None:
            (outcome,) = self.run([self.seeded(args, Random(0))], ["plain"])
            sound = outcome.message in ("", self.examples[0].expected.message)
            tame = outcome.value and all(abs(n) < 1e15 for n in outcome.value.numbers())
            return outcome.value if sound and tame else None

        all_written = self.slots.keys() <= terms.keys()
        inferred = infer(self.models, self.source, self.optional, None if all_written else answer)
        self.work = 0  # so that a domain gives the same cases, whether written or inferred
        domain = parsed(terms, inferred, f"`{self.name}`")
        variation = Variation(self.models, domain, self.source, Random(0))
        if domain != inferred and not any(fits(variation.inside(), domain) for _ in range(5)):
            raise InputError(f"In suite.toml, no call fits the domain of `{self.name}`; widen it.")
        return domain

    @property
    def is_heavy(self) -> bool:
        """Whether even a call with no long loop is slow, as one through dplyr is."""
        first = self.examples[0]
        return first.expected.work > HEAVY and not self.source.mentions("for|while|repeat")

    def variation(self, seed: str) -> Variation:
        return Variation(self.models, self.domain, self.source, Random(seed))

    def draw(self, variation: Variation, length: int | None = None) -> Args:
        """A call inside the domain, which at times leaves an argument to its default."""
        args, random = variation.inside(length), variation.random
        for name in self.optional:
            fewer = {other: value for other, value in args.items() if other != name}
            if random.random() < 0.4 and fits(self.defaults | fewer, self.domain):
                args = fewer
        return self.seeded(args, random)

    def seeded(self, args: Args, random: Random) -> Args:
        return (
            {**args, SEED: Value("integer", [random.randrange(10**4)])} if self.is_random else args
        )

    def traced(self, case: Case) -> None:
        """Put in a watched case what only a traced run gives: its passes, and R's own wording."""
        if self.source.mentions("for|while|repeat") or case.expected.value is None:
            case.expected = self.run([case.args], ["traced"])[0].bare()

    def run(self, calls: Sequence[Args], variants: Sequence[str], fuel: int = 0) -> list[Watched]:
        """Each variant on each call. Running out of fuel, or the end of R, is an outcome."""
        if not calls or not variants:
            return []
        fuel = fuel or self.fuel
        job = {"name": self.name, "variants": variants, "cases": calls, "fuel": fuel}
        try:
            wait = 10 * CALL_SECONDS + len(calls) * len(variants)
            replies = self.r.ask("run", wait, seconds=CALL_SECONDS, **job)
            found = [outcome_of(reply, Watched) for reply in replies]
        except RError as error:
            if len(calls) * len(variants) > 1:
                return [
                    self.run([args], [variant], fuel)[0] for variant in variants for args in calls
                ]
            _ = self.r.platform  # which starts R again, or raises if it was stopped for good
            found = [Watched("error", message=str(error), flags=("crashed",), work=fuel)]
        self.work += sum(map(work_of, [*calls] * len(variants), found))
        return found


def _completed(parameters: list[Parameter], examples: list[Case]) -> list[Parameter]:
    """With those that the examples pass through `...`, and marked if they take vectors."""
    formal = {SEED, *(parameter.name for parameter in parameters)}
    through_dots = dict.fromkeys(n for case in examples for n in case.args if n not in formal)
    parameters = parameters + [Parameter(extra, optional=True) for extra in through_dots]
    for parameter in parameters:
        given = [case.args[parameter.name] for case in examples if parameter.name in case.args]
        if parameter.default and not (given and parameter.default.type == "character"):
            given.append(parameter.default)
        parameter.vector = any(len(value) != 1 for value in given if value.type != "null")
    return parameters
