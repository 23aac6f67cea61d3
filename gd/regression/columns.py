"""A DataFrame's columns as R's vectors: numbers, logicals, text and factors."""

import difflib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gd.errors import InputError
from gd.r.collation import dictionary_key
from gd.r.numerals import format_number
from gd.regression import numerals
from gd.regression.syntax import name_node, quote
from gd.text import simplified

Floats = NDArray[np.float64]
Kind = Literal["number", "logical", "text", "factor", "ordered"]


@dataclass(frozen=True)
class Vector:
    """`values` holds the numbers, or each row's position in `levels`; NaN is R's NA.

    `doubt` is the error for using it as it stands: the text is nearly, but not surely, numbers.
    """

    values: Floats
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    doubt: str = ""

    def trusted(self) -> "Vector":
        if self.doubt:
            raise InputError(self.doubt)
        return self

    def lookup(self, per_level: Sequence[float] | Floats) -> Floats:
        """Each row's entry in a table whose last axis has one entry for each level."""
        table = np.insert(np.asarray(per_level, np.float64), len(self.levels), np.nan, axis=-1)
        codes = np.nan_to_num(self.values, nan=len(self.levels)).astype(np.intp)
        return table.take(codes, axis=-1)

    def with_levels(self, levels: Sequence[str]) -> "Vector":
        """The same rows coded by other levels; a row whose level is not among them is NA."""
        position = {level: code for code, level in enumerate(levels)}
        codes = self.lookup([position.get(level, np.nan) for level in self.levels])
        return replace(self, values=codes, levels=tuple(levels))

    def without_unused_levels(self) -> "Vector":
        used = np.unique(self.values[~np.isnan(self.values)])
        return self.with_levels(list(dict.fromkeys(self.levels[int(code)] for code in used)))

    def as_factor(self) -> "Vector":
        if self.kind == "number":
            codes, numbers = pd.factorize(self.values, sort=True)
            # read.csv makes such a column integers, which R prints as 100000 and not as 1e+05.
            is_integer = all(x.is_integer() and abs(x) < 2**31 for x in numbers)
            labels = tuple(str(int(x)) if is_integer else format_number(x) for x in numbers)
            return Vector(_with_na(codes), "factor", labels).without_unused_levels()
        return Vector(self.values, "ordered" if self.kind == "ordered" else "factor", self.levels)


def logical(values: Floats) -> Vector:
    return Vector(values, "logical", ("FALSE", "TRUE"))


def tidy(text: str) -> str:
    """Without what differs unseen between files: outer and no-break spaces, split accents."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ").strip()


class Columns:
    """A frame's columns by name, each converted on first use."""

    def __init__(self, frame: pd.DataFrame) -> None:
        if not isinstance(frame, pd.DataFrame):
            raise InputError(f"The data must be a pandas DataFrame, not {type(frame).__name__}.")
        self.frame = frame.copy(deep=False)  # enough to be safe from the caller's later edits
        self.names = [unicodedata.normalize("NFC", str(name)) for name in frame.columns]
        self._vectors: dict[str, Vector] = {}

    def __getitem__(self, name: str) -> Vector:
        if name not in self._vectors:
            if name not in self.names:
                raise InputError(f"There is no column {name_node(name).text}. {self._hint(name)}")
            if self.names.count(name) > 1:
                raise InputError(f"More than one column is named {name}; rename one of them.")
            self._vectors[name] = _vector(self.frame.iloc[:, self.names.index(name)], name)
        return self._vectors[name]

    def _hint(self, name: str) -> str:
        spelling = {simplified(column): name_node(column).text for column in self.names}
        if close := difflib.get_close_matches(simplified(name), spelling, n=1):
            return f"Did you mean {spelling[close[0]]}?"
        return f"The columns are: {listing(list(spelling.values()), limit=15)}."


def listing(items: Sequence[str], limit: int = 5) -> str:
    rest = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + rest


def _with_na(codes: NDArray[np.integer]) -> Floats:
    return np.where(codes < 0, np.nan, codes)


def _vector(column: pd.Series, name: str) -> Vector:
    if isinstance(column.dtype, pd.CategoricalDtype):
        levels = tuple(_label(level) for level in column.cat.categories)
        codes = _with_na(column.cat.codes.to_numpy())
        return Vector(codes, "ordered" if column.cat.ordered else "factor", levels)
    content = pd.api.types.infer_dtype(column)
    if content in ("floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"):
        is_plain = column.dtype == np.float64  # used in place, with no copy
        values = column.to_numpy() if is_plain else column.to_numpy(np.float64, na_value=np.nan)
        return logical(values) if content == "boolean" else Vector(np.ascontiguousarray(values))
    if content in ("datetime64", "datetime", "date"):
        # R counts a Date in days since 1970, and a time with a zone (POSIXct) in seconds.
        unit = "s" if isinstance(column.dtype, pd.DatetimeTZDtype) else "D"
        return _duration(pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC"), unit)
    if content in ("timedelta64", "timedelta"):
        return _duration(pd.to_timedelta(column), "D")
    if content not in ("string", "mixed", "mixed-integer"):
        raise InputError(f"Column {name} holds {content} values; make them numbers or text.")
    return _text(column if content == "string" else column.map(_label, na_action="ignore"), name)


def _duration(column: pd.Series, unit: str) -> Vector:
    return Vector(np.asarray(column.to_numpy() / np.array(1, f"timedelta64[{unit}]")))


def _label(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    return format_number(value) if isinstance(value, float) else str(value)


def _text(column: pd.Series, name: str) -> Vector:
    """Text stays text, as in R, unless it is written as only a quantity would be: 1,5 or R$ 20."""
    codes, distinct = pd.factorize(column)
    text = Vector(_with_na(codes), "text", tuple(unicodedata.normalize("NFC", s) for s in distinct))
    cells = [tidy(level) for level in text.levels]
    marks = numerals.decimal_marks(cells)
    is_code = all((cell.isascii() and cell.isdigit()) or cell in numerals.MISSING for cell in cells)
    is_unclear = len(marks) == 2 and numerals.first_with_mark(cells)
    if marks and not is_code and not is_unclear:
        return Vector(text.lookup(numerals.to_numbers(cells, marks[0])))
    doubt = "" if is_code else _doubt(cells, codes, column.index, name_node(name).text)
    return replace(text, doubt=doubt).with_levels(sorted(set(text.levels), key=dictionary_key))


def _doubt(cells: list[str], codes: NDArray[np.intp], rows: pd.Index, name: str) -> str:
    """Why mostly numeric text is not a column of numbers; nothing for ordinary text."""
    filled = np.array([cell not in numerals.MISSING for cell in cells])
    numeric = np.array([numerals.looks_numeric(cell) for cell in cells])
    counts = np.bincount(codes[codes >= 0])
    if 2 * numeric.sum() < filled.sum() and 2 * counts[numeric].sum() < counts[filled].sum():
        return ""

    def place(cell: str) -> str:
        return f"row {rows[int(np.argmax(codes == cells.index(cell)))]} has {quote(cell[:40])}"

    strays = [[cell for cell in cells if not numerals.is_numeral(cell, mark)] for mark in ",."]
    if not any(strays):
        return (
            f"In column {name}, {place(numerals.first_with_mark(cells) or '')}, where the mark "
            "could set off decimals or thousands. Say which is the decimal mark: "
            '--decimal , or --decimal . (in Python, read the file with decimal=",").'
        )
    return (
        f"Column {name} is mostly numbers, but {place(min(strays, key=len)[0])}, which does not "
        f"read as one of them. Correct or empty that cell, or write factor({name}) for categories."
    )
