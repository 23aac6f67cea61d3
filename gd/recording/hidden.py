"""Draw a suite's hidden cases from its secret seed, with R's answers."""

import secrets
from contextlib import suppress

from msgspec.structs import replace

from gd.errors import InputError
from gd.live_r.session import RSession
from gd.recording.functions.live import fresh_cases
from gd.recording.scripts.results import fresh_results
from gd.suites.cases import Case
from gd.suites.golden import Golden
from gd.suites.hidden import Hidden, as_hidden, hidden_file, read_hidden
from gd.suites.sealed import FORMAT, write_sealed
from gd.suites.suite import Suite

SCRIPT_DRAWS = 5
DRAWS = 30  # for each function; those that are unfair or public are dropped


def new_seed() -> int:
    """A seed that cannot be found by trying them all, and that TOML can hold."""
    return 1 + secrets.randbits(62)


def record_hidden(suite: Suite, golden: Golden) -> None:
    """Write the hidden cases beside the golden. A bundled suite is public, and so has none."""
    if suite.bundled and not suite.spec.seed:
        return
    file, earlier = hidden_file(suite), None
    with suppress(InputError):
        earlier = read_hidden(file, suite)
    write_sealed(file, draw_hidden(suite, golden, earlier.seed if earlier else suite.spec.seed))


def draw_hidden(suite: Suite, golden: Golden, seed: int) -> Hidden:
    """Cases that the golden lacks, the same for the same seed. A seed of 0 stands for a new one."""
    seed = seed or new_seed()
    with RSession() as r:
        r.load(suite.source, suite.data, suite.spec.source)
        graded = [name for name in golden.functions if suite.spec.functions[name].graded]
        functions = {name: _unseen(r, suite, golden, name, seed) for name in graded}
        found = fresh_results(r, suite, seed, SCRIPT_DRAWS, "hidden")
    results = {name: [replace(c, hidden=True) for c in cases] for name, cases in found.items()}
    return Hidden(FORMAT, seed, golden.digests, functions, results)


def _unseen(r: RSession, suite: Suite, golden: Golden, name: str, seed: int) -> list[Case]:
    seen = [case.args for case in golden.functions[name].cases]
    unseen = []
    for case in fresh_cases(r, suite, golden, name, seed, DRAWS, exact=False):
        if case.args not in seen:
            seen.append(case.args)
            unseen.append(case)
    return as_hidden(unseen)
