"""The functions and constants that an arithmetic formula may name."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats


def _exact_at_zeros(wave: Floats, x: Floats) -> Floats:
    """sin π is 0 and not 1e-16, so that tan(π/2) is refused and a square wave has no stray sign."""
    return np.where(np.abs(wave) < 1e-13 * np.minimum(np.abs(x), 100), 0.0, wave)


def _sin(x: Floats) -> Floats:
    return _exact_at_zeros(np.sin(x), x)


def _cos(x: Floats) -> Floats:
    return _exact_at_zeros(np.cos(x), x)


CONSTANTS = {"π": np.pi, "e": np.e}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sin": _sin,
    "cos": _cos,
    "tan": lambda x: _sin(x) / _cos(x),
    "cot": lambda x: _cos(x) / _sin(x),
    "arcsin": np.arcsin,
    "arccos": np.arccos,
    "arctan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "exp": np.exp,
    "ln": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "cbrt": np.cbrt,
    "abs": np.abs,
    "sign": np.sign,
    "floor": np.floor,
    "ceil": np.ceil,
}
FUNCTIONS_OF_TWO: dict[str, Callable[..., Any]] = {
    "min": np.minimum,
    "max": np.maximum,
    "mod": np.mod,
}
OTHER_NAMES = {
    "pi": "π",
    "tg": "tan",
    "ctg": "cot",
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
    "arctg": "arctan",
    "sh": "sinh",
    "ch": "cosh",
    "th": "tanh",
    "tgh": "tanh",
    "log": "ln",
    "lg": "log10",
    "log₂": "log2",
    "log₁₀": "log10",
    "log_2": "log2",
    "log_10": "log10",
    "sgn": "sign",
}
