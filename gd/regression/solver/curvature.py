"""The preconditioner: an upper triangle U with U'U = X'WX, and the columns that R calls aliased."""

import numpy as np
from scipy.linalg import lapack

from gd.regression.solver import Floats, kernels
from gd.regression.solver.chunks import map_chunks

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


def factorise(columns: list[Floats], weights: Floats, products: Floats | None = None) -> Floats:
    """The triangle of X'WX: by Cholesky where that is accurate, else by the slower QR."""
    if not columns:
        return np.empty((0, 0))
    triangle, failed = lapack.dpotrf(gram(columns, weights) if products is None else products)
    if not failed and _is_well_conditioned(triangle):
        return np.asarray(triangle)

    def reduce_rows(rows: slice) -> Floats:
        return qr_triangle((np.array([x[rows] for x in columns]) * np.sqrt(weights[rows])).T)

    return qr_triangle(np.vstack(map_chunks(reduce_rows, len(weights))))


def _is_well_conditioned(triangle: Floats) -> bool:
    return bool(lapack.dtrcon(triangle / lengths(triangle))[0] * _CHOLESKY_CONDITION > 1)


def qr_triangle(columns: Floats) -> Floats:
    return np.asarray(np.linalg.qr(columns, mode="r"))


def lengths(matrix: Floats) -> Floats:
    """The Euclidean length of each column. A triangle's are those of the weighted design."""
    return np.asarray(np.hypot.reduce(matrix, axis=0, initial=0.0))


def independent_columns(triangle: Floats, tolerance: float) -> list[int]:
    """The columns that are not aliased. From left to right, as in R, a column is kept if over
    `tolerance` of its length is left once those kept before it are projected out."""
    rank, width = triangle.shape
    if rank == width > 0 and np.diag(triangle).all() and _is_well_conditioned(triangle):
        return list(range(width))
    # Each row is a unit vector, followed by the combination of columns that makes it.
    basis = np.empty((rank, rank + width))
    kept: list[int] = []
    for index, vector in enumerate(np.hstack([(triangle / lengths(triangle)).T, np.eye(width)])):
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
