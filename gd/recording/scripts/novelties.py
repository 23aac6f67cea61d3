"""Cells that a column's domain, or the script, speaks of and that the given data lacks."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import combinations, compress, islice, pairwise, product
from random import Random
from typing import Any

from gd.recording.inputs import patterns
from gd.recording.inputs.breaches import odd_item
from gd.recording.inputs.domain import NUMERIC
from gd.recording.inputs.profiles import Slot
from gd.recording.inputs.slots import day_of, day_text
from gd.recording.inputs.texts import PHRASE, cased_like, new_label
from gd.recording.inputs.vocabulary import CALENDAR, PARSING
from gd.recording.scripts.aims import Aim, Edit
from gd.recording.scripts.columns import MOST_CODES, Columns
from gd.recording.scripts.rows import cell_for, decimal_mark, shifted
from gd.suites.cases import Args

ROWS = 3  # with each novelty, so that a new group has a spread
DRAWS = 60  # of a pattern's matches; one that comes up again is spelled out in it
WORD = r"[a-zA-Z]{3}"  # in a pattern
THOUSANDS = r"\d[.,]\d{3}[.,]\d"  # in an amount, of which a larger one has two such marks
FINDING_THE_FIRST = r"str_(match|extract)|regex(pr|ec)"
MOST_WORDS = 12  # for a column
Change = dict[Any, Any]  # new cells, by the cell whose place each may take


def novel_aims(tables: dict[str, Columns], base: Args, random: Random) -> list[Aim]:
    """The ways to bring each novelty into `base`."""
    return [
        _in_order(columns, name, base, aim)
        for columns in tables.values()
        for name, kind in columns.domain.items()
        if kind.sort != "as given"
        for aim in _novelties(columns, name, base, random)
    ]


def _novelties(columns: Columns, name: str, base: Args, random: Random) -> Iterator[Aim]:
    for change in _changes(columns, name, _cells(columns, name, base), random):
        yield _aim(columns, name, base, change)
    if end := columns.domain[name].up_to:  # which it may equal, as a case decided on its first day
        ends = enumerate(base[columns.name].items[columns.places[end]].items)
        known = ((row, cell) for row, cell in ends if columns.item(end, cell) is not None)
        yield Aim(tuple(Edit(columns.name, columns.places[name], *at) for at in known), ROWS)


def odd_aims(tables: dict[str, Columns], base: Args, what: str, random: Random) -> list[Aim]:
    """The ways to bring `what` to each column whose domain has that beyond it."""
    return [
        _aim(columns, name, base, _odd(columns, name, _cells(columns, name, base), what, random))
        for columns in tables.values()
        for name, kind in columns.domain.items()
        if what in kind.beyond
    ]


def unlisted_aims(tables: dict[str, Columns], base: Args) -> list[Aim]:
    """The ways to bring a text that only an anchor rules out to a column that has few texts."""
    return [
        _aim(columns, name, base, change)
        for columns in tables.values()
        for name, slot in columns.slots.items()
        if columns.domain[name].sort in ("labels", "text") and slot.values[0].type != "factor"
        if len(set(slot.items)) <= MOST_CODES
        for change in _off_their_anchors(_wordy(slot), _cells(columns, name, base))
    ]


def _wordy(slot: Slot) -> list[str]:
    return [pattern for pattern in slot.patterns() if re.search(WORD, pattern)]


def _cells(columns: Columns, name: str, base: Args) -> list[Any]:
    cells = base[columns.name].items[columns.places[name]].items
    return [cell for cell in dict.fromkeys(cells) if cell not in columns.missing and cell == cell]


def _aim(columns: Columns, name: str, base: Args, change: Change) -> Aim:
    at = columns.places[name]
    cells = enumerate(base[columns.name].items[at].items)
    changed = ((row, change[cell]) for row, cell in cells if change.get(cell, cell) != cell)
    return Aim(tuple(Edit(columns.name, at, row, cell) for row, cell in changed), ROWS)


def _in_order(columns: Columns, name: str, base: Args, aim: Aim) -> Aim:
    """Without the edits that put a row's start after its end."""
    table = base[columns.name]
    rows = (columns.row(table, edit.row) | {name: edit.cell} for edit in aim.edits)
    return aim._replace(edits=tuple(compress(aim.edits, map(columns.is_in_order, rows))))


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
    if columns.slots[name].meets("distinct|duplicated") and columns.is_key(name):
        yield dict(zip(cells[1:], cells, strict=False))  # one key on rows that differ
    if kind.sort in NUMERIC:
        for number in (n for n in (*kind.codes, kind.at_least, kind.at_most) if n is not None):
            if number not in given and kind.admits(number):
                yield dict.fromkeys(cells, cell_for(float(number), column))
        if kind.admits(-1) and min(given) >= 0:
            yield _odd(columns, name, cells, "negative", random)
    elif kind.sort == "dates" and columns.slots[name].meets(CALENDAR):
        yield from _on_special_days(cells, given, columns.slots[name])
    elif kind.sort in ("labels", "text"):
        new = [code for code in kind.codes if code not in given]
        new += [new_label(cells, random)] if "other labels too" in kind.flags else []
        yield from (dict.fromkeys(cells, label) for label in new)
        if not kind.codes:
            yield from _with_words(columns, name, cells, "\n".join(given).casefold(), random)
        yield from _with_two_digits(columns.slots[name].patterns(), cells)
        if len(given) > MOST_CODES:  # a few texts are a category, which has no others
            yield from _off_their_anchors(_wordy(columns.slots[name]), cells)
            yield from _with_two_matches(_wordy(columns.slots[name]), cells)
            if columns.slots[name].is_prose and columns.slots[name].meets(FINDING_THE_FIRST):
                yield from _with_a_second_match(columns.slots[name].patterns(), cells)
        if columns.slots[name].meets(PARSING) and any(re.search(THOUSANDS, c) for c in cells):
            larger = {cell: shifted(cell, 10**8, decimal_mark(column)) for cell in cells}
            yield {cell: amount for cell, amount in larger.items() if amount}
        yield from _respelled(cells, kind.flags, random)


