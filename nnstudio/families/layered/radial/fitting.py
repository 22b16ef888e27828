"""Fit a radial network from Python."""

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.dataset import Dataset, columns_of
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import SEED, Flag
from nnstudio.core.work import finished
from nnstudio.families.layered.radial import placing, solving
from nnstudio.families.layered.radial.design import (
    COUNT,
    NORMALISED,
    WIDTH,
    Radial,
    check_centres,
    check_neurons,
)
from nnstudio.families.layered.radial.network import RadialNetwork, radial_network
from nnstudio.families.layered.trainers.settings import DECAY
from nnstudio.jit.nearest import check_centre_count

_BIAS = Flag(Message("Bias"), Message("Bias"))


def fit_radial(
    data: Dataset,
    centres: int | ArrayLike = 10,
    width: float | None = 1.0,
    bias: bool = True,
    decay: float = 0.0,
    seed: int = 0,
    *,
    normalised: bool = False,
) -> RadialNetwork:
    """Gaussian neurons under least-squares weights, with no split or scaling.

    `centres` is a number for k-means to place, or a row for each. With no `width`, each neuron's
    follows from the distance to its neighbours. A normalised network has no bias.
    """
    if not isinstance(data, Dataset) or not data.targets.size:
        raise InputError("A radial network needs a Dataset with targets.")
    width, decay, seed = WIDTH.checked(width), DECAY.checked(decay), SEED.checked(seed)
    normalised, bias = NORMALISED.checked(normalised), _BIAS.checked(bias)
    given = columns_of(centres, Message("Centres")) if np.iterable(centres) else None
    count = COUNT.checked(centres if given is None else len(given))
    solving.check_solvable(count)
    check_neurons(count, len(data))
    if given is None:
        check_centre_count(count, len(data))
        given = finished(placing.clustering(data.inputs, count, seed))
    check_centres(given, data)
    widths = placing.widths_for(given, width, Radial().factor, alike=False)
    blank = radial_network(
        given, widths, data.targets.shape[1], bias and not normalised, normalised
    )
    return finished(solving.solving(blank, data, decay)).network
