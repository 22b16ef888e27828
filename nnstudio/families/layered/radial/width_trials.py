"""How a radial network would do with other widths, found by trying them on the training part."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.dataset import Dataset
from nnstudio.core.work import Work
from nnstudio.families.layered.radial import solving
from nnstudio.families.layered.radial.design import WIDTH
from nnstudio.families.layered.radial.network import RadialNetwork, gaussians, squared_distances
from nnstudio.families.layered.trainers.base import Trainer
from nnstudio.families.layered.trainers.radial import Growing, TargetWeights

ILL_CONDITIONED = 1e10  # at which ten of a number's sixteen digits are lost
_FACTORS = (2, 0.5, 4, 0.25, 16, 1 / 16, 100, 0.01)
_NEURONS, _ROWS = 200, 2000  # of one trial
_REGROWN_ROWS = 200


@dataclass(frozen=True)
class Trial:
    width: float
    error: float
    condition: float


class WidthTrials:
    """Where every pattern is a centre, E says nothing, so each is predicted from the others."""

    def __init__(
        self, network: RadialNetwork, data: Dataset, trainer: Trainer, exhaustive: bool
    ) -> None:
        self._trainer, self._averages = trainer, isinstance(trainer, TargetWeights)
        self.width = network.next_width or float(np.median(network.widths[network.present]))
        on_patterns = np.array_equal(network.centres, data.inputs) or network.neurons >= len(data)
        self.leaves_out = on_patterns and not (exhaustive or network.next_width) and len(data) > 2
        self._regrows = isinstance(trainer, Growing) and len(data) <= _REGROWN_ROWS
        self._network, self.data = (
            (network, data) if self._regrows else _part(network, data, on_patterns)
        )

    def present(self) -> Work[Trial]:
        return self._trying(self._network, self.width)

    def best(self) -> Work[Trial | None]:
        """Of the well-conditioned others, the nearest that is about as good as any."""
        trials, network = [], self._network
        for factor in _FACTORS:
            width = float(f"{factor * self.width:.2g}")
            if WIDTH.low <= width <= WIDTH.high:
                tried = network.with_neurons(network.centres, width * network.present)
                trials.append((yield from self._trying(tried, width)))
        sound = [trial for trial in trials if trial.condition < ILL_CONDITIONED / 10]
        enough = 1.2 * min((trial.error for trial in sound), default=0) + 1e-4 * self.guessing
        return next((trial for trial in sound if trial.error <= enough), None)

    @property
    def guessing(self) -> float:
        targets = self.data.targets
        return float(((targets - targets.mean(axis=0)) ** 2).sum() / 2) or len(targets) / 2

    def _trying(self, network: RadialNetwork, width: float) -> Work[Trial]:
        data, decay = self.data, self._trainer.decay
        if self._averages:
            squares = squared_distances(data.inputs, data.inputs)
            if self.leaves_out:
                np.fill_diagonal(squares, np.inf)
            misses = gaussians(squares, width, True) @ data.targets - data.targets
            yield
            return Trial(width, float((misses**2).sum() / 2), 1.0)
        if self._regrows:
            network = yield from self._regrown(network, width)
        solution = yield from solving.solving(network, data, decay)
        misses = solving.misses_of(solution.network, data)
        if self.leaves_out:  # Rippa's formula, with the decay as a smoothing of the responses
            responses = gaussians(squared_distances(data.inputs, data.inputs), width)
            inverse = np.linalg.inv(responses + (decay + 1e-12) * np.eye(len(data)))
            misses = (
                inverse @ (data.targets - data.targets.mean(axis=0)) / np.diag(inverse)[:, None]
            )
        return Trial(width, float((misses**2).sum() / 2), solution.condition)

    def _regrown(self, network: RadialNetwork, width: float) -> Work[RadialNetwork]:
        network = network.with_neurons(network.centres, 0 * network.widths).replace(
            next_width=width
        )
        while not network.present.all():
            row, fall = yield from solving.best_centre(network, self.data, self._trainer.decay)
            if not fall:
                break
            network = solving.with_neuron_at(network, self.data.inputs[row])
        return network


def _part(network: RadialNetwork, data: Dataset, alike: bool) -> tuple[RadialNetwork, Dataset]:
    """A large network's neighbouring neurons with their patterns, which keeps their spacing."""
    present = np.flatnonzero(network.present)
    centres = network.centres[present]
    kept = np.sort(np.argsort(squared_distances(centres[:1], centres)[0], kind="stable")[:_NEURONS])
    if alike and len(present) == len(data):
        rows = kept
    else:
        data = data.sample(_ROWS) if len(data) > _ROWS else data
        rows = np.flatnonzero(np.isin(squared_distances(data.inputs, centres).argmin(axis=1), kept))
        rows = rows if len(rows) else np.arange(len(data))
    kept = present[kept]
    part = network.replace(
        weights=(network.centres[kept], network.weights[1][:, kept]),
        biases=(network.widths[kept], network.biases[1]),
    )
    return part, Dataset(data.inputs[rows], data.targets[rows])
