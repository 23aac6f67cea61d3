"""Find a number that a script has copied from R's output, and put what computes it in its place."""

import ast
import math
import re
import statistics
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import partial
from itertools import combinations, islice, product
from typing import NamedTuple

from gd.explaining.code import Code, Line
from gd.explaining.evidence import Evidence, Explanation, Fix, Note, Workshop
from gd.explaining.pointing import pointer
from gd.explaining.repair import changes
from gd.values.compare import is_missing
from gd.values.value import CONTAINERS, Value

MOST_NUMBERS, MOST_ATTEMPTS = 6, 24
MOST_LEVELS, MOST_PAIRED = 12, 12  # of a column that is counted; columns that are correlated
COMMONPLACE = (0, 1, 2, 100)
SUMMARIES: dict[str, Callable[[list[float]], float]] = {  # as pandas spells them
    "median()": statistics.median,
    "mean()": statistics.fmean,
    "std()": statistics.stdev,
    "sum()": math.fsum,
    "max()": max,
    "min()": min,
    "quantile(0.25)": lambda numbers: statistics.quantiles(numbers, method="inclusive")[0],
    "quantile(0.75)": lambda numbers: statistics.quantiles(numbers, method="inclusive")[2],
}


class Typed(NamedTuple):
    """A number in the code, and the expressions that come to it on the lesson's data."""

    piece: int
    line: Line
    node: ast.expr
    expressions: list[str]


class CopiedNumbers:
    """`variables` gives the script's values before a line, on the lesson's data, latest first."""

    def __init__(self, variables: Callable[[Line], Mapping[str, Value]]) -> None:
        self._variables = variables

    def explain(self, evidence: Evidence, explanation: Explanation) -> None:
        workshop = evidence.workshop
        if not (workshop and workshop.retest) or evidence.broken:
            return
        found = list(islice(self._typed(workshop), MOST_NUMBERS))
        case = min((trial.case for trial in evidence.failures), key=lambda case: case.size)
        groups = [found, *([typed] for typed in found)] if len(found) > 1 else [found]
        ways = (
            zip(g, texts, strict=True)
            for g in groups
            for texts in product(*(t.expressions[:4] for t in g))
        )
        for edits in map(list, islice(ways, MOST_ATTEMPTS) if found else ()):
            code = _edited(workshop.code, edits)
            if not workshop.attempt(code, case).passed:
                continue
            trials = list(workshop.retest(code))
            if not any(trial.failed for trial in trials):
                numbers = ", ".join(ast.unparse(typed.node) for typed, _ in edits)
                reason = Note("copied-number", {"numbers": numbers})
                explanation.fix = Fix(list(changes(code)), [reason], sum(t.passed for t in trials))
                explanation.pointer = pointer(workshop.code, edits[0][0].line)
                explanation.parting = None
                return

    def _typed(self, workshop: Workshop) -> Iterator[Typed]:
        """The numbers behind the result that R's code does not have."""
        code = workshop.code
        known = {*map(float, re.findall(r"\d+\.?\d*", workshop.r_source)), *COMMONPLACE}
        for index, piece in enumerate(code.pieces):
            for node, number in _numbers(piece.tree):
                line = Line(piece.where, piece.first + node.lineno - 1)
                if abs(number) in known or line not in (code.lines or ()):
                    continue
                slack = 0.5 * 10.0 ** int(Decimal(repr(number)).as_tuple().exponent)
                computed = (c for pair in self._variables(line).items() for c in _computed(*pair))
                near = {text: abs(n - number) for text, n in computed if abs(n - number) <= slack}
                if near:
                    yield Typed(index, line, node, sorted(near, key=partial(_oddness, near)))


def _oddness(gaps: dict[str, float], text: str) -> tuple[bool, bool]:
    """Exact values come first; among them, a count of rows before a sum that happens to be one."""
    return gaps[text] > 1e-9, text.endswith(".sum()")


def _numbers(node: ast.AST) -> Iterator[tuple[ast.expr, float]]:
    match node:
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)) if (
            abs(number) < 1e300
        ):
            yield node, -number
        case ast.Constant(int() | float() as number) if abs(number) < 1e300:
            yield node, +number
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _numbers(child)


def _computed(name: str, value: Value) -> Iterator[tuple[str, float]]:
    """The numbers that R's output may show of a variable, each after the code that computes it."""
    if value.flavour == "model":
        terms = value.items[0]
        yield from (
            (f"{name}.params[{t!r}]", n)
            for t, n in zip(terms.names or (), terms.items, strict=False)
        )
    elif value.type == "frame":
        yield f"len({name})", value.height
        columns = {f'{name}["{column}"]': cells for column, cells in value.fields().items()}
        columns = {text: cells for text, cells in columns.items() if cells.type not in CONTAINERS}
        for text, cells in columns.items():
            yield from _summaries(text, cells)
        numeric = [pair for pair in columns.items() if pair[1].type in ("double", "integer")]
        for (one, ours), (other, theirs) in combinations(numeric[:MOST_PAIRED], 2):
            rows = zip(ours.items, theirs.items, strict=True)
            pairs = [row for row in rows if not any(map(is_missing, row))]
            with suppress(ValueError, TypeError):
                yield f"{one}.corr({other})", statistics.correlation(*zip(*pairs, strict=True))
    elif len(value) == 1:
        yield from ((name, number) for number in value.numbers())
    elif value.type != "list":
        yield f"len({name})", len(value)
        yield from _summaries(name, value)


def _summaries(text: str, column: Value) -> Iterator[tuple[str, float]]:
    cells = column.known()
    yield f"{text}.count()", len(cells)
    yield f"{text}.nunique()", len(levels := dict.fromkeys(cells))
    if column.type in ("double", "integer", "logical"):
        for method, summary in SUMMARIES.items():
            with suppress(ValueError, OverflowError, AttributeError):
                yield f"{text}.{method}", summary(list(map(float, cells)))
    elif len(levels) <= MOST_LEVELS:
        for level in levels:
            yield f"({text} == {level!r}).sum()", cells.count(level)
            yield f"({text} == {level!r}).mean()", cells.count(level) / len(column)


def _edited(code: Code, edits: list[tuple[Typed, str]]) -> Code:
    for typed, text in sorted(edits, key=lambda edit: -edit[0].node.col_offset):
        lines, node = code.pieces[typed.piece].text.split("\n"), typed.node
        old = lines[node.lineno - 1].encode()  # a node's columns count bytes
        lines[node.lineno - 1] = (
            old[: node.col_offset].decode() + text + old[node.end_col_offset :].decode()
        )
        code = code.with_text(typed.piece, "\n".join(lines))
    return code
