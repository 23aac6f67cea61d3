"""From the cells of a file to a DataFrame: find the header, then give each column its type."""

import re
import statistics
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from gd.errors import InputError
from gd.regression import numerals
from gd.regression.columns import tidy

HEAD_ROWS = 200

_LOGICALS = dict.fromkeys(("TRUE", "True", "true", "T", "VERDADEIRO"), True)
_LOGICALS |= dict.fromkeys(("FALSE", "False", "false", "F", "FALSO"), False)
_YEAR = re.compile(r"(19|20)\d\d")  # the one kind of number that often names a column
_TOTAL = re.compile(r"(sub)?(total|totais|soma)( geral)?:?", re.IGNORECASE)


class StoredNumber(str):
    """A workbook's number, whose point is a decimal mark whatever the text cells around it use."""


@dataclass(frozen=True)
class Grid:
    rows: list[list[str]]
    usual_decimal: str = ""  # the mark that goes with the file's separator
    is_typed: bool = False  # in a workbook, an empty cell is missing even among text


def to_frame(grid: Grid, decimal: str | None) -> pd.DataFrame:
    filled = {number: row for number, row in enumerate(grid.rows, 1) if any(map(str.strip, row))}
    if not filled:
        raise InputError("it is empty.")
    top = _header_row(filled)
    header = [tidy(name) for name in filled[top]]
    body = {number: row for number, row in filled.items() if number > top and row != filled[top]}
    if not body:
        raise InputError("it has a header but no rows of data.")
    if all(numerals.looks_numeric(name) for name in header if name):
        raise InputError(f"row {top} should name the columns, but has numbers. Add a header.")
    _refuse_overlong_rows(body, len(header))

    names, columns = [], []
    width = min(len(header), max(map(len, body.values())))
    padding = ["NA"] * width  # R pads a short row, too
    flat = list(
        chain.from_iterable(r if len(r) == width else (r + padding)[:width] for r in body.values())
    )
    for name, cells in zip(header, (flat[at::width] for at in range(width)), strict=False):
        if name or any(cell.strip() not in numerals.MISSING for cell in cells):
            names.append(name or "X")  # read.csv's name for the row names that write.csv saves
            columns.append(cells)
    typed = _type_columns(columns, grid, decimal)
    frame = pd.DataFrame(dict(enumerate(typed)), copy=False)
    frame = frame.set_axis(names, axis=1).set_axis(pd.Index(list(body), name="row"))
    for number in list(body)[-3:]:  # notes may follow the totals
        # They would pass for one more case, and a very influential one.
        if _is_labelled_total(body, number) or _adds_up(frame.loc[:number]):
            raise InputError(f"row {number} looks like a row of totals; delete it.")
    return frame


def _header_row(filled: dict[int, list[str]]) -> int:
    """The first row as full as the usual one; titles and export details above it are emptier."""
    numbers = list(filled)[:HEAD_ROWS]
    counts = [sum(bool(cell.strip()) for cell in filled[number]) for number in numbers]
    usual = max(statistics.multimode(counts))
    first = next(index for index, count in enumerate(counts) if count >= usual)
    # If that row is already data, the header above it has a column without a name.
    cells = [cell for cell in map(tidy, filled[numbers[first]]) if not _YEAR.fullmatch(cell)]
    is_data = any(map(numerals.looks_numeric, cells))
    return numbers[first - (first > 0 and is_data and counts[first - 1] > 1)]


def _refuse_overlong_rows(body: dict[int, list[str]], width: int) -> None:
    for number, row in body.items():
        if len(row) > width and any(map(str.strip, row[width:])):
            raise InputError(
                f"row {number} has {len(row)} cells, but the header has {width}. Name every "
                "column, and put quotes around values that contain the separator."
            )


def _is_labelled_total(body: dict[int, list[str]], number: int) -> bool:
    column, label = next((c, cell) for c, cell in enumerate(body[number]) if cell.strip())
    is_total = _TOTAL.fullmatch(label.strip()) is not None
    return is_total and sum(row[column : column + 1] == [label] for row in body.values()) == 1


def _adds_up(frame: pd.DataFrame) -> bool:
    """Whether the last row's numbers are the sums of those above, too often for chance."""
    numbers = frame.select_dtypes("float").to_numpy()
    filled = np.isfinite(numbers[-1]) & (np.count_nonzero(np.nan_to_num(numbers), axis=0) > 5)
    last, above = numbers[-1, filled], np.nansum(numbers[:-1, filled], axis=0)
    return len(last) > 1 and np.allclose(last, above, rtol=1e-9, atol=0)


def _type_columns(columns: list[list[str]], grid: Grid, decimal: str | None) -> list[pd.Series]:
    # A workbook's cells come tidy. Tidying a column as one string is several times faster.
    tidied = [
        list(c if grid.is_typed else map(str.strip, tidy("\0".join(c)).split("\0")))
        for c in columns
    ]
    written = [[c for c in cells if type(c) is str] if grid.is_typed else cells for cells in tidied]
    marks = [numerals.decimal_marks(cells) for cells in written]
    # Money has a decimal comma even in files whose other numbers have points.
    shown = {
        mark
        for mark, cells in zip(marks, written, strict=True)
        if len(mark) == 1 and "R$" not in "".join(cells)
    }
    typed = []
    for cells, text, mark in zip(tidied, written, marks, strict=True):
        if len(mark) == 2:
            mark = decimal or _settle(numerals.first_with_mark(text), shown, grid.usual_decimal)
        typed.append(_numbers(cells, mark, grid.is_typed) if mark else _words(cells, grid.is_typed))
    return typed


def _settle(example: str | None, shown: set[str], usual: str) -> str:
    """The mark for a column such as 1.234, if the rest of the file agrees on one."""
    if example is None:
        return "."
    votes = shown | ({usual} if usual and usual in example else set())
    return votes.pop() if len(votes) == 1 else ""


def _numbers(cells: list[str], decimal: str, is_typed: bool) -> pd.Series:
    if decimal == "," and is_typed:
        cells = [cell.replace(".", ",") if type(cell) is StoredNumber else cell for cell in cells]
    return pd.Series(numerals.to_numbers(cells, decimal))


def _words(cells: list[str], is_typed: bool) -> pd.Series:
    if all(cell in _LOGICALS or cell in numerals.MISSING for cell in cells):
        return pd.Series([_LOGICALS.get(cell) for cell in cells], dtype="boolean")
    missing = ("NA", "") if is_typed else ("NA",)
    return pd.Series([np.nan if cell in missing else str(cell) for cell in cells], dtype=object)
