"""Delimited text to a table: find the separator and the header, and let pandas parse the rest."""

import csv
import re
import statistics
import warnings
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, repeat, zip_longest
from typing import Any, TextIO

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from gd.errors import InputError
from gd.regression.tables import cells
from gd.regression.tables.totals import refuse_totals

MAX_COLUMNS = 16_384  # as in Excel
_HEAD_ROWS = 200
# pandas reads text fastest into Arrow, if it is told no types; without Arrow, into objects.
_ARROW = getattr(pd.Series([""]).dtype, "storage", "") == "pyarrow"
_YEAR = re.compile(r"(19|20)\d\d")  # the one kind of number that often names a column
_NOTE = re.compile(r"(?i)(nan?)?\s*$|[`*]|(fontes?|notas?|obs|source|notes?)\b|\D*: ")
_MARKUP = re.compile(r"(?i)\s*<(!doctype|\?xml|html|head|meta|style|div|table)")


def read_delimited(text: TextIO, decimal: str | None) -> pd.DataFrame:
    """The table in a stream of text."""
    if _MARKUP.match(text.read(1_000)):
        raise InputError("it is a web page. Open it in a spreadsheet, and save it as .xlsx.")
    heads = {separator: [*islice(_rows(text, separator), _HEAD_ROWS)] for separator in "\t;,|"}
    separator = max(heads, key=lambda candidate: _steadiness(heads[candidate]))
    if max(map(len, heads[separator]), default=0) > MAX_COLUMNS:
        raise InputError(f"it has over {MAX_COLUMNS:,} columns. Save only those that you need.")
    head = [[*map(cells.tidy, row)] for row in heads[separator]]
    top = _header_row(head)
    names = head[top - 1]
    readings = cells.readings(zip_longest(*head[top:], fillvalue=""), separator, decimal)
    # If the mark is in doubt, pandas gets one that no number has, so that 1.234 stays text.
    mark = next((mark for mark in readings if readings[mark] == mark), "\1")
    longest = max(map(len, head[top - 1 :]))
    try:
        body = _parse(text, top, len(names), longest, sep=separator, decimal=mark)
    except pd.errors.ParserError:
        _refuse_bad_rows(text, separator, top, len(names))
        raise InputError("some rows end in extra separators. Save it as .xlsx.") from None
    body, beyond = body.iloc[:, : len(names)], body.iloc[:, len(names) :]
    labels = {at: cells.distinct(body[at]) for at in _text_columns(body)}
    if beyond.count().any() or _may_hide_rows(labels.values(), separator, len(names)):
        _refuse_bad_rows(text, separator, top, len(names))
    body.index = pd.RangeIndex(top + 1, top + 1 + len(body), name="row")
    if others := _not_cases(body, names):
        body = body.drop(others)
        labels = {at: cells.distinct(body[at]) for at in labels}
    if body.empty:
        raise InputError("it has a header but no rows of data.")
    columns = {at: body[at] for at in range(len(names))}
    columns |= {at: cells.typed(body[at], labels[at], readings) for at in labels}
    columns = {at: column for at, column in columns.items() if names[at] or column.count()}
    table = pd.DataFrame(columns, copy=False)
    refuse_totals(table)
    table.columns = pd.Index([names[at] or "X" for at in columns])  # as read.csv names it
    return table


def _steadiness(rows: list[list[str]]) -> int:
    """The longest run of rows with the same number of cells, more than one."""
    runs = groupby(map(len, filter(None, rows)))
    return max((len(list(run)) for width, run in runs if width > 1), default=0)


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


def _parse(text: TextIO, top: int, named: int, longest: int, **dialect: str) -> pd.DataFrame:
    """The rows under the header: columns of plain numbers as numbers, and others as written."""
    columns = range(longest + 1)  # one to spare, to show a row that is too long

    def read(as_text: list[int], **part: Any) -> Any:
        text.seek(0)
        missing: Any = {at: ["NA"] if at in as_text else cells.MISSING for at in columns}
        options: Any = {"names": columns, "skiprows": top} | dialect | part | cells.EXACT
        with warnings.catch_warnings(action="ignore"):
            return pd.read_csv(
                getattr(text, "name", text),  # pandas is faster on a file that it opens
                encoding=text.encoding,
                index_col=False,
                compression=None,
                na_values=missing,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                **options,
            )

    expected = _text_columns(read([], nrows=_HEAD_ROWS))
    body: pd.DataFrame = read(expected, dtype=None if _ARROW else dict.fromkeys(expected, object))
    as_written = [at for at in expected if infer_dtype(body[at]) == "string"]
    if mixed := [at for at in _text_columns(body) if at < named and at not in as_written]:
        header = {"names": range(named), "skiprows": top - 1, "header": 0}
        body[mixed] = read(mixed, usecols=mixed, dtype=str if _ARROW else object, **header)
    return body


def _text_columns(table: pd.DataFrame) -> list[Any]:
    return [at for at in table if table[at].dtype.kind not in "iuf"]


def _rows(text: TextIO, separator: str, strict: bool = False) -> Iterator[list[str]]:
    csv.field_size_limit(2**30)  # a cell may hold a whole judgment
    text.seek(0)
    return csv.reader(text, delimiter=separator, skipinitialspace=True, strict=strict)


def _may_hide_rows(columns: Iterable[pd.Series], separator: str, width: int) -> bool:
    """Whether a cell may be rows that pandas ran together, as it does between two stray quotes."""
    for text in columns:
        suspects = text[text.str.contains("\n", regex=False)] if _ARROW else text
        broken = [cell for cell in suspects.tolist() if isinstance(cell, str) and "\n" in cell]
        if max(map(str.count, broken, repeat(separator)), default=-1) >= width - 1:
            return True
    return False


def _refuse_bad_rows(text: TextIO, separator: str, top: int, width: int) -> None:
    """Name the first row that is too long or has a stray quote. This is slower than pandas."""
    number = 0
    try:
        for number, row in enumerate(_rows(text, separator, strict=True), 1):
            if len(row) > width and number > top and any(map(str.strip, row[width:])):
                raise InputError(
                    f"row {number} has {len(row)} cells, but the header has {width}. Name every "
                    "column, and put quotes around values that contain the separator."
                )
    except csv.Error:
        raise InputError(
            f"row {number + 1} has a quote that does not close at the end of its cell. "
            "Remove it, or save the file as .xlsx."
        ) from None


def _not_cases(body: pd.DataFrame, names: list[str]) -> list[Any]:
    """The empty rows, the footnotes and any repeats of the header."""
    texts = _text_columns(body)

    def having(spellings: dict[int, list[Any]]) -> pd.DataFrame:
        rows = body
        for at in sorted(spellings, key=texts.__contains__):  # numbers are quicker
            found = rows[at].isin(spellings[at]) if at in texts else rows[at].isna()
            rows = rows[found] if found.any() else rows.head(0)  # which copies no text
        return rows

    alone = having({at: ["", np.nan] for at in range(1, body.shape[1])})[0]
    others = [row for row, first in alone.items() if _NOTE.match(str(first))]
    if header := {at: [name] for at, name in enumerate(names) if name[:1].isalpha()}:
        others += list(having(header).index)
    return others
