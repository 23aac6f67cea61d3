"""R's model frame and model matrix: the complete rows, and one column for each coefficient."""

import math
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gd.errors import InputError
from gd.regression.formula.columns import Columns
from gd.regression.formula.expressions import evaluate
from gd.regression.formula.syntax import Node
from gd.regression.formula.terms import MAX_COEFFICIENTS, Terms, expand
from gd.regression.formula.vectors import Vector, named_contrasts
from gd.regression.solver import Floats
from gd.regression.solver.chunks import map_threads
from gd.regression.wording import listing, quote

MAX_CELLS = 500_000_000
MAX_MAGNITUDE = 1e100


@dataclass(frozen=True)
class Coding:
    """How a variable enters a term: for a factor, each column's value at each level."""

    variable: str
    names: list[str]
    table: Floats | None = None

    def apply(self, variables: dict[str, Vector]) -> list[Floats]:
        vector = variables[self.variable]
        return [vector.values] if self.table is None else list(vector.lookup(self.table))


@dataclass(frozen=True)
class Design:
    """A model matrix. Each coefficient has a name, a column and an owner: its term."""

    terms: Terms
    variables: dict[str, Vector]
    codings: list[list[Coding]]
    names: list[str]
    owners: list[tuple[str, ...]]
    columns: list[Floats]
    offset: Floats
    rows: pd.Index
    dropped: int
    source: pd.DataFrame  # held so that pandas copies, not overwrites, the columns that we share

    @property
    def response(self) -> Vector:
        return self.variables[self.terms.response.text]


def build_design(formula: str, frame: pd.DataFrame) -> Design:
    """The model matrix of a formula, on the rows that have all its variables."""
    if not isinstance(formula, str):
        raise InputError('The formula comes first, as text: fit("y ~ x", frame).')
    columns = Columns(frame)
    terms = expand(formula, columns.names)
    nodes = {terms.response.text: terms.response} | terms.variables
    # As in R, a subtracted variable still drops the rows where it is missing.
    variables = {key: _evaluate(node, columns) for key, node in nodes.items()}
    used = dict.fromkeys([terms.response.text, *terms.predictors])
    for key in used:
        variables[key].trusted()
    flawed = map_threads(_has_missing_or_huge, variables.values(), len(frame))
    irregular = list(compress(variables, flawed))
    rows = frame.index
    if irregular or not len(rows):
        complete = _complete_rows({key: variables[key] for key in irregular}, len(rows))
        rows = rows[complete]
        variables = {
            key: replace(variables[key], values=variables[key].values[complete]) for key in used
        }
    for key in used:
        if key in irregular:
            _refuse_infinite(key, variables[key].values, rows)
        if not variables[key].is_numeric:
            variables[key] = variables[key].without_unused_levels()

    codings = _code_terms(terms, variables, len(rows))
    names = [name for term in codings for name in _column_names(term)]
    owners = [tuple(c.variable for c in term) for term in codings for _ in _column_names(term)]
    matrix, offset = _fill(terms, codings, variables, len(rows))
    dropped = len(frame) - len(rows)
    return Design(
        terms, variables, codings, names, owners, matrix, offset, rows, dropped, columns.frame
    )


def apply_design(design: Design, frame: pd.DataFrame) -> tuple[list[Floats], Floats]:
    """The columns and offset for new rows, with the fitted levels; NaN where a value is missing."""
    columns = Columns(frame)
    variables = {}
    for key in design.terms.predictors:
        node, fitted = design.terms.variables[key], design.variables[key]
        # The fitted levels are already in order, and the new rows may lack the reference.
        is_relevel = node.calls("relevel") and not node.keywords[0]
        vector = _evaluate(node.args[0] if is_relevel else node, columns)
        if fitted.kind == "number":
            if vector.trusted().kind != "number":
                raise InputError(f"{key} was numbers in the fit, but is not in the new data.")
        else:
            vector = vector.as_factor().without_unused_levels()
            if unseen := [quote(level) for level in vector.levels if level not in fitted.levels]:
                raise InputError(
                    f"{key} has levels that were not in the fit: {listing(unseen)}. "
                    f"The fit knows {listing(map(quote, fitted.levels))}."
                )
            vector = vector.with_levels(fitted.levels)
        variables[key] = vector
    return _fill(design.terms, design.codings, variables, len(frame))


