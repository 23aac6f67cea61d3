"""Record the steps of a script's statements on its small cases, for feedback."""

from contextlib import suppress
from typing import Any

from gd.live_r.session import RError
from gd.recording.functions.steps import workings
from gd.recording.scripts.replay import Replay, Replayer
from gd.suites.script import MOST_ROWS_FOLLOWED
from gd.suites.steps import Step, Workings
from gd.values.codec import from_plain

MOST_CHARACTERS = 200_000  # of all the steps' values, as JSON
LARGEST_CASE = 10_000  # values


class Steps:
    def __init__(self, replayer: Replayer, results: list[str]) -> None:
        self._r, flow = replayer.r, replayer.flow
        behind = flow.slice(flow.last_writer[name] for name in results)
        self._places = [at for at in sorted(behind) if flow.steps[at].computes]
        self._runs: list[tuple[int, str, list[list[Any]]]] = []  # size, case, steps by statement

    def follow(self, case: str, replay: Replay) -> None:
        """Take the steps of the replay that R ran last; those with many rows are left out."""
        size = sum(value.size() for value in replay.inputs.values())
        places = [at + 1 for at in self._places]
        before_it = sum(len(str(found)) for other, _, found in self._runs if other <= size)
        with suppress(RError):
            if size <= LARGEST_CASE and before_it < 2 * MOST_CHARACTERS:  # some values repeat
                found = self._r.ask("script_steps", places=places, most=MOST_ROWS_FOLLOWED)
                self._runs.append((size, case, found))

    def packed(self) -> tuple[Workings, list[int]]:
        """The smallest cases that there is room for, and the statement of each step."""
        runs = sorted(self._runs, key=lambda run: run[0])
        flat = ((case, [taken for steps in found for taken in steps]) for _, case, found in runs)
        packed = workings(flat, MOST_CHARACTERS)
        places = {
            repr(from_plain(step, Step)): at
            for _, _, found in runs
            for at, steps in zip(self._places, found, strict=True)
            for step, _, _ in steps
        }
        return packed, [places[repr(step)] for step in packed.steps]
