"""Read R code, following each input through assignments, pipelines and the lesson's functions."""

import math
import re
from collections.abc import Collection
from itertools import islice, product

from gd.live_r.session import RSession
from gd.recording.inputs.uses import (
    ANY_TABLE,
    MOST_CONSTANTS,
    ROUNDED_TWICE,
    Constant,
    Flow,
    Source,
    Use,
    merged,
)
from gd.recording.inputs.vocabulary import ACROSS, LOOKUP, SELECTING
from gd.values.codec import Data, from_plain
from gd.values.value import Value

DEEPEST_CALL = 4
ARITHMETIC = re.compile(r"[-+*/]|(cum)?(sum|prod)|mean|median|diff|(row|col)Sums")
PASTING = {"paste": " ", "paste0": "", "str_c": ""}  # with their separators
LENGTHS = ("length", "nrow", "NROW", "n_distinct")
# Calls that make columns, and so give their arguments' labels a meaning.
NAMING = re.compile(
    r"mutate|transmute|summari[sz]e|reframe|transform|rename|select|data\.frame|tibble"
)
MAPPING = re.compile(r".apply|apply|map.*|Map|Filter|Reduce|across|if_any|if_all|keep|discard")
# Their result is their first argument's table; the other arguments only say what to do with it.
VERBS = re.compile(
    r"filter|subset|mutate|transmute|transform|summari[sz]e|reframe|(un)?group(_by)?|arrange|select"
    r"|rename|distinct|(add_)?count|slice.*|drop_na|complete|fill|pivot_.*|separate.*|unite|rowwise"
)
# Their result has the sign and the size of their arguments.
KEEPING = re.compile(
    r"[(*/+]|c|sum|mean|median|p?m(in|ax)|cumsum|sort|rev|unique|head|tail|round|na\.omit|unlist"
    r"|(row|col)Sums|unname|as\..*|lag|lead|first|last|coalesce|replace_na|return|format|[dmy]{3}|year|pull"
    r"|modifyList"
)
# Constants pass through these, as the parts of a vector, a pattern or a date.
CARRYING = re.compile(
    r"[(:]|c|list|seq|rev|names|setNames|paste0?|str_c|regex|fixed|as\..*|[dmy]{3}|days|years"
    r"|months|weeks|match\.arg|data\.frame|tibble|tribble"
)


class Node(Data):
    """R's syntax tree: a name, a constant, or a call. A function's last argument is its body."""

    name: str = ""
    value: Value | None = None
    call: str = ""
    args: list["Node"] = []
    labels: list[str] = []


def read_source(r: RSession, code: str, inputs: Collection[str] = ()) -> Source:
    """Follow the `inputs` through R code. The first assignment to each is where it comes in."""
    return source_of(from_plain(r.ask("syntax", code=code), Node), inputs)


def source_of(tree: Node, inputs: Collection[str] = ()) -> Source:
    walk = _Walk(set(inputs))
    walk.flow(tree, {})
    return walk.source


def gaps_in(value: Value) -> set[str]:
    """Which of NULL, NA, NaN and Inf a value is or holds."""
    numbers = value.numbers()
    ways = {
        "NULL": value.type == "null",
        "NA": value.has_na(),
        "NaN": any(map(math.isnan, numbers)),
        "Inf": any(map(math.isinf, numbers)),
    }
    return {way for way, found in ways.items() if found}


def _root(name: str) -> Flow:
    return Flow(frozenset([name]), frozenset([name]))


def _constant(value: Value) -> Flow:
    labels = [name for name in value.names or () if name]
    vectors = (vector for vector in value.vectors() if vector.type != "logical")
    items = [item for vector in vectors for item in vector.items if item is not None]
    finite = [item for item in items if isinstance(item, str) or math.isfinite(item)]
    through = frozenset(["NA"] if value.has_na() else [])
    return Flow(constants=tuple(labels + finite)[:MOST_CONSTANTS], through=through)


Scope = dict[str, Flow]


