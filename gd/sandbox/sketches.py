"""What each statement of a student's script reads, writes, shows and draws, told from its text."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from gd.sandbox.protocol import Problem
from gd.sandbox.script_protocol import Site
from gd.sandbox.statements import Statement, bound_names, separate, statements

MUTATORS = re.compile(
    r"append|extend|insert|remove|pop\w*|sort|reverse|clear|update|add|discard|setdefault|fit\w*|fill"
)
RANDOM = re.compile(r"\w*(random|sample|rng|choice|shuffle|permutation)\w*|rvs|runif|rnorm", re.I)
PRINTERS = {"print", "display", "str", "repr", "tabulate", "format", "float", "round"}
# Methods that draw or format the object that they are called on.
PRESENTERS = re.compile(
    r"plot|hist|boxplot|style|summary2?|to_(string|markdown|html|latex|csv|excel)"
)
CANVASES = re.compile(r"plt|pyplot|sns|seaborn|px|fig\w*|ax\w*|ggplot")


@dataclass
class Sketch:
    statement: Statement
    reads: set[str]
    writes: set[str]
    shown: list[ast.expr]  # the values that it prints or draws
    only_shows: bool  # then those are evaluated in its place
    random: bool
    behind: set[int] = field(default_factory=set)  # itself, and the statements that it depends on


class Sketches:
    """A whole script's. `cells` are (where, Python source) pairs."""

    def __init__(self, cells: Iterable[tuple[str, str]]) -> None:
        found = [item for where, source in cells for item in statements(where, source)]
        self.unreadable = [item for item in found if isinstance(item, Problem)]
        self.all: list[Sketch] = []
        self.last_writer: dict[str, int] = {}
        self._functions: dict[str, ast.FunctionDef] = {}
        self._modules: set[str] = set()
        for statement in (item for item in found if isinstance(item, Statement)):
            self._add(statement)

    def final(self, name: str) -> Site:
        return Site(self.last_writer[name], name)

    def variables(self) -> list[str]:
        return [name for name in self.last_writer if name not in {*self._functions, *self._modules}]

    def is_drawn(self, at: int) -> bool:
        return any(self.all[other].random for other in self.all[at].behind)

    def _add(self, statement: Statement) -> None:
        node = statement.node
        if body := self._main_body(node):
            for inner in separate(body):
                self._add(Statement(self._cell_of(node), inner))
            return
        defines = isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)
        nodes = [] if defines else list(self._reached(node, set()))
        words = {getattr(n, "id", None) or getattr(n, "attr", "") for n in nodes}
        calls = {_last_name(n.func) for n in nodes if isinstance(n, ast.Call)}
        mutated = {root for n in nodes for root in self._mutated(n)} - self._modules
        seeds = any("seed" in name.lower() for name in calls)
        random = any(map(RANDOM.fullmatch, calls)) or ("random" in words and not seeds)
        shown = list(_shown(node.value)) if isinstance(node, ast.Expr) else []
        inert = not (mutated or random or seeds or calls & self._functions.keys())
        sketch = Sketch(
            statement,
            reads={n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)},
            writes={*bound_names(node), *mutated},
            shown=shown,
            only_shows=isinstance(node, ast.Expr) and inert and shown != [node.value],
            random=random,
        )
        earlier = (self.last_writer[name] for name in sketch.reads if name in self.last_writer)
        sketch.behind = {len(self.all)}.union(*(self.all[at].behind for at in earlier))
        self.last_writer |= dict.fromkeys(sketch.writes, len(self.all))
        self.all.append(sketch)
        if isinstance(node, ast.FunctionDef):
            self._functions[node.name] = node
        elif defines:
            self._modules.update(bound_names(node))

    def _main_body(self, node: ast.stmt) -> list[ast.stmt]:
        """The body of a function such as `main`, if this calls it and it returns nothing."""
        match node:
            case ast.Expr(ast.Call(ast.Name(name), [], [])) if name in self._functions:
                function = self._functions[name]
                inner = (
                    n
                    for s in function.body
                    if not isinstance(s, ast.FunctionDef)
                    for n in ast.walk(s)
                )
                leaves = any(
                    isinstance(n, ast.Return | ast.Yield) or getattr(n, "id", "") == name
                    for n in inner
                )
                return [] if leaves or function.args.args else function.body
        return []

    def _cell_of(self, call: ast.stmt) -> str:
        name = next(n.id for n in ast.walk(call) if isinstance(n, ast.Name))
        return self.all[self.last_writer[name]].statement.cell

    def _reached(self, node: ast.AST, seen: set[str]) -> Iterator[ast.AST]:
        """The nodes of a statement, and of the script's functions that it uses."""
        for inner in ast.walk(node):
            yield inner
            if isinstance(inner, ast.Name) and inner.id in self._functions.keys() - seen:
                seen.add(inner.id)
                yield from self._reached(self._functions[inner.id], seen)

    def _mutated(self, node: ast.AST) -> Iterator[str]:
        """The known variables that a node changes in place."""
        changed = None
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            changed = node.value
        elif isinstance(node, ast.AugAssign):
            changed = node.target
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            in_place = any(keyword.arg == "inplace" for keyword in node.keywords)
            changed = node.func.value if in_place or MUTATORS.fullmatch(node.func.attr) else None
        while isinstance(changed, ast.Subscript | ast.Attribute):
            changed = changed.value
        if isinstance(changed, ast.Name) and changed.id in self.last_writer:
            yield changed.id


def _shown(node: ast.expr) -> Iterator[ast.expr]:
    """The values that an expression prints, formats or draws; the expression itself if none."""
    match node:
        case ast.Constant() | ast.Starred():
            return
        case ast.JoinedStr(values=parts):
            inside = [part.value for part in parts if isinstance(part, ast.FormattedValue)]
        case ast.BinOp(left=ast.Constant(value=str()) | ast.JoinedStr() as left, right=right):
            inside = [left, *(right.elts if isinstance(right, ast.Tuple) else [right])]
        case ast.Call(args=args, func=func) if _last_name(func) in PRINTERS:
            inside = args[:1] if _last_name(func) == "round" else args
            if _last_name(func) == "round":
                yield node
        case _ if (tables := _presented(node)) is not None:
            yield from tables
            return
        case ast.Tuple(elts=inside):
            yield node
        case _:
            yield node
            return
    for part in inside:
        yield from _shown(part)


def _presented(node: ast.expr) -> list[ast.expr] | None:
    """The data that a chain of calls draws or formats; None if it does neither."""
    if isinstance(node, ast.BinOp):  # as in ggplot(table) + geom_col()
        return _presented(node.left)
    data: list[ast.expr] = []
    chain = node
    while isinstance(chain, ast.Call | ast.Attribute | ast.Subscript):
        if isinstance(chain, ast.Call):
            given = [*chain.args, *(k.value for k in chain.keywords if k.arg in ("data", "x", "y"))]
            data, chain = (
                [part for part in given if not isinstance(part, ast.Constant | ast.Starred)],
                chain.func,
            )
            continue
        is_canvas = isinstance(chain.value, ast.Name) and CANVASES.fullmatch(chain.value.id)
        if isinstance(chain, ast.Attribute) and PRESENTERS.fullmatch(chain.attr) and not is_canvas:
            return [chain.value]
        chain = chain.value
    if not (isinstance(chain, ast.Name) and CANVASES.fullmatch(chain.id)) or chain is node:
        return None
    # Two vectors that are drawn against each other are the table behind the plot.
    return [*data, ast.copy_location(ast.Tuple(data, ast.Load()), node)] if len(data) == 2 else data


def _last_name(node: ast.expr) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))
