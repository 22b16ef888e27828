"""A setup's data, split and scaled for training, and results brought back to its own units."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats, Integers, frozen
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.messages import Joined, Message
from nnstudio.families.layered.descent import SPLIT_STREAM
from nnstudio.families.layered.dynamic_neuron import DynamicNeuron
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.series_descent import forecast
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.task import Learner
from nnstudio.families.layered.training import Fit, predict, train


@dataclass(frozen=True)
class Scale:
    """The network sees (value − centre) / unit."""

    centre: Floats | float = 0.0
    unit: Floats | float = 1.0

    def applied(self, values: Floats) -> Floats:
        scaled = (values - self.centre) / self.unit
        return frozen(np.clip(scaled, -MAX_MAGNITUDE, MAX_MAGNITUDE, out=scaled))

    def undone(self, values: Floats) -> Floats:
        return values * self.unit + self.centre


class _Stretch(Series, frozen=True):
    """Part of a series that has been checked whole, and so may be as short as one value."""

    def _validate(self) -> None:
        pass


class Problem:
    """`data` is the user's. `training` and `test` are what the network sees."""

    def __init__(self, setup: LearningSetup, seed: int) -> None:
        data, count = setup.data, setup.training_count
        self.data = data
        self.input_scale = self.target_scale = Scale()
        self.training: Dataset | Series
        self.test: Dataset | Series | None = None
        scaled, output = setup.preparation.scaled, setup.design.output
        if isinstance(data, Series):
            self.training_rows, self.test_rows = np.split(np.arange(len(data)), [count])
            if scaled:
                self.target_scale = _target_scale(data.values[:count], output)
                if data.drive is not None:
                    self.input_scale = _standardising(data.drive[:count])
            self.training = self._stretch(data, 0, count)
            if count < len(data):  # the test starts from the last values of the training part
                lag = max(setup.taps - 1, setup.sizes[0] - setup.taps)
                self.test = self._stretch(data, count - lag, len(data))
            return
        self.training_rows, self.test_rows = _split(data, count, seed)
        if scaled:
            self.input_scale = _standardising(data.inputs[self.training_rows])
        if setup.recodes_classes:
            self.target_scale = _class_scale(data.off, output)
        elif scaled:
            self.target_scale = _target_scale(data.targets[self.training_rows], output)
        self.training = self._part(data, self.training_rows)
        if len(self.test_rows):
            self.test = self._part(data, self.test_rows)

    @staticmethod
    def sources(setup: LearningSetup, seed: int) -> tuple[object, ...]:
        """All that a problem depends on."""
        return setup.data, setup.preparation, setup.design.output, setup.taps, setup.sizes[0], seed

    @cached_property
    def input_means(self) -> Floats:
        assert isinstance(self.data, Dataset)
        return self.data.inputs[self.training_rows].mean(axis=0)

    def _part(self, data: Dataset, rows: Integers) -> Dataset:
        inputs, targets = data.inputs[rows], data.targets[rows]
        return Dataset(self.input_scale.applied(inputs), self.target_scale.applied(targets))

    def _stretch(self, series: Series, first: int, end: int) -> Series:
        drive = None if series.drive is None else self.input_scale.applied(series.drive[first:end])
        return _Stretch(self.target_scale.applied(series.values[first:end]), drive=drive)

    def outputs(self, network: LayeredNetwork, inputs: Floats) -> Floats:
        """From inputs in the user's units to outputs in them."""
        return self.target_scale.undone(predict(network, self.input_scale.applied(inputs)))

    def results(self, network: Learner) -> "Results":
        if isinstance(network, LayeredNetwork):
            assert isinstance(self.data, Dataset)
            return Results(self, self.outputs(network, self.data.inputs))
        return Results(self, *(self._forecast(network, free)[:, None] for free in (False, True)))

    def _forecast(self, neuron: DynamicNeuron, free: bool) -> Floats:
        parts = [part for part in (self.training, self.test) if isinstance(part, Series)]
        outputs = [forecast(neuron, part, free)[neuron.lag :] for part in parts]
        return self.target_scale.undone(np.concatenate([np.full(neuron.lag, np.nan), *outputs]))


