"""CSV that a spreadsheet opens rightly in the user's locale, and in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from gd.reports.wording import system_locale
from gd.text import printable

LONGEST_CELL = 30_000  # Excel's limit is 32,767


def spreadsheet(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """Excel expects semicolons where the decimal mark is a comma."""
    comma = _decimal_mark() == ","

    def cell(value: str | float | None) -> str:
        if isinstance(value, str):
            return _inert(printable(value)[:LONGEST_CELL])
        return number(value, comma=comma)

    return csv_bytes((list(map(cell, row)) for row in rows), ";" if comma else ",")


def csv_bytes(rows: Iterable[Sequence[str]], separator: str = ",") -> bytes:
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the BOM


def number(value: float | None, *, comma: bool) -> str:
    text = "" if value is None else f"{round(value, 4):.12g}"
    return text.replace(".", ",") if comma else text


def _inert(cell: str) -> str:
    """No formula starts the cell, nor would if a spreadsheet split it at another separator."""
    return re.sub(r"(^\s*(?=[=+\-@])|[,;\t\n](?=[=+\-@]))", r"\1'", cell)


def _decimal_mark() -> str:
    from babel import UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    with suppress(ValueError, UnknownLocaleError):
        return get_decimal_symbol(system_locale("LC_NUMERIC"))
    return "."
