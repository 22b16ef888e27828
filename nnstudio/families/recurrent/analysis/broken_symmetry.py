"""Symmetries of a start that exact arithmetic would keep, and that rounding can break."""

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.recurrent.network import Network

_MOST_NEURONS = 64
_APART = 1e-3


def broken_symmetry(network: Network, start: Floats, end: Floats) -> tuple[int, int] | None:
    """Two neurons that must stay equal or opposite if all update together, and that have not."""
    if network.kind.discrete or network.size > _MOST_NEURONS:
        return None
    odd = network.kind.low == -network.kind.high
    signs = np.where(odd & (start < 0), -1.0, 1.0)
    weights = network.weights * np.outer(signs, signs)
    groups = _groups(start * signs, network.bias * signs, network.tau)
    # A group holds together only if each group gives all its members the same input.
    while (finer := _groups(groups, weights @ np.eye(len(start))[groups])).max() > groups.max():
        groups = finer
    values = end * signs
    apart = (groups[:, None] == groups) & (np.abs(values[:, None] - values) > _APART)
    return next(((int(i), int(j)) for i, j in np.argwhere(apart)), None)


def _groups(*columns: np.ndarray) -> Integers:
    """The same number for each neuron whose row is the same, to the digits that can be typed."""
    table = np.column_stack(columns)
    rows = np.array([[float(f"{value:.14g}") + 0.0 for value in row] for row in table])
    return np.unique(rows, axis=0, return_inverse=True)[1].ravel()