@dataclass(frozen=True, eq=False)
class Results:
    """A network's answers for every row of the data, in the user's units.

    For a series, `outputs` is one step ahead, and `free` runs free from the start of the training
    part and afresh from the start of the test. Both are NaN before the first prediction.
    """

    problem: Problem
    outputs: Floats
    free: Floats | None = None

    @property
    def targets(self) -> Floats:
        data = self.problem.data
        return data.targets if isinstance(data, Dataset) else data.values[:, None]

    @property
    def labels(self) -> Integers | None:
        data = self.problem.data
        return data.labels if isinstance(data, Dataset) else None

    @cached_property
    def answers(self) -> Integers:
        """The class that the network gives each pattern."""
        assert isinstance(self.problem.data, Dataset)
        return chosen_classes(self.outputs, self.problem.data.off)

    def rows(self, test: bool) -> Integers:
        return self.problem.test_rows if test else self.problem.training_rows

    def accuracy(self, test: bool = False) -> float | None:
        """The share of patterns answered rightly. None unless the targets are on and off."""
        data, rows = self.problem.data, self.rows(test)
        if not isinstance(data, Dataset) or not data.binary or not len(rows):
            return None
        if data.labels is not None:
            return float((self.answers == data.labels)[rows].mean())
        agree = (self.outputs > (1 + data.off) / 2) == (data.targets == 1)
        return float(agree[rows].all(axis=1).mean())

    def rmse(self, test: bool = False, free: bool = False) -> float | None:
        outputs = self.free if free else self.outputs
        if outputs is None or not len(self.rows(test)):
            return None
        misses = (outputs - self.targets)[self.rows(test)]
        misses = misses[~np.isnan(misses)]
        largest = float(np.abs(misses).max(initial=1e-300))
        if not misses.size or not np.isfinite(largest):
            return None
        return largest * float(np.sqrt(np.mean((misses / largest) ** 2)))

    def confusion(self, test: bool = False) -> Integers:
        """Counts, with a row for each true class and a column for each answer."""
        assert self.labels is not None
        size, rows = max(2, self.outputs.shape[1]), self.rows(test)
        pairs = self.labels[rows] * size + self.answers[rows]
        return np.bincount(pairs, minlength=size * size).reshape(size, size)

    def summary(self) -> Message:
        training, test = self.accuracy(), self.accuracy(test=True)
        if training is not None:
            if test is None:
                return Message("Right answers: {training:.0%}.", training=training)
            return Message(
                "Right answers: {training:.1%} in training, {test:.1%} in the test.",
                training=training,
                test=test,
            )
        training, test = self.rmse(), self.rmse(test=True)
        if training is None:
            return Joined()
        if test is None:
            return Message("RMSE {training:.3g}.", training=training)
        return Message(
            "RMSE {training:.3g} in training, {test:.3g} in the test.", training=training, test=test
        )


@dataclass(frozen=True, eq=False)
class TrainingOutcome:
    fit: Fit
    results: Results


def train_setup(setup: LearningSetup, seed: int = 0, every: int = 1) -> TrainingOutcome:
    """The run that the window makes of a project's learning setup, to its goal or last epoch."""
    problem, stop = Problem(setup, seed), setup.stop
    network = setup.first_network(seed)
    fit = train(network, problem.training, setup.trainer, stop.last_epoch, every, stop.goal, seed)
    return TrainingOutcome(fit, problem.results(fit.network))


def chosen_classes(outputs: Floats, off: float) -> Integers:
    if outputs.shape[1] > 1:
        return outputs.argmax(axis=1)
    return (outputs[:, 0] > (1 + off) / 2).astype(np.int64)


def _split(data: Dataset, count: int, seed: int) -> tuple[Integers, Integers]:
    """Rows for training and for the test, with each class in both in proportion."""
    order = np.random.default_rng([seed, SPLIT_STREAM]).permutation(len(data))
    if data.labels is not None:
        order = order[np.argsort(data.labels[order], kind="stable")]
    tested, size = np.zeros(len(data), dtype=bool), len(data) - count
    tested[order[((np.arange(size) + 0.5) * len(data) / max(size, 1)).astype(int)]] = True
    return np.flatnonzero(~tested), np.flatnonzero(tested)


def _standardising(values: Floats) -> Scale:
    deviation = values.std(axis=0)  # rounding can leave a constant column one that is not zero
    varies = (np.ptp(values, axis=0) > 0) & (deviation > 0)
    return Scale(values.mean(axis=0), np.where(varies, deviation, 1.0))


def _target_scale(values: Floats, output: str) -> Scale:
    """A bounded output gets targets in the middle 80% of its range."""
    kind = ACTIVATIONS[output]
    if np.isinf(kind.low):
        return _standardising(values)
    width = min(kind.high, 1.0) - kind.low
    span = np.ptp(values, axis=0)
    unit = np.where(span > 0, span, 1.0) / (0.8 * width)
    return Scale(values.min(axis=0) - (kind.low + 0.1 * width) * unit, unit)


def _class_scale(off: float, output: str) -> Scale:
    low = ACTIVATIONS[output].low
    unit = (1 - off) / (1 - (off if np.isinf(low) else low))
    return Scale(1 - unit, unit)
