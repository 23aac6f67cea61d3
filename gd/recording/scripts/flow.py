"""Which statements of a script each one depends on."""

import re
from collections.abc import Collection, Iterable

from gd.values.codec import Data

STREAM = ".Random.seed"  # what a draw reads and writes
ATTACHED = ".attached"  # what `attach` writes, and the use of an attached column reads
# Marks among a step's inputs.
# It reads the clock; it sets a seed; it rounds at a tie; it finds no spread.
MARKS = CLOCK, SEEDS, TIE, FLAT = ".clock", ".seed", ".tie", ".flat"


class Step(Data):
    """What R saw one statement do."""

    code: str
    line: int
    reads: list[str]
    writes: list[str]
    inputs: list[str]  # files and tables
    draws: bool
    positions: list[str]  # drawn earlier, by which it picks rows
    setting: bool  # such as library(): all that follows may depend on it
    literal: bool  # it only spells out data
    loads: bool  # it only names a file's or a package's table
    own_call: bool  # it only calls one of the lesson's functions
    warned: bool
    assigns: str = ""  # if it is a plain assignment
    printed: bool = False  # its value was only shown, and we named it
    error: str = ""

    @property
    def loops(self) -> bool:
        return bool(re.match(r"(for|while|repeat)\b", self.code))

    @property
    def controls(self) -> set[str]:
        """What a `while` writes only to know when to stop, unless it writes nothing else."""
        test = re.match(r"while\b(.*?)\)\s*\{", self.code, re.DOTALL)
        tested = set(re.findall(r"[\w.]+", test[1])) if test else set()
        return tested.intersection(self.writes) if set(self.writes) - tested else set()

    @property
    def computes(self) -> bool:
        """Whether it does more than bring data in or set things up."""
        return not (
            self.draws or self.setting or self.literal or self.loads or SEEDS in self.inputs
        )


class Flow:
    def __init__(self, steps: list[Step]) -> None:
        self.steps = steps
        self.last_writer: dict[str, int] = {}  # of each variable
        self.positions = {name for step in steps for name in step.positions}
        self._slices: list[frozenset[int]] = []
        settings: list[int] = []
        for at, step in enumerate(steps):
            # A loop or a branch may leave a variable as it was.
            kept = [] if step.assigns else [name for name in step.writes if name != STREAM]
            earlier = [self.last_writer[n] for n in (*step.reads, *kept) if n in self.last_writer]
            self._slices.append(self.slice(earlier + settings) | {at})
            self.last_writer |= dict.fromkeys(step.writes, at)
            if step.setting and not step.error:
                settings.append(at)

    def slice(self, ends: Iterable[int]) -> frozenset[int]:
        """These steps, and all that they depend on."""
        return frozenset().union(*(self._slices[at] for at in ends))

    def behind(self, variable: str) -> list[int]:
        """The steps that give a variable its last value, in order."""
        return sorted(self._slices[self.last_writer[variable]])

    def upstream(self, variable: str, results: Iterable[str]) -> list[str]:
        """The results that a variable is built on."""
        return [name for name in results if self.last_writer[name] in self.behind(variable)[:-1]]

    def own(self, variable: str, results: Iterable[str]) -> list[int]:
        """The steps behind a variable that are behind no earlier result."""
        theirs = self.slice(self.last_writer[name] for name in self.upstream(variable, results))
        return [at for at in self.behind(variable) if at not in theirs]

    def decisive(self, variable: str, results: Collection[str]) -> list[int]:
        """The steps that a result answers for: those that set it, and its own that set none."""
        own = self.own(variable, results)
        writes = {
            at: set(self.steps[at].writes).intersection(results) for at in self.behind(variable)
        }
        return [
            at for at, names in writes.items() if variable in names or (at in own and not names)
        ]

    def failure_behind(self, variable: str) -> Step | None:
        return next((self.steps[at] for at in self.behind(variable) if self.steps[at].error), None)

    def writers(self, variable: str) -> list[int]:
        return [at for at, step in enumerate(self.steps) if variable in step.writes]
