"""Draw a suite's hidden cases from its secret seed, with R's answers."""

import secrets
from contextlib import suppress

from msgspec.structs import replace

from gd.errors import InputError
from gd.live_r.session import RSession
from gd.recording.functions.live import fresh_cases
from gd.recording.scripts.fresh import FreshCases
from gd.suites.cases import Case
from gd.suites.golden import Golden
from gd.suites.hidden import Hidden, as_hidden, hidden_file, read_hidden
from gd.suites.sealed import FORMAT, write_sealed
from gd.suites.suite import Suite

# The draws in a round, the most rounds, and the fewest cases that end them.
CALLS, CALL_ROUNDS, FEWEST_CALLS = 30, 20, 5
SAMPLES, SAMPLE_ROUNDS, FEWEST_SAMPLES = 5, 9, 2


def new_seed() -> int:
    """A seed that cannot be found by trying them all, and that TOML can hold."""
    return 1 + secrets.randbits(62)


def record_hidden(r: RSession, suite: Suite, golden: Golden) -> None:
    """Write the hidden cases beside the golden. A bundled suite is public, and so has none."""
    if suite.bundled and not suite.spec.seed:
        return
    file, earlier = hidden_file(suite), None
    with suppress(InputError):
        earlier = read_hidden(file, suite)
    write_sealed(file, draw_hidden(r, suite, golden, earlier.seed if earlier else suite.spec.seed))


def draw_hidden(r: RSession, suite: Suite, golden: Golden, seed: int) -> Hidden:
    """Cases that the golden lacks, the same for the same seed. A seed of 0 stands for a new one."""
    seed = seed or new_seed()
    r.load(suite.source, suite.data, suite.spec.source)
    graded = [name for name in golden.functions if suite.spec.functions[name].graded]
    functions = {name: _calls(r, suite, golden, name, seed) for name in graded}
    results, repeated = _samples(r, suite, golden, seed)
    exhausted = [name for name, cases in functions.items() if not cases]
    exhausted += [name for name in sorted(repeated) if not results[name]]
    return Hidden(FORMAT, seed, golden.digests, functions, results, exhausted)


def _is_enough(cases: list[Case], fewest: int) -> bool:
    """Whether a table must fail, even one that has a likely answer for what it does not hold."""
    return _binding(cases) >= fewest and _answers_vary(cases)


def _is_wanted(case: Case, cases: list[Case], fewest: int) -> bool:
    """Whether one more case helps: each costs a run of every student's work."""
    if _binding(cases) < fewest and not case.may_raise:
        return True
    return not _answers_vary(cases) and _answers_vary([*cases, case])


def _answers_vary(cases: list[Case]) -> bool:
    return any(case.expected.value != cases[0].expected.value for case in cases)


def _binding(cases: list[Case]) -> int:
    """How many must be answered."""
    return sum(not case.may_raise for case in cases)


def _calls(r: RSession, suite: Suite, golden: Golden, name: str, seed: int) -> list[Case]:
    """A function's hidden cases. Where small numbers are all it takes, most draws are public."""
    seen = [case.args for case in golden.functions[name].cases]
    found: list[Case] = []
    for turn in range(CALL_ROUNDS):
        for case in fresh_cases(r, suite, golden, name, seed + turn, CALLS, exact=False):
            if case.args not in seen and (not turn or _is_wanted(case, found, FEWEST_CALLS)):
                seen.append(case.args)
                found.append(case)
        if _is_enough(found, FEWEST_CALLS):
            break
    return as_hidden(found)


def _samples(
    r: RSession, suite: Suite, golden: Golden, seed: int
) -> tuple[dict[str, list[Case]], set[str]]:
    """Each result's hidden cases, by R's names, and the results that drew a public one."""
    public = list(golden.script.cases.values()) if golden.script else []
    found: dict[str, list[Case]] = {}
    repeated: set[str] = set()
    if not suite.spec.results:
        return found, repeated
    fresh = FreshCases(r, suite, seed)
    for turn in range(SAMPLE_ROUNDS):
        # A few rows can turn a yes into a no, and a model may need many.
        tiny, larger, label = turn % 3 == 1, turn % 3 == 2, f"hidden {turn + 1},"
        drawn = fresh.draw(SAMPLES, label, larger=larger, tiny=tiny)
        for name in drawn.keys() - golden.set_aside.keys():
            cases = found.setdefault(name, [])
            for case in drawn[name]:
                if case.args in public:
                    repeated.add(name)
                elif not turn or _is_wanted(case, cases, FEWEST_SAMPLES):
                    cases.append(replace(case, hidden=True))
        if all(_is_enough(cases, FEWEST_SAMPLES) for cases in found.values()):
            break
    return dict(sorted(found.items())), repeated
