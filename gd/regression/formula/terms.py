"""Expand a formula into its terms, in the order of R's `terms()`."""

from collections.abc import Sequence
from dataclasses import dataclass

from formulaic.parser import DefaultOperatorResolver  # type: ignore[import-untyped]
from formulaic.parser.types import Factor, OrderedSet, Term  # type: ignore[import-untyped]

from gd.errors import InputError
from gd.regression.formula.syntax import Node, name_node, parse

MAX_COEFFICIENTS = 2_000

_ALGEBRA = {
    operator.symbol: operator
    for operator in DefaultOperatorResolver().operators
    if operator.symbol in ("+", "-", "*", ":", "/") and operator.arity == 2
}


@dataclass(frozen=True)
class Terms:
    """A term is a tuple of keys of `variables`, which also holds offsets and subtracted terms."""

    formula: str
    response: Node
    variables: dict[str, Node]
    terms: list[tuple[str, ...]]
    offsets: list[str]
    intercept: bool

    @property
    def predictors(self) -> list[str]:
        """The variables that enter a term or an offset."""
        return list(dict.fromkeys([*(key for term in self.terms for key in term), *self.offsets]))


def expand(formula: str, columns: Sequence[str]) -> Terms:
    """The terms of a formula, in which `.` stands for the columns outside the response."""
    tree = parse(formula)
    if tree.head != "~" or tree.kind != "operator":
        raise InputError("The formula needs a response and a ~, as in: tempo ~ valor + assunto")
    response, right = tree.args
    in_response = response.names()
    expansion = _Expansion([name for name in columns if name not in in_response])
    found = expansion.terms(right, adding=True)
    variables = expansion.variables
    offsets = [key for key, node in variables.items() if node.calls("offset")]
    position = {key: index for index, key in enumerate(variables)}
    terms = [
        tuple(sorted((factor.expr for factor in term.factors), key=position.__getitem__))
        for term in found
    ]
    terms = [term for term in terms if term != (response.text,) and set(term).isdisjoint(offsets)]
    if any(response.text in term for term in terms):
        raise InputError(f"{response.text} is the response; take it off the right-hand side.")
    return Terms(
        tree.text, response, variables, sorted(terms, key=len), offsets, expansion.intercept
    )


class _Expansion:
    """One walk over the right-hand side, which also notes the variables and the intercept."""

    def __init__(self, other_columns: list[str]) -> None:
        self.other_columns = other_columns
        self.variables: dict[str, Node] = {}
        self.intercept = True

    def terms(self, node: Node, adding: bool) -> OrderedSet[Term]:
        """The terms of a subtree. `adding` is false under a minus, where 1 drops the intercept."""
        adding_last = not adding if node.head == "-" else adding
        if node.kind == "number" and node.text in ("0", "1"):
            self.intercept = (node.text == "1") == adding
            return OrderedSet()
        if node.kind == "name" and node.head == ".":
            return OrderedSet(self.variable(name_node(name)) for name in self.other_columns)
        if not node.names() and node.kind != "operator":
            raise InputError(
                f"{node.text} cannot be a term. Write a column's name without quotes (in "
                "`backticks` if it has spaces), and arithmetic inside I(), as in I(valor / 1000)."
            )
        if node.kind == "operator" and node.head in ("~", "|"):
            raise InputError(
                f"The formula cannot have the term {node.text}. It takes one ~ and no random "
                'effects; for a logical "or", write I(a | b).'
            )
        if node.kind != "operator" or node.head not in (*_ALGEBRA, "(", "^", "%in%"):
            return OrderedSet([self.variable(node)])
        if len(node.args) == 1:
            inner = self.terms(node.args[0], adding_last)
            return OrderedSet() if node.head == "-" else inner
        left = self.terms(node.args[0], adding)
        if node.head == "^":
            return _power(left, node.args[1])
        right = self.terms(node.args[1], adding_last)
        if node.head == "%in%":
            whole = Term(factor for term in right for factor in term.factors)
            return _combine(":", left, OrderedSet([whole]))
        return _combine(node.head, left, right)

    def variable(self, node: Node) -> Term:
        self.variables.setdefault(node.text, node)
        return Term([Factor(node.text)])


def _power(base: OrderedSet[Term], exponent: Node) -> OrderedSet[Term]:
    if exponent.kind != "number" or not exponent.text.isdigit() or int(exponent.text) < 1:
        raise InputError(
            f"Outside I(), ^ crosses terms and needs a whole number, not {exponent.text}. "
            "For a power, write I(x^2)."
        )
    terms = base
    for _ in range(min(int(exponent.text), len(base)) - 1):
        terms = _combine(":", base, terms)
    return terms


def _combine(symbol: str, left: OrderedSet[Term], right: OrderedSet[Term]) -> OrderedSet[Term]:
    if not left and symbol in ("*", "/"):  # R's answer to 1 * x and 1 / x
        return left
    # Most products repeat, so the count before crossing is only held to a loose bound.
    if symbol in ("+", "-") or len(left) * len(right) <= 50 * MAX_COEFFICIENTS:
        terms: OrderedSet[Term] = _ALGEBRA[symbol].to_terms(left, right)
        if len(terms) <= MAX_COEFFICIENTS:
            return terms
    raise InputError(f"The formula has more than {MAX_COEFFICIENTS:,} terms; use fewer.")
