"""The equations of a small positive definite matrix, where LAPACK would mostly be setting up."""

import math

from nnstudio.core.arrays import Floats
from nnstudio.families.layered.row_kernels import row_at
from nnstudio.jit.decorators import lean_kernel, lean_sum


@lean_sum
def _dot(first: Floats, second: Floats, length: int) -> float:
    total = 0.0
    for k in range(length):
        total += first[k] * second[k]
    return total


@lean_kernel
def solve_by_cholesky(matrix: Floats, factor: Floats, x: Floats) -> None:
    """With matrix = L Lᵀ, turn the right side `x` into the solution. `factor` is room for L.

    It reads the lower triangle. A matrix that is singular to within rounding gives NaN.
    """
    size = len(x)
    for j in range(size):
        own = row_at(factor, j * size)
        own[j] = math.sqrt(matrix[j, j] - _dot(own, own, j))
        share = 1 / own[j]
        for i in range(j + 1, size):
            row = row_at(factor, i * size)
            row[j] = (matrix[i, j] - _dot(row, own, j)) * share
        x[j] = (x[j] - _dot(own, row_at(x, 0), j)) * share
    for j in range(size - 1, -1, -1):
        own = row_at(factor, j * size)
        x[j] = solved = x[j] / own[j]
        for i in range(j):
            x[i] -= own[i] * solved
