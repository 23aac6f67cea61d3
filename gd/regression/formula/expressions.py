"""Evaluate a formula's variables as R does. Only the functions listed here can be called."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from gd.errors import InputError
from gd.r.collation import dictionary_key
from gd.regression.formula.columns import Columns
from gd.regression.formula.syntax import Node
from gd.regression.formula.vectors import Vector, logical
from gd.regression.solver import Floats
from gd.regression.tables import cells
from gd.regression.wording import listing, quote

_LAST_LIKELY_DAY = 36_525  # the year 2070, but 2000 to a spreadsheet, which counts from 1900


class _Misuse(Exception):
    """Raised by a function; `evaluate` adds the expression that called it."""


def evaluate(node: Node, columns: Columns) -> Vector:
    """The value of an expression, with one row for each of the frame's, or one for a constant."""
    match node.kind:
        case "name":
            return columns[node.head]
        case "number":
            return Vector(np.array([float(node.head)]))
        case "logical":
            return logical(np.array([float(node.head == "TRUE")]))
        case "text":
            return Vector(np.zeros(1), "text", (node.head,))
    try:
        if node.head == "%in%":
            return _is_in(evaluate(node.args[0], columns), node.args[1], columns)
        function = (_FUNCTIONS if node.kind == "call" else _OPERATORS).get(node.head)
        if function is None:
            raise _Misuse(f"a formula cannot use {node.head} here. It has {', '.join(_FUNCTIONS)}")
        given = [
            (key, evaluate(arg, columns)) for key, arg in zip(node.keywords, node.args, strict=True)
        ]
        args = [value for key, value in given if not key]
        named = {key: value for key, value in given if key}
        try:
            inspect.signature(function).bind(*args, **named)
        except TypeError as error:
            raise _Misuse(str(error)) from None
        with np.errstate(all="ignore"):
            return function(*args, **named)
    except _Misuse as misuse:
        raise InputError(f"In {node.text}: {misuse}.") from None


def _numbers(x: Vector) -> Floats:
    if not x.trusted().is_numeric:
        raise _Misuse(
            f"a number is needed, but got text ({listing(map(quote, x.levels), limit=3)}). "
            "Compare it with ==, or convert it with as.numeric() or as.Date()"
        )
    return x.values


def _constant_text(x: Vector) -> str:
    if len(x.values) != 1 or np.isnan(x.values[0]):
        raise _Misuse('the second argument must be one value in quotes, such as "sim"')
    factor = x.as_factor()
    return factor.levels[int(factor.values[0])]


def _unary(function: Callable[[Floats], Floats]) -> Callable[[Vector], Vector]:
    return lambda x: Vector(function(_numbers(x)))


def _arithmetic(function: np.ufunc, x: Vector, y: Vector | None = None) -> Vector:
    operands = (0.0, _numbers(x)) if y is None else (_numbers(x), _numbers(y))
    return Vector(function(*operands))


def _compare(test: np.ufunc, x: Vector, y: Vector) -> Vector:
    kinds = {x.kind, y.kind}
    if kinds <= {"number", "logical"}:
        left, right = x.values, y.values
    else:
        if "number" in kinds:
            x, y = x.trusted(), y.trusted()
        if test not in (np.equal, np.not_equal) and not kinds <= {"text", "ordered"}:
            raise _Misuse("only numbers with numbers, or text with text, can be put in order")
        x, y = x.as_factor(), y.as_factor()
        levels = sorted({*x.levels, *y.levels}, key=dictionary_key)
        if "ordered" in kinds:
            own = x.levels if x.kind == "ordered" else y.levels
            levels = list(dict.fromkeys([*own, *levels]))
        left, right = x.with_levels(levels).values, y.with_levels(levels).values
    return logical(np.where(np.isnan(left) | np.isnan(right), np.nan, test(left, right)))


def _truth(x: Vector) -> Floats:
    """1 where the number is not zero, 0 where it is, and NaN where it is missing."""
    return np.abs(np.sign(_numbers(x)))


def _connect(decisive: bool, x: Vector, y: Vector) -> Vector:
    """R's `|` or `&`: one `decisive` side settles it, even if the other is NA."""
    left, right = _truth(x), _truth(y)
    return logical(np.where((left == decisive) | (right == decisive), decisive, left * right))


