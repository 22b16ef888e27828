"""What the training data shows whatever the weights are. Each trait is worked out once."""

from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.principal_components import PrincipalComponents, principal_components
from nnstudio.core.work import Work
from nnstudio.families.layered.diagnosis.separability import best_plane_misses, separable
from nnstudio.families.layered.dynamic_neuron import MAX_DELAYS, DynamicNeuron
from nnstudio.families.layered.least_errors import entropy, has_conflicts, pooled_targets
from nnstudio.families.layered.problems.base import standardising
from nnstudio.families.layered.task import TrainingTask
from nnstudio.families.layered.temporal.networks import TemporalNetwork

PASS_BUDGET = 2e7  # multiplications
OUTLIERS = 0.05  # so small a share of wrong answers shows no fault of the network
ENOUGH_TO_TELL = 60  # patterns, for regular misses to be told from random ones
_MOST_COMPARED = 600  # patterns
_MOST_FITTED = 64  # inputs of a linear fit
_LARGE_INPUT = 30
_FEW = 8  # patterns
_WHITENING_ORDER = 6
_SIGNIFICANT = 3.0  # standard deviations


class DataTraits:
    def __init__(self, task: TrainingTask) -> None:
        self._task = task
        self._curved: list[bool] = []
        self._separable: list[bool | None] = []
        self._principal: dict[bool, PrincipalComponents | None] = {}

    def principal(self, centred: bool) -> PrincipalComponents | None:
        data = self._task.data
        if centred not in self._principal and isinstance(data, Dataset):
            self._principal[centred] = principal_components(data.inputs, centred)
        return self._principal.get(centred)

    @cached_property
    def sample(self) -> TrainingTask:
        """As much of the task as its patterns are compared on."""
        task = self._task
        most = _MOST_COMPARED * task.cost / len(task.data)
        return task if len(task.data) <= 256 else task.within(min(PASS_BUDGET, most))

    @cached_property
    def best_outputs(self) -> Floats:
        """Equal inputs get equal outputs, so the best is the mean of their targets."""
        data = self._task.data
        return pooled_targets(data) if isinstance(data, Dataset) else data.targets

    @cached_property
    def conflicting(self) -> bool:
        return isinstance(self._task.data, Dataset) and has_conflicts(self._task.data)

    @cached_property
    def least_error(self) -> float:
        """No network has a lower E."""
        task = self._task
        if task.trainer.loss == "cross-entropy":
            return entropy(self.best_outputs, task.network.output == "softmax")
        return float(((self.best_outputs - task.targets) ** 2).sum() / 2) * self.conflicting

    @cached_property
    def middle(self) -> float | None:
        """Where the targets are on and off, the output that is neither."""
        data = self._task.data
        return (1 + data.off) / 2 if isinstance(data, Dataset) and data.binary else None

    @cached_property
    def exhaustive(self) -> bool:
        """Whether the table is all there is to learn, as a truth table is, and not a sample."""
        data = self._task.data
        if not isinstance(data, Dataset) or len(data) > 1024:
            return False
        distinct, inputs = len(np.unique(data.inputs, axis=0)), data.inputs.shape[1]
        whole = len(np.unique(data.inputs)) == 2 and distinct == 2**inputs
        few = max(_FEW, data.targets.shape[1]) if data.binary else inputs + 1  # numbers have noise
        return whole or distinct <= few

    @cached_property
    def oversized_input(self) -> float | None:
        """The largest input, if the data needs scaling. Scaled data may have outliers too."""
        data = self.sample.data
        if isinstance(data, Dataset):
            values = data.inputs
        else:
            values = np.column_stack([data.values, *([] if data.drive is None else [data.drive])])
        size = float(np.abs(values).max())
        if size <= _LARGE_INPUT or (values**2).mean(axis=0).max() < 10:
            return None
        return size

    @cached_property
    def _inputs(self) -> Floats:
        network, data = self.sample.network, self.sample.data
        if isinstance(data, Dataset):
            return _standardised(data.inputs)
        if isinstance(network, TemporalNetwork):
            return _standardised(network.windows(data))
        assert isinstance(network, DynamicNeuron)
        return _delayed(data, network.taps, len(network.feedback_weights))

    @cached_property
    def _neighbours(self) -> Integers:
        x = self._inputs
        distances = (x * x).sum(axis=1) - 2 * x @ x.T  # less a constant in each row
        np.fill_diagonal(distances, np.inf)
        count = min(5, max(2, len(x) // 20))
        return np.argpartition(distances, count, axis=1)[:, :count]

    @cached_property
    def _basis(self) -> Floats:
        return _basis(self._inputs)

    def predictable_share(self, misses: Floats) -> float | None:
        """How much of the sample's squared misses the inputs predict. Of noise, they tell none.

        It is the better of a linear fit and of the nearest patterns' misses, and None where chance
        could explain it or hide it.
        """
        if len(misses) <= _FEW or not 0 < np.abs(misses).max() < np.inf:
            return None
        misses = misses / np.abs(misses).max()
        around = misses[self._neighbours].mean(axis=1)
        products = (misses * around).sum(axis=1)
        agreement = max(0, products.sum()) ** 2
        near = agreement / max((misses**2).sum() * (around**2).sum(), 1e-300)
        linear = _linear_share(self._basis, misses)
        # A short table cannot reach the usual significance, but nearly perfect agreement will do.
        if agreement > (2.5 if near > 0.7 else _SIGNIFICANT) ** 2 * (products**2).sum():
            return float(max(near, linear))
        return linear or (0.0 if near < 0.03 and len(misses) >= ENOUGH_TO_TELL else None)

    def linked_in_time(self, misses: Floats) -> bool:
        """Whether a series' misses predict the next few."""
        if not isinstance(self._task.data, Series):
            return False
        e = misses[:, 0]
        largest = max(abs(e[k:] @ e[:-k]) for k in (1, 2, 3))
        return bool(largest > 2 * (e @ e) / np.sqrt(len(e)))

    def better_delays(self, misses: Floats) -> int | None:
        """A number of feedback delays that predicts much of what these leave."""
        network, data = self.sample.network, self.sample.data
        if not isinstance(network, DynamicNeuron) or not isinstance(data, Series):
            return None
        own = len(network.feedback_weights)
        for delays in (own + 1, own + 2, 2 * own + 4):
            if delays > min(MAX_DELAYS, len(data) // 10):
                break
            if self.predicts_more(_delayed(data, network.taps, delays), misses):
                return delays
        return None

    def predicts_more(self, longer: Floats, misses: Floats, whitened: bool = False) -> bool:
        """Whether a longer window, given for the last of the misses, predicts much of them.

        A smooth signal in the misses agrees with a long window by chance, unless it is `whitened`.
        """
        left, shorter = misses[-len(longer) :], self._inputs[-len(longer) :]
        if whitened:
            basis = _basis(longer)
            taps = _whitening((left - basis @ (basis.T @ left))[:, 0])
            left, shorter, longer = (
                sliding_window_view(each, len(taps), axis=0) @ taps
                for each in (left, shorter, longer)
            )
        return _linear_share(_basis(longer), left) - _linear_share(_basis(shorter), left) > 0.2

    def _two_classes(self) -> tuple[Floats, Floats] | None:
        """Inputs with a constant one, and signs, if each neuron of one layer divides classes."""
        task = self.sample
        network, data = task.network, task.data
        small = max(network.sizes) <= _MOST_FITTED
        if not data.binary or len(network.sizes) > 2 or network.output == "softmax" or not small:
            return None
        x = np.column_stack([self._inputs, np.ones(len(data))])
        return x, np.where(data.targets == 1, 1.0, -1.0)

    def separable(self) -> Work[bool | None]:
        """Whether a plane divides each output's classes. None if unknown, or beside the point."""
        if not self._separable:
            answer: bool | None = None
            if classes := self._two_classes():
                answers = []
                for signs in classes[1].T:
                    answers.append((yield from separable(classes[0], signs)))
                whole = self.sample is self._task and all(answers)
                answer = False if False in answers else whole or None
            self._separable.append(answer)
        return self._separable[0]

    def needs_hidden_layer(self) -> Work[bool]:
        """Whether the border between the classes bends. Classes that only overlap need none."""
        if not self._curved:
            curved, classes = False, self._two_classes()
            if classes and (yield from self.separable()) is False:
                x, signs = classes
                misses = np.empty(signs.shape)
                for j in range(signs.shape[1]):
                    misses[:, j] = yield from best_plane_misses(x, signs[:, j])
                if self.exhaustive and self.middle is not None:
                    wanted = np.sign(self.best_outputs - self.middle)
                    curved = bool(((misses + signs) * wanted < 1e-6)[wanted != 0].any())
                elif (np.abs(misses) > 1).any(axis=1).mean() > OUTLIERS:
                    curved = (self.predictable_share(misses) or 0) > 0.2
            self._curved.append(curved)
        return self._curved[0]


def _standardised(values: Floats) -> Floats:
    return standardising(values).applied(values)


def _delayed(series: Series, taps: int, delays: int) -> Floats:
    """A row for each time that has them all: the driving inputs, and the earlier values."""
    times = np.arange(max(taps - 1, delays), len(series))
    columns = [series.values[times - k] for k in range(1, delays + 1)]
    if series.drive is not None:
        columns += [series.drive[times - k] for k in range(taps)]
    return _standardised(np.column_stack(columns))


def _whitening(values: Floats) -> Floats:
    """The taps, oldest first, that leave of each value what the few before it do not predict."""
    windows = sliding_window_view(values, 1 + min(_WHITENING_ORDER, len(values) // 10))
    return np.append(-np.linalg.lstsq(windows[:, :-1], windows[:, -1], rcond=None)[0], 1.0)


def _basis(inputs: Floats) -> Floats:
    """Orthonormal columns that span the constant and, unless they are too many, the inputs."""
    kept = inputs if inputs.shape[1] <= min(_MOST_FITTED, len(inputs) // 4) else inputs[:, :0]
    return np.linalg.qr(np.column_stack([np.ones(len(inputs)), kept]))[0]


def _linear_share(basis: Floats, misses: Floats) -> float:
    """R², less what so many columns explain of noise. Zero unless it is clearly more than that."""
    count, columns = basis.shape
    share = float(((basis.T @ misses) ** 2).sum() / max((misses**2).sum(), 1e-300))
    chance = columns / count
    if not share > (columns + 2 * _SIGNIFICANT * np.sqrt(columns)) / count:
        return 0.0
    return (share - chance) / (1 - chance)
