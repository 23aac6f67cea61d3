"""Cut from a lesson's data the rows and columns that its results do not need."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from msgspec.structs import replace

from gd.recording.scripts.replay import Replayer
from gd.recording.scripts.rows import (
    MISSING,
    named_columns,
    number_in,
    with_column,
    with_rows,
)
from gd.text import simplified
from gd.values.compare import Tolerance, compare
from gd.values.labels import Reading
from gd.values.outcome import Outcome
from gd.values.value import Value

MOST_CELLS = 600_000  # of a table in a suite
MOST_MASKED = 20  # unused columns that stay, since a translation may name them to drop them
OTHER_ROWS = 12  # that stay of those which a filter drops, so that it has something to do
MOST_TRIES = 12  # of single columns
DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d/\d\d/\d{4}")


def capped(table: Value) -> Value:
    """An even sample of a table that is over the limit."""
    rows, most = table.height, max(1000, MOST_CELLS // max(len(table), 1))
    return with_rows(table, [row * rows // most for row in range(most)]) if rows > most else table


def trim(replayer: Replayer) -> dict[str, list[str]]:
    """Trim the replayer's tables, as far as R's results stay the same; gives the columns hidden."""
    hidden: dict[str, list[str]] = {}
    for name in list(replayer.tables):
        used = named_columns(replayer.tables[name], replayer.spoken)
        for at in used:
            if fewer := _filtered(replayer, replayer.tables[name], at):
                _try(replayer, name, fewer, [])
        if used:  # else the script takes its columns by position, or all of them
            hidden[name] = _hide_unused(replayer, name, used)
    return hidden


def _filtered(replayer: Replayer, table: Value, at: int) -> Value | None:
    """With few rows but those whose cell in a column is one that the script names beside it."""
    cells = table.items[at].items
    beside = [said for said in replayer.words if at in named_columns(table, said.names)]
    named = {constant for said in beside for constant in (*said.strings, *said.numbers)}
    wanted = {cell for cell in set(cells) if cell in named or number_in(cell) in named}
    others = [row for row, cell in enumerate(cells) if cell not in wanted]
    if not wanted or len(others) <= 2 * OTHER_ROWS:
        return None
    dropped = set(others) - set(others[:: len(others) // OTHER_ROWS])
    return with_rows(table, [row for row in range(len(cells)) if row not in dropped])


def _hide_unused(replayer: Replayer, name: str, used: list[int]) -> list[str]:
    names = [str(column) for column in replayer.tables[name].names or ()]
    unused = [at for at in range(len(names)) if at not in used and names[at]]
    hidden: list[str] = []
    for masked, dropped in _ways_to_hide(unused):
        table = replayer.tables[name]
        for at in masked:
            table = with_column(table, at, _masked(table.items[at]))
        kept = [at for at in range(len(table)) if at not in dropped]
        table = table.replace((table.items[at] for at in kept), names=[names[at] for at in kept])
        these = [names[at] for at in (*masked, *dropped)]
        if _try(replayer, name, table, these):
            hidden += these
        if len(hidden) == len(unused):
            break
    return hidden


def _ways_to_hide(unused: list[int]) -> Iterator[tuple[list[int], list[int]]]:
    """The columns to mask and those to drop: all at once, or else one by one."""
    if len(unused) > MOST_MASKED:
        yield unused[:MOST_MASKED], unused[MOST_MASKED:]
    if len(unused) > 1:
        yield unused, []
    yield from (([at], []) for at in unused[:MOST_TRIES])


def _masked(column: Value) -> list[Any]:
    """A code for each cell, of the same kind. What was equal, or missing, still is."""
    distinct = [cell for cell in dict.fromkeys(column.items) if cell not in MISSING]
    numeric = all(number_in(cell) is not None for cell in distinct)
    codes = {}
    for count, cell in enumerate(distinct, 1):
        day = date(2000, 1, 1) + timedelta(count)
        if column.type in ("factor", "logical"):
            codes[cell] = cell
        elif not isinstance(cell, str):
            codes[cell] = type(cell)(count)
        elif DATE.match(cell):
            codes[cell] = day.strftime("%d/%m/%Y" if "/" in cell else "%Y-%m-%d")
        else:
            codes[cell] = str(count) if numeric else f"x{count}"
    return [codes.get(cell, cell) for cell in column.items]


def _try(replayer: Replayer, name: str, table: Value, hidden: list[str]) -> bool:
    """Take the table if no result moves, but for the hidden columns that one only passes on."""
    before, layout = replayer.given, replayer.layouts.get(name)
    if layout and layout.heading and len(table) < len(layout.heading[-1]):
        names = [str(column) for column in table.names or ()]
        replayer.layouts[name] = replace(layout, heading=[*layout.heading[:-1], names])
    after, ignored = replayer.run({name: table}), set(map(simplified, hidden))

    def kept(value: Value) -> Outcome:
        if value.type == "frame":
            fields = {n: v for n, v in value.fields().items() if simplified(n) not in ignored}
            value = value.replace(fields.values(), names=fields)
        return Outcome(value=value)

    pairs = ((kept(value), kept(after.results[n])) for n, value in before.results.items())
    if any(a != b and compare(a, b, Tolerance(), Reading()).differences for a, b in pairs):
        if layout:
            replayer.layouts[name] = layout
        return False
    replayer.tables[name], replayer.given = table, after
    return True
