"""A network, its data and its rule, checked against each other."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.messages import InputError
from nnstudio.families.layered.layer_objective import pass_cost
from nnstudio.families.layered.objective import Learner, Objective
from nnstudio.families.layered.trainers import (
    Trainer,
)
from nnstudio.families.layered.training import Training


@dataclass(frozen=True)
class TrainingTask:
    network: Learner
    data: Dataset | Series
    trainer: Trainer

    def check(self) -> None:
        network, data, trainer = self.network, self.data, self.trainer
        if not (
            isinstance(network, Learner)
            and isinstance(trainer, Trainer)
            and (isinstance(data, trainer.learns) or network.temporal)
            and isinstance(data, network.learns)
        ):
            raise InputError(
                "Train a LayeredNetwork on a Dataset with Backprop or WidrowHoff, or a "
                "DynamicNeuron on a Series with DynamicRule. A time-series network learns a "
                "Series."
            )
        trainer.check_learner(network)
        trainer.check_fit(network, data)
        trainer.check(len(network.sizes) - 1, network.output, data.targets)
        if trainer.most_weights:
            trainer.check_size(len(network.flat))

    def objective(self) -> Objective:
        return self.trainer.objective(self.network, self.data)

    def training(self, seed: int = 0, goal: float | None = None) -> Training:
        return self.trainer.training(self.network, self.data, seed, goal)

    def at(self, flat: Floats) -> "TrainingTask":
        return replace(self, network=self.network.with_flat(flat))

    def within(self, multiplications: float) -> "TrainingTask":
        """With no more of the data than one pass of that cost can take."""
        if self.cost <= multiplications:
            return self
        kept, data = (
            max(256 + self.network.lag, int(len(self.data) * multiplications / self.cost)),
            self.data,
        )
        return self if kept >= len(data) else replace(self, data=data.sample(kept))

    @property
    def cost(self) -> int:
        return pass_cost(self.network.sizes, len(self.data))

    @property
    def targets(self) -> Floats:
        return self.data.targets

    @property
    def is_exact(self) -> bool:
        return self.trainer.is_exact(self.network, len(self.data))

    @cached_property
    def guessing_error(self) -> float:
        """E of the best answer that ignores the inputs: the scale on which errors are judged."""
        d, mean = self.targets, self.targets.mean(axis=0)
        if self.trainer.loss == "cross-entropy":
            shares = mean if self.network.output == "softmax" else np.append(mean, 1 - mean)
            error = -len(d) * (shares * np.log(np.maximum(shares, 1e-300))).sum()
        else:
            error = ((d - mean) ** 2).sum() / 2
        # Targets that never vary give no scale of their own.
        return float(error if np.ptp(d, axis=0).any() else (d**2).sum() / 2 or len(d) / 2)
