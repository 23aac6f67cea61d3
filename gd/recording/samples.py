"""Other inputs for a script: subsets, shuffles and resamples of its tables, and other draws."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import count, cycle
from random import Random
from typing import NamedTuple

from gd.recording.replay import Replayer
from gd.recording.rows import cell_for, height, named_columns, number_in, with_column, with_rows
from gd.recording.typed import TypedInputs
from gd.suites.cases import Args
from gd.suites.script import SEED
from gd.values.value import Value

SIZES = (30, 15, 41, 24, 60, 21, 37, 120, 18, 53)
TINY = (4, 3, 5, 6)
WAYS = ("subset", "shuffle", "edges", "balanced", "resample")
FEW_LEVELS = 6  # a column with no more is a category, and a sample has each of its levels
SMALL_TABLE = 200  # rows; beside a larger one, it is a list to look things up in


class Sample(NamedTuple):
    way: str
    args: Args  # the inputs that differ from the given ones
    beyond: str = ""  # what it brings that the given data lacks


class Sampler:
    def __init__(self, replayer: Replayer, random: Random) -> None:
        self.replayer, self.random = replayer, random
        self.words = [word for said in replayer.words for word in (*said.names, *said.strings)]
        self.typed = TypedInputs(replayer, random)
        self.draws = any(spec.kind == "drawn" for spec in replayer.specs.values())

    def samples(self, scale: int = 1) -> Iterator[Sample]:
        """Endless samples of the lesson's kind, each way and size in turn."""
        for turn, way, size in zip(count(), cycle(WAYS), cycle((*SIZES, 75))):
            args = self._tables(way, scale * size)
            beyond = "repeats" if way == "resample" and args and not self._has_repeats else ""
            # A script may spell out a constant that R names, so some cases leave those alone.
            if turn % 3 == 2 or not (args or self.draws):
                args |= self.typed.inside()
            yield Sample(way if self.replayer.tables else "varied", args | self._seed(), beyond)

    def tiny(self) -> Iterator[Sample]:
        """Samples that a person can follow by hand."""
        for size in TINY if self.replayer.tables else ():
            yield Sample("tiny", self._tables("tiny", size) | self._seed())

    def beyond(self) -> Iterator[Sample]:
        """Samples in which typed data has what real data brings."""
        return (Sample("beyond", args, reason) for reason, args in self.typed.beyond())

    def _seed(self) -> Args:
        return {SEED: Value("integer", [self.random.randrange(1, 10**6)])} if self.draws else {}

    def _tables(self, way: str, size: int) -> Args:
        """The largest table sampled, and the others with all the rows that it refers to."""
        tables = self.replayer.tables
        if not tables:
            return {}
        main, *others = sorted(tables, key=lambda name: -height(tables[name]))
        found = {main: self._sampled(tables[main], way, size)}
        for name in others:
            table = tables[name]
            rows = self._linked(table, tables[main], found[main])
            if rows is None and (height(table) > SMALL_TABLE or table.names == tables[main].names):
                found[name] = self._sampled(table, way, size)
            elif rows is not None and height(table) > SMALL_TABLE:
                found[name] = with_rows(table, rows)
            elif way == "shuffle":
                found[name] = self._sampled(table, way, height(table), whole=True)
        return found

    def _sampled(self, table: Value, way: str, size: int, *, whole: bool = False) -> Value:
        random, total = self.random, height(table)
        numbers = [number for said in self.replayer.words for number in said.numbers]
        if whole or (total in numbers and way != "tiny"):  # the script counts on that many rows
            size = total
        elif size >= total:
            size = total - random.randrange(min(total, 1 + total // 3)) if total else 0
        rows = set(random.sample(range(total), size))
        least = max(2, size // 5) if way == "balanced" else 2  # rows of each level
        if way != "tiny":
            for groups in self._categories(table):
                for group in (group for group in groups if len(rows.intersection(group)) < least):
                    rows.update(random.sample(group, min(least, len(group))))
        chosen = sorted(rows)
        if way == "resample" and chosen:
            chosen += random.choices(chosen, k=len(chosen) // 3 + 1)
        if way in ("shuffle", "balanced", "resample") or size == total:
            random.shuffle(chosen)
        sample = with_rows(table, chosen)
        at_edges = way == "edges" or (way == "tiny" and size % 2 == 1)
        return self._at_edges(table, sample) if at_edges and chosen else sample

    def _categories(self, table: Value) -> Iterator[list[list[int]]]:
        """The rows of each level of each category; of any other column, those that lack a value."""
        for at in named_columns(table, self.words):
            groups = defaultdict(list)
            for row, cell in enumerate(table.items[at].items):
                groups[cell].append(row)
            if len(groups) <= FEW_LEVELS:
                yield list(groups.values())
            else:
                yield [groups[cell] for cell in (None, "", "NA") if cell in groups]

    def _at_edges(self, table: Value, sample: Value) -> Value:
        """With some cells set to the numbers that the script has beside their column."""
        for said in self.replayer.words:
            for at in named_columns(table, said.names):
                column = table.items[at]
                known = [n for n in map(number_in, set(column.items)) if n is not None]
                if len(known) <= FEW_LEVELS or len(known) < len(set(column.items)) - 2:
                    continue
                whole = all(number.is_integer() for number in known)
                edges = [n for n in said.numbers if min(known) <= n <= max(known)]
                cells = list(sample.items[at].items)
                for edge in (n for n in edges if n.is_integer() or not whole):
                    cells[self.random.randrange(len(cells))] = cell_for(edge, column)
                sample = with_column(sample, at, cells)
        return sample

    def _linked(self, table: Value, main: Value, sample: Value) -> list[int] | None:
        """The rows that share a key with the sample of `main`, and a few more; None if no key."""
        for at in named_columns(table, self.words):
            keys = list(map(str, table.items[at].items))
            for other in named_columns(main, self.words):
                theirs = set(map(str, main.items[other].items))
                shared = len(theirs.intersection(keys))
                if shared > FEW_LEVELS and 2 * shared > min(len(theirs), len(set(keys))):
                    wanted = {*map(str, sample.items[other].items), *self.random.sample(keys, 3)}
                    return [row for row, key in enumerate(keys) if key in wanted]
        return None

    @cached_property
    def _has_repeats(self) -> bool:
        table = max(self.replayer.tables.values(), key=height)
        columns = [table.items[at] for at in named_columns(table, self.words)] or table.items
        return len(set(zip(*(column.items for column in columns), strict=True))) < height(table)
