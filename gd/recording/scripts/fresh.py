"""A script's cases that its golden lacks: hidden ones, and those that live R answers."""

from itertools import islice
from random import Random

from msgspec.structs import replace

from gd.live_r.session import RSession
from gd.recording.scripts.results import LARGER, Recorder
from gd.recording.scripts.samples import Sampler
from gd.suites.cases import LIVE, Case, Oracle
from gd.suites.golden import Golden
from gd.suites.suite import Suite
from gd.values.outcome import Outcome

FRESH = 5


class FreshCases:
    """New cases inside the domain; they are the same for the same seed."""

    def __init__(self, r: RSession, suite: Suite, seed: int) -> None:
        self._recorder = Recorder(r, suite)
        self.replayer = self._recorder.replayer
        self._sampler = Sampler(self.replayer, Random(f"fresh {seed}"))

    def draw(
        self, size: int, name: str, *, larger: bool = False, tiny: bool = False
    ) -> dict[str, list[Case]]:
        """Up to `size` more for each result, by R's names."""
        recorder, earlier = self._recorder, set(self._recorder.inputs)
        samples = self._sampler.tiny() if tiny else self._sampler.samples(LARGER if larger else 1)
        for number, sample in enumerate(islice(samples, size), 1):
            recorder.add(f"{name} {number}", sample)
        found = {}
        for answers in recorder.answers:
            answers.set_tolerances()
            fresh = (c for c in answers.cases if c.role == "graded" and c.name not in earlier)
            found[answers.variable] = [replace(c, args=recorder.inputs[c.name]) for c in fresh]
        return found


def live_results(r: RSession, suite: Suite, golden: Golden, seed: int) -> dict[str, list[Oracle]]:
    """R's answers today for each result: on the golden's cases, and on fresh ones."""
    if not golden.script:
        return {}
    cases = FreshCases(r, suite, seed)
    today = {name: cases.replayer.run(args).results for name, args in golden.script.cases.items()}
    fresh, oracles = cases.draw(FRESH, f"seed {seed}, case"), {}
    for name, target in golden.results.items():
        variable = suite.spec.variable(name)
        known = [replace(c, expected=Outcome(value=today[c.name][variable])) for c in target.cases]
        oracles[name] = [Oracle(LIVE, known), Oracle(f"{LIVE}, fresh", fresh.get(variable, []))]
    return oracles
