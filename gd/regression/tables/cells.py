"""What the text of a cell means: 1234.5, 1.234,5, 1,234.5, R$ 1.000,00, (250,00), NA."""

import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from gd.regression.solver import Floats

Readings = dict[str, str]
MISSING = frozenset({"", "NA", "NaN", "nan"})
# Before 3.1, pandas' default parser rounds long numbers wrongly.
EXACT: dict[str, Any] = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}
_MOST_LABELS = 10_000  # more are no categories of a model, and are left as they are written
_LOGICALS = dict.fromkeys(("TRUE", "True", "true", "T", "VERDADEIRO"), True)
_LOGICALS |= dict.fromkeys(("FALSE", "False", "false", "F", "FALSO"), False)


def _numeral(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ]\d{{3}})+(?:[{decimal}]\d*)?"
    plain = rf"(?:\d+(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?"
    amount = rf"(?:{plain}|{grouped})"
    sign, missing = "[-+\u2212]", "|".join(MISSING)
    return re.compile(
        rf"{sign}?{amount}|{sign}? ?R\$ *{amount}|R\$ *{sign} ?{amount}"
        rf"|\((?:R\$ *)?{amount}\)|R\$ *\({amount}\)|{sign}?(?i:inf|infinity)|{missing}",
        re.ASCII,
    )


_NUMERALS = {".": _numeral(".", ","), ",": _numeral(",", ".")}
_TO_SHAPE = str.maketrans("23456789", "11111111")
_TO_PYTHON = {
    decimal: str.maketrans(f"{decimal}(\u2212\0", ".--\n", f"{thousands}R$) \t\r\n\xa0\u202f")
    for decimal, thousands in (".,", ",.")
}
# Looser than the numerals, so that 12% and US$ 5 are refused rather than taken for categories.
_NUMBER_LIKE = re.compile(
    r"[-+\u2212( ]*+(?:[A-Z]{0,2}[$€£])?[-( ]*[.,]?\d[\d., ]*(?:[eE][+-]?\d+)?[%)-]?"
)


def tidy(text: str) -> str:
    """The text without outer spaces, no-break spaces and split accents, which nobody sees."""
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ")
    return text.replace("\0", "").strip()


def looks_numeric(cell: str) -> bool:
    """Whether a person would call the cell a number, even if it cannot be read as one."""
    return _NUMBER_LIKE.fullmatch(cell) is not None


def decimal_marks(cells: Sequence[str]) -> str:
    """The decimal marks under which every cell is a number: ".", ",", both or neither."""
    # Whether a cell is a number depends on its shape alone, and a column has few shapes.
    shapes = [*map(tidy, set("\0".join(cells).translate(_TO_SHAPE).split("\0")))]
    marks = "".join(mark for mark in ".," if all(map(_NUMERALS[mark].fullmatch, shapes)))
    return "," if len(marks) == 2 and any("R$" in shape for shape in shapes) else marks


def readings(columns: Iterable[Sequence[str]], separator: str, chosen: str | None) -> Readings:
    """The decimal mark under which a file's 1.234 is read, and its 1,234; none where in doubt.

    The user's choice decides, or else the columns that can be read only one way. A separator counts
    only for its usual mark: 1,234 between semicolons is a decimal, but 1.234 may be either.
    """
    if chosen:
        return dict.fromkeys(".,", chosen)
    # Money has a decimal comma even in files whose other numbers have points.
    shown = {decimal_marks(c) for c in columns if "R$" not in "".join(c)} & {".", ","}
    usual = {",": {"."}, ";": {","}}.get(separator, set())
    hints = {mark: shown | (usual & {mark}) for mark in ".,"}
    return {mark: found.pop() for mark, found in hints.items() if len(found) == 1}


def numbers(cells: Sequence[str], readings: Readings) -> Floats | None:
    """The values of cells that are all numbers or missing, if their decimal mark is clear."""
    mark = decimal_marks(cells)
    if len(mark) == 2:
        used = re.search("[.,]", "".join(cells))
        mark = readings.get(used[0], "") if used else "."
    if not mark:
        return None
    plain = io.BytesIO("\0".join(["x", *cells, ""]).translate(_TO_PYTHON[mark]).encode())
    return np.asarray(pd.read_csv(plain, dtype=float, skip_blank_lines=False, **EXACT)["x"])


def distinct(column: pd.Series) -> pd.Series:
    """A text column's labels; or all its cells, if they are as various as case numbers."""
    is_various = column.head(2 * _MOST_LABELS).nunique() > _MOST_LABELS
    return column if is_various else pd.Series(column.unique(), dtype=column.dtype)


def typed(column: pd.Series, labels: pd.Series, readings: Readings) -> pd.Series:
    """A text column as numbers or logicals if it can be, or else with tidy labels."""
    ends = _listed(labels.head(100)) + _listed(labels.tail(100))  # most text shows itself at once
    if decimal_marks(ends) and (values := numbers(_listed(column), readings)) is not None:
        return pd.Series(values, column.index)
    if len(labels) > _MOST_LABELS:
        return column
    tidied = {label: tidy(label) for label in _listed(labels)}
    if set(tidied.values()) <= _LOGICALS.keys() | MISSING:
        return column.map({x: _LOGICALS.get(tidied[x]) for x in tidied}).astype("boolean")
    if [*tidied] != [*tidied.values()]:
        return column.map({label: text for label, text in tidied.items() if text != "NA"})
    return column


def _listed(text: pd.Series) -> list[str]:
    return list(text.to_numpy(object, na_value=""))
