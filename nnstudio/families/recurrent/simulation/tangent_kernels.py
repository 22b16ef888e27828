"""Tangent vectors, one a row, whose growth gives the Lyapunov exponents."""

import math

from nnstudio.core.arrays import Floats
from nnstudio.families.recurrent.simulation.neuron_kernels import row_dot
from nnstudio.jit.decorators import lean_inlined, lean_kernel
from nnstudio.jit.random_kernels import uniform

_LOST = 1e-14  # what is left of a vector after this much cancellation is rounding


@lean_inlined
def _normalise(vector: Floats) -> float:
    """Gives the length that it had, which may be too small to square."""
    largest = 0.0
    for i in range(len(vector)):
        largest = max(largest, abs(vector[i]))
    if largest < 1e-290:
        return 0.0
    squares = 0.0
    for i in range(len(vector)):
        squares += (vector[i] * (1 / largest)) ** 2
    length = largest * math.sqrt(squares)
    for i in range(len(vector)):
        vector[i] *= 1 / length
    return length


@lean_kernel
def _orthonormalise(vectors: Floats, k: int) -> float:
    """Take the earlier rows out of row k. Gives the share of a unit row that is left."""
    left = 1.0
    for _ in range(2):
        for earlier in range(k):
            along = row_dot(vectors, earlier, vectors[k])
            for i in range(vectors.shape[1]):
                vectors[k, i] -= along * vectors[earlier, i]
        left *= _normalise(vectors[k])
        if left > 1e-3:  # otherwise cancellation has spoilt the result, and once more mends it
            break
    return left


@lean_kernel
def renormalise(vectors: Floats, growth: Floats) -> None:
    """Gram-Schmidt. Adds each log of growth to growth[0], and counts lost rows in growth[1]."""
    for k in range(len(vectors)):
        length = _normalise(vectors[k])
        left = _orthonormalise(vectors, k) if k else 1.0
        growth[0, k] += math.log(length * max(left, _LOST))
        if length == 0 or left < _LOST:
            growth[1, k] += 1
            for i in range(vectors.shape[1]):
                vectors[k, i] = uniform(k, i) - 0.5
            _orthonormalise(vectors, k)
