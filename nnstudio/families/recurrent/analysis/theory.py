"""What the textbooks predict for large networks."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np


def _root(function: Callable[[float], float], low: float, high: float) -> float:
    """By bisection, for a function that is positive below its root and negative above it."""
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if function(middle) > 0 else (low, middle)
    return low


def mean_field_magnetisation(beta: float, coupling: float = 1.0, bias: float = 0.0) -> float:
    """Curie and Weiss: the largest solution of m = tanh(β (J m + |b|))."""
    return _root(lambda m: math.tanh(beta * (coupling * m + abs(bias))) - m, 0.0, 1.0)


def onsager_magnetisation(beta: float, coupling: float = 1.0) -> float:
    """Of the infinite square lattice, with no bias."""
    strength = math.sinh(min(2 * beta * coupling, 50))
    return (1 - strength**-4) ** (1 / 8) if strength > 1 else 0.0


def hebb_bit_error(neurons: int, patterns: float) -> float:
    """The chance that the other patterns' crosstalk flips a stored bit in one step."""
    if patterns <= 1:
        return 0.0
    return math.erfc(math.sqrt((neurons - 1) / (patterns - 1) / 2)) / 2


def _load_at(y: float) -> float:
    """Amit, Gutfreund and Sompolinsky: the patterns per neuron at which the overlap is erf(y)."""
    return (math.erf(y) / y - 2 / math.sqrt(math.pi) * math.exp(-y * y)) ** 2 / 2


@cache
def _critical_y() -> float:
    return float(max(np.linspace(1, 2, 1001), key=_load_at))


def hebb_capacity() -> float:
    """The patterns per neuron beyond which Hebb's rule recalls nothing."""
    return _load_at(_critical_y())


def hebb_overlap(load: float) -> float:
    """The overlap of a recalled state with its pattern."""
    if load > hebb_capacity():
        return 0.0
    return math.erf(_root(lambda y: _load_at(y) - load, _critical_y(), 30.0))
