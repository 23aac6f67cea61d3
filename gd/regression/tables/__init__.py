"""Read a data file into a DataFrame: delimited text, a workbook, or R's own formats."""

from pathlib import Path

import numpy as np
import pandas as pd

from gd.errors import InputError
from gd.files import encoding_of
from gd.regression.tables.delimited import read_delimited

MAX_BYTES = 200_000_000
R_SUFFIXES = (".rds", ".rda", ".rdata")
_WORKBOOK_STARTS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")


def read_table(
    path: Path | str, *, sheet: str | None = None, decimal: str | None = None
) -> pd.DataFrame:
    """The table in a file, indexed by the row numbers that a spreadsheet shows.

    `sheet` names a workbook's sheet, or a data frame in an .rda. `decimal` is "," or ".", for
    columns that could be read either way. A doubtful column is refused only if a formula uses it.
    """
    path = Path(path)
    if decimal not in (None, ",", "."):
        raise InputError(f'The decimal mark must be "," or ".", not {decimal!r}.')
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is over {MAX_BYTES // 10**6} MB. Pass fit() a DataFrame instead.")
        if path.suffix.lower() in R_SUFFIXES:
            from gd.regression.tables.r_data import read_r_data

            return read_r_data(path, sheet)
        with path.open("rb") as file:
            start = file.read(4)
        # Many a court's system writes text or a web page, and names it .xls.
        if start in _WORKBOOK_STARTS or path.suffix.lower() in (".xlsx", ".ods"):
            from gd.regression.tables.workbook import sheet_as_text

            # In a workbook, an empty cell is missing even among words.
            return read_delimited(sheet_as_text(path, sheet), decimal).replace("", np.nan)
        with path.open(encoding=_encoding(path)) as text:
            return read_delimited(text, decimal)
    except UnicodeError:
        raise InputError(f"{path.name} mixes encodings. Save it again as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except InputError as error:
        raise InputError(f"Cannot read {path.name}: {error}") from None


def _encoding(path: Path) -> str:
    """The encoding of the first lines that are not ASCII; decoding all would double the time."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(2**16) + file.readline(), b"")
        sample = next((block for block in blocks if not block.isascii()), b"")
    return encoding_of(sample + b"\0" if len(sample) % 2 else sample, "it")  # UTF-16 needs pairs
