"""Pictures of two-valued pixels, and the grids that they are drawn on."""

import math

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, checked_array, frozen
from nnstudio.core.limits import MAX_PATTERNS
from nnstudio.core.matrix import check_size
from nnstudio.core.messages import InputError, Message


def bipolar(patterns: ArrayLike) -> Floats:
    """Rows of -1/+1, from rows of either -1/+1 or 0/1, which mean the same pictures."""
    array = checked_array(patterns, Message("Patterns"), 2)
    check_pattern_count(len(array))
    check_size(array.shape[1])
    off = -1 if (array < 0).any() else 0
    wrong = (array != 1) & (array != off)
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        raise InputError(
            "Pattern {row} has {value:g} at place {column}; use either 0 and 1, or −1 and +1.",
            row=row + 1,
            column=column + 1,
            value=array[row, column],
        )
    return array if off else frozen(2 * array - 1)


def check_pattern_count(count: int) -> None:
    if count > MAX_PATTERNS:
        raise InputError(
            "There are {count} patterns, and the limit is {limit}.", count=count, limit=MAX_PATTERNS
        )


def stretch_sources(old: tuple[int, int], new: tuple[int, int]) -> np.ndarray:
    """For each pixel of a picture that is stretched to a new grid, the old pixel that it shows."""
    down, across = (
        ((np.arange(n) + 0.5) * o / n).astype(int) for o, n in zip(old, new, strict=True)
    )
    return (down[:, None] * old[1] + across).ravel()


def near_square(size: int) -> tuple[int, int]:
    """The squarest grid, no wider than tall, that `size` pixels fill."""
    columns = next(k for k in range(math.isqrt(size), 0, -1) if size % k == 0)
    if size > 4 * columns**2:  # a thin strip is no picture
        columns = math.ceil(math.sqrt(size))
    return math.ceil(size / columns), columns
