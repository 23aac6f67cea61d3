"""The domain of a script's table: what a made-up cell of each column may be."""

from dataclasses import replace
from typing import Any

from gd.errors import InputError
from gd.recording.inputs.domain import NUMERIC, Domain, Kind, keeps_bounds, parsed, written
from gd.recording.inputs.inference import relate
from gd.recording.inputs.kinds import kind_of
from gd.recording.inputs.profiles import Slot
from gd.recording.inputs.slots import known, rows_of
from gd.recording.inputs.source import read_source
from gd.recording.inputs.uses import Source
from gd.recording.inputs.vocabulary import GAP_LEAVING, MATCHING
from gd.recording.scripts.joins import keys_of
from gd.recording.scripts.replay import Replayer
from gd.recording.scripts.rows import MISSING, named_columns, number_in
from gd.values.value import Value

MOST_ROWS = 2000  # from which a domain is inferred
MOST_CODES = 12
RESPELLINGS = ("any case", "outer blanks", "inner blanks")
FLAGS = ("may be missing", "may be unmatched", "other labels too", *RESPELLINGS)
BEYOND = (
    "missing", "zero", "negative", "fraction", "unknown", "accent", "case", "blanks", "hyphen",
    "unmatched",
)  # fmt: skip
RECODING = {"ifelse", "if_else", "case_when", "case_match", "recode", "cut", "factor", "switch"}
# These give a row whether or not its key has a match, or they drop it on purpose.
MATCHING_JOINS = "(inner|semi|anti)_join"


class Columns:
    """The columns of one table that the script names. `slots` and `domain` go by their names."""

    def __init__(self, replayer: Replayer, name: str, source: Source, holder: str) -> None:
        self.name, self.table = name, replayer.tables[name]
        self._holders = {step.assigns for step in replayer.flow.steps if step.inputs}
        headings = [str(heading) for heading in self.table.names or ()]
        self.places = {headings[at]: at for at in named_columns(self.table, replayer.spoken)}
        self._is_file = name in replayer.layouts
        rows = list(range(0, self.table.height, self.table.height // MOST_ROWS + 1))
        self.slots: dict[str, Slot] = {}
        for column, at in self.places.items():
            words = {word for word in replayer.spoken if at in named_columns(self.table, [word])}
            values = [self._typed(rows_of(self.table.items[at], rows))]
            self.slots[column] = Slot(column, holder, words, source, is_column=True, values=values)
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
        if self._is_file and cell in MISSING:
            return None
        return number_in(cell) if self.slots[column].sort in NUMERIC else cell

    def admits(self, row: dict[str, Any], column: str) -> bool:
        """Whether a row's cell in a column lies inside the domain."""
        items = {name: self.item(name, cell) for name, cell in row.items()}
        args = {name: self.slots[name].values[0].replace([item]) for name, item in items.items()}
        return self.domain[column].admits(items[column]) and keeps_bounds(args, self.domain)

    def named_texts(self, column: str) -> list[str]:
        """The texts that a column is matched against, but for those that it is recoded to."""
        slot = self.slots[column]
        meetings = slot.meets(MATCHING)
        recoded = (m for m in meetings if RECODING & m.use.args[m.at].through)
        made = {text for meeting in recoded for text in meeting.others.texts()}
        return [text for text in slot.constant_texts() if text not in made]

    def _typed(self, column: Value) -> Value:
        if not self._is_file:
            return column
        cells = [None if cell in MISSING else cell for cell in column.items]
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
            cells = known(self.table.items[self.places[slot.name]])
            seen = [cell for cell in dict.fromkeys(cells) if cell not in MISSING]
            codes = list(dict.fromkeys([*seen, *self.named_texts(slot.name)]))
            kind.codes = codes if len(seen) <= MOST_CODES else []
        if slot.sort != "as given" and self._is_guarded(slot):
            kind.flags.add("may be missing")
        return kind

    def _is_guarded(self, slot: Slot) -> bool:
        """Whether R sees to a missing value that can only have come from this column."""
        flows = (m.use.args[m.at] for m in slot.guards() if not slot.is_after_gaps(m.use))
        return any(
            flow.far - self._holders <= slot.names and GAP_LEAVING.isdisjoint(flow.through)
            for flow in flows
        )

    def note_key(self, column: str) -> None:
        """Say how the script takes a row of another table that has no match in this column."""
        slot, kind = self.slots[column], self.inferred[column]
        guards = ((other, m) for other in self.slots.values() for m in other.guards())
        joins = slot.source.meetings([slot.parameter], MATCHING_JOINS)
        if joins or any(other.is_after_gaps(meeting.use) for other, meeting in guards):
            kind.flags.add("may be unmatched")
        elif any(map(slot.is_optional_in, slot.source.uses)):
            kind.beyond.append("unmatched")


def _unusable(kind: Kind) -> Kind:
    """The terms that only make sense for inputs that are drawn whole."""
    bounds: dict[str, Any] = dict.fromkeys(("at_least", "above", "at_most", "below"))
    beyond = [what for what in kind.beyond if what not in BEYOND]
    return replace(
        kind,
        flags=kind.flags - {*FLAGS},
        codes=[],
        beyond=beyond,
        less_than=None,
        up_to=None,
        **bounds,
    )


def columns_of(replayer: Replayer) -> dict[str, Columns]:
    """The columns of each of a script's tables, with their inferred domains."""
    readers = [step for step in replayer.flow.steps if step.assigns]
    holders = {
        name: next((step.assigns for step in readers if name in step.inputs), name)
        for name in replayer.tables
    }
    source = read_source(replayer.r, replayer.script, holders.values())
    tables = {name: Columns(replayer, name, source, holders[name]) for name in replayer.tables}
    for name, key in keys_of(replayer).items():
        for column in (column for column, at in tables[name].places.items() if at == key.own):
            tables[name].note_key(column)
    return tables
