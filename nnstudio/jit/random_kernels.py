"""Random numbers as a pure function of a key and a count (SplitMix64).

A run needs no generator state but its count, so slicing it or stepping back changes nothing.
"""

import numpy as np

from nnstudio.core.arrays import Integers
from nnstudio.jit.decorators import inlined

_MASK = 2**64 - 1


def stream_key(seed: int, stream: int = 0) -> int:
    """The key of one of a seed's independent streams. It fits an int64."""
    mixed = (seed * 0xD1342543DE82EF95 + stream * 0xA0761D6478BD642F + 1) & _MASK
    for factor in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        mixed = ((mixed ^ mixed >> 33) * factor) & _MASK
    return mixed >> 1


@inlined
def uniform(key: int, count: int) -> float:
    """The stream's number `count`, in (0, 1)."""
    z = np.uint64(key) + np.uint64(count) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    z ^= z >> np.uint64(31)
    return (float(np.int64(z >> np.uint64(12))) + 0.5) * 2.0**-52


@inlined
def draw_group(order: Integers, size: int, key: int, count: int) -> None:
    """Shuffle a random group of `size` to the front of `order`, using as many numbers."""
    for place in range(size):
        other = np.uint64(place + int(uniform(key, count + place) * (len(order) - place)))
        order[place], order[other] = order[other], order[place]