def _evaluate(node: Node, columns: Columns) -> Vector:
    if not node.names():
        raise InputError(f"{node.text} names no column. Write column names without quotes.")
    return evaluate(node, columns)


@np.errstate(all="ignore")
def _has_missing_or_huge(vector: Vector) -> bool:
    return not np.dot(vector.values, vector.values) < MAX_MAGNITUDE**2  # one fast pass


def _complete_rows(variables: dict[str, Vector], count: int) -> NDArray[np.bool_]:
    if not count:
        raise InputError("The data has no rows.")
    missing = {key: np.isnan(vector.values) for key, vector in variables.items()}
    complete = ~np.any(list(missing.values()), axis=0)
    if not complete.any():
        worst = max(missing, key=lambda key: int(missing[key].sum()))
        raise InputError(
            f"No rows are left once those with missing values are dropped: {worst} is missing in "
            f"{missing[worst].sum():,} of {count:,} rows. Fill it in, or leave it out."
        )
    return np.asarray(complete)


def _refuse_infinite(key: str, values: Floats, rows: pd.Index) -> None:
    if len(found := np.flatnonzero(np.abs(values) > MAX_MAGNITUDE)):
        mend = "log(0) is -Inf: use log1p(), or" if "log" in key else "Rescale it, or"
        raise InputError(
            f"{key} is infinite or beyond {MAX_MAGNITUDE:g} in {len(found):,} of the rows, "
            f"first in row {rows[found[0]]}. {mend} remove those rows."
        )


def _code_terms(terms: Terms, variables: dict[str, Vector], rows: int) -> list[list[Coding]]:
    """Code each term. As in R, a factor gets contrasts if an earlier term covers the rest of its
    term, and otherwise a column for every level."""
    earlier: list[set[str]] = [set()]
    lacks_baseline = not terms.intercept
    codings: list[list[Coding]] = [[]] if terms.intercept else []
    width = len(codings)
    for term in terms.terms:
        contrasted = {}
        for key in term:
            if variables[key].kind != "number":
                rest = set(term) - {key}
                contrasted[key] = any(rest <= other for other in earlier) and not lacks_baseline
                lacks_baseline = False
        sizes = [(len(variables[key].levels), loses) for key, loses in contrasted.items()]
        width += math.prod(size - 1 if loses else size for size, loses in sizes)
        if width > MAX_COEFFICIENTS or width * rows > MAX_CELLS:
            raise InputError(
                f"With {':'.join(term)} the model has {width:,} coefficients for {rows:,} rows; "
                f"the limits are {MAX_COEFFICIENTS:,} coefficients and {MAX_CELLS:,} cells. "
                "Leave the term out, or group its levels."
            )
        codings.append([_code(key, variables[key], contrasted.get(key)) for key in term])
        earlier.append(set(term))
    return codings


def _code(key: str, vector: Vector, contrasted: bool | None) -> Coding:
    if contrasted is None:
        return Coding(key, [key])
    if len(vector.levels) < 2:
        raise InputError(
            f"{key} is {quote(vector.levels[0])} in every row used, so it has no effect to "
            "estimate. Take it out of the formula."
        )
    contrasts = vector.contrasts
    if contrasted and not contrasts and vector.kind == "ordered":
        contrasts = named_contrasts("contr.poly", vector.levels)
    if contrasted and contrasts:
        return Coding(key, [key + name for name in contrasts], np.array([*contrasts.values()]))
    first = 1 if contrasted else 0
    names = [key + level for level in vector.levels[first:]]
    return Coding(key, names, np.eye(len(vector.levels))[first:])


def _column_names(term: list[Coding]) -> list[str]:
    names = term[0].names if term else ["(Intercept)"]
    for coding in term[1:]:
        names = [f"{left}:{right}" for right in coding.names for left in names]
    return names


def _fill(
    terms: Terms, codings: list[list[Coding]], variables: dict[str, Vector], count: int
) -> tuple[list[Floats], Floats]:
    """The columns of the model matrix, and the sum of the offsets."""
    matrix: list[Floats] = []
    for term in codings:
        products = term[0].apply(variables) if term else [np.ones(count)]
        for coding in term[1:]:
            products = [left * right for right in coding.apply(variables) for left in products]
        matrix += products
    return matrix, sum((variables[key].values for key in terms.offsets), np.zeros(count))
