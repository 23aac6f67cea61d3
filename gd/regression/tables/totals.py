"""Find rows of totals and means, which would pass for cases, and for very influential ones.

A row is a summary if its label says so, or if its numbers add up others', against the odds.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from gd.errors import InputError
from gd.regression.wording import listing

_SUM, _MEAN = "(total|totais|soma|somatório)", "(m[eé]dia|mediana?|mean|average)"
_LABEL = re.compile(
    rf"""(?ix) \W* (?:
        (?P<subtotal> sub.?tota.* | ({_SUM}|{_MEAN})\ geral | grand\ total
                   | {_SUM}\ (d[aeo]s?|em|n[ao]|of|for|in|(19|20)\d\d)\b.* )
      | (?P<total> {_SUM} ) | (?P<total_of> {_SUM}\b.* | .*\b(sub.?)?{_SUM} )  # or "Perda Total"
      | (?P<mean> {_MEAN} ) | (?P<mean_of> {_MEAN}\b.* | .*\b({_MEAN}|médio) )
      | (?P<place> brasil\b.* | (região\ )?(norte|nordeste|sudeste|sul|centro.oeste) )
      | (?P<empty>)
    ) \W*"""
)
# Beside such grades, Total grades an appeal's success, and Média a case's complexity.
_GRADES = {
    "total": "(?i).*(par[ct]ial|negad|nenhum).*",
    "mean": "(?i)(muito )?(alta|baixa|elevada|grande|pequena|grave|leve|longa|curta|forte|fraca"
    "|boa|ruim|fácil|difícil|simples|máxima|parcial|high|low|good|poor)",
}


def refuse_totals(table: pd.DataFrame) -> None:
    """Raise if any row summarises others. The index numbers the rows."""
    numbers = table.select_dtypes("number")
    text = table.select_dtypes([object, "string", "category"])
    largest: Any = {at: numbers[at].idxmax() for at in numbers if (numbers[at] > 0).sum() > 6}
    # If there are summaries, one is near an end or holds a largest value.
    sample = pd.concat(
        [text.head(2_000), text.tail(2_000), *(text.loc[r:r] for r in largest.values())]
    )
    with np.errstate(all="ignore"):
        found = {row for at, row in largest.items() if _is_grand_total(row, at, numbers, text)}
        for at, labels in sample.astype(object).fillna("").items():
            if any(map(_kind, labels.unique())):
                found.update(_summaries(text[at].astype(object).fillna(""), table, numbers))
    if rows := listing(map(str, sorted(found)), 10):
        what = f"rows {rows} look like rows" if len(found) > 1 else f"row {rows} looks like a row"
        raise InputError(f"{what} of totals or means. Delete such rows, or relabel any case.")


def _kind(label: object) -> str | None:
    """The kind of summary that a cell may label: the name of a group of _LABEL."""
    match = _LABEL.fullmatch(label) if isinstance(label, str) and len(label) < 100 else None
    return match.lastgroup if match else None


def _summaries(labels: pd.Series, table: pd.DataFrame, numbers: pd.DataFrame) -> Iterator[int]:
    """The summaries among a column's suspect labels. Those of one kind are judged together."""
    kinds = labels.map({label: _kind(label) for label in labels.unique()})
    is_case = kinds.isna() | kinds.isin(["place", "empty"])
    for kind, rows in labels.groupby(kinds).groups.items():
        says_so = not is_case[rows[0]] and _say_so(str(kind), rows, labels[is_case], table)
        if says_so or _add_up(rows, numbers, are_means=kind in ("mean", "mean_of")):
            yield from rows


def _say_so(kind: str, rows: pd.Index, cases: pd.Series, table: pd.DataFrame) -> bool:
    """Whether these rows' labels are no level of their column, whose other labels are `cases`."""
    gaps = np.diff(rows)
    if len(cases) < 0.4 * len(table) or ((gaps == 1).sum() > 1 and (gaps > 1).any()):
        return False  # they are too many, or scattered as cases are
    # If each of several closes or opens a block, then one closes or opens the table.
    is_in_place = len(rows) < 3 or rows[0] in table.index[:3] or rows[-1] in table.index[-3:]
    if kind in _GRADES and is_in_place and not cases.str.fullmatch(_GRADES[kind]).any():
        return True
    is_empty = table.isna() | table.isin(["", "-"])
    lack_a_cell = is_empty.loc[rows].all() & (is_empty.loc[cases.index].mean() < 0.01)
    return kind == "subtotal" or any(lack_a_cell)


def _add_up(rows: pd.Index, numbers: pd.DataFrame, are_means: bool) -> bool:
    """Whether the rows summarise the blocks between them. The first nine decide for all."""
    is_few = len(rows) < 3
    edges: list[Any] = [0, *rows[:10], numbers.index[-1] + 1]
    votes = []
    for before, row, after in zip(edges, edges[1:10], edges[2:], strict=False):
        blocks = [numbers.loc[before + 1 : row - 1], numbers.loc[row + 1 : after - 1]]
        if is_few:  # a summary of the whole table may stand anywhere
            blocks.append(numbers.drop(rows))
        if blocks := [block for block in blocks if len(block) > 1]:
            votes.append(any(_summarises(numbers.loc[row], b, are_means) for b in blocks))
    return any(votes) if is_few else sum(votes) >= max(len(votes) / 2, 2)


def _is_grand_total(row: Any, at: Any, numbers: pd.DataFrame, text: pd.DataFrame) -> bool:
    """Whether a row with the largest value of a column sums all others, under any label."""
    # Each level of subtotals counts the cases once more.
    levels = numbers[at].sum() / numbers[at][row] - 1
    if not any(abs(levels - whole) < 0.1 for whole in (1, 2, 3)):
        return False
    sharing = text.eq(text.loc[row].replace("", None)).sum()
    if sharing.between(2, len(text) - 1).any():  # it has a label of some of the cases
        return False
    is_suspect = levels < 1.5 and any(sharing < 2)
    return _summarises(numbers.loc[row], numbers.drop(row), False, is_suspect, round(levels))


def _summarises(
    values: Any, block: pd.DataFrame, is_mean: bool, is_suspect: bool = True, levels: int = 1
) -> bool:
    """Whether values are the block's sums or means, rounded. Each would be so by chance about once
    in spread / step rows. Less is asked if the row's label is suspect and most values match."""
    values = values.mask((block == values).all())  # such as the year that the block is for
    exact = block.mean() if is_mean else block.sum() / levels
    spread = block.std() if is_mean else exact.abs()
    decimals = sum(values != values.round(digits) for digits in range(4))
    step = np.fmax(0.1**decimals, 1e-5 * values.abs())
    odds = (spread / step)[(values - exact).abs() <= step / 2].clip(lower=1)
    needed = 10 if is_suspect and len(odds) > values.count() / 2 else 10_000
    return bool(odds.to_numpy().prod() >= needed)
