"""Follow the numbers in a running translation, line by line."""

import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import FrameType
from typing import Any

import numpy as np

from gd.sandbox.loader import is_own
from gd.values.value import Value

MOST_WATCHED = 4  # items of an array, which then may be parameters and not data


class _SeenEnough(BaseException):
    pass


def watch(call: Callable[[], object], most: int) -> Value:
    """For each of the called function's variables, its first values and the lines that set them."""
    changes: dict[str, list[tuple[float, str]]] = {}
    where = ""

    def on_line(frame: FrameType, _event: str, _arg: object) -> Any:
        nonlocal where
        for name, number in _numbers(frame.f_locals):
            seen = changes.setdefault(name, [])
            if seen and seen[-1][0] == number:
                continue
            if len(seen) < most:
                seen.append((number, where))
            elif name in frame.f_code.co_varnames[: frame.f_code.co_argcount]:
                raise _SeenEnough  # a parameter has moved more often than R's
        file, line = frame.f_code.co_filename, frame.f_lineno
        where = f"{file}:{line}: {linecache.getline(file, line).strip()[:100]}"
        return on_line

    def on_call(frame: FrameType, *_: object) -> Any:
        return on_line if not where and is_own(frame.f_code.co_filename) else None

    sys.settrace(on_call)
    try:
        with suppress(Exception, _SeenEnough):
            call()
    finally:
        sys.settrace(None)
    tables = (
        Value(
            "list",
            [Value("double", [n for n, _ in seen]), Value("character", [w for _, w in seen])],
        )
        for seen in changes.values()
    )
    return Value("list", tables, names=changes)


def _numbers(variables: dict[str, Any]) -> Iterator[tuple[str, float]]:
    for name, value in list(variables.items()):
        if isinstance(value, int | float | np.floating):
            yield name, float(value)
        elif isinstance(value, np.ndarray) and value.ndim == 1 and len(value) <= MOST_WATCHED:
            yield from _numbers({f"{name}[{i}]": item for i, item in enumerate(value)})
