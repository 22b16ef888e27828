"""The part of the incremental storage rules that must go pattern by pattern."""

from nnstudio.core.arrays import Floats
from nnstudio.jit.decorators import lean_kernel, lean_sum


@lean_sum
def _dots(patterns: Floats, partners: Floats, j: int, k: int) -> tuple[float, float]:
    """x_j·x_k and a_j·x_k."""
    overlap = reach = 0.0
    for i in range(patterns.shape[1]):
        overlap += patterns[j, i] * patterns[k, i]
        reach += partners[j, i] * patterns[k, i]
    return overlap, reach


@lean_kernel
def correct_in_turn(patterns: Floats, misses: Floats, rate: float, diagonal: Floats) -> None:
    """Turn each miss into its partner, a = rate (miss − W x).

    W is the sum of (x a' + a x') over the earlier patterns, less its `diagonal`, which starts at 0.
    """
    size = patterns.shape[1]
    for k in range(len(patterns)):
        x, a = patterns[k], misses[k]
        for j in range(k):
            overlap, reach = _dots(patterns, misses, j, k)
            for i in range(size):
                a[i] -= patterns[j, i] * reach + misses[j, i] * overlap
        for i in range(size):
            a[i] = rate * (a[i] + diagonal[i] * x[i])
            diagonal[i] += 2 * x[i] * a[i]
