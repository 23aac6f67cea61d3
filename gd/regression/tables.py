"""Read a data file into a DataFrame: delimited text, a workbook, or R's own formats."""

import csv
import io
import re
import warnings
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gd.errors import InputError
from gd.files import decode
from gd.regression.columns import listing, tidy
from gd.regression.grid import HEAD_ROWS, Grid, StoredNumber, to_frame

MAX_BYTES = 200_000_000
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_R_FILES = (".rds", ".rda", ".rdata")


def read_table(
    path: Path | str, *, sheet: str | None = None, decimal: str | None = None
) -> pd.DataFrame:
    """The table in a file, indexed by the row numbers that a spreadsheet shows.

    `sheet` names a workbook's sheet, or a data frame in an .rda. `decimal` is "," or ".", for
    columns that could be read either way. A column that is not surely numbers is left as text,
    so that it is refused only if a formula uses it.
    """
    path = Path(path)
    if decimal not in (None, ",", "."):
        raise InputError(f'The decimal mark must be "," or ".", not {decimal!r}.')
    suffix = path.suffix.lower()
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is over {MAX_BYTES // 10**6} MB. Pass fit() a DataFrame instead.")
        content = path.read_bytes()
        if suffix in _R_FILES:
            return _read_r(content, suffix, sheet)
        if suffix in _WORKBOOKS:
            return to_frame(_read_workbook(content, sheet), decimal)
        return to_frame(_read_delimited(content), decimal)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except (InputError, UnicodeError) as error:
        raise InputError(f"Cannot read {path.name}: {error}") from None


def _read_delimited(content: bytes) -> Grid:
    text = decode(content, "it").replace("\0", "")
    head = text[:200_000]
    separator = max("\t;,|", key=lambda candidate: _steadiness(head, candidate))
    lines = io.StringIO(text, newline="")
    rows: list[list[str]] = []
    try:  # strictly, or a stray quote would swallow the rows after it unnoticed
        rows.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise InputError(
            f"row {len(rows) + 1} has a quote that does not close at the end of its cell "
            f"({error}). Remove it, or save the file as .xlsx."
        ) from None
    return Grid(rows, usual_decimal={",": ".", ";": ","}.get(separator, ""))


def _steadiness(head: str, separator: str) -> int:
    """The longest run of lines that the separator cuts into the same number of cells."""
    lines = re.sub(r'"[^"]*"', "x", head).splitlines()[:HEAD_ROWS]
    counts = (line.count(separator) for line in lines if line.strip())
    return max((len(list(run)) for count, run in groupby(counts) if count), default=0)


def _read_workbook(content: bytes, sheet: str | None) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(f"it is not a workbook ({error}). Save it again as .xlsx.") from None
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    tables = [name for name in visible if sheets[name].height > 1 and sheets[name].width > 1]
    chosen = _choose(sheet, list(sheets), tables or visible[:1], "sheet")
    rows = sheets[chosen].to_python(skip_empty_area=False)
    return Grid([[_cell(value) for value in row] for row in rows], is_typed=True)


def _cell(value: object) -> str:
    """As a CSV would have it."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else StoredNumber(value)
    return (
        str(value).upper()
        if isinstance(value, bool)
        else tidy(str(value)).removesuffix(" 00:00:00")
    )


def _read_r(content: bytes, suffix: str, name: str | None) -> pd.DataFrame:
    import rdata

    classes = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        "Date": lambda days, _: pd.to_datetime(_floats(days), unit="D"),
        "POSIXct": lambda seconds, _: pd.to_datetime(_floats(seconds), unit="s", utc=True),
    }
    try:
        with warnings.catch_warnings(action="ignore"):  # of classes with no converter: tbl_df
            parsed = rdata.parser.parse_data(content, extension=suffix.replace("rdata", "rda"))
            found: Any = rdata.conversion.convert(parsed, classes, default_encoding="utf-8")
    except Exception as error:  # rdata has no error class of its own
        raise InputError(
            f"it is not R data that can be read here ({type(error).__name__}). "
            "In R, save the data frame with write.csv()."
        ) from None
    objects = found if isinstance(found, dict) else {"": found}
    frames = {str(key): item for key, item in objects.items() if isinstance(item, pd.DataFrame)}
    if not frames:
        raise InputError("it holds no data frame. In R, save one with saveRDS().")
    return frames[_choose(name, list(frames), list(frames), "data frame")]


def _floats(values: Any) -> Any:
    return np.ma.filled(values.astype(np.float64), np.nan)


def _choose(wanted: str | None, names: list[str], likely: list[str], kind: str) -> str:
    if wanted is None and len(likely) == 1:
        return likely[0]
    if wanted is None or wanted not in names:
        problem = f"more than one {kind}" if wanted is None else f"no {kind} named {wanted}"
        raise InputError(f"it has {problem}. Choose with --sheet: {listing(names, limit=15)}.")
    return wanted
