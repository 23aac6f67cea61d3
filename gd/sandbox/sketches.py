"""What each statement of a student's script reads, writes and draws, told from its text."""

import ast
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from gd.sandbox.inlining import declared, lone_call, opened
from gd.sandbox.protocol import Problem
from gd.sandbox.script_protocol import Site
from gd.sandbox.showing import last_name
from gd.sandbox.statements import Statement, bound_names, statements

MUTATORS = re.compile(
    r"append|extend|insert|remove|pop\w*|sort|reverse|clear|update|add|discard|setdefault|fit\w*|fill"
)
RANDOM = re.compile(
    r"\w*(random|(?<!re)sample|rng|choice|shuffle|permutation)\w*|rvs|runif|rnorm|train_test_split",
    re.I,
)
IMPORTS = ast.Import | ast.ImportFrom


class Sketch(NamedTuple):
    statement: Statement
    writes: set[str]
    random: bool
    sources: set[int]  # the statements whose values it reads
    behind: set[int]  # itself, and all the statements that it depends on


class Sketches:
    """A whole script's. `cells` are (where, Python source) pairs."""

    def __init__(self, cells: Iterable[tuple[str, str]]) -> None:
        found = [item for where, source in cells for item in statements(where, source)]
        self.unreadable = [item for item in found if isinstance(item, Problem)]
        self.all: list[Sketch] = []
        self.last_writer: dict[str, int] = {}
        self._functions: dict[str, ast.FunctionDef] = {}
        self._modules: set[str] = set()
        self._originals: dict[str, str] = {}  # after `b = a`, what changes b changes a
        for statement in (item for item in found if isinstance(item, Statement)):
            self._add(statement)

    def final(self, name: str) -> Site:
        return Site(self.last_writer[name], name)

    def variables(self) -> list[str]:
        others = self._modules.union(self._functions)
        return [name for name in self.last_writer if name not in others]

    def behind(self, site: Site) -> set[int]:
        return self.all[site.at].behind

    def is_drawn(self, at: int, but: Collection[int] = ()) -> bool:
        """Whether chance goes into a statement, other than by way of some others."""
        reached, found = {at}, False
        for other in range(at, -1, -1):
            if other in reached and other not in but:
                reached |= self.all[other].sources
                found |= self.all[other].random
        return found

    def _add(self, statement: Statement) -> None:
        node = statement.node
        if inside := self._opened(node):
            for inner in inside:
                self._add(inner)
            return
        reads, changed, calls = set[str](), set[str](), set[str]()
        if not isinstance(node, ast.FunctionDef | ast.ClassDef | IMPORTS):
            reads, changed, calls = self._effects(node, set())
        changed = (changed & self.last_writer.keys()) - self._modules | self._globals(calls)
        changed |= {self._originals[name] for name in changed if name in self._originals}
        bound = set(bound_names(node))
        random = any(map(RANDOM.fullmatch, calls - self._functions.keys())) or "random" in (
            getattr(node, "module", "") or ""
        )
        sources = {self.last_writer[name] for name in (*reads, "*") if name in self.last_writer}
        behind = {len(self.all)}.union(*(self.all[at].behind for at in sources))
        self.last_writer |= dict.fromkeys(bound | changed, len(self.all))
        self.all.append(Sketch(statement, bound | changed, random, sources, behind))
        self._originals = {a: b for a, b in self._originals.items() if bound.isdisjoint((a, b))}
        match node:
            case ast.FunctionDef():
                self._functions[node.name] = node
            case ast.Import() | ast.ImportFrom() | ast.ClassDef():
                self._modules |= bound
            case ast.Assign([ast.Name(copy)], ast.Name(original)):
                self._originals[copy] = original

    def _opened(self, node: ast.stmt) -> list[Statement]:
        """The statements of a function such as `main`, if this one calls it."""
        name, call = lone_call(node) or ("", None)
        if call is None or name not in self._functions:
            return []
        cell = self.all[self.last_writer[name]].statement.cell
        inside = opened(node, call, self._functions[name], self.variables())
        return [Statement(cell, inner) for inner in inside]

    def _effects(self, node: ast.AST, entered: set[str]) -> tuple[set[str], set[str], set[str]]:
        """The names that code reads, changes in place and calls, through its functions too."""
        reads, changed, calls = set[str](), set[str](), set[str]()
        passed: dict[str, set[str]] = {}  # the variables that each function is called with
        for inner in ast.walk(node):
            changed.update(_changed_by(inner))
            if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Load):
                reads.add(inner.id)
            elif isinstance(inner, ast.AugAssign):
                reads.update(_changed_by(inner))
            elif isinstance(inner, ast.Call):
                calls.update(_names_of_call(inner))
                given = (arg.id for arg in inner.args if isinstance(arg, ast.Name))
                passed.setdefault(last_name(inner.func), set()).update(given)
        for name in (reads & self._functions.keys()) - entered:
            function = self._functions[name]
            its_reads, its_changes, its_calls = self._effects(function, entered | {name})
            parameters = {n.arg for n in ast.walk(function.args) if isinstance(n, ast.arg)}
            own = parameters.union(*map(bound_names, function.body)) - declared(function)
            reads, changed, calls = (
                reads | its_reads - own,
                changed | its_changes - own,
                calls | its_calls,
            )
            changed |= passed.get(name, set()) if its_changes & parameters else set()
        return reads, changed, calls

    def _globals(self, calls: set[str]) -> set[str]:
        return set[str]().union(*(declared(f) for n, f in self._functions.items() if n in calls))


def _names_of_call(call: ast.Call) -> set[str]:
    """The function's name, and that of its module if it is `random`. Seeding draws nothing."""
    name, owner = last_name(call.func), last_name(getattr(call.func, "value", call))
    return {name, owner} if owner == "random" and name != "seed" else {name}


def _changed_by(node: ast.AST) -> list[str]:
    """The variable that a node changes in place, if any."""
    changed = None
    if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
        changed = node.value
    elif isinstance(node, ast.AugAssign):
        changed = node.target
    elif isinstance(node, ast.Call) and last_name(node.func) == "shuffle" and node.args:
        changed = node.args[0]
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        in_place = any(keyword.arg == "inplace" for keyword in node.keywords)
        changed = node.func.value if in_place or MUTATORS.fullmatch(node.func.attr) else None
    while isinstance(changed, ast.Subscript | ast.Attribute):
        changed = changed.value
    return [changed.id] if isinstance(changed, ast.Name) else []
