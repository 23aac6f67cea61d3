"""A worker's jobs for explaining: run a function with edits in it, or watch it.

A job holds code and one call. It never holds an answer of R's.
"""

import __future__

import ast
import inspect
import math
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, wraps
from pathlib import Path
from types import CodeType
from typing import TYPE_CHECKING, Any

from gd.sandbox.editing_protocol import METERED, Address, Home, Passes, Reran, Rerun
from gd.sandbox.limits import OutOfTime, cpu_limit
from gd.sandbox.watch import HOOK, Watcher
from gd.values.codec import Data
from gd.values.outcome import Outcome

if TYPE_CHECKING:
    from gd.sandbox.worker import Worker

METER = "_gd_meter"
LEAVES = (ast.Name, ast.Constant, ast.operator, ast.expr_context)


class Meter:
    """Counts passes, and so stops an endless loop at the same point on any machine."""

    def __init__(self) -> None:
        self.start(Passes())

    def start(self, limits: Passes) -> None:
        self.total, self.longest, self.stopped_at = 0, 0, 0
        self._most, self._most_of_one = limits.total or math.inf, limits.longest or math.inf
        self._loops: dict[int, int] = {}  # the passes of each running loop, by its line

    def enter(self, line: int) -> None:
        self._loops[line] = 0

    def count_in(self, line: int) -> None:
        """Count a pass of a `for` or a `while`."""
        passes = self._loops[line] = self._loops.get(line, 0) + 1
        if passes > self.longest:
            self.longest = passes
            if passes > self._most_of_one:
                self.stopped_at = line
                raise OutOfTime
        self.count()

    def count(self) -> bool:
        self.total += 1
        if self.total > self._most:
            raise OutOfTime
        return True


def _add_meter(node: ast.AST) -> None:
    for name, part in vars(node).items():
        if isinstance(part, list):
            for item in part:
                if isinstance(item, ast.AST):
                    _add_meter(item)
            if name in ("body", "orelse", "finalbody"):
                part[:] = [new for statement in part for new in _counted(statement)]
        elif isinstance(part, ast.AST) and not isinstance(part, LEAVES):
            _add_meter(part)
    if isinstance(node, ast.comprehension):
        node.ifs.insert(0, _meter_call("count", node.iter))


def _counted(node: ast.stmt) -> list[ast.stmt]:
    if not isinstance(node, ast.For | ast.While):
        return [node]
    enter, count = (
        ast.copy_location(ast.Expr(_meter_call(method, node, node.lineno)), node)
        for method in ("enter", "count_in")
    )
    node.body.insert(0, count)
    return [enter, node]


def _meter_call(method: str, place: ast.stmt | ast.expr, *numbers: int) -> ast.Call:
    at: Any = {"lineno": place.lineno, "col_offset": place.col_offset}
    called = ast.Attribute(ast.Name(METER, ast.Load(), **at), method, ast.Load(), **at)
    return ast.Call(called, [ast.Constant(number, **at) for number in numbers], [], **at)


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
    meter.start(request.limits)
    for statement in request.statements:
        with suppress(BaseException), cpu_limit(request.call.seconds):  # as the loader goes on
            exec(_watched(watcher, *statement) if watcher else _compiled(*statement), namespace)
    if not callable(function := namespace.get(request.name)):
        return Reran(Outcome("error", message="the function is lost"))

    @wraps(function)
    def started(*args: Any, **named: Any) -> Any:
        meter.start(request.limits)
        if watcher:
            watcher.restart()
        try:
            return function(*args, **named)
        except BaseException as error:
            if watcher:
                watcher.stopped_by(error)
            raise

    if request.earlier:
        meter.start(Passes())
        worker.call(request.earlier, function)
    outcome = worker.call(request.call, started)
    outcome.passes = meter.total
    if meter.stopped_at or meter.total > request.limits.total > 0:
        outcome.flags += (METERED,)
    return Reran(outcome, watcher.report() if watcher else None, meter.longest, meter.stopped_at)


@lru_cache(maxsize=64)
def _compiled(where: str, first: int, text: str) -> CodeType:
    return _with_meter(ast.parse("\n" * (first - 1) + text), where)


def _watched(watcher: Watcher, where: str, first: int, text: str) -> CodeType:
    return _with_meter(watcher.prepared(ast.parse("\n" * (first - 1) + text), where), where)


def _with_meter(tree: ast.Module, where: str) -> CodeType:
    _add_meter(tree)
    code: CodeType = compile(tree, where, "exec", __future__.annotations.compiler_flag)
    return code


JOBS: dict[type[Data], Callable[[Any, Any], Data]] = {Home: home, Rerun: rerun}
