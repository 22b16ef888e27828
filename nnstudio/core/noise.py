"""Telling what rounding leaves of a zero, such as 0.1 + 0.2 − 0.3, from a number that is small.

Size alone cannot tell them apart: noise is small beside the terms that gave it.
"""

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats

NOISE = 1e-13  # of the terms' size: a few hundred roundings
_LARGEST_SCALE = 10  # a count of epochs must not hide a small gradient beside it


def denoised(values: ArrayLike, scale: ArrayLike) -> Floats:
    """`scale` is the size of the terms that were added up to give each value."""
    return np.where(np.abs(values) < NOISE * np.asarray(scale), 0.0, values) + 0.0


def sum_scale(weights: Floats, inputs: Floats, bias: ArrayLike = 0.0) -> Floats:
    """The size of the terms of W x + b."""
    return np.abs(weights) @ np.abs(inputs) + np.abs(bias)


def is_typed(value: float) -> bool:
    """Whether it has as few digits as a number that someone typed."""
    return float(f"{value:.10g}") == value


def denoised_entry(value: float, largest: float) -> float:
    """Of a number whose terms are not known, by the largest one near it. Typed numbers stay."""
    small = abs(value) < NOISE * min(largest, _LARGEST_SCALE)
    return 0.0 if small and not is_typed(value) else value
