"""The domain of a script's table: what a made-up cell of each column may be."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, product
from typing import Any

from gd.errors import InputError
from gd.recording.inputs.domain import NUMERIC, Domain, Kind, keeps_bounds, parsed, written
from gd.recording.inputs.kinds import kind_of
from gd.recording.inputs.profiles import Slot
from gd.recording.inputs.relations import relate
from gd.recording.inputs.slots import rows_of
from gd.recording.inputs.source import read_source
from gd.recording.inputs.uses import Source, merged
from gd.recording.inputs.vocabulary import COMPARING, GROUPING, MATCHING
from gd.recording.inputs.vocabulary import MISSING as GUARDS
from gd.recording.scripts.joins import keys_of, main_table
from gd.recording.scripts.replay import Replayer
from gd.recording.scripts.rows import MISSING, gap_in, named_columns, number_in
from gd.values.value import Value

MOST_ROWS = 2000  # from which a domain is inferred
MOST_CODES = 12
MOST_IN_A_GROUP = 200
RESPELLINGS = ("any case", "outer blanks", "inner blanks")
FLAGS = ("may be missing", "may be unmatched", "other labels too", *RESPELLINGS)
BEYOND = (
    "missing", "zero", "negative", "fraction", "unknown", "accent", "case", "blanks", "hyphen",
    "cents", "unmatched",
)  # fmt: skip
READERS = r"read[._].*|fread|vroom"
TRIMMING_READERS = r"read_(csv2?|tsv|excel)|fread|vroom"
SELECTORS = "starts_with|ends_with|contains"
RECODING = {"ifelse", "if_else", "case_when", "case_match", "recode", "cut", "factor", "switch"}
# These give a row whether or not its key has a match, or they drop it on purpose.
MATCHING_JOINS = "(inner|semi|anti)_join"


class Columns:
    """The columns of one table that the script names. `slots` and `domain` go by their names."""

    def __init__(self, replayer: Replayer, name: str, source: Source, holder: str) -> None:
        self.name, self.table = name, replayer.tables[name]
        self._holders = {step.assigns for step in replayer.flow.steps if step.inputs}
        self._is_file, self._source = name in replayer.layouts, source
        self._declared = _texts(source, READERS, "na", "na.strings")
        self.missing = {*MISSING, *self._declared}  # its spellings
        words = _words(self.table, replayer.spoken, source)
        self.places = {str((self.table.names or ())[at]): at for at in words}
        rows = list(range(0, self.table.height, self.table.height // MOST_ROWS + 1))
        self.slots: dict[str, Slot] = {}
        for column, at in self.places.items():
            slot = self.slots[column] = Slot(column, holder, words[at], source, is_column=True)
            slot.values.append(self._typed(rows_of(self.table.items[at], rows)))
        self.inferred = {column: self._kind(slot) for column, slot in self.slots.items()}
        relate(self.slots, self.inferred, [{n: slot.values[0] for n, slot in self.slots.items()}])
        self.domain: Domain = self.inferred

    def edit(self, texts: dict[str, str]) -> None:
        """Take what suite.toml says of some columns."""
        self.domain = parsed(texts, self.inferred, self.name)
        for column, kind in self.domain.items():
            if terms := written({column: _unusable(kind)})[column].partition("; ")[2]:
                raise InputError(
                    f"In suite.toml, the domain of {self.name}, `{column}`: a script's table "
                    f"cannot be held to `{terms}`. Delete that."
                )

    def item(self, column: str, cell: Any) -> Any:
        """What a cell stands for."""
        if self._is_file and cell in self.missing:
            return None
        return number_in(cell) if self.slots[column].sort in NUMERIC else cell

    def gap(self, at: int) -> str | None:
        """A missing cell of a column, spelled as the script's reader takes it."""
        if not self._is_file:
            return None
        in_use = (text for text in self._declared if text in self.table.items[at].items)
        return next(chain(in_use, self._declared), gap_in(self.table, at))

    def admits(self, row: dict[str, Any], column: str) -> bool:
        """Whether a row's cell in a column lies inside the domain."""
        return self.domain[column].admits(self.item(column, row[column])) and self.is_in_order(row)

    def is_in_order(self, row: dict[str, Any]) -> bool:
        """Whether a row keeps the bounds that its columns set each other."""
        args = {n: self.slots[n].values[0].replace([self.item(n, cell)]) for n, cell in row.items()}
        return keeps_bounds(args, self.domain)

    def row(self, table: Value, at: int) -> dict[str, Any]:
        """The cells that the script names, in a row of a sample."""
        return {name: table.items[place].items[at] for name, place in self.places.items()}

    def named_texts(self, column: str) -> list[str]:
        """The texts that a column is matched against, but for those that it is recoded to."""
        slot = self.slots[column]
        meetings = slot.meets(MATCHING)
        recoded = (m for m in meetings if RECODING & m.use.args[m.at].through)
        made = {text for meeting in recoded for text in meeting.others.texts()}
        return [text for text in slot.constant_texts() if text not in made]

    def grouping(self) -> list[int]:
        """The columns that R groups by."""
        return [
            self.places[name]
            for name, slot in self.slots.items()
            if not self.is_key(name)
            if slot.meets(GROUPING) or any(m.use.labels[m.at] == ".by" for m in slot.meets(".*"))
        ]

    def is_key(self, column: str) -> bool:
        """Whether a column tells rows apart, but for a few repeats."""
        items = self.slots[column].items
        return len(set(items)) > 0.8 * len(items)

    def group_sizes(self) -> Iterator[int]:
        """The numbers that R compares a count with."""
        for use in self._source.calls(COMPARING):
            side = merged(use.args)
            if side.lengths or side.far <= {"n"} or "table" in side.through:
                yield from (int(n) for n in side.numbers() if n in range(2, MOST_IN_A_GROUP))

    def _typed(self, column: Value) -> Value:
        if not self._is_file:
            return column
        cells = [None if cell in self.missing else cell for cell in column.items]
        numbers = [number_in(cell) for cell in cells]
        is_numeric = numbers.count(None) == cells.count(None)
        return Value("double", numbers) if is_numeric else column.replace(cells)

    def _kind(self, slot: Slot) -> Kind:
        found = kind_of(slot)
        kind = Kind(found.sort, found.flags & set(RESPELLINGS))
        if slot.sort in NUMERIC and slot.is_years:
            kind.at_least, kind.at_most = min(slot.items), max(slot.items)
        elif slot.sort in NUMERIC:
            kind.codes, kind.at_least, kind.above = found.codes, found.at_least, found.above
        elif slot.sort == "labels":
            cells = self.table.items[self.places[slot.name]].known()
            seen = [cell for cell in dict.fromkeys(cells) if cell not in self.missing]
            codes = list(dict.fromkeys([*seen, *self.named_texts(slot.name)]))
            kind.codes = codes if len(seen) <= MOST_CODES else []
        # Some readers hide blanks from R, and not from pandas, in whatever else shows the column.
        is_hidden = "outer blanks" in kind.flags and slot.source.mentions(TRIMMING_READERS)
        if is_hidden and all(text == text.strip() for text in slot.items):
            kind.flags.remove("outer blanks")
        if slot.sort != "as given" and self._is_guarded(slot):
            kind.flags.add("may be missing")
        return kind

    def _is_guarded(self, slot: Slot) -> bool:
        """Whether R sees to a missing value that this column has, or that only it can bring."""
        flows = [m.use.args[m.at] for m in slot.guards() if not slot.is_after_gaps(m.use)]
        alone = (flow for flow in flows if flow.far - self._holders <= slot.names)
        direct = not all(flow.has_own_gaps for flow in alone)
        with_the_rest = slot.meets_with_its_table(GUARDS)
        return direct or (bool(flows or with_the_rest) and slot.values[0].has_na())

    def note_key(self, column: str) -> None:
        """Say how the script takes a row of another table that has no match in this column."""
        slot, kind = self.slots[column], self.inferred[column]
        guards = ((other, m) for other in self.slots.values() for m in other.guards())
        joins = slot.source.meetings([slot.parameter], MATCHING_JOINS)
        if joins or any(other.is_after_gaps(meeting.use) for other, meeting in guards):
            kind.flags.add("may be unmatched")
        elif any(map(slot.is_optional_in, slot.source.uses)):
            kind.beyond.append("unmatched")


