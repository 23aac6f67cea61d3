"""What every way of explaining is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field

from gd.sandbox.signature import Match, Signature
from gd.suites.cases import Case, Target
from gd.suites.trial import Trial
from gd.values.codec import Data
from gd.values.labels import Reading
from gd.values.value import Value


class Note(Data):
    """A message, still in no language: its key and the values for its blanks."""

    code: str
    details: dict[str, str] = {}
    name: str = ""  # for a gradebook, where the code alone says too little


class Witness(Data):
    """The smallest input on which a target fails."""

    call: str
    expected: str
    obtained: str
    differences: list[Note] = []


class Explanation(Data):
    causes: list[Note] = []  # confirmed
    clues: list[Note] = []  # patterns, which may be chance
    witness: Witness | None = None


@dataclass
class Evidence:
    """A target that failed, and the means to try it again."""

    target: Target
    trials: list[Trial]  # the first is the lesson's own example
    reading: Reading
    retry: Callable[[Case], Trial]  # with little patience
    written: Callable[[Trial], str]  # the trial's input, as Python to paste
    # The values that the code's variables take on a case, by name, with the lines that set them.
    watch: Callable[[Case], Value | None] = lambda _: None
    signature: Signature = field(default_factory=Signature)
    matches: dict[str, Match] = field(default_factory=dict)  # by R's parameter

    @property
    def failures(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.failed]

    @property
    def broken(self) -> bool:
        """Whether it gives no answer on the lesson's own example."""
        return self.trials[0].failed and self.trials[0].obtained.value is None


# A way adds to the explanation so far, and may narrow `trials` to what is left to explain.
Way = Callable[[Evidence, Explanation], None]
