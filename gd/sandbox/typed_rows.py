"""Put a case's table in place of the lesson's, where a script spells it out row by row."""

import ast
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

from gd.sandbox.literals import DISTINCTIVE, Literal, as_written, constant, holds
from gd.values.value import Value

SEPARATORS = (",", ";", "\t", None)  # the last is any run of blanks
Cells = Sequence[Sequence[Any]]  # by row


def retype_rows(statements: Iterable[ast.AST], usual: Value, new: Value) -> bool:
    """Rewrite each list or dict of rows, or text with a row on each line, that holds a table."""
    if usual.type != "frame" or usual.height < DISTINCTIVE:
        return False
    found = False
    for node in [node for statement in statements for node in ast.walk(statement)]:
        if isinstance(node, Literal) and len(node.elts) == usual.height:
            found |= _retype_list(node, usual, new)
        elif isinstance(node, ast.Dict) and len(node.keys) == usual.height:
            found |= _retype_dict(node, usual, new)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            found |= any(_retype_text(node, separator, usual, new) for separator in SEPARATORS)
    return found


def _rewritten(cells: Cells, usual: Value, new: Value) -> Cells | None:
    """The new rows, laid out as the script's; None unless those hold all the usual columns."""
    if len(set(map(len, cells))) != 1:
        return None
    columns, unplaced = [], set(range(len(usual)))
    for own in zip(*cells, strict=True):
        places = [at for at, column in enumerate(usual.items) if holds(own, column)]
        if places:
            at = min(unplaced.intersection(places) or places)
            columns.append([as_written(cell, own) for cell in new.items[at].items])
            unplaced.discard(at)
        elif len(set(own)) == 1:  # such as a key of each row's dict
            columns.append([own[0]] * new.height)
        else:
            return None
    return None if unplaced else list(zip(*columns, strict=True))


def _retype_list(node: Literal, usual: Value, new: Value) -> bool:
    rows = _rewritten([list(map(constant, _leaves(row))) for row in node.elts], usual, new)
    if rows is not None:
        node.elts = [_filled(deepcopy(node.elts[0]), row) for row in rows]
    return rows is not None


def _retype_dict(node: ast.Dict, usual: Value, new: Value) -> bool:
    pairs: Any = zip(node.keys, node.values, strict=True)
    entries: Any = ast.List([ast.Tuple([*pair]) for pair in pairs])
    if None in node.keys or not _retype_list(entries, usual, new):
        return False
    keys = [entry.elts[0] for entry in entries.elts]
    if len(set(map(ast.dump, keys))) < len(keys):  # a dict would lose a row
        return False
    node.keys, node.values = keys, [entry.elts[1] for entry in entries.elts]
    return True


def _leaves(node: ast.AST) -> Iterator[ast.expr]:
    """The lone constants in some code."""
    with suppress(ValueError, TypeError):
        if isinstance(node, ast.expr) and isinstance(constant(node), str | int | float | None):
            yield node
            return
    for child in ast.iter_child_nodes(node):
        yield from _leaves(child)


def _filled(template: ast.expr, cells: Sequence[Any]) -> ast.expr:
    new = dict(zip(_leaves(template), cells, strict=True))

    class Filler(ast.NodeTransformer):
        def visit(self, node: Any) -> Any:
            if node in new:
                return ast.copy_location(ast.Constant(new[node]), node)
            return self.generic_visit(node)

    return Filler().visit(template)  # type: ignore[no-any-return]


def _retype_text(node: ast.Constant, separator: str | None, usual: Value, new: Value) -> bool:
    lines = str(node.value).rstrip().split("\n")
    if len(lines) < usual.height:
        return False
    head, body = lines[: -usual.height], lines[-usual.height :]
    rows = _rewritten([list(map(_read, line.split(separator))) for line in body], usual, new)
    if rows is not None:
        decimal = "," if separator != "," and "," in "".join(body) else "."
        texts = ([_written(cell, decimal) for cell in row] for row in rows)
        node.value = "\n".join([*head, *map((separator or " ").join, texts), ""])
    return rows is not None


def _read(cell: str) -> Any:
    text = cell.strip().strip('"')
    for number in (int, float):
        with suppress(ValueError):
            return number(text.replace(",", "."))
    return math.nan if text in ("", "NA") else text


def _written(cell: Any, decimal: str) -> str:
    if cell is None or cell != cell:
        return "NA"
    return cell if isinstance(cell, str) else str(cell).replace(".", decimal)
