"""R's recorded answers for a suite."""

import shlex
from functools import partial

from msgspec.structs import replace

from gd.errors import InputError
from gd.suites import migrations
from gd.suites.cases import Target
from gd.suites.script import Script
from gd.suites.sealed import read_sealed
from gd.suites.suite import Suite
from gd.values.codec import Data


class RPlatform(Data):
    version: str
    platform: str
    long_double: int


class Golden(Data):
    format: int
    r: RPlatform
    digests: dict[str, str]
    functions: dict[str, Target]
    set_aside: dict[str, str] = {}  # target: why it cannot be checked
    results: dict[str, Target] = {}
    script: Script | None = None

    @property
    def targets(self) -> dict[str, Target]:
        return self.functions | self.results


def read_golden(suite: Suite, *, stale_ok: bool = False) -> Golden:
    """Read a suite's golden. One that its suite has outgrown is an error, unless `stale_ok`."""
    file, name = suite.golden_file, suite.name if suite.bundled else str(suite.folder)
    mend = f"Run `gd-parity record {shlex.quote(name)}`, which needs R"
    if not file.exists():
        raise InputError(f"{file} is missing. {mend}.")
    written = {name: function.cases for name, function in suite.spec.functions.items()}
    migrate = partial(migrations.golden, written=written)
    golden = read_sealed(file, Golden, migrate, f"{mend}, or restore it.")
    changed = suite.changed_since(golden.digests)
    if set(map(suite.spec.variable, suite.spec.results)) - {*golden.results, *golden.set_aside}:
        changed.append("list of results")
    if changed and not stale_ok:
        what = " and the ".join(changed)
        raise InputError(f"{file} is stale: the {what} changed. {mend}, or undo the change.")
    return as_named(golden, suite)


def as_named(golden: Golden, suite: Suite) -> Golden:
    """With just the results that suite.toml lists, under its names, and their inputs filled in."""
    if not (script := golden.script):
        return golden
    inputs = {name: script.given | args for name, args in script.cases.items()}
    variables = {name: suite.spec.variable(name) for name in suite.spec.results}
    results: dict[str, Target] = {}
    for variable, target in golden.results.items():
        cases = [replace(case, args=inputs[case.name]) for case in target.cases]
        results |= {n: replace(target, cases=cases) for n, v in variables.items() if v == variable}
    kept = {*suite.spec.functions, *variables.values()}
    set_aside = {name: why for name, why in golden.set_aside.items() if name in kept}
    return replace(golden, results=results, set_aside=set_aside)
