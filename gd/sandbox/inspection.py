"""What a Python function shows of itself without being called."""

import dis
import inspect
from collections.abc import Callable
from functools import partial
from inspect import Parameter
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gd.files import digest
from gd.sandbox.signature import PythonParameter, Signature
from gd.sandbox.statements import is_own
from gd.text import simplified
from gd.values.python import from_python

Function = Callable[..., Any]
BY_NAME = {"locals", "vars", "eval", "query"}  # these read variables that only a text names


def is_students(function: Function) -> bool:
    return inspect.isfunction(function) and is_own(function.__code__.co_filename)


def source_digest(functions: list[Function]) -> str:
    """Of the files that define the functions, and of the packages that hold them."""
    files = {
        Path(f.__code__.co_filename)
        for f in map(inspect.unwrap, functions)
        if hasattr(f, "__code__")
    }
    for file in list(files):
        if file.with_name("__init__.py").exists():
            files.update(file.parent.glob("*.py"))
    return digest({file.name: file.read_text("utf-8", "replace") for file in files})


def signature_of(name: str, function: Function) -> Signature:
    function = _undecorated(function)
    listed = _parameters(function)
    plain, spelled = inspect.unwrap(function), getattr(function, "__name__", "")
    read, data = {p.name for p in listed}, []
    if inspect.isfunction(plain) and not BY_NAME & set(plain.__code__.co_names):
        loads = (
            i.argval
            for i in dis.get_instructions(plain)
            if "LOAD" in i.opname and "FAST" in i.opname
        )
        read = {n for names in loads for n in (names if isinstance(names, tuple) else [names])}
        read.update(plain.__code__.co_cellvars)
        kinds = list, tuple, dict, np.ndarray, pd.Series, pd.DataFrame
        codes = [plain.__code__, *filter(inspect.iscode, plain.__code__.co_consts)]
        data = [n for c in codes for n in c.co_names if isinstance(plain.__globals__.get(n), kinds)]
    return Signature(
        [
            PythonParameter(
                p.name, None if p.default is p.empty else from_python(p.default), p.name in read
            )
            for p in listed
            if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        ],
        open_ended=any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in listed),
        global_data=sorted(set(data)),
        name=spelled if simplified(spelled) == simplified(name) else name,
    )


def bound(function: Function, args: dict[str, Any]) -> Callable[[], Any]:
    """The call, with as many arguments by position as can be: some callables refuse names."""
    listed = _parameters(_undecorated(function))
    kinds = {p.name: p.kind for p in listed}
    positional = [name for name in kinds if kinds[name] < Parameter.VAR_POSITIONAL]
    unnamed = list(takewhile(args.__contains__, positional))
    if Parameter.VAR_POSITIONAL in kinds.values() and Parameter.VAR_KEYWORD not in kinds.values():
        unnamed += [name for name in args if name not in kinds and unnamed == positional]
    named = {name: arg for name, arg in args.items() if name not in unnamed}
    return partial(function, *map(args.get, unnamed), **named)


def _parameters(function: Function) -> list[Parameter]:
    inputs = getattr(function, "nin", None)
    if isinstance(inputs, int):  # a ufunc, whose other parameters are numpy's
        own = getattr(function, "__wrapped__", None)
        names = inspect.signature(own).parameters if own else [f"x{i + 1}" for i in range(inputs)]
        return [Parameter(name, Parameter.POSITIONAL_ONLY) for name in names]
    inner = function.pyfunc if isinstance(function, np.vectorize) else function
    try:
        return list(inspect.signature(inner).parameters.values())
    except (TypeError, ValueError):  # compiled code may not tell
        return [Parameter("args", Parameter.VAR_POSITIONAL)]


def _undecorated(function: Function) -> Function:
    """The function inside a wrapper that takes only *args and **kwargs, and lacks @wraps."""
    if inspect.isfunction(function) and not function.__code__.co_argcount:
        inside = inspect.getclosurevars(function).nonlocals.values()
        return next(filter(is_students, inside), function)
    return function
