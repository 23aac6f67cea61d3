"""Find rows of totals and means, which would pass for cases, and for very influential ones."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from gd.errors import InputError
from gd.regression.solver import Floats
from gd.regression.wording import listing

# Some labels never name a case. Others may ("Perda Total", "Média"), so their numbers decide.
_SURE = re.compile(r"(?i)sub-?tota|(total|m[eé]dia) geral|grand total")
_SURE_AT_AN_END = re.compile(r"(?i)(total|totais|soma|mediana):?")
_MEANS = ("média", "media", "mean", "average")
_WORDS = ("total", "totais", "soma", "brasil", *_MEANS)
_WORDED = re.compile(r"(?i)\W*(sub-?)?({0})(na|tório)?\b|.*\b({0})\W*$".format("|".join(_WORDS)))
_BEYOND_CHANCE = 1e4  # the product of the values that equal sums
_ROWS_TRIED = 9


def refuse_totals(table: pd.DataFrame, labels: dict[Any, list[str]]) -> None:
    """Raise if any row summarises others. `labels` has each column's text."""
    numbers = table[[at for at in table if table[at].dtype.kind in "iuf"]]
    text = table[[at for at in labels if labels[at]]].astype(object)
    with np.errstate(all="ignore"):
        found = set(_unlabelled(numbers, text))
        for at in text:
            for group in filter(None, _suspect_labels(labels[at])):
                found.update(_labelled(numbers.to_numpy(np.float64), text[at], group))
    if rows := [str(table.index[row]) for row in sorted(found)]:
        subject = f"row {rows[0]} looks like a row"
        subject = subject if len(rows) == 1 else f"rows {listing(rows, 10)} look like rows"
        raise InputError(f"{subject} of totals or means. Keep only the rows that are cases.")


def _suspect_labels(labels: list[str]) -> Iterator[list[str]]:
    """Groups of labels that may mark summaries: blanks, those with a word, each bare word."""
    yield [blank for blank in ("", "NA") if blank in labels]
    joined = "".join(labels).lower()  # quick looks spare most columns; every word has an "a"
    if "a" in joined and any(word in joined for word in _WORDS):
        worded = set(filter(_WORDED.match, labels))
        yield list(worded)
        yield from ([label] for label in worded if label.lower() in _WORDS and len(worded) > 1)


def _unlabelled(numbers: pd.DataFrame, text: pd.DataFrame) -> Iterator[int]:
    """The rows that hold the sums of all others, unless they share a label with some of them."""
    columns = [numbers[at].to_numpy(np.float64) for at in numbers if len(numbers) > 6]
    sums = np.array([x.sum(where=np.isfinite(x)) for x in columns])
    for row in {int(np.argmax(x == np.fmax.reduce(x))) for x in columns}:
        # With levels of subtotals, a column adds up to three or four times its total.
        if any(_are_sums(np.array([x[row] for x in columns]), sums / n) for n in (2, 3, 4)):
            shared = text.eq(text.iloc[row].replace("", None)).sum()
            if not shared.between(2, len(text) - 1).any():
                yield row


def _labelled(numbers: Floats, column: pd.Series, labels: list[str]) -> Iterator[int]:
    """Those rows with these labels that are totals by name, or all of them if most add up."""
    rows = np.flatnonzero(column.isin([np.nan if label == "NA" else label for label in labels]))
    counts = column.iloc[rows].value_counts()
    for label in filter(_SURE.match, labels):
        yield from np.flatnonzero(column == label).tolist()
    for row in rows[(rows == 0) | (rows >= len(column) - 3)]:
        if _SURE_AT_AN_END.fullmatch(label := str(column.iloc[row])) and counts[label] == 1:
            yield int(row)
    edges = [-1, *rows[: _ROWS_TRIED + 1], len(column)]
    votes = []
    for before, row, after in zip(edges, edges[1 : _ROWS_TRIED + 1], edges[2:], strict=False):
        blocks = [numbers[before + 1 : row], numbers[row + 1 : after]]
        if len(rows) < 3:  # a summary of the whole table may stand anywhere
            blocks.append(np.delete(numbers, rows, axis=0))
        is_mean = any(word in str(column.iloc[row]).lower() for word in _MEANS)
        if blocks := [block for block in blocks if len(block) > 1]:
            votes.append(any(_summarises(numbers[row], b, is_mean, numbers) for b in blocks))
    needed = 1 if len(rows) < 3 else max(len(votes) / 2, 2)  # to tell them from a level
    if sum(votes) >= needed:
        yield from rows.tolist()


def _are_sums(values: Floats, sums: Floats) -> bool:
    """Whether some of the values equal these sums to more digits than chance would give."""
    is_sum = np.isclose(values, sums, rtol=1e-9, atol=0) & np.isfinite(values)
    return bool(np.fmax(np.abs(values[is_sum]), 1).prod() >= _BEYOND_CHANCE)


def _summarises(values: Floats, block: Floats, is_mean: bool, numbers: Floats) -> bool:
    """Whether most of a row's values are the block's sums, or means, as a report rounds them."""
    sums = np.nansum(block, axis=0)
    exact = sums / np.isfinite(block).sum(axis=0) if is_mean else sums
    shown = [exact, exact.round(), exact.round(1), exact.round(2)]
    matches = np.isclose(values, shown, rtol=1e-4, atol=0).any(axis=0)
    agreeing = matches | (block == values).all(axis=0)  # such as the year that the block is for
    is_most = 2 * agreeing.sum() > np.isfinite(values).sum() and matches.sum() * len(block) > 4
    if not is_most and not (len(block) > 2 and _are_sums(values, sums)):
        return False
    # A value that many rows have, such as a 1, proves nothing.
    return bool(((numbers == values).sum(axis=0)[matches] <= max(0.05 * len(numbers), 2)).any())