def _texts(source: Source, calls: str, *labels: str) -> list[str]:
    """The texts that some calls are given under some labels."""
    args = (pair for use in source.calls(calls) for pair in zip(use.labels, use.args, strict=True))
    return [text for label, arg in args if label in labels for text in arg.texts()]


def _words(table: Value, spoken: list[str], source: Source) -> dict[int, set[str]]:
    """The words by which the script speaks of each column, if it does."""
    found: dict[int, set[str]] = defaultdict(set)
    for word in set(spoken):
        for at in named_columns(table, [word]):
            found[at].add(word)
    # Columns that are picked by a part of their names are known by what they are stacked into.
    stacked = _texts(source, "pivot_longer", "values_to") or ["value"]
    for part, (at, name) in product(_texts(source, SELECTORS, ""), enumerate(table.names or ())):
        if part.casefold() in str(name).casefold():
            found[at].update(stacked)
    return dict(sorted(found.items()))


def _unusable(kind: Kind) -> Kind:
    """The terms that only make sense for inputs that are drawn whole."""
    bounds = "at_least", "above", "at_most", "below", "less_than", "up_to"
    cleared: dict[str, Any] = dict.fromkeys(bounds)
    beyond = [what for what in kind.beyond if what not in BEYOND]
    return replace(kind, flags=kind.flags - {*FLAGS}, codes=[], beyond=beyond, **cleared)


def columns_of(replayer: Replayer) -> dict[str, Columns]:
    """The columns of each of a script's tables, with their inferred domains."""
    readers = [step for step in replayer.flow.steps if step.assigns]
    holders = {
        name: next((step.assigns for step in readers if name in step.inputs), name)
        for name in replayer.tables
    }
    source = read_source(replayer.r, replayer.script, holders.values())
    tables = {name: Columns(replayer, name, source, holders[name]) for name in replayer.tables}
    keys = keys_of(replayer)
    for name, columns in tables.items():
        named = [n for n, at in columns.places.items() if name in keys and at == keys[name].own]
        unique = [n for n, slot in columns.slots.items() if not slot.repeats]  # if R derives it
        for column in (named or unique)[:1] if name != main_table(replayer) else ():
            columns.note_key(column)
    return tables
