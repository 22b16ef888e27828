"""How a radial network would do with other widths, found by trying them on the training part."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.dataset import Dataset
from nnstudio.core.work import Work
from nnstudio.families.layered.radial import solving
from nnstudio.families.layered.radial.design import WIDTH
from nnstudio.families.layered.radial.network import RadialNetwork, gaussians, squared_distances
from nnstudio.families.layered.trainers.base import Trainer
from nnstudio.families.layered.trainers.radial import Growing, TargetWeights

ILL_CONDITIONED = 1e10  # at which ten of a number's sixteen digits are lost
_SOUND = ILL_CONDITIONED / 10  # so that an advised width is clear of that
_FACTORS = [2.0 ** (sign * power) for power in range(1, 8) for sign in (1, -1)]
_NEURONS, _ROWS = 200, 2000  # of one trial
_REGROWN_ROWS = 130
_MULTIPLICATIONS = 2_000_000  # to find some patterns' neighbours


@dataclass(frozen=True)
class WidthTrial:
    width: float
    error: float
    condition: float
    neurons: int | None = None  # with which a network that was grown afresh met its goal


@dataclass(frozen=True)
class Halfway:
    spacing: float  # the median distance from a pattern to its nearest neighbour
    error: float  # E for one point halfway to it, against the mean of their targets


def _neighbours(data: Dataset) -> tuple[Integers, Integers, Floats]:
    """Some rows, the nearest to each, and their squared distances."""
    count = min(len(data), _NEURONS, max(10, _MULTIPLICATIONS // data.inputs.size))
    rows = np.linspace(0, len(data) - 1, count).astype(int)
    squares = squared_distances(data.inputs[rows], data.inputs)
    squares[squares == 0] = np.inf
    return rows, squares.argmin(axis=1), squares.min(axis=1)


def roughness(network: RadialNetwork, data: Dataset) -> float:
    """The median difference between a pattern's error and its nearest neighbour's."""
    rows, nearest, _ = _neighbours(data)
    misses = solving.misses_of(network, data)
    return float(np.median(np.abs(misses[rows] - misses[nearest])))


def halfway(network: RadialNetwork, data: Dataset) -> Halfway:
    rows, nearest, squares = _neighbours(data)
    points = Dataset(*((part[rows] + part[nearest]) / 2 for part in (data.inputs, data.targets)))
    error = (solving.misses_of(network, points) ** 2).sum() / (2 * len(rows))
    return Halfway(float(np.sqrt(np.median(squares))), float(error))


class WidthTrials:
    """Where every pattern is a centre, E says nothing, so each is predicted from the others."""

    def __init__(
        self, network: RadialNetwork, data: Dataset, trainer: Trainer, exhaustive: bool
    ) -> None:
        self._trainer, self._averages = trainer, isinstance(trainer, TargetWeights)
        self.width = network.next_width or float(np.median(network.widths[network.present]))
        on_patterns = np.array_equal(network.centres, data.inputs) or network.neurons >= len(data)
        self.leaves_out = on_patterns and not (exhaustive or network.next_width) and len(data) > 2
        self.regrows = isinstance(trainer, Growing) and len(data) <= _REGROWN_ROWS
        self._network, self.data = (
            (network, data) if self.regrows else _part(network, data, on_patterns)
        )

    def present(self) -> Work[WidthTrial]:
        return self._trying(self._network, self.width)

    def _others(self) -> list[float]:
        """The nearest first."""
        widths = (float(f"{factor * self.width:.2g}") for factor in _FACTORS)
        return [width for width in widths if WIDTH.low <= width <= WIDTH.high]

    def best(self) -> Work[WidthTrial | None]:
        """Of the well-conditioned others, the nearest that is about as good as any."""
        sound, network, slight = [], self._network, 1e-4 * self.guessing
        for width in self._others():
            tried = network.with_neurons(network.centres, width * network.present)
            trial = yield from self._trying(tried, width)
            if trial.condition < _SOUND:
                sound.append(trial)
                if trial.error <= slight:
                    break
        enough = 1.2 * min((trial.error for trial in sound), default=0) + slight
        return next((trial for trial in sound if trial.error <= enough), None)

    def regrown(self, most: int) -> Work[WidthTrial | None]:
        """The nearest width with which growth meets its goal within so many neurons."""
        trainer, data = self._trainer, self.data
        if not isinstance(trainer, Growing):
            return None
        empty = self._network.with_neurons(self._network.centres, 0 * self._network.widths)
        for width in self._others():
            network = empty.replace(next_width=width)
            while network.neurons < most:
                row, fall = yield from solving.best_centre(network, data, trainer.decay)
                if not fall:
                    break
                network = solving.with_neuron_at(network, data.inputs[row])
                solution = yield from solving.solving(network, data, trainer.decay)
                if solution.condition >= _SOUND:
                    break
                if trainer.meets_goal(solution.network, data):
                    return WidthTrial(width, 0.0, solution.condition, network.neurons)
        return None

    @property
    def guessing(self) -> float:
        targets = self.data.targets
        return float(((targets - targets.mean(axis=0)) ** 2).sum() / 2) or len(targets) / 2

    def _trying(self, network: RadialNetwork, width: float) -> Work[WidthTrial]:
        data, decay = self.data, self._trainer.decay
        if self._averages:
            squares = squared_distances(data.inputs, data.inputs)
            if self.leaves_out:
                np.fill_diagonal(squares, np.inf)
            misses = gaussians(squares, width, True) @ data.targets - data.targets
            yield
            return WidthTrial(width, float((misses**2).sum() / 2), 1.0)
        solution = yield from solving.solving(network, data, decay)
        misses = solving.misses_of(solution.network, data)
        if self.leaves_out:  # Rippa's formula, with the decay as a smoothing of the responses
            responses = gaussians(squared_distances(data.inputs, data.inputs), width)
            inverse = np.linalg.inv(responses + (decay + 1e-12) * np.eye(len(data)))
            misses = (
                inverse @ (data.targets - data.targets.mean(axis=0)) / np.diag(inverse)[:, None]
            )
        return WidthTrial(width, float((misses**2).sum() / 2), solution.condition)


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
