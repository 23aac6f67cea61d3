"""The preconditioner: an upper triangle R with R'R = X'WX, and the columns that R calls aliased."""

import numpy as np
from scipy.linalg import lapack

from gd.regression import kernels
from gd.regression.chunks import map_chunks
from gd.regression.columns import Floats

# Forming X'WX squares the condition number; up to this one, ten digits survive.
_CHOLESKY_CONDITION = 1e3


def gram(columns: list[Floats], weights: Floats) -> Floats:
    """X'WX; only the upper half is filled."""
    packed = kernels.pack(columns)
    parts = map_chunks(
        lambda rows: kernels.gram(packed, rows.start, weights[rows].copy()), len(weights)
    )
    return np.asarray(sum(parts))


def triangle(columns: list[Floats], weights: Floats, products: Floats | None = None) -> Floats:
    """By Cholesky where that is accurate, since it is several times faster; otherwise by QR."""
    if not columns:
        return np.empty((0, 0))
    upper, failed = lapack.dpotrf(gram(columns, weights) if products is None else products)
    if not failed and lapack.dtrcon(upper / lengths(upper))[0] * _CHOLESKY_CONDITION > 1:
        return np.asarray(upper)

    def reduce_rows(rows: slice) -> Floats:
        return qr_triangle((np.array([x[rows] for x in columns]) * np.sqrt(weights[rows])).T)

    return qr_triangle(np.vstack(map_chunks(reduce_rows, len(weights))))


def qr_triangle(columns: Floats) -> Floats:
    return np.asarray(np.linalg.qr(columns, mode="r"))


def lengths(upper: Floats) -> Floats:
    """Of the columns of the triangle, and so of the weighted design."""
    return np.asarray(np.hypot.reduce(upper, axis=0, initial=0.0))


def independent_columns(upper: Floats, tolerance: float) -> list[int]:
    """From left to right, as R does: those with more than `tolerance` of their length left
    once the columns kept before them are projected out."""
    floors = tolerance * lengths(upper)
    if len(upper) == len(floors) and np.all(np.abs(np.diag(upper)) > floors):
        return list(range(len(floors)))
    basis = np.empty((len(upper), len(upper)))
    kept: list[int] = []
    for index, column in enumerate(upper.T):
        known = basis[: len(kept)]
        for _ in range(2):  # the second projection removes the rounding of the first
            column = column - (known @ column) @ known
        length = np.hypot.reduce(column, initial=0.0)
        if length > floors[index] and len(kept) < len(basis):
            basis[len(kept)] = column / length
            kept.append(index)
    return kept
