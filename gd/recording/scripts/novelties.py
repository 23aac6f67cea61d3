"""Cells that a column's domain, or the script, speaks of and that the given data lacks."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any

from gd.recording.inputs import patterns
from gd.recording.inputs.breaches import odd_item
from gd.recording.inputs.domain import NUMERIC
from gd.recording.inputs.texts import PHRASE, cased_like, new_label
from gd.recording.scripts.aims import Aim, Edit
from gd.recording.scripts.columns import Columns
from gd.recording.scripts.rows import MISSING, cell_for
from gd.suites.cases import Args

ROWS = 3  # with each novelty, so that a new group has a spread
DRAWS = 60  # of a pattern's matches; one that comes up again is spelled out in it
MOST_WORDS = 12  # for a column
Change = dict[Any, Any]  # new cells, by the cell whose place each may take


def novel_aims(tables: dict[str, Columns], base: Args, random: Random) -> list[Aim]:
    """The ways to bring each novelty into `base`."""
    return [
        _aim(columns, name, base, change)
        for columns in tables.values()
        for name, kind in columns.domain.items()
        if kind.sort != "as given"
        for change in _changes(columns, name, _cells(columns, name, base), random)
    ]


def odd_aims(tables: dict[str, Columns], base: Args, what: str, random: Random) -> list[Aim]:
    """The ways to bring `what` to each column whose domain has that beyond it."""
    return [
        _aim(columns, name, base, _odd(columns, name, _cells(columns, name, base), what, random))
        for columns in tables.values()
        for name, kind in columns.domain.items()
        if what in kind.beyond
    ]


def twins(columns: Columns, base: Args, random: Random) -> Iterator[Edit]:
    """Make rows alike in pairs, but for their keys, if R ranks by some column and keeps ties."""
    table = base[columns.name]
    ranked = [name for name, slot in columns.slots.items() if slot.is_ranked]
    alike = [n for n, slot in columns.slots.items() if slot.repeats or n in ranked]
    rows = random.sample(range(table.height), table.height) if ranked else []
    for model, twin in zip(rows[::2], rows[1::2], strict=False):
        for at in (columns.places[n] for n in alike if columns.domain[n].sort != "as given"):
            yield Edit(columns.name, at, twin, table.items[at].items[model])


def _cells(columns: Columns, name: str, base: Args) -> list[Any]:
    cells = base[columns.name].items[columns.places[name]].items
    return [cell for cell in dict.fromkeys(cells) if cell not in MISSING and cell == cell]


def _aim(columns: Columns, name: str, base: Args, change: Change) -> Aim:
    at = columns.places[name]
    cells = enumerate(base[columns.name].items[at].items)
    changed = ((row, change[cell]) for row, cell in cells if change.get(cell, cell) != cell)
    return Aim(tuple(Edit(columns.name, at, row, cell) for row, cell in changed), ROWS)


def _odd(columns: Columns, name: str, cells: list[Any], what: str, random: Random) -> Change:
    column, kind = columns.table.items[columns.places[name]], columns.inferred[name]
    odd = {cell: odd_item(columns.item(name, cell), kind, what, random) for cell in cells}
    return {
        cell: cell_for(item, column) if kind.sort in NUMERIC else item
        for cell, item in odd.items()
        if item is not None and column.type != "factor"
    }


def _changes(columns: Columns, name: str, cells: list[Any], random: Random) -> Iterator[Change]:
    kind, column = columns.domain[name], columns.table.items[columns.places[name]]
    given = {columns.item(name, cell) for cell in set(column.items)} - {None}
    if column.type == "factor" or not cells:
        return
    if kind.sort in NUMERIC:
        for number in (n for n in (*kind.codes, kind.at_least, kind.at_most) if n is not None):
            if number not in given and kind.admits(number):
                yield dict.fromkeys(cells, cell_for(float(number), column))
        if kind.admits(-1) and min(given) >= 0:
            yield _odd(columns, name, cells, "negative", random)
    elif kind.sort in ("labels", "text"):
        new = [code for code in kind.codes if code not in given]
        new += [new_label(cells, random)] if "other labels too" in kind.flags else []
        yield from (dict.fromkeys(cells, label) for label in new)
        if not kind.codes:
            yield from _with_words(columns, name, cells, "\n".join(given).casefold(), random)
        yield from _respelled(cells, kind.flags, random)


def _with_words(
    columns: Columns, name: str, cells: list[str], given: str, random: Random
) -> Iterator[Change]:
    """Each text or alternative of a pattern that no cell has, where a like one stands."""
    searched = columns.slots[name].patterns()
    draws = Counter(patterns.sample(pattern, random) for pattern in searched for _ in range(DRAWS))
    spelled = [t for t, count in draws.items() if count > 2 and sum(map(str.isalnum, t)) >= PHRASE]
    absent = [w for w in [*columns.named_texts(name), *spelled] if w.casefold() not in given]
    for word in absent[:MOST_WORDS]:
        fitting = (p for p in map(patterns.compiled, searched) if p.fullmatch(word))
        matches = [found for p in fitting for cell in cells if (found := p.search(cell))]
        yield {
            m.string: m.string[: m.start()]
            + _cased(word, m[0], columns, name)
            + m.string[m.end() :]
            for m in matches
        } or dict.fromkeys(cells, word)


def _cased(word: str, model: str, columns: Columns, name: str) -> str:
    return cased_like(word, model) if "any case" in columns.domain[name].flags else word


def _respelled(cells: list[str], flags: set[str], random: Random) -> Iterator[Change]:
    if "any case" in flags:
        yield {cell: cell.lower() if cell.isupper() else cell.upper() for cell in cells}
    if "outer blanks" in flags:
        yield {cell: random.choice((f" {cell}", f"{cell} ")) for cell in cells}
    if "inner blanks" in flags:
        yield {cell: cell.replace(" ", "  ", 1) for cell in cells}
