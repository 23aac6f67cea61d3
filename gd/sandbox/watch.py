"""Note the values that running code computes, expression by expression."""

import ast
import datetime as dt
import math
import traceback
from collections.abc import Iterable, Mapping, MappingView, Sequence, Set
from contextlib import suppress
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from gd.sandbox.editing_protocol import Item, Seen, Watched
from gd.suites.steps import MOST_ITEMS

HOOK = "_gd_seen"
MOST_COLUMNS = 30
LONGEST_TEXT = 200
KINDS: dict[str, Any] = {
    "frame": pd.DataFrame,
    "series": pd.Series,
    "array": np.ndarray | pd.api.extensions.ExtensionArray,
    "text": str,
    "truth": bool | np.bool_,
    "number": Real,
    "date": dt.date | np.datetime64,
    "list": Sequence | Set | MappingView,
    "dict": Mapping,
    "nothing": type(None),
    "iterator": zip | map | filter | enumerate,
}
NUMBERS = (float, int, np.bool_, Real)  # the abstract class last, as it is slow to test for
PRICES = {"frame": 3e-4, "series": 8e-5, "array": 1.5e-6, "date": 1e-6}
USUAL_PRICE = 1e-7
WATCHED = (
    ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp, ast.UnaryOp, ast.BoolOp,
    ast.Compare, ast.IfExp, ast.ListComp, ast.SetComp, ast.DictComp, ast.JoinedStr,
)  # fmt: skip


class Watcher:
    """Code that it has `prepared` runs with the watcher as its global HOOK."""

    def __init__(self, most_items: int = MOST_ITEMS) -> None:
        self.watched, self._most_items = Watched(), most_items
        self._sites: list[Seen] = []
        self._visits: dict[int, int] = {}

    def prepared(self, tree: ast.Module, where: str) -> ast.Module:
        return ast.fix_missing_locations(_Hooks(self._sites, where).visit(tree))  # type: ignore[no-any-return]

    def restart(self) -> None:
        self.watched, self._visits = Watched(), {}

    def report(self) -> Watched:
        sites = ((self._sites[index], visits) for index, visits in self._visits.items())
        computed = [(site.kind, n) for site, n in sites if not site.text.isidentifier()]
        self.watched.work = sum(PRICES.get(kind, USUAL_PRICE) * n for kind, n in computed)
        return self.watched

    def stopped_by(self, error: BaseException) -> None:
        """Note the innermost watched line that an error passed through."""
        files = {site.where for site in self._sites}
        for frame, line in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_filename in files:
                self.watched.stopped = frame.f_code.co_filename, line

    def __call__(self, index: int, value: Any) -> Any:
        visits = self._visits[index] = self._visits.get(index, 0) + 1
        if visits > MOST_ITEMS:
            return value
        site = self._sites[index]
        if visits == 1:
            site.kind = next((k for k, kind in KINDS.items() if isinstance(value, kind)), "other")
            site.columns = {}
            self.watched.seen.append(site)
        # Reading a variable computes nothing, but shows a list that `append` has built.
        if not site.is_reading or (visits == 1 and site.kind == "list"):
            with suppress(Exception):  # whatever it is, the code must go on as it would
                for name, items in islice(_columns(value), MOST_COLUMNS):
                    column = site.columns.setdefault(name, [])
                    column += map(_item, islice(items, self._most_items - len(column)))
        return value


def _columns(value: Any) -> Iterable[tuple[str, Iterable[Any]]]:
    if isinstance(value, float | int):  # most are, and the other tests are slow
        yield "", [value]
    elif isinstance(value, pd.DataFrame | pd.Series):
        index = value.index
        if not isinstance(index, pd.RangeIndex):
            yield from ((str(n), index.get_level_values(i)) for i, n in enumerate(index.names))
        named = value.items() if isinstance(value, pd.DataFrame) else [("", value)]
        yield from ((str(name), column.array) for name, column in named)
    elif isinstance(value, Mapping):
        yield from (("", value.values()), ("keys", value))
    elif isinstance(value, np.ndarray):
        yield "", value.ravel(order="F")
    elif isinstance(
        value, list | tuple | range | set | pd.Index | pd.api.extensions.ExtensionArray
    ):
        yield "", value
    elif np.isscalar(value) or isinstance(value, dt.date):
        yield "", [value]


def _item(item: Any) -> Item:
    if isinstance(item, NUMBERS):
        number = float(item)
        return number if math.isfinite(number) else None if math.isnan(number) else str(number)
    if item is None or item is pd.NA or item is pd.NaT:
        return None
    if isinstance(item, KINDS["date"]):
        return str(item)[: len("2000-01-01")]
    return item[:LONGEST_TEXT] if isinstance(item, str) else type(item).__name__


class _Hooks(ast.NodeTransformer):
    """Passes each expression through HOOK, and each variable after a statement sets it."""

    def __init__(self, sites: list[Seen], where: str) -> None:
        self.sites, self.where = sites, where

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern | ast.arguments):  # neither may hold a call
            return node
        if isinstance(node, ast.stmt):
            names = _variables_set(node)
            after = [ast.Expr(self._hook(ast.Name(n, ast.Load()), n, node, True)) for n in names]
            return [self.generic_visit(node), *(ast.copy_location(new, node) for new in after)]
        if isinstance(node, WATCHED) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            text = ast.unparse(node)
            return self._hook(self.generic_visit(node), text, node, False)
        return self.generic_visit(node)

    def _hook(self, value: Any, text: str, place: Any, assigned: bool) -> ast.Call:
        # In a chain of methods, each stands on the line of its name.
        method = getattr(place, "func", None) or getattr(place, "value", None)
        chained = isinstance(place, ast.Call | ast.Subscript) and method
        line = method.end_lineno if method and chained else place.lineno
        self.sites.append(Seen(self.where, line, text, assigned))
        call = ast.Call(ast.Name(HOOK, ast.Load()), [ast.Constant(len(self.sites) - 1), value], [])
        return ast.copy_location(call, place)


def _variables_set(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.Assign):
        targets = list(statement.targets)
    elif isinstance(statement, ast.AugAssign | ast.AnnAssign) and statement.value:
        targets = [statement.target]
    else:
        return []
    names = []
    while targets:
        match targets.pop(0):
            case ast.Name(name):
                names.append(name)
            case ast.Tuple(parts) | ast.List(parts):
                targets += parts
            case ast.Subscript(owner) | ast.Attribute(owner):
                targets.append(owner)
    return names
