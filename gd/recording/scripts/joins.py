"""How a script's other tables join its largest one, directly or through each other."""

from collections import Counter
from itertools import product
from typing import NamedTuple

from gd.recording.scripts.replay import Replayer
from gd.recording.scripts.rows import FEW_LEVELS, named_columns
from gd.text import simplified
from gd.values.value import Value

SMALL_FAMILY = 8  # rows that share a key, on average


class Key(NamedTuple):
    """The columns by which a table could be joined to its `parent`."""

    own: int
    parent: str
    theirs: int
    spare: float  # the share of its rows that the parent never refers to


def main_table(replayer: Replayer) -> str:
    return max(replayer.tables, key=lambda name: replayer.tables[name].height)


def keys_of(replayer: Replayer) -> dict[str, Key]:
    """The key of each table that joins the largest, or one that does; parents come first.

    One with the largest's own columns has none.
    """
    tables, keys = replayer.tables, dict[str, Key]()
    parents = [main_table(replayer)] if tables else []
    for parent in parents:  # which grows
        for name, table in tables.items():
            is_free = name not in parents and table.names != tables[parents[0]].names
            is_near = table.height <= SMALL_FAMILY * tables[parent].height
            if is_free and is_near and (key := _key(replayer, table, parent)):
                keys[name] = key
                parents.append(name)
    return keys


def _key(replayer: Replayer, table: Value, parent: str) -> Key | None:
    other = replayer.tables[parent]
    names = [*map(str, set(table.names or ()) & set(other.names or ())), *replayer.spoken]
    for own, at in product(named_columns(table, names), named_columns(other, names)):
        ours, theirs = set(as_keys(table.items[own])), set(as_keys(other.items[at]))
        shared, unique = len(ours & theirs), len(ours) == table.height
        if shared > (1 if unique else FEW_LEVELS) and 2 * shared > min(len(ours), len(theirs)):
            return Key(own, parent, at, 1 - shared / len(ours))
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
