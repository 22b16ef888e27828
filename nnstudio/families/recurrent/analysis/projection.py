"""Seeing many neurons in a plane."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Projection:
    origin: Floats
    axes: Floats  # two orthonormal rows

    def coordinates(self, states: Floats) -> Floats:
        return states @ self.axes.T - self.axes @ self.origin

    def moved(self, state: Floats, x: float, y: float) -> Floats:
        """The state nearest to `state` that has these coordinates."""
        return state + (np.array([x, y]) - self.coordinates(state)) @ self.axes


def neuron_plane(size: int, across: int, up: int) -> Projection:
    axes = np.zeros((2, size))
    axes[0, across] = axes[1, up] = 1
    return Projection(np.zeros(size), axes)


def principal_plane(states: Floats, earlier: Projection | None = None) -> Projection:
    """The two directions of most variance, by subspace iteration.

    Going on from the `earlier` plane is quick, and keeps the picture from flipping.
    """
    origin = states.mean(axis=0)
    centred = states - origin
    generic = np.random.default_rng(0).normal(size=(2, states.shape[1]))
    axes = generic if earlier is None else earlier.axes
    for _ in range(40 if earlier is None else 3):
        # The small shift keeps a direction in which nothing moves.
        turned, lengths = np.linalg.qr((axes @ centred.T @ centred + 1e-9 * axes).T)
        axes = turned.T * np.where(lengths.diagonal() < 0, -1, 1)[:, None]
    return Projection(origin, axes)
