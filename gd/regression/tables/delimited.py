"""Delimited text to a table: find the separator and the header, and let pandas parse the rest."""

import csv
import re
import statistics
import warnings
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, zip_longest
from typing import Any, TextIO

import pandas as pd

from gd.errors import InputError
from gd.regression.tables import cells
from gd.regression.tables.totals import refuse_totals

_HEAD_ROWS = 200
_YEAR = re.compile(r"(19|20)\d\d")  # the one kind of number that often names a column
_NOTE = re.compile(r"(?i)(nan?)?\s*$|[`*]|(fontes?|notas?|obs|source|notes?)\b|\D*: ")
# Before 3.1, pandas' default parser rounds long numbers wrongly.
_EXACT: dict[str, Any] = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}


def read_delimited(text: TextIO, decimal: str | None) -> pd.DataFrame:
    """The table in a stream of text."""
    start = re.sub(r'"[^"]*"', "x", text.read(200_000)).splitlines()[:_HEAD_ROWS]
    separator = max("\t;,|", key=lambda candidate: _steadiness(start, candidate))
    head = [[*map(cells.tidy, row)] for row in islice(_rows(text, separator), _HEAD_ROWS)]
    top = _header_row(head)
    names = head[top - 1]
    marks = cells.FileMarks(zip_longest(*head[top:], fillvalue=""), separator, decimal)
    width = max(map(len, head[top - 1 :])) + 1  # one to spare, to show a row that is too long
    mark = marks.sure or "\1"  # which no number has, so that 1.234 stays text for now
    try:
        body = _parse(text, width, sep=separator, decimal=mark, skiprows=top)
    except pd.errors.ParserError:
        _refuse_bad_rows(_rows(text, separator), top, len(names))
        raise InputError("some rows end in extra separators. Save it as .xlsx.") from None
    body.index = pd.RangeIndex(top + 1, top + 1 + len(body), name="row")
    body = _cases(body, names)
    if body.empty:
        raise InputError("it has a header but no rows of data.")
    columns, labels = {}, {}
    for at, name in enumerate(names + [""] * (width - len(names))):
        column, found = cells.typed(body[at], marks)
        if name or column.count():
            columns[at], labels[at] = column, found
    # pandas lets two stray quotes swallow the lines between them.
    if max(columns) >= len(names) or any("\n" in "".join(found) for found in labels.values()):
        _refuse_bad_rows(_rows(text, separator), top, len(names))
    table = pd.DataFrame(columns, copy=False)
    refuse_totals(table, labels)
    table.columns = pd.Index([names[at] or "X" for at in columns])  # read.csv's name for row names
    return table


def _steadiness(lines: list[str], separator: str) -> int:
    """The longest run of lines that the separator cuts into the same number of cells."""
    counts = (line.count(separator) for line in lines if line.strip())
    return max((len(list(run)) for count, run in groupby(counts) if count), default=0)


def _header_row(head: list[list[str]]) -> int:
    """The number of the first row as full as the usual one; titles above it are emptier."""
    # The first cell does not count: titles fill it, and a header leaves it empty above row names.
    counts = {number: sum(map(bool, row[1:])) for number, row in enumerate(head, 1) if any(row)}
    if not counts:
        raise InputError("it is empty.")
    usual = max(statistics.multimode(filter(None, counts.values())), default=0)
    first = next(number for number, count in counts.items() if count >= usual)
    # If that row is already data, the header is above it, and leaves some columns unnamed.
    for number in range(first, 0, -1):
        is_data = any(cells.looks_numeric(c) and not _YEAR.fullmatch(c) for c in head[number - 1])
        if counts.get(number, 0) >= max(usual // 2, 1) and not is_data:
            return number
    if all(cells.looks_numeric(name) for name in head[first - 1] if name):
        raise InputError(f"row {first} should name the columns, but has numbers. Add a header.")
    return first


def _parse(text: TextIO, width: int, **dialect: Any) -> pd.DataFrame:
    """The columns of plain numbers as numbers, and all others as they are written."""
    numeric: list[Any] = list(range(width))
    for rows in (_HEAD_ROWS, None, None):  # the last is for a word far down among numbers
        text.seek(0)
        with warnings.catch_warnings(action="ignore"):
            body: Any = pd.read_csv(
                getattr(text, "name", text),  # pandas is faster on a file that it opens
                encoding=text.encoding,
                nrows=rows,
                names=range(width),
                index_col=False,
                compression=None,
                dtype={at: object for at in range(width) if at not in numeric},
                na_values=dict.fromkeys(numeric, tuple(cells.MISSING)),
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                **dialect | _EXACT,
            )
        expected, numeric = numeric, [at for at in numeric if body[at].dtype.kind in "iuf"]
        if rows is None and numeric == expected:
            break
    return pd.DataFrame(body)


def _rows(text: TextIO, separator: str) -> Iterator[list[str]]:
    """Each row's cells, by a parser that is slower than pandas' but refuses a stray quote."""
    csv.field_size_limit(2**30)  # a cell may hold a whole judgment
    text.seek(0)
    number = 1
    try:
        for row in csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True):
            yield row
            number += 1
    except csv.Error:
        raise InputError(
            f"row {number} has a quote that does not close at the end of its cell. "
            "Remove it, or save the file as .xlsx."
        ) from None


def _refuse_bad_rows(rows: Iterable[list[str]], top: int, width: int) -> None:
    for number, row in enumerate(rows, 1):
        if len(row) > width and number > top and any(map(str.strip, row[width:])):
            raise InputError(
                f"row {number} has {len(row)} cells, but the header has {width}. Name every "
                "column, and put quotes around values that contain the separator."
            )


def _cases(body: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """The body without its empty rows, its footnotes and any repeats of the header."""

    def having(spellings: dict[int, list[str]]) -> pd.DataFrame:
        rows = body
        for at, options in spellings.items():
            rows = rows[rows[at].isin(options) if rows[at].dtype == object else rows[at].isna()]
        return rows

    alone = having({at: ["", "NA"] for at in range(1, body.shape[1])})[0]
    others = [row for row, first in alone.items() if _NOTE.match(str(first))]
    if header := {at: [name] for at, name in enumerate(names) if name[:1].isalpha()}:
        others += list(having(header).index)
    return body.drop(others) if others else body
