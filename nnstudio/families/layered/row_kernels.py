"""Work on the rows of a layer, which are padded to a whole number of vectors.

Rows are often so short that setting up a loop would take longer than running it. So they are
reached by their address, and their loops are spelt out in vector instructions.
"""

import math
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nnstudio.jit.elementary_kernels import reduced_exponent
from nnstudio.jit.vectors import LANES, Vector, array_of

_ADDRESS = types.CPointer(types.float64)


@intrinsic
def row_at(_context: Any, array: Any, _start: Any) -> Any:
    """`array[start:]` of its numbers in order, with no length and no test for a negative index."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.gep(array_of(context, builder, array, arguments[0]).data, [arguments[1]])

    return _ADDRESS(array, types.int64), emit


def _exp_parts(z: Vector) -> tuple[Vector, Vector, Vector]:
    """(s, even, odd) with exp(z) = s (even + odd) / (even − odd), by Padé's [6/6].

    The division is one that an activation needs anyway, so this is twice as quick as a series.
    """
    z, k, s = reduced_exponent(z)
    r = k * -math.log(2) + z
    r2 = r * r
    even = ((r2 + 840) * r2 + 75600) * r2 + 665280
    return s, even, ((r2 * 42 + 10080) * r2 + 332640) * r


def _tanh(z: Vector) -> Vector:
    s, even, odd = _exp_parts(-2 * abs(z))
    rise = (even - s * even) - (odd + s * odd)  # in this order, nothing cancels near zero
    return (rise / ((even - odd) + s * (even + odd))).with_sign_of(z)


def _logistic(z: Vector) -> Vector:
    s, even, odd = _exp_parts(-1 * abs(z))
    below, above = even - odd, s * (even + odd)
    at_least_zero = z.builder.fcmp_ordered(">=", z.value, z.value.type(0.0))
    chosen = z.builder.select(at_least_zero, below.value, above.value)
    return Vector(z.builder, chosen) / (below + above)


def _exp(z: Vector) -> Vector:
    """Beyond ±708 it stays as it is there."""
    s, even, odd = _exp_parts(-1 * (-1 * z).at_least(-708.0))
    return s * ((even + odd) / (even - odd))


def _of_rows(formula: Callable[[Vector], Vector]) -> Any:
    """f(gain, u, y, length) sets y = formula(gain u), for a whole number of vectors."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        gain, u, y, length = arguments
        first = length.type(0)
        for width in (4 * LANES, LANES):  # one vector alone would wait for each step's result
            end = builder.and_(length, length.type(-width))
            with cgutils.for_range_slice(builder, first, end, length.type(width)) as (at, _):
                z = Vector.load(builder, builder.gep(u, [at]), width)
                formula(Vector.broadcast(builder, gain, width) * z).store(builder.gep(y, [at]))
            first = end

    @intrinsic
    def function(_context: Any, _gain: Any, _u: Any, _y: Any, _length: Any) -> Any:
        return types.void(types.float64, _ADDRESS, _ADDRESS, types.int64), emit

    return function


tanh_rows, logistic_rows, exp_rows = map(_of_rows, (_tanh, _logistic, _exp))
scale_rows = _of_rows(lambda z: z)
