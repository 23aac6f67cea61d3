"""R's model frame and model matrix: the complete rows, and one column for each coefficient."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from formulaic.transforms.contrasts import PolyContrasts  # type: ignore[import-untyped]
from numpy.typing import NDArray

from gd.errors import InputError
from gd.regression.chunks import map_threads
from gd.regression.columns import Columns, Floats, Vector, listing
from gd.regression.expressions import evaluate
from gd.regression.syntax import Node, quote
from gd.regression.terms import MAX_COEFFICIENTS, Terms, expand

MAX_CELLS = 500_000_000
MAX_MAGNITUDE = 1e100
INTERCEPT = "(Intercept)"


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
    """Each coefficient has a name, a column and an owner: the term that it belongs to."""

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
    if not isinstance(formula, str):
        raise InputError('The formula comes first, as text: fit("y ~ x", frame).')
    columns = Columns(frame)
    terms = expand(formula, columns.names)
    nodes = {terms.response.text: terms.response} | terms.variables
    # As in R, a subtracted variable still drops the rows where it is missing.
    variables = {key: _evaluate(node, columns) for key, node in nodes.items()}
    used = dict.fromkeys([terms.response.text, *_predictors(terms)])
    for key in used:
        variables[key].trusted()
    regular = map_threads(_is_regular, variables.values(), len(frame))
    irregular = [key for key, is_regular in zip(variables, regular, strict=True) if not is_regular]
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
        if variables[key].kind not in ("number", "logical"):
            variables[key] = variables[key].without_unused_levels()

    codings = _code_terms(terms, variables, len(rows))
    names, owners = [], []
    for term in codings:
        term_names = _column_names(term)
        names += term_names
        owners += [tuple(coding.variable for coding in term)] * len(term_names)
    matrix, offset = _fill(terms, codings, variables, len(rows))
    dropped = len(frame) - len(rows)
    return Design(
        terms, variables, codings, names, owners, matrix, offset, rows, dropped, columns.frame
    )


def apply_design(design: Design, frame: pd.DataFrame) -> tuple[list[Floats], Floats]:
    """The columns and offset for new rows, with the fitted levels; NaN where a value is missing."""
    columns = Columns(frame)
    variables = {}
    for key in _predictors(design.terms):
        node, fitted = design.terms.variables[key], design.variables[key]
        # The fitted levels are already in order, and the new rows may lack the reference.
        is_relevel = (node.kind, node.head) == ("call", "relevel") and not node.keywords[0]
        vector = _evaluate(node.args[0] if is_relevel else node, columns)
        if fitted.kind == "number":
            if vector.trusted().kind != "number":
                raise InputError(f"{key} was numbers in the fit, but is not in the new data.")
        else:
            vector = vector.as_factor().without_unused_levels()
            if unseen := [quote(level) for level in vector.levels if level not in fitted.levels]:
                raise InputError(
                    f"{key} has levels that were not in the fit: {listing(unseen)}. "
                    f"The fit knows {listing([*map(quote, fitted.levels)])}."
                )
            vector = vector.with_levels(fitted.levels)
        variables[key] = vector
    return _fill(design.terms, design.codings, variables, len(frame))


def _predictors(terms: Terms) -> list[str]:
    return list(dict.fromkeys([*(key for term in terms.terms for key in term), *terms.offsets]))


def _evaluate(node: Node, columns: Columns) -> Vector:
    if not node.names():
        raise InputError(f"{node.text} names no column. Write column names without quotes.")
    return evaluate(node, columns)


@np.errstate(all="ignore")
def _is_regular(vector: Vector) -> bool:
    """Whether no value is missing or huge, found in one fast pass."""
    return bool(np.dot(vector.values, vector.values) < MAX_MAGNITUDE**2)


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
    """R's rule: a factor loses its first level if an earlier term covers the rest of its term."""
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
        width += math.prod(len(variables[key].levels) - lost for key, lost in contrasted.items())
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
    if contrasted and vector.kind == "ordered":
        table = PolyContrasts().get_coding_matrix(vector.levels)
        return Coding(key, [key + name for name in table.columns], table.to_numpy().T)
    first = int(contrasted)
    names = [key + level for level in vector.levels[first:]]
    return Coding(key, names, np.eye(len(vector.levels))[first:])


def _column_names(term: list[Coding]) -> list[str]:
    if not term:
        return [INTERCEPT]
    names = term[0].names
    for coding in term[1:]:
        names = [f"{left}:{right}" for right in coding.names for left in names]
    return names


def _fill(
    terms: Terms, codings: list[list[Coding]], variables: dict[str, Vector], count: int
) -> tuple[list[Floats], Floats]:
    matrix = []
    for term in codings:
        first, *others = [coding.apply(variables) for coding in term] or [[np.ones(count)]]
        for other in others:
            first = [left * right for right in other for left in first]
        matrix += first
    return matrix, sum((variables[key].values for key in terms.offsets), np.zeros(count))
