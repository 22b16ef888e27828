"""Where the centres go, and how wide the neurons are."""

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.noise import denoised
from nnstudio.core.work import Work, quietly
from nnstudio.families.layered.radial.network import LEAST_WIDTH, squared_distances
from nnstudio.jit.nearest import Points, averaging, k_means

_NEIGHBOURS = 2
_CLUSTERED = 5e6  # multiplications for one epoch of k-means, which takes a sample beyond that
_SPREAD = 5e7  # the same, beyond which it starts from random patterns and not by k-means++
_AVERAGED = 2e9  # multiplications for all its epochs
_EPOCHS = 30
_CENTRE_STREAM = 25
_BLOCK = 256  # centres


def random_centres(inputs: Floats, count: int, seed: int) -> Floats:
    """Different patterns, as far as there are so many. A larger count keeps the earlier ones."""
    order = np.random.default_rng([seed, _CENTRE_STREAM]).permutation(len(inputs))
    drawn = inputs[order[: 20 * count]]
    firsts = np.sort(np.unique(drawn, axis=0, return_index=True)[1])
    return drawn[np.append(firsts, np.setdiff1d(np.arange(len(drawn)), firsts))[:count]]


def clustering(inputs: Floats, count: int, seed: int) -> Work[Floats]:
    """By k-means, in order of their first input."""
    kept = max(5 * count, int(_CLUSTERED / (count * inputs.shape[1])))
    if kept < len(inputs):
        inputs = inputs[
            np.random.default_rng([seed, _CENTRE_STREAM]).permutation(len(inputs))[:kept]
        ]
    if (work := count * inputs.size) <= _SPREAD:
        means = yield from quietly(k_means(inputs, count, seed, _EPOCHS))
    else:  # the user waits for this after each edit, so it must be brief
        epochs, first = min(_EPOCHS, 1 + int(_AVERAGED / work)), random_centres(inputs, count, seed)
        means = (yield from quietly(averaging(Points(inputs), first, epochs))).centres
    centres = denoised(means, np.abs(means).max(axis=0))
    return centres[np.lexsort(centres.T[::-1])]


def rarer_output(data: Dataset) -> float:
    """On a tie it is 1."""
    return 1.0 if 2 * (data.targets == 1).sum() <= len(data) else data.off


def neighbour_distances(centres: Floats) -> Floats:
    """Each centre's root mean square distance to its two nearest others that are not in its place.

    It is 1 for a centre that has none.
    """
    distances = []
    for first in range(0, len(centres), _BLOCK):
        squares = squared_distances(centres[first : first + _BLOCK], centres)
        squares[squares == 0] = np.inf
        nearest = np.partition(squares, min(_NEIGHBOURS, len(centres)) - 1)[:, :_NEIGHBOURS]
        found = np.isfinite(nearest)
        means = np.where(found, nearest, 0).sum(axis=1) / np.maximum(found.sum(axis=1), 1)
        distances.append(np.where(found.any(axis=1), np.sqrt(means), 1.0))
    return np.concatenate(distances)


def widths_for(centres: Floats, width: float | None, factor: float, alike: bool) -> Floats:
    """The `width` or, with none, `factor` times the distances: their median, to be `alike`."""
    if width is not None or not len(centres):
        return np.full(len(centres), width or 1.0)
    distances = neighbour_distances(centres)
    distances = np.full(len(centres), np.median(distances)) if alike else distances
    return np.clip(factor * distances, LEAST_WIDTH, 1 / LEAST_WIDTH)
