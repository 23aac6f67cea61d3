"""R's recorded answers for a suite."""

import shlex
from functools import partial

from gd.errors import InputError
from gd.suites import migrations
from gd.suites.cases import Target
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
    if changed and not stale_ok:
        what = " and the ".join(changed)
        raise InputError(f"{file} is stale: the {what} changed. {mend}, or undo the change.")
    return golden
