"""Make rows, or whole groups, alike but for their keys, so that they tie wherever R ranks them."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import cycle, groupby
from random import Random

from gd.recording.scripts.aims import Edit
from gd.recording.scripts.columns import Columns
from gd.recording.scripts.rows import groups_of
from gd.values.value import Value

MODEL_GROUPS = 3  # which the others copy
MIXED_GROUPS = 2  # which are left as they are


def twin_rows(columns: Columns, table: Value, random: Random) -> Iterator[Edit]:
    """Rows in twos and threes, so that some tie lies across any cut, if R ranks and keeps ties."""
    gaps = partial(_gaps, columns, table)
    if any(slot.is_ranked for slot in columns.slots.values()):
        # A row that lacks other cells may be of another kind, such as a heading.
        for _, alike in groupby(sorted(range(table.height), key=gaps), gaps):
            rows = list(alike)
            while rows:
                model, *others = (rows.pop() for _ in rows[: random.choice((2, 3))])
                yield from _copies(columns, table, ((model, row) for row in others))


def twin_groups(columns: Columns, table: Value, at: int) -> Iterator[Edit]:
    """The groups by one column, each like one of the first few."""
    groups = list(groups_of(table, at).values())
    for model, twin in zip(cycle(groups[:MODEL_GROUPS]), groups[MODEL_GROUPS:]):
        edits = _copies(columns, table, zip(model, twin, strict=False))
        yield from (edit for edit in edits if edit.column != at)


def uniform_groups(columns: Columns, table: Value, at: int) -> Iterator[Edit]:
    """Most groups by one column with all their rows alike, so that a rate in one is 0 or 1."""
    for group in list(groups_of(table, at).values())[MIXED_GROUPS:]:
        model = min(group, key=lambda row: _gaps(columns, table, row))
        yield from _copies(columns, table, ((model, row) for row in group))


def _gaps(columns: Columns, table: Value, row: int) -> list[bool]:
    return [cell in columns.missing for cell in columns.row(table, row).values()]


def _copies(columns: Columns, table: Value, pairs: Iterable[tuple[int, int]]) -> Iterator[Edit]:
    names = [n for n, kind in columns.domain.items() if kind.sort != "as given"]
    is_measure = {
        n: columns.slots[n].is_ranked or columns.slots[n].sort == "numbers" for n in names
    }
    copied = [columns.places[n] for n in names if is_measure[n] or not columns.is_key(n)]
    for model, twin in pairs:
        yield from (Edit(columns.name, at, twin, table.items[at].items[model]) for at in copied)
