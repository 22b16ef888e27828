"""A network, its data and its rule, checked against each other."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.messages import InputError
from nnstudio.families.layered.descent import Descent
from nnstudio.families.layered.dynamic_neuron import DynamicNeuron
from nnstudio.families.layered.layered_descent import LayeredDescent, pass_cost
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.series_descent import SeriesDescent
from nnstudio.families.layered.trainers import (
    Backprop,
    DynamicRule,
    Trainer,
    WidrowHoff,
    check_layers,
)

Learner = LayeredNetwork | DynamicNeuron


@dataclass(frozen=True)
class TrainingTask:
    network: Learner
    data: Dataset | Series
    trainer: Trainer

    def check(self) -> None:
        match self.network, self.data, self.trainer:
            case LayeredNetwork() as network, Dataset() as data, Backprop() | WidrowHoff() as rule:
                check_columns(network, data.inputs)
                if data.targets.shape[1] != network.sizes[-1]:
                    raise InputError(
                        "The network has {needed} outputs, but each pattern has {count} targets.",
                        needed=network.sizes[-1],
                        count=data.targets.shape[1],
                    )
                check_layers(rule, len(network.weights), network.output, data.targets)
            case DynamicNeuron(), Series(), DynamicRule():
                pass
            case _:
                raise InputError(
                    "Train a LayeredNetwork on a Dataset with Backprop or WidrowHoff, or a "
                    "DynamicNeuron on a Series with DynamicRule."
                )

    def descent(self, seed: int = 0, goal: float | None = None) -> Descent:
        match self.network, self.data, self.trainer:
            case DynamicNeuron() as neuron, Series() as series, DynamicRule() as recurrent:
                return SeriesDescent(neuron, series, recurrent, goal)
            case LayeredNetwork() as network, Dataset() as data, Backprop() | WidrowHoff() as rule:
                return LayeredDescent(network, data.inputs, data.targets, rule, seed, goal)
        raise AssertionError("unchecked task")

    def at(self, flat: Floats) -> "TrainingTask":
        return replace(self, network=self.network.with_flat(flat))

    def within(self, multiplications: float) -> "TrainingTask":
        """With no more of the data than one pass of that cost can take."""
        if self.cost <= multiplications:
            return self
        kept, data = max(256, int(len(self.data) * multiplications / self.cost)), self.data
        if kept >= len(data):
            return self
        if isinstance(data, Series):
            drive = None if data.drive is None else data.drive[:kept]
            return replace(self, data=Series(data.values[:kept], drive=drive))
        rows = np.sort(np.random.default_rng(0).choice(len(data), kept, replace=False))
        return replace(self, data=Dataset(data.inputs[rows], data.targets[rows]))

    @property
    def cost(self) -> int:
        return pass_cost(self.network.sizes, len(self.data))

    @property
    def targets(self) -> Floats:
        return self.data.targets if isinstance(self.data, Dataset) else self.data.values[:, None]

    @cached_property
    def guessing_error(self) -> float:
        """E of the best answer that ignores the inputs: the scale on which errors are judged."""
        d, mean = self.targets, self.targets.mean(axis=0)
        if isinstance(self.trainer, Backprop) and self.trainer.loss == "cross-entropy":
            shares = mean if self.network.output == "softmax" else np.append(mean, 1 - mean)
            error = -len(d) * (shares * np.log(np.maximum(shares, 1e-300))).sum()
        else:
            error = ((d - mean) ** 2).sum() / 2
        # Targets that never vary give no scale of their own.
        return float(error if np.ptp(d, axis=0).any() else (d**2).sum() / 2 or len(d) / 2)


def check_columns(network: LayeredNetwork, inputs: Floats) -> None:
    if inputs.shape[1] != network.sizes[0]:
        raise InputError(
            "The network has {needed} inputs, but each pattern has {count}.",
            needed=network.sizes[0],
            count=inputs.shape[1],
        )
