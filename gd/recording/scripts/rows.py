"""A table's rows and cells, whether it is typed or a file's text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from gd.r.numerals import format_number
from gd.recording.inputs.draws import FIRST_DAY, LAST_DAY
from gd.recording.inputs.slots import day_of, day_text
from gd.text import simplified
from gd.values.value import Value

MISSING = (None, "", "NA")
FEW_LEVELS = 6  # a column with no more is a category, and a sample has each of its levels
NUMBER = re.compile(r"-?\d+([.,]\d+)?([eE][-+]?\d+)?")
AMOUNT = re.compile(r"((?:^-)?\d+(?:[.,]\d+)*)")  # as in R$ 1.200,50 or 350 g


def with_rows(table: Value, rows: Sequence[int]) -> Value:
    """The table with just these rows, in this order."""
    return table.replace(
        column.replace(column.items[row] for row in rows) for column in table.items
    )


def with_column(table: Value, at: int, items: Iterable[Any]) -> Value:
    columns = list(table.items)
    columns[at] = columns[at].replace(items)
    return table.replace(columns)


def groups_of(table: Value, at: int) -> dict[Any, list[int]]:
    """The rows that have each cell of a column."""
    groups = defaultdict(list)
    for row, cell in enumerate(table.items[at].items):
        groups[cell].append(row)
    return groups


def named_columns(table: Value, words: Iterable[str]) -> list[int]:
    """The columns that some words name, however R has tidied their names."""
    known = {*map(simplified, words)} - {""}
    known |= {word.removeprefix("x") for word in known}  # as in X2020
    return [at for at, name in enumerate(table.names or ()) if simplified(name) in known]


def number_in(cell: Any) -> float | None:
    if isinstance(cell, str):
        return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else None
    return None if cell is None or isinstance(cell, bool) or cell != cell else float(cell)


def cell_for(number: float, column: Value) -> Any:
    """A number as this column would hold it."""
    if column.type != "character":
        return int(number) if column.type == "integer" else number
    text = f"{number:.0f}" if number.is_integer() else format_number(number)
    return text.replace(".", ",") if any("," in (cell or "") for cell in column.items) else text


def gap_in(table: Value, at: int) -> str:
    """How a file would spell a missing cell of a column. To read.csv, a blank text is no NA."""
    cells = set(table.items[at].items)
    numeric = all(number_in(cell) is not None for cell in cells.difference(MISSING))
    spelled = any("NA" in column.items for column in table.items)
    return "" if "" in cells or (numeric and not spelled and len(table) > 1) else "NA"


def decimal_mark(column: Value) -> str:
    texts = (cell for cell in column.items[:1000] if isinstance(cell, str))
    return "," if any(re.search(r",(\d\d?|\d{4,})(?!\d)", cell) for cell in texts) else "."


def shifted(cell: Any, steps: int, decimal: str) -> Any:
    """A cell whose date or lone number has moved by units of its last digit; else None."""
    if isinstance(cell, str) and (day := day_of(cell)):
        moved = day + steps / 60 ** cell.count(":") / (24 if ":" in cell else 1)
        return day_text(moved, cell) if FIRST_DAY < moved < LAST_DAY else None
    if not isinstance(cell, str):
        text = None if number_in(cell) is None else shifted(f"{cell:.15g}", steps, ".")
        return text and type(cell)(text)
    parts, thousands = AMOUNT.split(cell), "." if decimal == "," else ","
    if len(parts) != 3 or parts[1].count(decimal) > 1:
        return None
    before, digits, after = parts
    number = Decimal(digits.replace(thousands, "").replace(decimal, "."))
    number += Decimal(steps).scaleb(int(number.as_tuple().exponent))
    if number < 0 and (before or after):
        return None
    text = format(number, ",f" if thousands in digits else "f")
    return before + text.translate(str.maketrans(".,", decimal + thousands)) + after
