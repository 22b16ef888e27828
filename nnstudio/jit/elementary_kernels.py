"""exp and tanh without branches or library calls, so that loops over them vectorise.

They are written on a `Vector`, which is one number or many lanes.
"""

import math
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nnstudio.core.arrays import Floats
from nnstudio.jit.decorators import inlined
from nnstudio.jit.vectors import LANES, Vector, array_of

_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_ROUNDER = 1.5 * 2.0**52  # adding it leaves the nearest integer in the low bits
_C = tuple(1 / math.factorial(k) for k in range(14))


def reduced_exponent(z: Vector) -> tuple[Vector, Vector, Vector]:
    """(z, k, 2**k) with k nearest to z / ln 2, for z <= 0. Below -708, z stays at -708."""
    z = z.at_least(-708.0)
    rounded = z * (1 / math.log(2)) + _ROUNDER
    return z, rounded - _ROUNDER, rounded.low_bits_as_exponent()


def _split_exp(z: Vector) -> tuple[Vector, Vector]:
    """(s, p) with exp(z) = s (1 + p), by Taylor's series."""
    z, k, scale = reduced_exponent(z)
    r = (z - k * _LN2_HIGH) - k * _LN2_LOW
    r2 = r * r
    r4 = r2 * r2
    low = (_C[2] + _C[3] * r) + r2 * (_C[4] + _C[5] * r)
    middle = (_C[6] + _C[7] * r) + r2 * (_C[8] + _C[9] * r)
    high = (_C[10] + _C[11] * r) + r2 * (_C[12] + _C[13] * r)
    return scale, r + r2 * (low + r4 * (middle + r4 * high))


def _decay(z: Vector) -> Vector:
    scale, rest = _split_exp(-1 * abs(z))
    return scale + scale * rest


def _logistic(z: Vector) -> Vector:
    e = _decay(z)
    return z.choose(1.0, e) / (1 + e)


def _tanh(z: Vector) -> Vector:
    scale, rest = _split_exp(-2 * abs(z))
    expm1 = scale * rest + (scale - 1)
    return (expm1 / (expm1 + 2)).with_sign_of(z)


def tanh_and_slope(z: Vector) -> tuple[Vector, Vector]:
    """For the regime map: a third quicker than the series, though the slope loses two digits.

    By Padé's [5/5], exp(-2|z|) = s (even + odd) / (even - odd), so one division gives both.
    """
    exponent, k, s = reduced_exponent(-2 * abs(z))
    r = k * -math.log(2) + exponent
    r2 = r * r
    even, odd = (r2 * 30 + 3360) * r2 + 30240, ((r2 + 420) * r2 + 15120) * r
    below, above = even - odd, s * (even + odd)
    share = 1 / (below + above)
    rise = (even - s * even) - (odd + s * odd)  # below - above would cancel near zero
    return (rise * share).with_sign_of(z), (below * above * 4) * (share * share)


def _of_one_number(formula: Callable[[Vector], Vector]) -> Callable[[float], float]:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return formula(Vector(builder, arguments[0])).value

    @intrinsic
    def function(_context: Any, _z: Any) -> Any:
        return types.float64(types.float64), emit

    return function


def _of_array(formula: Callable[[Vector], Vector]) -> Callable[[float, Floats, Floats], None]:
    """y = formula(g u), two vectors at a time: one alone would wait for each step's result."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        u, y = (array_of(context, builder, signature.args[k], arguments[k]) for k in (1, 2))
        whole = u.nitems.type
        first = whole(0)
        for width in (2 * LANES, 1):  # the compiler vectorises the rest as far as it can
            end = builder.and_(u.nitems, whole(-width))
            with cgutils.for_range_slice(builder, first, end, whole(width)) as (at, _):
                z = Vector.load(builder, builder.gep(u.data, [at]), width)
                gain = Vector.broadcast(builder, arguments[0], width)
                formula(gain * z).store(builder.gep(y.data, [at]))
            first = end

    @intrinsic
    def function(_context: Any, _gain: Any, u: Any, y: Any) -> Any:
        return types.void(types.float64, u, y), emit

    return function


_scalar_decay, _scalar_tanh, _scalar_logistic = map(_of_one_number, (_decay, _tanh, _logistic))
tanh_all, logistic_all = map(_of_array, (_tanh, _logistic))


@inlined
def decay(z: float) -> float:
    """exp(-|z|)."""
    return _scalar_decay(z)


@inlined
def tanh(z: float) -> float:
    return _scalar_tanh(z)


@inlined
def sech2(z: float) -> float:
    """The slope of tanh. Unlike 1 - tanh**2 it does not round to zero at |z| = 19."""
    e = decay(2 * z)
    return 4 * e / ((1 + e) * (1 + e))


@inlined
def logistic(z: float) -> float:
    return _scalar_logistic(z)