class _Walk:
    """Runs the code once, with flows in the place of values."""

    def __init__(self, awaited: set[str]) -> None:
        self.source, self.awaited = Source(), awaited
        self.functions: dict[str, Node] = {}
        self.columns: Scope = {}  # those that the code makes
        self.table = Flow()  # whose columns a verb's bare names are
        self.suffixes = [".x", ".y"]
        self.stack: list[str] = []
        self.branches = 0  # how many tests and loops surround this point

    def flow(self, node: Node, scope: Scope) -> Flow:
        self.source.names.update(filter(None, [node.name, node.call, *node.labels]))
        if node.value is not None:
            self.source.names |= gaps_in(node.value)
            return _constant(node.value)
        if not node.call:
            return (
                scope.get(node.name) or self._column(node.name, self.table) if node.name else Flow()
            )
        match node.call, node.args:
            case "{", statements:
                return [Flow(), *(self.flow(statement, scope) for statement in statements)][-1]
            case "<-" | "=" | "<<-", [target, value]:
                return self._assign(target, value, scope)
            case "for" | "while" | "repeat", _:
                return self._loop(node, scope)
            case "if", [test, *branches]:
                self.source.uses.append(Use("if", [self.flow(test, scope)], [""]))
                self.branches += 1
                result = merged(self.flow(branch, scope) for branch in branches)
                self.branches -= 1
                return result
            case "function", _:
                return self._enter(node, [], [], scope)
            case "$", [table, column]:
                self.source.names.add(column.name)
                whole = self.flow(table, scope)
                is_constant = whole.constants and not whole.far
                return whole if is_constant else self._column(column.name, whole)
        return self._call(node, scope)

    def _column(self, name: str, table: Flow) -> Flow:
        if name not in self.columns:  # a join tells two columns of one name apart by a suffix
            name = next((name.removesuffix(s) for s in self.suffixes if name[1:].endswith(s)), name)
        homes = frozenset((name, home) for home in table.far)
        return self.columns.get(name) or _root(name)._replace(homes=homes)

    def _some_columns(self) -> Flow:
        """Those of a verb's table that a helper such as `starts_with` picks."""
        tables = self.table.far
        return Flow(tables, tables, homes=frozenset(("", table) for table in tables))

    def _assign(self, target: Node, value: Node, scope: Scope) -> Flow:
        if value.call == "function":
            self.functions[target.name] = value
            return Flow()
        new = self.flow(value, scope)
        if target.call == "$":
            self.columns[target.args[1].name] = new
        elif target.call:  # as in x[i] <- value
            self.flow(target, scope)
            if name := target.args[0].name if target.args else "":
                scope[name] = merged([self.flow(target.args[0], scope), new])
        elif target.name in self.awaited:
            self.awaited.remove(target.name)
        elif self.branches and target.name in scope:
            both = merged([scope[target.name], new])
            # A counter does not stay at the constant that it starts from.
            constants = both.constants if new.constants else ()
            near = both.near - (new.far - new.near)
            scope[target.name] = both._replace(near=near, constants=constants)
        else:
            scope[target.name] = new
        return new

    def _loop(self, node: Node, scope: Scope) -> Flow:
        parts = node.args
        if node.call == "for":
            counter, sequence, *parts = parts
            items = self.flow(sequence, scope)
            self.source.uses.append(Use("for", [items], [""]))
            scope[counter.name] = items._replace(lengths=frozenset())
        self.branches += 1
        before = len(self.source.uses)
        for _ in range(2):  # the second pass sees what the first one assigned
            del self.source.uses[before:]
            for part in parts:
                start = len(self.source.uses)
                self.flow(part, scope)
                if node.call == "while" and part is parts[0]:
                    self.source.uses[start:] = map(_as_loop_test, self.source.uses[start:])
        self.branches -= 1
        return Flow()

    def _enter(self, function: Node, args: list[Flow], labels: list[str], scope: Scope) -> Flow:
        named = {label: arg for label, arg in zip(labels, args, strict=True) if label}
        unnamed = iter([arg for label, arg in zip(labels, args, strict=True) if not label])
        inner = dict(scope)
        for name, default in zip(function.labels[:-1], function.args, strict=False):
            fallback = self.flow(default, scope)
            inner[name] = named.get(name) or next(unnamed, fallback)
        branches, self.branches = self.branches, 0
        result = self.flow(function.args[-1], inner)
        self.branches = branches
        return result

    def _call(self, node: Node, scope: Scope) -> Flow:
        if MAPPING.fullmatch(node.call):
            return self._mapping(node, scope)
        args, outer = [], self.table
        for label, arg in zip(node.labels, node.args, strict=True):
            args.append(self.flow(arg, scope))
            if VERBS.fullmatch(node.call) or node.call == "with":
                self.table = args[0]
            if label and NAMING.fullmatch(node.call):
                self.columns[label] = args[-1]
            if label in ("suffix", "suffixes"):
                self.suffixes += filter(None, args[-1].texts())
        self.table = outer
        if node.call in self.functions and node.call not in self.stack:
            return self._own(node.call, args, node.labels, scope)
        self.source.uses.append(Use(node.call, args, node.labels))
        return self._result(node, args)

    def _own(self, name: str, args: list[Flow], labels: list[str], scope: Scope) -> Flow:
        if len(self.stack) >= DEEPEST_CALL:
            return merged(args)
        self.stack.append(name)
        result = self._enter(self.functions[name], args, labels, scope)
        self.stack.pop()
        return result

    def _mapping(self, node: Node, scope: Scope) -> Flow:
        """sapply or its like: the data goes to the function that is among the arguments."""

        def is_function(arg: Node) -> bool:
            return arg.call in ("function", "~") or arg.name in self.functions

        args = [Flow() if is_function(arg) else self.flow(arg, scope) for arg in node.args]
        if re.fullmatch(ACROSS, node.call) and args and node.args[0].call in ("-", "!"):
            args[0] = self._some_columns()
        self.source.uses.append(Use(node.call, args, node.labels))
        data = [flow for flow in args if flow.far or flow.lengths] or [merged(args)]
        results = []
        for arg in node.args:
            if arg.call == "function":
                given = (data * len(arg.args))[: len(arg.args) - 1]
                results.append(self._enter(arg, given, [""] * len(given), scope))
            elif arg.name in self.functions and arg.name not in self.stack:
                results.append(self._own(arg.name, data, [""] * len(data), scope))
            elif arg.call == "~":
                pronouns = {".": data[0], ".x": data[0], ".y": data[-1]}
                results.append(self.flow(arg, scope | pronouns))
            elif arg.name and arg.name not in scope:  # perhaps one of R's, such as is.na
                self.source.uses.append(Use(arg.name, data[:1], [""]))
        whole = merged([*data, *results])
        return Flow(far=whole.far, through=whole.through, homes=whole.homes)

    def _result(self, node: Node, args: list[Flow]) -> Flow:
        whole = merged(args)
        if node.call in LENGTHS:
            return Flow(lengths=whole.far)
        if VERBS.fullmatch(node.call) and args:
            return args[0]
        if re.fullmatch(SELECTING, node.call):
            return self._some_columns()
        if node.call == "n":
            return Flow(lengths=frozenset([ANY_TABLE]))
        if node.call in ("[", "[[") and args:
            columns = [self._column(text, args[0]) for text in args[-1].texts()]
            self.source.names.update(args[-1].texts())
            chosen = [args[-1]] if node.call == "[[" and not args[0].constants else []
            picked = merged([args[0], *columns, *chosen])
            if picked.far or not whole.far:
                return picked
            # What picks from a constant table decides the result, and may find nothing there.
            return picked._replace(far=whole.far, through=picked.through | {LOOKUP})
        constants: tuple[Constant, ...] = ()
        if node.call in PASTING and not whole.far:
            constants = _pasted(node, args)
        elif CARRYING.fullmatch(node.call):
            keys = [label for label in node.labels if label and node.call in ("c", "list")]
            kept = (a for a, label in zip(args, node.labels, strict=True) if label != "collapse")
            constants = (*keys, *merged(kept).constants)
        elif not whole.far and not whole.lengths:
            constants = _folded(node.call, [arg.numbers() for arg in args])
        near = whole.near if KEEPING.fullmatch(node.call) else frozenset()
        lengths = whole.lengths if node.call in ("(", "+", "-", "min", "max") else frozenset()
        through = whole.through | {node.call}
        if whole.through & {"/", "mean"} and ARITHMETIC.fullmatch(node.call):
            through |= {ROUNDED_TWICE}
        return Flow(near, whole.far, lengths, constants, through, whole.homes)


def _as_loop_test(use: Use) -> Use:
    """A loop's test only says where the loop ends, and nothing of inputs that fail it at once."""
    return use._replace(call="while") if use.call in ("<", "<=", ">", ">=") else use


def _pasted(node: Node, args: list[Flow]) -> tuple[str, ...]:
    """Each text that pasting constants can give, as when a pattern is built from pieces."""
    labelled = list(zip(node.labels, args, strict=True))
    separator = next((arg.texts() for label, arg in labelled if label == "sep"), [])
    pieces = [arg.texts() or [""] for label, arg in labelled if label not in ("sep", "collapse")]
    texts = map((separator or [PASTING[node.call]])[0].join, product(*pieces))
    return tuple(islice(texts, MOST_CONSTANTS))


def _folded(call: str, operands: list[list[float]]) -> tuple[float, ...]:
    """The value of arithmetic on constants alone, as in -1 or 2 * 365."""
    match call, operands:
        case "-", [[a]]:
            return (-a,)
        case "*", [[a], [b]]:
            return (a * b,)
        case "/", [[a], [b]] if b:
            return (a / b,)
    return ()
