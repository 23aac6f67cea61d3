"""Change a few cells of a sample, so that it brings about what the given data never does."""

from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import Any, NamedTuple

from gd.recording.scripts.replay import Replay, Replayer
from gd.recording.scripts.rows import with_column
from gd.suites.cases import Args
from gd.values.compare import is_missing

MOST_CHECKS = 24  # replays that tell sound aims from others


class Edit(NamedTuple):
    table: str
    column: int
    row: int
    cell: Any


class Aim(NamedTuple):
    """One thing to bring about. Any of the `edits` does; it takes `rows` of them, where it can."""

    edits: tuple[Edit, ...]
    rows: int = 1
    hangs_on_rounding: bool = False  # perhaps, as the tie of a ratio does


def edited(args: Args, edits: Iterable[Edit]) -> Args:
    args = dict(args)
    for table, at, row, cell in edits:
        cells = args[table].items[at].items
        args[table] = with_column(args[table], at, (*cells[:row], cell, *cells[row + 1 :]))
    return args


class Tailor:
    """Edits one sample, `base`, towards each of some aims in turn."""

    def __init__(self, replayer: Replayer, base: Args, aims: list[Aim], random: Random) -> None:
        self._replayer, self._base, self._random = replayer, base, random
        self.aims = [aim for aim in aims if aim.edits]
        self._usual = replayer.run(base) if self.aims else None
        self._checks = 0

    def sample(self, aims: Iterable[Aim] = ()) -> tuple[Args, list[Edit]]:
        """The base with as many aims as it has rows for; by default, those that waited longest."""
        taken: set[tuple[str, int]] = set()
        plan: dict[Aim, list[Edit]] = {}
        for aim in aims or self.aims:
            free = [edit for edit in aim.edits if (edit.table, edit.row) not in taken]
            if chosen := self._random.sample(free, min(aim.rows, len(free))):
                plan[aim] = chosen
                taken |= {(edit.table, edit.row) for edit in chosen}
        self.aims.sort(key=plan.__contains__)
        return self._with_sound(self._base, [], list(plan.items()))

    def _with_sound(
        self, args: Args, made: list[Edit], plan: list[tuple[Aim, list[Edit]]]
    ) -> tuple[Args, list[Edit]]:
        """Add the part of a plan that is sound. An aim that is not is given up."""
        edits = [edit for _, chosen in plan for edit in chosen]
        if not plan or self._checks >= MOST_CHECKS:
            return args, made
        if self._is_sound(self._replayer.run(changed := edited(args, edits))):
            return changed, made + edits
        self._checks += 1
        if len(plan) == 1:
            self.aims = [aim for aim in self.aims if aim.edits != plan[0][0].edits]
            return args, made
        half = len(plan) // 2
        return self._with_sound(*self._with_sound(args, made, plan[:half]), plan[half:])

    def _is_sound(self, replay: Replay) -> bool:
        """Whether R neither stops, nor warns, nor lacks a value, where it does not on the base."""
        assert self._usual
        steps = zip(replay.steps, self._usual.steps, strict=True)
        if any(bool(new.error) > bool(old.error) or new.warned > old.warned for new, old in steps):
            return False
        return _gaps(replay) <= _gaps(self._usual)


def _gaps(replay: Replay) -> Counter[tuple[str, int]]:
    """How many values each part of each result lacks."""
    return Counter(
        (name, at)
        for name, result in replay.results.items()
        for at, part in enumerate(result.vectors())
        for item in part.items
        if is_missing(item) or item in (float("inf"), float("-inf"))
    )
