"""What the text of a cell means: 1234.5, 1.234,5, 1,234.5, R$ 1.000,00, (250,00), NA."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd

from gd.regression.solver import Floats

MISSING = frozenset({"", "NA", "NaN", "nan"})
_LOGICALS = dict.fromkeys(("TRUE", "True", "true", "T", "VERDADEIRO"), True)
_LOGICALS |= dict.fromkeys(("FALSE", "False", "false", "F", "FALSO"), False)


def _numeral(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ]\d{{3}})+(?:[{decimal}]\d*)?"
    plain = rf"(?:\d+(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?"
    amount = rf"(?:{plain}|{grouped})"
    sign, missing = "[-+\u2212]", "|".join(MISSING)
    return re.compile(
        rf"{sign}?{amount}|{sign}? ?R\$ ?{amount}|R\$ ?{sign} ?{amount}"
        rf"|\((?:R\$ ?)?{amount}\)|R\$ ?\({amount}\)|{sign}?(?i:inf|infinity)|{missing}",
        re.ASCII,
    )


_NUMERALS = {".": _numeral(".", ","), ",": _numeral(",", ".")}
_TO_SHAPE = str.maketrans("23456789", "11111111")
_TO_PYTHON = {
    decimal: str.maketrans(f"{decimal}(\u2212", ".--", f"{thousands}R$ )")
    for decimal, thousands in (".,", ",.")
}
# Looser than the numerals, so that 12% and US$ 5 are refused rather than taken for categories.
_NUMBER_LIKE = re.compile(
    r"[-+\u2212( ]*(?:[A-Z]{0,2}[$€£])?[-( ]*[.,]?\d[\d., ]*(?:[eE][+-]?\d+)?[%)-]?"
)


def tidy(text: str) -> str:
    """The text without outer spaces, no-break spaces and split accents, which nobody sees."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ")
    return text.replace("\0", "").strip()


def looks_numeric(cell: str) -> bool:
    """Whether a person would call the cell a number, even if it cannot be read as one."""
    return _NUMBER_LIKE.fullmatch(cell) is not None


def is_numeral(cell: str, decimal: str) -> bool:
    return _NUMERALS[decimal].fullmatch(cell) is not None


def decimal_marks(cells: Sequence[str]) -> str:
    """The decimal marks under which every cell is a number: ".", ",", both or neither."""
    if len(cells) > 100 and not decimal_marks(cells[:100]):  # most text shows itself at once
        return ""
    # Whether a cell is a number depends on its shape alone, and a column has few shapes.
    shapes = set("\0".join(cells).translate(_TO_SHAPE).split("\0"))
    marks = "".join(mark for mark in ".," if all(map(_NUMERALS[mark].fullmatch, shapes)))
    return "," if len(marks) == 2 and any("R$" in shape for shape in shapes) else marks


def first_with_mark(cells: Iterable[str]) -> str:
    """The first cell with a point or a comma, or nothing."""
    return next((cell for cell in cells if "." in cell or "," in cell), "")


def to_numbers(cells: Collection[str], decimal: str) -> Floats:
    """The values of cells that are all numbers under this decimal mark, or missing."""
    plain = "\n".join([*cells, ""]).translate(_TO_PYTHON[decimal]).splitlines()  # in one call
    if not MISSING.isdisjoint(cells):
        plain = ["nan" if cell in MISSING else cell for cell in plain]
    return np.fromiter(map(float, plain), float, len(plain))


class FileMarks:
    """What a file's first rows, its separator and its user say of the decimal mark."""

    def __init__(self, columns: Iterable[Sequence[str]], separator: str, chosen: str | None):
        # Money has a decimal comma even in files whose other numbers have points.
        self.shown = {decimal_marks(c) for c in columns if "R$" not in "".join(c)} & {".", ","}
        self.usual, self.chosen = {",": ".", ";": ","}.get(separator, ""), chosen
        self.sure = chosen or _only(self.shown or {self.usual})

    def of(self, labels: list[str]) -> str:
        """The mark under which a column is numbers. For 1.234, the rest of the file must agree."""
        if len(marks := decimal_marks(labels)) < 2:
            return marks
        if used := {".", ","}.intersection("".join(labels)):
            return self.chosen or _only(self.shown | (used & {self.usual}))
        return "."


def _only(marks: set[str]) -> str:
    return next(iter(marks)) if len(marks) == 1 else ""


def typed(column: pd.Series, marks: FileMarks) -> tuple[pd.Series, list[str]]:
    """A column as numbers or logicals if it can be; else as tidy text, with its labels."""
    if column.dtype != object:
        return column, []
    written = column.tolist()
    repeats = len(set(written[:1000])) < 900  # in a column of case numbers, a set only costs time
    labels = list(set(written)) if repeats else written
    joined = "".join(labels)  # to see in a few calls that nothing needs tidying, as is usual
    if tidy(joined) != joined or "".join(map(str.strip, labels)) != joined:
        column = column.map({label: tidy(label) for label in labels}).astype(object)
        written, labels = column.tolist(), list(map(tidy, labels))
    if mark := marks.of(labels):
        return pd.Series(to_numbers(written, mark), column.index), []
    if all(label in _LOGICALS or label in MISSING for label in labels):
        return column.map(_LOGICALS).astype("boolean"), []
    return column.mask(column.to_numpy() == "NA") if "NA" in labels else column, labels
