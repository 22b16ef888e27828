"""exp and tanh without branches or library calls, so that loops over them vectorise."""

import math
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from nnstudio.jit.decorators import inlined

_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_ROUNDER = 1.5 * 2.0**52  # adding it leaves the nearest integer in the low bits
_C = tuple(1 / math.factorial(k) for k in range(14))


@intrinsic
def _power_of_two(_context: Any, rounded: Any) -> Any:
    """2**k, from k + _ROUNDER."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        integer = context.get_value_type(types.int64)
        biased = builder.add(builder.bitcast(arguments[0], integer), integer(1023))
        return builder.bitcast(builder.shl(biased, integer(52)), arguments[0].type)

    return types.float64(types.float64), emit


@inlined
def _split_exp(z: float) -> tuple[float, float]:
    """(s, p) with exp(z) = s (1 + p), for z <= 0. Below -708 it stays at exp(-708)."""
    z = -708.0 if z < -708.0 else z
    rounded = z * (1 / math.log(2)) + _ROUNDER
    k = rounded - _ROUNDER
    r = (z - k * _LN2_HIGH) - k * _LN2_LOW
    r2 = r * r
    r4 = r2 * r2
    low = (_C[2] + _C[3] * r) + r2 * (_C[4] + _C[5] * r)
    middle = (_C[6] + _C[7] * r) + r2 * (_C[8] + _C[9] * r)
    high = (_C[10] + _C[11] * r) + r2 * (_C[12] + _C[13] * r)
    return _power_of_two(rounded), r + r2 * (low + r4 * (middle + r4 * high))


@inlined
def decay(z: float) -> float:
    """exp(-|z|)."""
    scale, rest = _split_exp(-abs(z))
    return scale + scale * rest


@inlined
def tanh(z: float) -> float:
    scale, rest = _split_exp(-2 * abs(z))
    expm1 = scale * rest + (scale - 1)
    return np.copysign(expm1 / (expm1 + 2), z)


@inlined
def sech2(z: float) -> float:
    """The slope of tanh. Unlike 1 - tanh**2 it does not round to zero at |z| = 19."""
    e = decay(2 * z)
    return 4 * e / ((1 + e) * (1 + e))


@inlined
def logistic(z: float) -> float:
    e = decay(z)
    return (1.0 if z >= 0 else e) / (1 + e)
