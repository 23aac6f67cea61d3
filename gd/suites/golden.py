"""R's recorded answers for a suite."""

import math
import shlex
from typing import Literal

from gd.errors import InputError
from gd.suites.sealed import read_sealed
from gd.suites.suite import Suite
from gd.values.codec import Data
from gd.values.outcome import Outcome
from gd.values.value import Value

FORMAT = 1
LONG_LOOP = 100  # passes
Args = dict[str, Value]


class Case(Data):
    name: str
    args: Args
    expected: Outcome
    tolerance: float = 0.0
    # Students are held to "graded" cases, and a port to "edge" ones too; "noted" binds only an
    # exact port.
    role: Literal["graded", "edge", "noted"] = "graded"
    reason: str = ""  # why it is only noted

    @property
    def size(self) -> int:
        return sum(value.size() for value in self.args.values())

    @property
    def cost(self) -> int:
        """Stands in for run time, so that orders and choices are the same on any machine."""
        return (self.expected.passes + 1) * (self.size + 20)

    @property
    def long(self) -> bool:
        return self.expected.passes >= LONG_LOOP

    @property
    def has_na(self) -> bool:
        return any(value.has_na() for value in self.args.values())

    @property
    def undefined(self) -> bool:
        """R itself has no answer here (0/0, an unknown key), so Python may raise an error."""
        value = self.expected.value
        return value is not None and (
            value.type == "null"
            or not all(map(math.isfinite, value.numbers()))
            or (value.has_na() and not self.has_na)
        )


class Mutant(Data):
    name: str
    hint: str = ""  # a mistake of the suite, or a trap; empty for a change to the syntax tree
    change: tuple[str, str] = ("", "")  # old and new R code
    answers: dict[str, Outcome] = {}  # by case, where they differ from R's
    unknown: list[str] = []  # cases that the time budget did not reach
    alike: list[str] = []  # mutants merged into this one


class Parameter(Data):
    name: str
    optional: bool = False
    default: Value | None = None  # where it is a constant
    vector: bool = False  # stays a sequence in Python even at length one
    counts: bool = False  # used as an index or a size, so it stays a positive whole number
    indexes: bool = False  # and as a position, so it stays within the vectors


class Function(Data):
    parameters: list[Parameter]
    cases: list[Case]
    fields: list[str] = []  # result labels that name a part, and are not data
    minds_na: bool = False  # the lesson deals with missing values, so a translation must too
    mutants: list[Mutant] = []

    def graded(self) -> list[Case]:
        return [case for case in self.cases if case.role == "graded"]


class RPlatform(Data):
    version: str
    platform: str
    long_double: int


class Golden(Data):
    format: int
    r: RPlatform
    digests: dict[str, str]
    functions: dict[str, Function]
    set_aside: dict[str, str] = {}  # function: why it cannot be checked


def read_golden(suite: Suite, *, stale_ok: bool = False) -> Golden:
    file, name = suite.golden_file, suite.name if suite.bundled else str(suite.folder)
    mend = f"Run `gd-parity record {shlex.quote(name)}`, which needs R"
    if not file.exists():
        raise InputError(f"{file} is missing. {mend}.")
    golden, _ = read_sealed(file, Golden, FORMAT, f"{mend}, or restore it.")
    changed = suite.changed_since(golden.digests)
    if changed and not stale_ok:
        what = " and the ".join(changed)
        raise InputError(f"{file} is stale: the {what} changed. {mend}, or undo the change.")
    return golden
