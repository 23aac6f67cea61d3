"""Prove that a binomial or Poisson model has no finite estimate, and name the terms responsible.

There is none exactly when some direction d moves rows towards the bound that their response is
on (x'd >= 0 at a success, x'd <= 0 at a zero) and leaves all other rows alone (x'd = 0): the
likelihood then rises for ever along d. Finding d is a linear programme (Konis, 2007).
"""

import math
from typing import Any

import numpy as np
from scipy import sparse

from gd.errors import InputError
from gd.r.numerals import format_number
from gd.regression.formula.design import Design
from gd.regression.solver import Floats
from gd.regression.solver.descent import Model
from gd.regression.wording import listing, quote

_ROWS_PER_ROUND = 1_000
_ROUNDING = 1e-9


class SeparationError(InputError):
    """Some terms predict the response perfectly in some rows, so no finite estimate exists."""


def refuse_separation(design: Design, model: Model, kept: list[int]) -> None:
    """Raise a `SeparationError` that names the terms responsible, if there is separation."""
    low, high = model.family.bounds
    side = np.select([model.y == high, model.y == low], [1.0, -1.0])
    if not side.any():
        return

    def responsible(terms: list[tuple[str, ...]]) -> list[tuple[str, ...]] | None:
        """Those of the terms that a separating direction uses; the intercept is always allowed."""
        allowed = [j for j in kept if not design.owners[j] or design.owners[j] in terms]
        direction = _direction([design.columns[j] for j in allowed], side) if allowed else None
        if direction is None:
            return None
        used = {design.owners[allowed[j]] for j in np.flatnonzero(direction)}
        return [term for term in terms if term in used]

    culprits = responsible(design.terms.terms)
    if culprits is None:
        return
    # The simplest account: one term alone, main effects first; else a set with none to spare.
    culprits = next(filter(None, (responsible([term]) for term in design.terms.terms)), culprits)
    for term in culprits[::-1]:
        fewer = responsible([other for other in culprits if other != term])
        culprits = culprits if fewer is None else fewer
    raise SeparationError(
        f"There is no finite estimate, because of separation: {_cause(design, side, culprits)}"
    )


def _direction(columns: list[Floats], side: Floats) -> Floats | None:
    """A sparse separating direction. Rows join the programme only once they contradict it."""
    from scipy.optimize import linprog

    scales = np.array([np.abs(x).mean() for x in columns])
    push = np.array([x @ side for x in columns]) / scales / np.abs(side).sum()
    rows = np.arange(0, len(side), math.ceil(len(side) / _ROWS_PER_ROUND))
    while True:
        block = sparse.csr_array(np.array([x[rows] for x in columns]).T / scales)
        block = sparse.hstack([block, -block], format="csr")  # d = d+ - d-, to minimise |d|
        # An equality is a pair of opposite inequalities.
        sides: Any = sparse.vstack([-block[side[rows] >= 0], block[side[rows] <= 0]])
        result = linprog(
            np.ones(2 * len(columns)),
            A_ub=sides,
            b_ub=np.zeros(sides.shape[0]),
            A_eq=[[*push, *-push]],
            b_eq=[1],
            options={"primal_feasibility_tolerance": 1e-10},
        )
        if result.x is None:
            return None
        scaled = result.x[: len(columns)] - result.x[len(columns) :]
        direction = np.where(np.abs(scaled) > 1e-12 * np.abs(scaled).max(), scaled / scales, 0)
        moves = sum(direction[j] * columns[j] for j in np.flatnonzero(direction))
        sizes = sum(np.abs(direction[j] * columns[j]) for j in np.flatnonzero(direction))
        excess = np.where(side == 0, np.abs(moves), -side * moves) - _ROUNDING * sizes
        contrary = np.flatnonzero(excess > 0)
        if not len(contrary):
            return direction if np.any(side * moves > _ROUNDING * sizes) else None
        fresh = np.setdiff1d(contrary, rows)
        if not len(fresh):  # feasible only within the solver's tolerance
            return None
        rows = np.append(rows, fresh[np.argsort(-excess[fresh])[:_ROWS_PER_ROUND]])


def _cause(design: Design, side: Floats, culprits: list[tuple[str, ...]]) -> str:
    name, response = design.terms.response.text, design.response

    def outcome(row: int) -> str:
        value = response.values[row]
        return quote(response.levels[int(value)]) if response.levels else format_number(value)

    if abs(side.sum()) == len(side):
        return f"{name} is {outcome(0)} in every row used. Check its spelling and its values."
    labels = [":".join(term) for term in culprits]
    if len(culprits) == 1 and (factor := design.variables.get(labels[0])) and factor.levels:
        codes = factor.values.astype(np.intp)
        counts = np.bincount(codes)
        pure = np.flatnonzero((np.abs(np.bincount(codes, side)) == counts) & (counts > 0))
        if len(pure):
            first = pure[np.argmax(counts[pure])]
            others = [quote(factor.levels[code]) for code in pure if code != first]
            return (
                f"{name} is {outcome(int(np.argmax(codes == first)))} in every row "
                f"({counts[first]:,}) where {labels[0]} is {quote(factor.levels[first])}"
                + (f", and never varies for {listing(others)} either" if others else "")
                + f". Remove those rows, merge levels, or take {labels[0]} out of the formula."
            )
    subject = (
        f"{labels[0]} predicts" if len(labels) == 1 else f"together, {listing(labels)} predict"
    )
    return (
        f"{subject} {name} perfectly in some or all rows. "
        f"Take {labels[-1]} out of the formula, or add data."
    )
