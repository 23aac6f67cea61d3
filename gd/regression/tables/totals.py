"""Find rows of totals and means, which would pass for cases, and for very influential ones.

A row is suspect for its label, or for holding a column's largest value. It is a summary if its
numbers are the sums or means of other rows, against the odds. A few labels need no numbers.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from gd.errors import InputError
from gd.regression.wording import listing

_MEAN = "m[eé]dia(na)?|mean|average"
_WORD = f"(sub-?)?tota(l|is)|soma(tório)?|brasil|{_MEAN}"
_REGION = "(região )?(norte|nordeste|sudeste|sul|centro.oeste)"
_SUSPECT = re.compile(rf"(?i)\W*({_WORD})\b|.*\b({_WORD})\W*$|{_REGION}$")  # so is "Perda Total"
_SURE = re.compile(r"(?i)sub-?tota|(total|m[eé]dia) geral|grand total")
_SURE_AT_AN_END = re.compile(r"(?i)(total|totais|soma|mediana):?")


def refuse_totals(table: pd.DataFrame) -> None:
    """Raise if any row summarises others. The index numbers the rows."""
    numbers, text = table.select_dtypes("number"), table.select_dtypes([object, "category"])
    largest = {column.idxmax() for _, column in numbers.items() if (column > 0).sum() > 6}
    # If there are summaries, one is near an end or holds a largest value.
    sample = text.loc[[*{*text.index[:2_000], *text.index[-2_000:], *largest}]].astype(object)
    with np.errstate(all="ignore"):
        found = set(_grand_totals(largest, numbers, sample))
        for at, column in text.items():
            for labels in _suspects(column.astype(object), set(map(str, sample[at].fillna("")))):
                if _add_up(labels, numbers) or _say_so(labels, table, at == text.columns[0]):
                    found.update(labels.index)
    if rows := listing(map(str, sorted(found)), 10):
        what = f"rows {rows} look like rows" if len(found) > 1 else f"row {rows} looks like a row"
        raise InputError(f"{what} of totals or means. Keep only the rows that are cases.")


def _grand_totals(rows: set[Any], numbers: pd.DataFrame, text: pd.DataFrame) -> Iterator[int]:
    """Those rows that hold the sums of all others, unless they share a label with some of them."""
    sums, least = numbers.sum(), numbers.min()
    for row in rows:
        sharing = text.eq(text.loc[row].replace("", None)).sum()
        if sharing.between(2, len(text) - 1).any():
            continue
        values: Any = numbers.loc[row]
        values = values.mask(values == least)  # such as the table's one year
        for levels in (1, 2, 3):  # each level of subtotals counts the cases once more
            others = (sums - values) / levels
            if _match(values, others, others, is_suspect=levels == 1 and any(sharing < 2)):
                yield row


def _suspects(column: pd.Series, sample: set[str]) -> Iterator[pd.Series]:
    """Groups of cells that may label summaries: the empty ones, and those with a word for it."""
    if "" in sample:
        yield column[column.isna() | (column == "")].fillna("")
    if any(map(_SUSPECT.match, sample)):
        worded = column[column.isin([*filter(_SUSPECT.match, column.dropna().unique())])]
        yield from (worded, worded[worded.str.match(_SURE)])
        for word in worded[worded.str.fullmatch(rf"(?i)({_WORD}):?")].unique():
            yield worded[worded == word]


def _say_so(labels: pd.Series, table: pd.DataFrame, is_first: bool) -> bool:
    """Whether no case has such labels, and they lead their rows or have empty cells beside them."""
    is_at_an_end = len(labels) == 1 and labels.index[0] in (table.index[0], *table.index[-3:])
    if not all(_SURE.match(x) or (is_at_an_end and _SURE_AT_AN_END.fullmatch(x)) for x in labels):
        return False
    return is_first or all(table.loc[labels.index].replace("", None).isna().any(axis=1))


def _add_up(labels: pd.Series, numbers: pd.DataFrame) -> bool:
    """Whether the rows summarise the blocks between them. The first nine decide for all."""
    is_few = len(labels) < 3
    edges: list[Any] = [0, *labels.index[:10], numbers.index[-1] + 1]
    votes = []
    for before, row, after in zip(edges, edges[1:10], edges[2:], strict=False):
        blocks = [numbers.loc[before + 1 : row - 1], numbers.loc[row + 1 : after - 1]]
        if is_few:  # a summary of the whole table may stand anywhere
            blocks.append(numbers.drop(labels.index))
        if blocks := [block for block in blocks if len(block) > 1]:
            votes.append(any(_summarises(numbers.loc[row], labels[row], b) for b in blocks))
    return any(votes) if is_few else sum(votes) >= max(len(votes) / 2, 2)


def _summarises(values: Any, label: str, block: pd.DataFrame) -> bool:
    values = values.mask((block == values).all())  # such as the year that the block is for
    if re.search(_MEAN, label.lower()):
        return _match(values, block.mean(), block.std(), is_suspect=True)
    return _match(values, block.sum(), block.sum(), is_suspect=True)


def _match(values: pd.Series, exact: pd.Series, spread: pd.Series, is_suspect: bool) -> bool:
    """Whether values are the exact ones, rounded. Each would be so by chance about once in
    spread / step rows. Less is asked if the row's label is suspect and most of its values match."""
    decimals = sum(values != values.round(digits) for digits in range(4))
    step = np.fmax(0.1**decimals, 1e-5 * values.abs())
    odds = (spread.abs() / step)[(values - exact).abs() <= step / 2].clip(lower=1)
    needed = 10 if is_suspect and len(odds) > values.count() / 2 else 10_000
    return bool(odds.to_numpy().prod() >= needed)
