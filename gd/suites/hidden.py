"""The cases that only the instructor holds, in a sealed file beside the golden."""

from pathlib import Path

from msgspec.structs import replace

from gd.suites.cases import Case, Target
from gd.suites.golden import Golden
from gd.suites.sealed import read_sealed
from gd.suites.suite import Suite
from gd.values.codec import Data


class Hidden(Data):
    format: int
    seed: int
    digests: dict[str, str]  # as in the golden that they extend
    functions: dict[str, list[Case]]
    results: dict[str, list[Case]] = {}  # stored by R's names


def hidden_file(suite: Suite) -> Path:
    return suite.folder / "hidden.json"


def read_hidden(file: Path, suite: Suite) -> Hidden | None:
    """The hidden cases in a file, unless it is absent or the suite has outgrown it."""
    if not file.exists():
        return None
    mend = "Delete it, and run `gd-parity record` on the suite, which needs R."
    hidden = read_sealed(file, Hidden, lambda _: None, mend)
    current = suite.spec.seed in (0, hidden.seed) and not suite.changed_since(hidden.digests)
    results = {
        name: hidden.results.get(suite.spec.variable(name), []) for name in suite.spec.results
    }
    return replace(hidden, results=results) if current else None


def as_hidden(cases: list[Case]) -> list[Case]:
    """The cases, marked as hidden and under names that tell nothing of their seed."""
    return [replace(case, name=f"hidden {i}", hidden=True) for i, case in enumerate(cases, 1)]


def joined(golden: Golden, hidden: Hidden) -> Golden:
    """The golden, with the hidden cases after the public ones."""
    functions = {
        name: _extended(target, hidden.functions.get(name, []))
        for name, target in golden.functions.items()
    }
    results = {
        n: _extended(target, hidden.results.get(n, [])) for n, target in golden.results.items()
    }
    return replace(golden, functions=functions, results=results)


def _extended(target: Target, cases: list[Case]) -> Target:
    names = [case.name for case in cases]
    mutants = [replace(mutant, unknown=mutant.unknown + names) for mutant in target.mutants]
    return replace(target, cases=target.cases + cases, mutants=mutants)
