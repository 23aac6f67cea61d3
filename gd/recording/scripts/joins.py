"""How a script's other tables join its largest one."""

from collections import Counter
from itertools import product
from typing import NamedTuple

from gd.recording.scripts.replay import Replayer
from gd.recording.scripts.rows import FEW_LEVELS, named_columns
from gd.text import simplified
from gd.values.value import Value


class Key(NamedTuple):
    """The columns by which a table could be joined to the largest."""

    own: int
    main: int
    spare: float  # the share of its rows that the largest never refers to


def main_table(replayer: Replayer) -> str:
    return max(replayer.tables, key=lambda name: replayer.tables[name].height)


def keys_of(replayer: Replayer) -> dict[str, Key]:
    """The key of each table that has one. One with the largest's own columns has none."""
    main = replayer.tables[main_table(replayer)] if replayer.tables else Value("frame")
    others = {n: table for n, table in replayer.tables.items() if table.names != main.names}
    return {n: key for n, table in others.items() if (key := _key(table, main, replayer.spoken))}


def _key(table: Value, main: Value, words: list[str]) -> Key | None:
    names = [*map(str, set(table.names or ()) & set(main.names or ())), *words]
    for at, other in product(named_columns(table, names), named_columns(main, names)):
        ours, theirs = set(as_keys(table.items[at])), set(as_keys(main.items[other]))
        shared, unique = len(ours & theirs), len(ours) == table.height
        if shared > (1 if unique else FEW_LEVELS) and 2 * shared > min(len(ours), len(theirs)):
            return Key(at, other, 1 - shared / len(ours))
    return None


def as_keys(column: Value) -> list[str]:
    """A column's cells, without the differences that a script tidies away before a join."""
    keys = {cell: simplified(str(cell)) for cell in set(column.items)}
    return [keys[cell] for cell in column.items]


def rare_keys(column: Value) -> list[str]:
    """The rarest of a column's keys, and the rarest of those that it repeats."""
    counts = Counter(as_keys(column))
    ranked = sorted(counts, key=counts.__getitem__)
    return ranked[: len(ranked) // 8 + 1] + [key for key in ranked if counts[key] > 1][:1]
