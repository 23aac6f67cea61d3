"""Other inputs for a script: samples of its tables, some with made-up cells, and other draws."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count, cycle, islice, product
from random import Random
from typing import NamedTuple

from gd.recording.inputs.breaches import reason
from gd.recording.scripts.aims import Aim, Edit, Tailor, edited
from gd.recording.scripts.columns import BEYOND, MOST_CODES, Columns, columns_of
from gd.recording.scripts.edges import edge_aims
from gd.recording.scripts.joins import main_table
from gd.recording.scripts.novelties import novel_aims, odd_aims, unlisted_aims
from gd.recording.scripts.replay import Replayer
from gd.recording.scripts.rows import groups_of
from gd.recording.scripts.subsets import Subsets
from gd.recording.scripts.twins import twin_groups, twin_rows, uniform_groups
from gd.recording.scripts.typed import TypedInputs
from gd.suites.cases import Args
from gd.suites.script import SHIFT
from gd.values.value import Value

SIZES = (30, 15, 41, 24, 60, 21, 37, 120, 18, 53, 75)
TINY = (4, 3, 5, 6)
WAYS = ("subset", "shuffle", "edges", "novel", "balanced", "resample")
EDITED = 48  # rows of the sample in which cells are changed
TWINNED = (14, 30)  # rows, of which over half are made like the others
FEW_LARGE_GROUPS, MANY_SMALL_GROUPS = (30,) * 6, (6,) * 24  # the rows of each
GAPS = 0.15  # of a column's cells
MOST_FOCUSED = 7
UNIFORM_GROUPS, MOST_UNIFORM = 7, 2  # in a sample, and such samples


class Sample(NamedTuple):
    way: str
    args: Args  # the inputs that differ from the given ones
    beyond: str = ""  # what it brings that the given data lacks
    made_up: frozenset[object] = frozenset()  # cells, with None for what a join will lack
    on_a_tie: bool = False  # that was sought, and may hang on rounding


class Sampler:
    def __init__(self, replayer: Replayer, random: Random) -> None:
        self.replayer, self.random = replayer, random
        self.columns = columns_of(replayer)
        for name, columns in self.columns.items():
            columns.edit(replayer.specs[name].domain)
        self.subsets, self.typed = Subsets(replayer, random), TypedInputs(replayer, random)
        self.draws = any(spec.kind == "drawn" for spec in replayer.specs.values())

    def samples(self, scale: int = 1) -> Iterator[Sample]:
        """Endless samples of the lesson's kind, each way and size in turn."""
        for turn, way, size in zip(count(), cycle(WAYS), cycle(SIZES)):
            tailor = self._tailor(way) if scale == 1 else None
            if tailor and tailor.aims:
                yield _tailored(way, *tailor.sample())
                continue
            args = self.subsets.of("subset" if way == "novel" else way, scale * size)
            repeats = way == "resample" and args and not self.subsets.has_repeats
            only_numbers = not (args or self.draws or self.typed.data)
            args |= self.typed.inside(with_number=only_numbers or turn % 3 == 2) | self._seed()
            args |= self.typed.remeasured() if way in ("shuffle", "balanced") else {}
            args = self.typed.at_edges(args) if way == "edges" else args
            name = "varied" if not self.replayer.tables else "subset" if tailor else way
            on_a_tie = way == "edges" and bool(self.typed.data)
            yield Sample(name, args, reason("repeat") if repeats else "", on_a_tie=on_a_tie)

    def plain(self) -> Iterator[Sample]:
        """Endless samples with no made-up cell in a table, and with round numbers typed in."""
        for size in cycle(SIZES):
            args = self.subsets.of("subset", size) | self.typed.round_numbers() | self._seed()
            yield Sample("edges", args, on_a_tie=True)

    def focused(self) -> Iterator[Sample]:
        """Samples for one edge or tie each: of groups, or with a third of the rows on an edge."""
        yield from islice(self._of_groups(), MOST_FOCUSED)
        ties = [aim for aim in self._edges.aims if aim.rows > 1]
        ties += (aim for aim in self._edge_aims if aim.hangs_on_rounding)
        for aim in ties[:MOST_FOCUSED]:
            sample = _tailored("edges", *self._edges.sample([aim._replace(rows=EDITED // 3)]))
            yield sample._replace(on_a_tie=aim.hangs_on_rounding)

    def tiny(self) -> Iterator[Sample]:
        """Samples that a person can follow by hand."""
        for size in TINY:
            source, edits = self._edges.sample() if size % 2 and self._edges.aims else ({}, [])
            if args := self.subsets.of("tiny", size, source) | self.typed.tiny(size):
                yield _tailored("tiny", args | self._seed(), edits)

    def spoken_of(self) -> Iterator[Sample]:
        """Samples with the missing values, the unmatched keys and the ties that R sees to."""
        gappy = self._marked("may be missing")
        yield from self._with_gaps("gaps", gappy, SIZES[0])
        yield from self._with_gaps("more gaps", [c for c in gappy if self._has_gaps(*c)], SIZES[2])
        yield from self._unmatched("unmatched", self._marked("may be unmatched"))
        if self.columns:
            main = self.columns[main_table(self.replayer)]
            for size in TWINNED:
                args = self.subsets.of("subset", size)
                if edits := list(twin_rows(main, args[main.name], self.random)):
                    yield Sample("ties", edited(args, edits) | self._seed())

    def uniform(self) -> Iterator[Sample]:
        """Samples in which a group that is as large as R asks has only one outcome."""
        if not self.columns:
            return
        main = self.columns[main_table(self.replayer)]
        least = max(main.group_sizes(), default=0)
        for at in main.grouping()[:MOST_UNIFORM] if least else ():
            args = self.subsets.in_groups(at, [least + 2] * UNIFORM_GROUPS)
            edits = list(uniform_groups(main, args[main.name], at))
            yield _tailored("groups", edited(args, edits) | self._seed(), edits)

    def beyond(self) -> Iterator[Sample]:
        """Samples with something that real data brings, and the given data lacks."""
        yield from (Sample("beyond", args, why) for why, args in self.typed.beyond())
        if aims := unlisted_aims(self.columns, self._base):
            args, edits = Tailor(self.replayer, self._base, aims, self.random).sample()
            yield _tailored("beyond", args, edits)._replace(beyond=reason("unknown"))
        for what in BEYOND:
            if marked := self._marked(what):
                yield from (s._replace(beyond=reason(what)) for s in self._bringing(what, marked))

    def _of_groups(self) -> Iterator[Sample]:
        """With groups of just the size that R asks of them; and with groups that tie."""
        if not self.columns:
            return
        main = self.columns[main_table(self.replayer)]
        for size, at in product(dict.fromkeys(main.group_sizes()), main.grouping()):
            # Some are larger, since R may drop rows before it counts.
            near = (size + more for more in (0, 1, -1, 2, 0, 3, size // 3, size // 2))
            yield Sample("groups", self.subsets.in_groups(at, near) | self._seed())
        for at in main.grouping():
            yield self._with_twin_groups(main, at, FEW_LARGE_GROUPS)
        for at in main.grouping():
            if len(groups_of(main.table, at)) > MOST_CODES:
                yield self._with_twin_groups(main, at, MANY_SMALL_GROUPS)

    def _with_twin_groups(self, main: Columns, at: int, sizes: tuple[int, ...]) -> Sample:
        args = self.subsets.in_groups(at, sizes)
        return Sample("ties", edited(args, twin_groups(main, args[main.name], at)) | self._seed())

    def _bringing(self, what: str, marked: list[tuple[str, int]]) -> Iterator[Sample]:
        if what == "missing":
            yield from self._with_gaps("beyond", marked, SIZES[0])
        elif what == "unmatched":
            yield from self._unmatched("beyond", marked)
        else:
            aims = odd_aims(self.columns, self._base, what, self.random)
            edits = [e for aim in aims for e in aim.edits[:: len(aim.edits) // aim.rows + 1]]
            yield Sample("beyond", edited(self._base, edits))

    def _marked(self, term: str) -> list[tuple[str, int]]:
        """Each table and column whose domain has a flag, or has something beyond it."""
        return [
            (name, columns.places[column])
            for name, columns in self.columns.items()
            for column, kind in columns.domain.items()
            if term in kind.flags or term in kind.beyond
        ]

    def _has_gaps(self, name: str, at: int) -> bool:
        columns = self.columns[name]
        return not columns.missing.isdisjoint(columns.table.items[at].items)

    def _with_gaps(self, way: str, marked: list[tuple[str, int]], size: int) -> Iterator[Sample]:
        args = self.replayer.tables | self.subsets.of("subset", size) if marked else {}
        for name, at in marked:
            blank = self.columns[name].gap(at)
            rows = (row for row in range(args[name].height) if self.random.random() < GAPS)
            args = edited(args, (Edit(name, at, row, blank) for row in rows))
        if args:
            yield Sample(way, args | self._seed())

    def _unmatched(self, way: str, marked: list[tuple[str, int]]) -> Iterator[Sample]:
        if marked:
            args = self.subsets.unmatched(self._base, [name for name, _ in marked])
            yield Sample(way, args, made_up=frozenset([None]))

    def _seed(self) -> Args:
        return {SHIFT: Value("integer", [self.random.randrange(1, 10**6)])} if self.draws else {}

    def _tailor(self, way: str) -> Tailor | None:
        return self._edges if way == "edges" else self._novel if way == "novel" else None

    @cached_property
    def _base(self) -> Args:
        return self.replayer.tables | self.subsets.of("subset", EDITED) | self._seed()

    @cached_property
    def _edge_aims(self) -> list[Aim]:
        return edge_aims(self.replayer, self.columns, self._base)

    @cached_property
    def _edges(self) -> Tailor:
        aims = [aim for aim in self._edge_aims if not aim.hangs_on_rounding]
        return Tailor(self.replayer, self._base, aims, self.random)

    @cached_property
    def _novel(self) -> Tailor:
        aims = novel_aims(self.columns, self._base, self.random)
        return Tailor(self.replayer, self._base, aims, self.random)


def _tailored(way: str, args: Args, edits: list[Edit]) -> Sample:
    return Sample(way, args, made_up=frozenset(edit.cell for edit in edits))
