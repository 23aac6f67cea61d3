"""Choose rows of a script's tables, keeping their categories and the rows that join each other."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from random import Random

from gd.recording.scripts.joins import SMALL_FAMILY, Key, as_keys, keys_of, main_table, rare_keys
from gd.recording.scripts.replay import Replayer
from gd.recording.scripts.rows import FEW_LEVELS, MISSING, groups_of, named_columns, with_rows
from gd.suites.cases import Args
from gd.values.value import Value

SMALL_TABLE = 200  # rows; one that is joined to a larger table is cut only in some ways
CUTTING = ("subset", "edges", "tiny")


class Subsets:
    def __init__(self, replayer: Replayer, random: Random) -> None:
        self._replayer, self._random, self._keys = replayer, random, keys_of(replayer)

    def of(self, way: str, size: int, source: Args | None = None) -> Args:
        """The largest table sampled, and the others with all the rows that it refers to.

        Any tables of `source` stand in for the given ones.
        """
        if not self._replayer.tables:
            return {}
        given, main = self._replayer.tables, main_table(self._replayer)
        tables = {name: (source or {}).get(name, table) for name, table in given.items()}
        found = {main: self._sampled(tables[main], way, size, is_main=True)}
        for name in dict.fromkeys([*self._keys, *tables]):
            table, key = tables[name], self._keys.get(name)
            if name == main:
                continue
            if key is None:  # repeats could be those of a key that went unseen
                found[name] = self._sampled(table, "subset" if way == "resample" else way, size)
            elif table.height > SMALL_TABLE or (table.height > 2 * FEW_LEVELS and way in CUTTING):
                found[name] = self._referred_to(table, key, (tables | found)[key.parent])
            elif way == "shuffle":
                found[name] = with_rows(table, self._shuffled(list(range(table.height))))
            elif table is not given[name]:
                found[name] = table
        return found

    def unmatched(self, args: Args, names: list[str]) -> Args:
        """With some tables lacking the rows for a few of their parent's keys."""
        args = dict(args)
        for name in names:
            rows = [row for row in range(args[name].height) if row % 4 != 1]
            if key := self._keys.get(name):
                lost = rare_keys(args[key.parent].items[key.theirs])
                keys = as_keys(args[name].items[key.own])
                rows = [row for row, own in enumerate(keys) if own not in lost]
            args[name] = with_rows(args[name], rows)
        return args

    def in_groups(self, at: int, sizes: Iterable[int]) -> Args:
        """The largest table's largest groups by one column, cut to some sizes."""
        main = main_table(self._replayer)
        groups = sorted(groups_of(self._replayer.tables[main], at).values(), key=len, reverse=True)
        chosen = (self._shuffled(group)[:size] for group, size in zip(groups, sizes, strict=False))
        return {main: with_rows(self._replayer.tables[main], sorted(chain(*chosen)))}

    @cached_property
    def has_repeats(self) -> bool:
        table = self._replayer.tables[main_table(self._replayer)]
        named = named_columns(table, self._replayer.spoken)
        columns = [table.items[at] for at in named] or table.items
        return len(set(zip(*(column.items for column in columns), strict=True))) < table.height

    def _referred_to(self, table: Value, key: Key, parent: Value) -> Value:
        """The rows that `parent` refers to, and about as many others as the given table has."""
        keys, wanted = as_keys(table.items[key.own]), set(as_keys(parent.items[key.theirs]))
        others = max(3, min(round(len(wanted) * key.spare / (1 - key.spare)), parent.height))
        wanted.update(self._random.sample(keys, min(others, len(keys))))
        return with_rows(table, [row for row, own in enumerate(keys) if own in wanted])

    def _shuffled(self, rows: list[int]) -> list[int]:
        return self._random.sample(rows, len(rows))

    def _sampled(self, table: Value, way: str, size: int, *, is_main: bool = False) -> Value:
        random, total = self._random, table.height
        if total in self._replayer.numbers and way != "tiny":  # the script counts on so many rows
            size = total
        elif size >= total:
            size = total - random.randrange(min(total, 1 + total // 3)) if total else 0
        order = (
            self._evenly(table, size) if way == "balanced" else random.sample(range(total), size)
        )
        rows = set(self._in_families(table, order) if is_main else order)
        least = max(2, size // 5) if way == "balanced" else 2  # rows of each level
        for groups in self._categories(table) if way != "tiny" else ():
            for group in (group for group in groups if len(rows.intersection(group)) < least):
                rows.update(random.sample(group, min(least, len(group))))
        chosen = sorted(rows)
        if way == "resample" and chosen:
            chosen += random.choices(chosen, k=len(chosen) // 3 + 1)
        in_order = way not in ("shuffle", "balanced", "resample") and size != total
        return with_rows(table, chosen if in_order else self._shuffled(chosen))

    def _evenly(self, table: Value, size: int) -> list[int]:
        """Rows from each combination of levels in turn, so that a rare one is well represented."""
        named = (table.items[at].items for at in named_columns(table, self._replayer.spoken))
        categories = [cells for cells in named if len(set(cells)) <= FEW_LEVELS]
        turns, seen = {}, Counter[tuple[object, ...]]()
        for row in self._shuffled(list(range(table.height))):
            levels = tuple(cells[row] for cells in categories)
            turns[row] = seen[levels] = seen[levels] + 1
        return sorted(turns, key=turns.__getitem__)[:size]

    def _in_families(self, table: Value, rows: list[int]) -> list[int]:
        """As many rows, but each with those that share its key, such as one debt's payments."""
        main = main_table(self._replayer)
        for key in (key for key in self._keys.values() if key.parent == main):
            keys, families = as_keys(table.items[key.theirs]), defaultdict(list)
            for row, own in enumerate(keys):
                families[own].append(row)
            if len(keys) <= SMALL_FAMILY * len(families):
                kin = dict.fromkeys(other for row in rows for other in families[keys[row]])
                return list(kin)[: len(rows)]
        return rows

    def _categories(self, table: Value) -> Iterator[list[list[int]]]:
        """The rows of each level of each category; of any other column, those that lack a value."""
        for at in named_columns(table, self._replayer.spoken):
            groups = groups_of(table, at)
            if len(groups) <= FEW_LEVELS:
                yield list(groups.values())
            else:
                yield [groups[cell] for cell in MISSING if cell in groups]
