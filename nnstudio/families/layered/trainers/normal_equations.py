"""JᵀJ and its equations, a band of rows at a time, so that a large network can be stopped."""

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.work import Work
from nnstudio.families.layered.trainers.cholesky_kernels import solve_by_cholesky

_BAND = 96  # rows
_SMALL = 250  # weights, up to which a plain loop is quicker than LAPACK
_AT_ONCE = 400  # weights, up to which the whole takes no longer than a band of the largest


def _bands(size: int) -> list[tuple[slice, int]]:
    step = size if size <= _AT_ONCE else _BAND
    return [(slice(first, first + step), first + step) for first in range(0, size, step)]


def adding_products(matrix: Floats, jacobian: Floats) -> Work[None]:
    """Add JᵀJ, as far as `solving` reads it: each band up to the end of its diagonal block."""
    for band, end in _bands(len(matrix)):
        matrix[band, :end] += jacobian[:, band].T @ jacobian[:, :end]
        yield


def _solved(matrix: Floats, right: Floats) -> Floats:
    try:
        return np.asarray(np.linalg.solve(matrix, right), np.float64)
    except np.linalg.LinAlgError:
        return np.full(right.shape, np.nan)


def solving(matrix: Floats, right: Floats) -> Work[Floats]:
    """By block elimination, for a positive definite matrix. A singular one gives NaN."""
    if len(matrix) <= _SMALL:
        solve_by_cholesky(matrix, np.empty_like(matrix), x := right.copy())
        return x
    if len(matrix) <= _AT_ONCE:
        return _solved(matrix, right)
    bands, matrix, x = _bands(len(matrix)), matrix.copy(), right.copy()
    for done, (band, end) in enumerate(bands, 1):
        below = matrix[end:, band].copy()
        solved = _solved(matrix[band, band], np.column_stack([x[band], below.T]))
        x[band], matrix[end:, band] = solved[:, 0], solved[:, 1:].T
        x[end:] -= below @ x[band]
        for later, reach in bands[done:]:
            yield
            matrix[later, end:reach] -= matrix[later, band] @ below[: reach - end].T
    for band, end in reversed(bands):
        x[band] -= x[end:] @ matrix[end:, band]
    return x
