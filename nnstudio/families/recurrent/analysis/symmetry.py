"""Runs whose symmetry, such as x₁ = −x₂, an ensemble's rounding breaks and the window's keeps."""

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.work import Work
from nnstudio.families.recurrent.analysis.ensemble import Ensemble

_MOST_NEURONS = 16
_EARLY = 3  # sweeps or inertias, before rounding errors can grow
_KEPT, _BROKEN = 1e-11, 1e-6


class Symmetries:
    """The pairs of neurons that start equal or opposite, and in which runs they move alike."""

    def __init__(self, ensemble: Ensemble, cells: Integers) -> None:
        self.ensemble, self.cells = ensemble, cells
        self.pairs: Integers = np.empty((3, 0), np.int64)  # columns (i, j, s) for x_i = s x_j
        if ensemble.rounding_matters and ensemble.size <= _MOST_NEURONS:
            i, j = np.triu_indices(ensemble.size + 1, 1)
            self.pairs = np.hstack([[i, j, np.full(len(i), sign)] for sign in (1, -1)])
            self.pairs = self.pairs[:, self._gaps(ensemble.starts[cells[:1]])[0] == 0]
        self.alike = np.zeros((len(cells), self.pairs.shape[1]), bool)

    def _gaps(self, states: Floats) -> Floats:
        padded = np.pad(states, ((0, 0), (0, 1)))  # a neuron at zero pairs with the last
        i, j, signs = self.pairs
        return np.abs(padded[:, i] - signs * padded[:, j])

    def find(self) -> Work[None]:
        """Of the symmetries that are not broken yet. The runs are left where they are."""
        ensemble, cells = self.ensemble, self.cells
        if self.alike.size:
            present, ensemble.states[cells] = ensemble.states[cells], ensemble.starts[cells]
            yield from ensemble.watch(cells, _EARLY * ensemble.unit)
            states = ensemble.states[cells]
            saturated = np.abs(np.abs(states[:, self.pairs[0]]) - 1) < _BROKEN
            self.alike = (self._gaps(states) < _KEPT) & ~saturated
            self.alike &= self._gaps(present) <= _BROKEN
            ensemble.states[cells] = present

    def broken_here_alone(self, time: float) -> Work[list[int]]:
        if not self.alike.any():
            return []
        broken = self.alike & (self._gaps(self.ensemble.states[self.cells]) > _BROKEN)
        found = []
        for place in np.flatnonzero(broken.any(axis=1)):
            states = yield from self.ensemble.in_the_window(self.cells[place], time, 1)
            if (self._gaps(states)[0, broken[place]] < _KEPT).any():
                found.append(int(self.cells[place]))
        return found
