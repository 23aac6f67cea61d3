"""The process that runs a translation or a port. It never sees R's answers."""

import dis
import inspect
import json
import runpy
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gd.files import digest
from gd.parity.align import simplified
from gd.parity.codec import from_plain, to_plain
from gd.parity.outcome import Outcome
from gd.parity.signature import PythonParameter, Signature
from gd.runners.channel import die_with_parent, serve
from gd.runners.delegation import Watch
from gd.runners.limits import OutOfTime, cpu_limit
from gd.runners.loader import Script, explain, is_own
from gd.runners.protocol import Call, Load, Loaded, Problem
from gd.runners.python_values import from_python, to_python
from gd.runners.watch import watch

Function = Callable[..., Any]


class Worker:
    def __init__(self) -> None:
        self.functions: dict[str, Function] = {}
        self.delegation: Watch | None = None
        warnings.simplefilter("ignore")

    def answer(self, request: dict[str, Any]) -> str:
        if "load" in request:
            return json.dumps(to_plain(self.load(from_plain(request["load"], Load))))
        return json.dumps(to_plain(self.call(from_plain(request["call"], Call))))

    def load(self, request: Load) -> Loaded:
        loaded = self._load_module(request) if request.module else self._load_files(request)
        loaded.signatures = {name: _signature(name, f) for name, f in self.functions.items()}
        return loaded

    def _load_module(self, request: Load) -> Loaded:
        sys.path += request.path
        try:
            for name, place in request.functions.items():
                module, _, attribute = place.rpartition(":")
                if found := _find_in(module or request.module, attribute):
                    self.functions[name] = found
        except (Exception, SystemExit) as error:
            return Loaded(problems=[Problem(request.module, explain(error), ["*"])])
        return Loaded(digest=_source_digest(list(self.functions.values())))

    def _load_files(self, request: Load) -> Loaded:
        for name, text in request.files.items():
            Path(name).write_text(text, "utf-8")
        sys.path.insert(0, str(Path.cwd()))
        time.sleep = lambda _: None  # pauses are for people
        helpers = {Path(name).stem for name in request.files.keys() - request.entries}
        self.delegation = Watch(request.functions, helpers)
        loaded = Loaded()
        for entry in request.entries:
            script = Script(entry, request.files[entry], request.cautious)
            loaded.problems += script.problems
            loaded.others += [name for name, f in script.functions.items() if _is_students(f)]
            for name in request.functions:
                if found := _find(script.functions, name):
                    self.functions[name] = found
        return loaded

    def call(self, request: Call) -> Outcome:
        if self.delegation:
            self.delegation.used = False
        outcome = self._attempt(request, ints=True)
        if outcome.kind == "error" and (second := self._attempt(request, ints=False)).value:
            outcome = second  # it cannot take 1 for 1.0
        if self.delegation and self.delegation.used:
            return Outcome("error", message="it calls gd-parity or R", flags=("delegates",))
        return outcome

    def _attempt(self, request: Call, ints: bool) -> Outcome:
        args = {
            name: to_python(value, request.style, vector=name in request.vectors, ints=ints)
            for name, value in request.args.items()
        }
        before = {name: from_python(arg) for name, arg in args.items() if not np.isscalar(arg)}
        call = _bound(self.functions[request.function], args)
        try:
            with cpu_limit(request.seconds):
                value = watch(call) if request.watch else from_python(call())
                changed = [name for name in before if from_python(args[name]) != before[name]]
        except OutOfTime:
            return Outcome("timeout")
        except BaseException as error:
            fatal = ("crashed",) if isinstance(error, MemoryError | SystemExit) else ()
            return Outcome("error", message=explain(error, with_line=True), flags=fatal)
        finally:
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")
        return Outcome(value=value, flags=tuple(f"changed:{name}" for name in changed))


def _bound(function: Function, args: dict[str, Any]) -> Callable[[], Any]:
    code = getattr(function, "__code__", None)
    unnamed = [n for n in code.co_varnames[: code.co_posonlyargcount] if n in args] if code else []
    return partial(
        function, *map(args.get, unnamed), **{n: args[n] for n in args if n not in unnamed}
    )


def _find(functions: dict[str, Any], name: str) -> Function | None:
    """R's `taxa.media` may be `taxa_media` or `taxaMedia`."""
    alike = (f for other, f in functions.items() if simplified(other) == simplified(name))
    return functions.get(name) or next(alike, None)


def _find_in(module: str, name: str) -> Function | None:
    if module.endswith(".py"):
        if module not in _scripts:
            _scripts[module] = runpy.run_path(module)
        return _find(_scripts[module], name)
    imported = import_module(module)
    return getattr(imported, name, None) or _find(vars(imported), name)


_scripts: dict[str, dict[str, Any]] = {}


def _is_students(function: Function) -> bool:
    return inspect.isfunction(function) and is_own(function.__code__.co_filename)


def _source_digest(functions: list[Function]) -> str:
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


def _signature(name: str, function: Function) -> Signature:
    try:
        listed = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return Signature(open_ended=True)
    plain, spelled = inspect.unwrap(function), getattr(function, "__name__", "")
    read, data = {p.name for p in listed}, []
    if inspect.isfunction(plain) and not {"locals", "vars"} & set(plain.__code__.co_names):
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
        open_ended=any(p.kind is p.VAR_KEYWORD for p in listed),
        global_data=sorted(set(data)),
        name=spelled if simplified(spelled) == simplified(name) else name,
    )


def main() -> None:
    """As a process of its own, where there is no fork server."""
    die_with_parent()
    serve(Worker().answer)
