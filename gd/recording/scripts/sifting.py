"""Sift many samples for the few that reach a branch or a tie which no case has yet.

A run under watch costs far less than a case does, with its mutants and its checks.
"""

from collections.abc import Iterator

from gd.recording.inputs.source import VERBS
from gd.recording.inputs.vocabulary import MODELS
from gd.recording.scripts.coverage import Coverage
from gd.recording.scripts.samples import Sample, Sampler
from gd.recording.watching import marks_of, sides_of

WORK, RUN = 720, 3  # in all, and for a run, where each slow call in the script adds one
SLOW = rf"{VERBS.pattern}|{MODELS}|.*_join|merge|aggregate|read.*|.*\.test"
STEERED = 2  # tries at a tie, from one sample


def sifted(sampler: Sampler, coverage: Coverage, effort: float) -> Iterator[Sample]:
    """The telling ones, of as many samples as the work allows."""
    slow_calls = sum(1 for _ in sampler.typed.source.calls(SLOW))
    drawn, steered = sampler.plain(), list[Sample]()
    for _ in range(round(WORK * effort / (RUN + slow_calls))):
        if not (wanted := coverage.wanted_sites()):
            return
        is_steered = bool(steered)
        sample = steered.pop() if is_steered else next(drawn)
        seen = sampler.replayer.watch(sample.args)
        if coverage.lacks_any(marks_of(seen.marks)):
            yield sample
        elif not is_steered and (
            sides := [s for at, s in sides_of(seen.sides).items() if at in wanted]
        ):
            calls = sampler.typed.towards_tie(sample.args, sampler.random.choice(sides))
            steered = [sample._replace(args=args) for args in calls[:STEERED]]
