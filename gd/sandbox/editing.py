"""A worker's jobs for explaining: run a function with edits in it, or watch it.

A job holds code and one call. It never holds an answer of R's.
"""

import __future__

import ast
import inspect
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, wraps
from pathlib import Path
from types import CodeType
from typing import TYPE_CHECKING, Any

from gd.sandbox.editing_protocol import Address, Home, Reran, Rerun
from gd.sandbox.limits import OutOfTime, cpu_limit
from gd.sandbox.watch import HOOK, Watcher
from gd.values.codec import Data
from gd.values.outcome import Outcome

if TYPE_CHECKING:
    from gd.sandbox.worker import Worker

METER = "_gd_meter"


class Meter:
    """Counts passes, and so stops an endless loop at the same point on any machine."""

    def __init__(self) -> None:
        self.start(0, 0)

    def start(self, most_passes: int, longest_while: int) -> None:
        self.passes, self.ran_out, self._whiles = 0, False, Counter[int]()
        self._most, self._longest = most_passes, longest_while

    def count(self) -> bool:
        self.passes += 1
        if self.passes > self._most > 0:
            self.ran_out = True
            raise OutOfTime
        return True

    def enter_while(self, line: int) -> None:
        self._whiles[line] = 0

    def count_while(self, line: int) -> None:
        self._whiles[line] += 1
        if self._whiles[line] > self._longest > 0:
            self.ran_out = True
            raise OutOfTime


class _Metered(ast.NodeTransformer):
    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.visit_For(node)
        node.body.insert(0, ast.Expr(_meter("count_while", node.lineno)))
        return [ast.Expr(_meter("enter_while", node.lineno)), node]

    def visit_For(self, node: ast.For | ast.While) -> ast.stmt:
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(_meter("count")))
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.comprehension:
        self.generic_visit(node)
        node.ifs.insert(0, _meter("count"))
        return node


def _meter(method: str, *numbers: int) -> ast.Call:
    called = ast.Attribute(ast.Name(METER, ast.Load()), method, ast.Load())
    return ast.Call(called, [ast.Constant(number) for number in numbers], [])


def home(worker: "Worker", request: Home) -> Address:
    function = inspect.unwrap(worker.functions[request.function])
    if not inspect.isfunction(function):
        return Address()
    address = Address(function.__code__.co_filename, function.__name__)
    with suppress(OSError, ValueError):
        address.text = Path(address.where).read_text("utf-8")
    return address


def rerun(worker: "Worker", request: Rerun) -> Reran:
    meter, watcher = Meter(), Watcher() if request.watch else None
    original = inspect.unwrap(worker.functions[request.call.function])
    namespace = original.__globals__ | {METER: meter, HOOK: watcher}
    namespace.pop(request.name, None)
    meter.start(request.most_passes, request.longest_while)
    for statement in request.statements:
        with suppress(BaseException), cpu_limit(request.call.seconds):  # as the loader goes on
            exec(_watched(watcher, *statement) if watcher else _compiled(*statement), namespace)
    if not callable(function := namespace.get(request.name)):
        return Reran(Outcome("error", message="the function is lost"))

    @wraps(function)
    def started(*args: Any, **named: Any) -> Any:
        meter.start(request.most_passes, request.longest_while)
        if watcher:
            watcher.restart()
        try:
            return function(*args, **named)
        except BaseException as error:
            if watcher:
                watcher.stopped_by(error)
            raise

    if request.earlier:
        meter.start(0, 0)
        worker.call(request.earlier, function)
    outcome = worker.call(request.call, started)
    outcome.passes = meter.passes
    return Reran(outcome, watcher.report() if watcher else None, meter.ran_out)


@lru_cache(maxsize=64)
def _compiled(where: str, first: int, text: str) -> CodeType:
    return _with_meter(ast.parse("\n" * (first - 1) + text), where)


def _watched(watcher: Watcher, where: str, first: int, text: str) -> CodeType:
    return _with_meter(watcher.prepared(ast.parse("\n" * (first - 1) + text), where), where)


def _with_meter(tree: ast.Module, where: str) -> CodeType:
    if any(isinstance(n, ast.For | ast.While | ast.comprehension) for n in ast.walk(tree)):
        tree = ast.fix_missing_locations(_Metered().visit(tree))
    code: CodeType = compile(tree, where, "exec", __future__.annotations.compiler_flag)
    return code


JOBS: dict[type[Data], Callable[[Any, Any], Data]] = {Home: home, Rerun: rerun}
