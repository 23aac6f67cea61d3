"""Put a case's data in place of the lesson's, wherever a script spells it out as a list."""

import ast
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from gd.values.value import Value

DISTINCTIVE = 3  # values; typed data with fewer is known only by its name
GAP = re.compile(r"\w+\.(nan|NaN|NA)|float\('(?i:nan)'\)")
Literal = ast.List | ast.Tuple
Found = list[tuple[Literal, tuple[Any, ...]]]


def literals(statements: Iterable[ast.AST]) -> Iterator[tuple[Literal, tuple[Any, ...]]]:
    """Each list or tuple of constants, with its items."""
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, Literal) and len(node.elts) >= DISTINCTIVE:
            with suppress(ValueError, TypeError):
                yield node, tuple(map(constant, node.elts))


def constant(node: ast.expr) -> Any:
    """The value of a literal, in which a library's NaN counts as one."""
    is_gap = isinstance(node, ast.Attribute | ast.Call) and GAP.fullmatch(ast.unparse(node))
    return math.nan if is_gap else ast.literal_eval(node)


def retype(found: Found, usual: Value, new: Value) -> bool:
    """Rewrite the lists that hold a vector, or the columns or the rows of something wider."""
    if usual.dim:
        ways = ((_lines(usual, way), _lines(new, way)) for way in ("columns", "rows"))
        return any(len(old) == len(lines) and _retype(found, old, lines) for old, lines in ways)
    old, columns = (usual.items, new.items) if usual.type == "frame" else ([usual], [new])
    return _retype(found, old, columns)


def _lines(matrix: Value, way: str) -> list[Value]:
    tall, items = matrix.height, matrix.items
    if way == "rows":
        return [Value(matrix.type, items[row::tall]) for row in range(tall)]
    return [Value(matrix.type, items[at : at + tall]) for at in range(0, len(items), tall or 1)]


def _retype(found: Found, old: Sequence[Value], columns: Sequence[Value]) -> bool:
    """Rewrite the lists that hold each of some vectors, if all are there."""
    places = [[(n, items) for n, items in found if holds(items, column)] for column in old]
    if not all(places) or len({column.items for column in old}) < len(old):
        return False
    for column, lists in zip(columns, places, strict=True):
        for node, items in lists:
            cells = (ast.Constant(as_written(cell, items)) for cell in column.items)
            node.elts = [ast.copy_location(cell, node) for cell in cells]
    return True


def holds(items: tuple[Any, ...], column: Value) -> bool:
    """Whether some items are a column's, with NaN or None for NA."""
    return tuple(None if item != item else item for item in items) == column.items


def as_written(cell: Any, items: tuple[Any, ...]) -> Any:
    """A cell as the script would write it, judging by its own `items`."""
    if cell is None:
        return None if None in items or isinstance(items[0], str | bool) else math.nan
    whole = isinstance(cell, float) and cell.is_integer() and all(type(i) is int for i in items)
    return int(cell) if whole else cell
