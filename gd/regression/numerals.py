"""Numbers written as text: 1234.5, 1.234,5, 1,234.5, R$ 1.000,00, (250,00)."""

import re
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

MISSING = frozenset({"", "NA", "NaN", "nan"})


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


def looks_numeric(cell: str) -> bool:
    return _NUMBER_LIKE.fullmatch(cell) is not None


def is_numeral(cell: str, decimal: str) -> bool:
    return _NUMERALS[decimal].fullmatch(cell) is not None


def decimal_marks(cells: Collection[str]) -> str:
    """The decimal marks under which every cell is a number: ".", ",", both or neither."""
    # Whether a cell is a number depends on its shape alone, and a column has few shapes.
    shapes = set("\0".join(cells).translate(_TO_SHAPE).split("\0"))
    marks = "".join(mark for mark in ".," if all(map(_NUMERALS[mark].fullmatch, shapes)))
    if len(marks) == 2 and any("R$" in shape for shape in shapes):
        return ","
    return marks


def first_with_mark(cells: Collection[str]) -> str | None:
    """Where both marks fit, the first cell whose value depends on the choice."""
    return next((cell for cell in cells if "." in cell or "," in cell), None)


def to_numbers(cells: Collection[str], decimal: str) -> NDArray[np.float64]:
    plain = "\n".join([*cells, ""]).translate(_TO_PYTHON[decimal]).splitlines()  # in one call
    if not MISSING.isdisjoint(plain):
        plain = ["nan" if cell in MISSING else cell for cell in plain]
    return np.fromiter(map(float, plain), float, len(plain))