def _is_in(x: Vector, choices: Node, columns: Columns) -> Vector:
    if choices.names() or any(choices.keywords):
        raise _Misuse('%in% needs a list of values, such as c("a", "b")')
    options = choices.args if choices.calls("c") else (choices,)
    matches = [_compare(np.equal, x, evaluate(option, columns)).values == 1 for option in options]
    return logical(np.any(matches, axis=0).astype(np.float64))


def _log(x: Vector, base: Vector | None = None) -> Vector:
    return Vector(np.log(_numbers(x)) / (1.0 if base is None else np.log(_numbers(base))))


def _relevel(x: Vector, ref: Vector) -> Vector:
    factor = x.as_factor()
    if ref.kind != "text" or (first := _constant_text(ref)) not in factor.levels:
        raise _Misuse(f"ref must be one of {listing(map(quote, factor.levels))}")
    levels = [first, *(level for level in factor.levels if level != first)]
    return replace(factor.with_levels(levels), kind="factor")


def _as_numeric(x: Vector) -> Vector:
    if x.kind in ("factor", "ordered"):
        raise _Misuse("R would give the positions of the levels, not their values; drop factor()")
    if x.trusted().is_numeric:
        return Vector(x.values)
    labels = [cells.tidy(level) for level in x.levels]
    if (values := cells.numbers(labels, readings={})) is None:
        raise _Misuse(f"the text ({listing(map(quote, labels), limit=3)}) is not numbers")
    return Vector(x.lookup(values))


def _as_date(x: Vector, format: Vector | None = None) -> Vector:
    """Days since 1970."""
    if x.kind == "number":
        if x.per_day == 1 and np.any(x.values > _LAST_LIKELY_DAY):
            raise _Misuse("these are not days since 1970. In a spreadsheet, format them as dates")
        return Vector(np.floor(x.values / x.per_day))
    pattern = "%Y-%m-%d" if format is None else _constant_text(format)
    try:
        dates = pd.to_datetime(list(x.levels), format=pattern, errors="coerce", exact=False)
    except ValueError as error:
        raise _Misuse(str(error)) from None
    for level, is_unread in zip(x.levels, dates.isna(), strict=True):
        if is_unread and level:
            raise _Misuse(
                f"{quote(level)} is not a date like {pattern}. Correct it, or give the format, "
                'as in as.Date(data, "%d/%m/%Y")'
            )
    return Vector(x.lookup(np.floor((dates - pd.Timestamp(0)) / pd.Timedelta(days=1))))


_FUNCTIONS: dict[str, Callable[..., Vector]] = {
    "I": lambda x: x,
    "factor": lambda x: x.as_factor(),
    "as.factor": lambda x: replace(x.as_factor(), contrasts=x.contrasts),
    "relevel": _relevel,
    "offset": _unary(np.positive),
    "log": _log,
    "log1p": _unary(np.log1p),
    "log2": _unary(np.log2),
    "log10": _unary(np.log10),
    "sqrt": _unary(np.sqrt),
    "exp": _unary(np.exp),
    "abs": _unary(np.abs),
    "is.na": lambda x: logical(np.isnan(x.trusted().values).astype(np.float64)),
    "as.numeric": _as_numeric,
    "as.Date": _as_date,
}
_OPERATORS: dict[str, Callable[..., Vector]] = {
    "(": lambda x: x,
    "+": partial(_arithmetic, np.add),
    "-": partial(_arithmetic, np.subtract),
    "*": partial(_arithmetic, np.multiply),
    "/": partial(_arithmetic, np.divide),
    "^": partial(_arithmetic, np.float_power),  # the C library's pow, as in R; np.power is not
    "%%": partial(_arithmetic, np.mod),
    "%/%": partial(_arithmetic, np.floor_divide),
    "==": partial(_compare, np.equal),
    "!=": partial(_compare, np.not_equal),
    "<": partial(_compare, np.less),
    "<=": partial(_compare, np.less_equal),
    ">": partial(_compare, np.greater),
    ">=": partial(_compare, np.greater_equal),
    "&": partial(_connect, False),
    "|": partial(_connect, True),
    "!": lambda x: logical(1 - _truth(x)),
}