def _on_special_days(cells: list[str], given: set[str], slot: Slot) -> Iterator[Change]:
    """Each date on the ends of its year, and around any day that R names, in the data's span."""
    span = [day for text in given if (day := day_of(text))]
    first, last = min(span), max(span)
    years = {cell: date.fromordinal(int(day)).year for cell in cells if (day := day_of(cell))}
    around = product(dict.fromkeys(slot.named_days()), (0, -1, 1))
    for (month, day), slip in [((1, 1), 0), ((12, 31), 0), *around]:
        ends = {cell: date(year, month, day).toordinal() + slip for cell, year in years.items()}
        yield {cell: day_text(end, cell) for cell, end in ends.items() if first <= end <= last}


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
            m.string: _in_place_of(m, _cased(word, m[0], columns, name)) for m in matches
        } or dict.fromkeys(cells, word)


def _off_their_anchors(searched: list[str], cells: list[str]) -> Iterator[Change]:
    """Texts that a pattern would find, but for its ^ or its $."""
    for pattern in searched:
        found = list(filter(patterns.compiled(pattern).search, cells))
        if pattern.startswith("^"):
            yield {cell: f"{cased_like('sem', cell)} {cell}" for cell in found}
        if pattern.endswith("$"):
            yield {cell: f"{cell} em parte" for cell in found}


def _with_two_digits(searched: list[str], cells: list[str]) -> Iterator[Change]:
    """Texts with a number past 9, where a pattern takes one and has found only single digits."""
    for pattern in map(patterns.compiled, searched):
        found = [match for cell in cells if (match := pattern.search(cell))]
        if found and all(sum(map(str.isdigit, match[0])) == 1 for match in found):
            longer = ((m, re.sub(r"\d", "12", m[0])) for m in found)
            yield {m.string: _in_place_of(m, new) for m, new in longer if pattern.fullmatch(new)}


def _in_place_of(match: re.Match[str], text: str) -> str:
    return match.string[: match.start()] + text + match.string[match.end() :]


def _with_two_matches(searched: list[str], cells: list[str]) -> Iterator[Change]:
    """Texts that two patterns both find, as one does that names two subjects."""
    found = ([*filter(patterns.compiled(p).search, cells)] for p in searched)
    for one, other in islice(combinations(filter(None, found), 2), MOST_WORDS):
        if set(one).isdisjoint(other):
            yield {cell: f"{cell} e {other[0]}" for cell in one}


def _with_a_second_match(searched: list[str], cells: list[str]) -> Iterator[Change]:
    """Texts in which a pattern that has only ever found one figure finds another after it."""
    for pattern in map(patterns.compiled, searched):
        found = [match for cell in cells for match in pattern.finditer(cell)]
        is_alone = len({match.string for match in found}) == len(found)
        if is_alone and all(re.search(r"\d", match[0]) for match in found):
            yield {one.string: f"{one.string} {other[0]}" for one, other in pairwise(found)}


def _cased(word: str, model: str, columns: Columns, name: str) -> str:
    return cased_like(word, model) if "any case" in columns.domain[name].flags else word


def _respelled(cells: list[str], flags: set[str], random: Random) -> Iterator[Change]:
    if "any case" in flags:
        yield {cell: cell.lower() if cell.isupper() else cell.upper() for cell in cells}
    if "outer blanks" in flags:
        yield {cell: random.choice((f" {cell}", f"{cell} ")) for cell in cells}
    if "inner blanks" in flags:
        yield {cell: cell.replace(" ", "  ", 1) for cell in cells}
