"""Numbers for another student's exercise."""

import numpy as np
from numpy.random import Generator

from nnstudio.core.arrays import Floats


def similar_numbers(values: Floats, rng: Generator) -> Floats:
    """Round numbers of about the same size, none of them zero, and whole if these are."""
    largest = float(np.abs(values).max(initial=0))
    signs = rng.choice([-1, 1], values.shape)
    if largest < 1e6 and np.array_equal(values, values.round()):
        return signs * rng.integers(1, max(3, int(largest)) + 1, values.shape).astype(float)
    places = -int(np.floor(np.log10(largest / 3)))  # from 3 to 30 different sizes
    steps = rng.integers(1, round(largest * 10.0**places) + 1, values.shape)
    return (signs * steps * 10.0**-places).round(places)
