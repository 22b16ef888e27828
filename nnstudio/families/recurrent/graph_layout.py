"""Where neurons stand in the graph. The unit is about the distance between neighbours."""

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.families.recurrent.setup import RecurrentSetup


def positions_of(setup: RecurrentSetup) -> Floats:
    return circle(setup.network.size) if setup.positions is None else setup.positions


def circle(size: int) -> Floats:
    """Clockwise from the top left, with y downwards."""
    angles = 2 * np.pi * (np.arange(size) - 0.5) / size
    radius = 0.5 / np.sin(np.pi / max(size, 2))
    return radius * np.column_stack([np.sin(angles), -np.cos(angles)])


def arranged(weights: Floats) -> Floats:
    """Distances that follow the number of links between neurons; a circle if most are linked."""
    size = len(weights)
    linked = (weights != 0) | (weights.T != 0)
    np.fill_diagonal(linked, False)
    positions = circle(size)
    if not 0 < linked.sum() <= size * (size - 1) * 2 / 3:
        return positions
    hops = np.where(linked, 1.0, np.inf)
    for k in range(size):
        hops = np.minimum(hops, hops[:, [k]] + hops[[k]])
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() + 1
    importance = (1 - np.eye(size)) / hops**2
    for _ in range(300):  # stress majorisation, half a step at a time
        apart = positions[:, None] - positions
        directions = apart / (np.linalg.norm(apart, axis=2, keepdims=True) + 1e-9)
        wanted = positions + hops[..., None] * directions
        best = (importance[..., None] * wanted).sum(axis=1) / importance.sum(axis=1, keepdims=True)
        positions = (positions + best) / 2
    return positions - positions.mean(axis=0)
