"""Find the cells that put a row on an edge of a script's comparisons, and just beside it.

A comparison may be far from the data: a span between two dates, an amount parsed from text, a limit
from another table. So R is asked. When every cell of a column moves by one step, each gap between
the two sides moves by its slope; when row n moves by n steps, the gap tells which row it is from.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from gd.recording.inputs.domain import NUMERIC
from gd.recording.inputs.steering import steps_around
from gd.recording.inputs.vocabulary import COMPARING, ORDERING
from gd.recording.scripts.aims import Aim, Edit
from gd.recording.scripts.columns import Columns
from gd.recording.scripts.replay import Replayer
from gd.recording.scripts.rows import decimal_mark, shifted, with_column
from gd.suites.cases import Args

Gaps = list[float | None]
MOST_COLUMNS = 8  # each costs two replays
ON_AN_EDGE = 3  # rows, since a later filter may drop some


def edge_aims(replayer: Replayer, tables: dict[str, Columns], base: Args) -> list[Aim]:
    """For each edge, the ways to put a row of `base` on it, just under it and just over it."""
    compared = [(t, name) for t in tables.values() for name in t.slots if _is_compared(t, name)]
    gaps = replayer.watch(base, "first").gaps if compared else {}
    best: dict[tuple[str, int], list[Edit]] = defaultdict(list)  # by edge and side
    ratios = {(edge, 0) for edge, first in gaps.items() if not all(map(_is_short, first))}
    for columns, name in compared[:MOST_COLUMNS] if gaps else ():
        for key, edits in _Column(columns, name, base).edits(replayer, gaps).items():
            if columns.domain[name].sort == "dates":  # a span is exact, in whatever unit
                ratios.discard(key)
            # One column for an edge: to move a limit would undo what was set against it.
            best[key] = max(best[key], edits, key=lambda some: len({edit.row for edit in some}))
    ties_first = sorted(best, key=lambda key: abs(key[1]))
    return [Aim(tuple(best[key]), 1 if key[1] else ON_AN_EDGE, key in ratios) for key in ties_first]


class _Column:
    def __init__(self, columns: Columns, name: str, base: Args) -> None:
        self._columns, self._name, self._base = columns, name, base
        self._table, self._at = base[columns.name], columns.places[name]
        self._cells = self._table.items[self._at].items
        self._decimal = decimal_mark(columns.table.items[self._at])

    def edits(self, replayer: Replayer, gaps: dict[str, Gaps]) -> dict[tuple[str, int], list[Edit]]:
        """The moves of its cells to each edge (0), under it (-1) and over it (1)."""
        slopes = replayer.watch(self._moved(lambda _: 1), "again").gaps
        spread = replayer.watch(self._moved(lambda row: row + 1), "again").gaps
        found = defaultdict(list)
        for edge, first in gaps.items():
            for row, gap, slope in _lines(first, slopes.get(edge, []), spread.get(edge, [])):
                for side, steps in steps_around(-gap / slope):
                    if edit := self._edit(row, steps):
                        found[edge, side if slope > 0 else -side].append(edit)
        return found

    def _shifted(self, row: int, steps: int) -> Any:
        return shifted(self._cells[row], steps, self._decimal)

    def _moved(self, steps: Callable[[int], int]) -> Args:
        """The sample, with each cell moved by the steps for its row."""
        cells = (self._shifted(row, steps(row)) or cell for row, cell in enumerate(self._cells))
        return self._base | {self._columns.name: with_column(self._table, self._at, cells)}

    def _edit(self, row: int, steps: int) -> Edit | None:
        """The move of one cell, if the domain allows it."""
        cell = self._shifted(row, steps) if row < len(self._cells) else None
        if cell is None:
            return None
        cells = self._columns.row(self._table, row)
        fits = self._columns.admits(cells | {self._name: cell}, self._name)
        return Edit(self._columns.name, self._at, row, cell) if fits else None


def _is_compared(columns: Columns, name: str) -> bool:
    slot, kind = columns.slots[name], columns.domain[name]
    if kind.sort == "as given" or kind.codes:
        return False
    return bool(slot.meets(COMPARING if kind.sort in (*NUMERIC, "dates") else ORDERING))


def _lines(gaps: Gaps, slopes: Gaps, spread: Gaps) -> Iterator[tuple[int, float, float]]:
    """Each row that has a gap, with that gap and what a step adds to it."""
    if len(gaps) == len(slopes) == len(spread):
        for gap, once, by_row in zip(gaps, slopes, spread, strict=True):
            if gap is not None and once is not None and by_row is not None and once != gap:
                place = (by_row - gap) / (once - gap)
                if abs(place - round(place)) < 0.01 and place > 0.5:
                    yield round(place) - 1, gap, _without_noise(once - gap)


def _without_noise(slope: float) -> float:
    """Such as 0.01 or 1/60, if it is that but for rounding."""
    plain = float(f"{slope:.4g}"), 1 / float(f"{1 / slope:.4g}")
    return next((number for number in plain if math.isclose(number, slope, rel_tol=1e-6)), slope)


def _is_short(gap: float | None) -> bool:
    """Unlike a ratio, whose tie may hang on the order of the arithmetic."""
    return gap is None or abs(gap - round(gap, 4)) < 1e-9 * max(abs(gap), 1)
