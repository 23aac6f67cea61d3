"""The preconditioner: an upper triangle R with R'R = X'WX, and the columns that R calls aliased."""

import numpy as np
from scipy.linalg import lapack

from gd.regression import kernels
from gd.regression.chunks import map_chunks
from gd.regression.columns import Floats

# Forming X'WX squares the condition number; up to this one, eight digits survive.
_CHOLESKY_CONDITION = 1e4
_MAX_CANCELLATION = 1e12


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
    if not failed and _is_well_conditioned(upper):
        return np.asarray(upper)

    def reduce_rows(rows: slice) -> Floats:
        return qr_triangle((np.array([x[rows] for x in columns]) * np.sqrt(weights[rows])).T)

    return qr_triangle(np.vstack(map_chunks(reduce_rows, len(weights))))


def _is_well_conditioned(upper: Floats) -> bool:
    return bool(lapack.dtrcon(upper / lengths(upper))[0] * _CHOLESKY_CONDITION > 1)


def qr_triangle(columns: Floats) -> Floats:
    return np.asarray(np.linalg.qr(columns, mode="r"))


def lengths(upper: Floats) -> Floats:
    """Of the columns of the triangle, and so of the weighted design."""
    return np.asarray(np.hypot.reduce(upper, axis=0, initial=0.0))


def independent_columns(upper: Floats, tolerance: float) -> list[int]:
    """From left to right, as R does: those with more than `tolerance` of their length left
    once the columns kept before them are projected out."""
    rank, width = upper.shape
    if rank == width > 0 and np.diag(upper).all() and _is_well_conditioned(upper):
        return list(range(width))
    # Each row is a unit vector, followed by the combination of columns that makes it.
    basis = np.empty((rank, rank + width))
    kept: list[int] = []
    for index, vector in enumerate(np.hstack([(upper / lengths(upper)).T, np.eye(width)])):
        known = basis[: len(kept)]
        for _ in range(2):  # the second projection removes the rounding of the first
            vector = vector - (known[:, :rank] @ vector[:rank]) @ known
        length = np.linalg.norm(vector[:rank])
        # What is left after large multiples cancel may be only their rounding.
        floor = max(tolerance, np.abs(vector[rank:]).sum() / _MAX_CANCELLATION)
        if length > floor and len(kept) < rank:
            basis[len(kept)] = vector / length
            kept.append(index)
    return kept
