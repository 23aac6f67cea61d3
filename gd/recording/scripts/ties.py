"""Find the results that hang on a made-up tie: on the order of its rows, or on its rounding."""

from collections.abc import Collection
from functools import cached_property

from gd.recording.scripts.answers import PLAIN, SORTS
from gd.recording.scripts.replay import Replay, Replayer
from gd.suites.cases import Args
from gd.values.compare import Tolerance, compare
from gd.values.labels import Reading
from gd.values.outcome import Outcome

FAR = Tolerance(1e-9, relative=1e-6)


class Ties:
    def __init__(self, replayer: Replayer, results: Collection[str]) -> None:
        self._replayer, words, flow = replayer, replayer.words, replayer.flow
        self._sorted = [
            n for n in results if any(SORTS & {*words[at].names} for at in flow.behind(n))
        ]

    def decide(self, args: Args, replay: Replay) -> list[str]:
        """The results that ties decide in a replay, and not on the given data."""
        return self._moved(args, replay, self._steady)

    def hang_on_rounding(self, args: Args, replay: Replay, names: list[str]) -> set[str]:
        """The results that jump if R's arithmetic is rounded otherwise."""
        others = (self._replayer.run(args, 0, names, jitter=way) for way in (1, 2) if names)
        return {name for other in others for name in _differing(replay, other, names, FAR)}

    @cached_property
    def _steady(self) -> list[str]:
        moved = self._moved({}, self._replayer.given, self._sorted)
        return [name for name in self._sorted if name not in moved]

    def _moved(self, args: Args, replay: Replay, names: list[str]) -> list[str]:
        """Those that change, by more than rounding, if R's sorts put ties the other way round."""
        other = self._replayer.run(args, 0, names, from_the_end=True) if names else replay
        return _differing(replay, other, names, Tolerance(relative=PLAIN))


def _differing(one: Replay, other: Replay, names: list[str], close: Tolerance) -> list[str]:
    pairs = {n: [Outcome(value=run.results[n]) for run in (one, other)] for n in names}
    return [n for n, (a, b) in pairs.items() if compare(a, b, close, Reading()).differences]
