"""Each activation's formulas, by its code from `core.activations`."""

import math

from nnstudio.core.activations import ARCTAN, LEVELS, LOGISTIC, RELU, SATURATING, SIN, TANH
from nnstudio.core.arrays import Floats
from nnstudio.jit.decorators import inlined, kernel
from nnstudio.jit.elementary_kernels import logistic, logistic_all, sech2, tanh, tanh_all


@inlined
def activate(code: int, z: float) -> float:
    """f(z) of a continuous neuron. Linear and softmax pass z on."""
    if code == TANH:
        return tanh(z)
    if code == LOGISTIC:
        return logistic(z)
    if code == ARCTAN:
        return 2 / math.pi * math.atan(math.pi / 2 * z)
    if code == SATURATING:
        return min(1.0, max(-1.0, z))
    if code == SIN:
        return math.sin(z)
    if code == RELU:
        return 0.0 if z < 0 else z
    return z


@inlined
def slope(code: int, z: float) -> float:
    """f'(z)."""
    if code == TANH:
        return sech2(z)
    if code == LOGISTIC:
        return sech2(z / 2) / 4
    if code == ARCTAN:
        return 1 / (1 + (math.pi / 2 * z) ** 2)
    if code == SATURATING:
        return 1.0 if abs(z) < 1 else 0.0
    if code == SIN:
        return math.cos(z)
    if code == RELU:
        return 1.0 if z > 0 else 0.0
    return 1.0


@inlined
def _x_log_x(x: float) -> float:
    return x * math.log(x) if x > 0 else 0.0


@inlined
def leak(code: int, x: float) -> float:
    """The integral of the inverse of f from 0 to x: a neuron's own term in the energy, times g."""
    if code == TANH:
        return (_x_log_x(1 + x) + _x_log_x(1 - x)) / 2
    if code == LOGISTIC:
        return _x_log_x(x) + _x_log_x(1 - x)
    if code == ARCTAN:
        return -4 / math.pi**2 * math.log(math.cos(math.pi / 2 * x))
    if code in (LEVELS, SATURATING):
        return x * x / 2
    if code == SIN:
        return x * math.asin(x) + math.sqrt(1 - x * x) - 1
    return 0.0


@inlined
def firing_probability(z: float) -> float:
    """The chance that a stochastic neuron outputs +1, at z = beta u."""
    return logistic(2 * z)


@kernel
def activate_all(code: int, gain: float, fields: Floats, outputs: Floats) -> None:
    """outputs = f(gain * fields), for flat arrays."""
    if code == TANH:
        tanh_all(gain, fields, outputs)
    elif code == LOGISTIC:
        logistic_all(gain, fields, outputs)
    else:
        for i in range(len(fields)):
            outputs[i] = activate(code, gain * fields[i])
