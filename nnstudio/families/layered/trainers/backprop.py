"""Backpropagation: plain descent, with momentum."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Self

import numpy as np

from nnstudio.core.arrays import Arrays
from nnstudio.core.dataset import Dataset
from nnstudio.core.formulas import factor, number
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Number
from nnstudio.families.layered.arithmetic import (
    DELTA,
    Arithmetic,
    W,
    X,
)
from nnstudio.families.layered.defaults import (
    ENOUGH_TO_SPLIT,
    INTERLEAVED_LAYERS,
    round_rate,
)
from nnstudio.families.layered.layer_objective import (
    LayerObjective,
    Rule,
)
from nnstudio.families.layered.least_errors import has_conflicts
from nnstudio.families.layered.network import (
    LayeredNetwork,
    Layers,
    weight_count,
)
from nnstudio.families.layered.remedy import Remedy, lower_rate
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.temporal.descent import DescentInTime, remembered_steps
from nnstudio.families.layered.trainers.gradient_trainer import GradientTrainer
from nnstudio.families.layered.trainers.plain_descent import PlainDescent
from nnstudio.families.layered.trainers.settings import BATCH, DECAY, LOSS, RATE, REDUCTION, SHUFFLE
from nnstudio.families.layered.training import Training


class Backprop(GradientTrainer, frozen=True, tag="backprop"):
    """dw = -rate δ y + momentum (previous dw). `batch="all"` takes every pattern at once."""

    label: ClassVar = Message("Backpropagation")

    rate: Annotated[float, RATE] = 0.1
    batch: Annotated[int | None, BATCH] = 1
    momentum: Annotated[
        float,
        Number(
            Message("Momentum"),
            Message("The share μ of the previous change that is added to each new one."),
            symbol="μ",
            low=0,
            high=1,
            slider=(0, 0.99),
        ),
    ] = 0.0
    loss: Annotated[str, LOSS] = "squared"
    reduction: Annotated[str, REDUCTION] = "sum"
    shuffle: Annotated[bool, SHUFFLE] = True
    decay: Annotated[float, DECAY] = 0.0

    @classmethod
    def suited(cls, data: Dataset) -> tuple[Layers, Self, Stop]:
        design, trainer, stop = super().suited(data)
        inputs = data.inputs.shape[1]
        if not data.binary:
            return design, trainer.replace(rate=round_rate(min(0.02, 0.1 / inputs))), stop
        rate = 0.2 if len(data) <= 4 else 0.1 if len(data) < ENOUGH_TO_SPLIT else 0.02
        rate = 0.01 if design.hidden_sizes == INTERLEAVED_LAYERS else rate
        rate = min(rate, 0.02) if has_conflicts(data) else rate  # or it hovers far from their mean
        return design, trainer.replace(rate=round_rate(min(rate, 2 / inputs))), stop

    def first_state(self, network: LayeredNetwork) -> Arrays:
        changes = {"changes": np.zeros(weight_count(network.sizes))} if self.momentum else {}
        return changes | remembered_steps(network)

    def training(
        self, network: LayeredNetwork, data: Dataset, seed: int, goal: float | None
    ) -> Training:
        if network.temporal:
            return DescentInTime(self.objective(network, data), self, seed, goal)
        shuffles = self.shuffle and self.batch is not None
        averages = self.reduction == "mean"
        rule = Rule(self.loss_code, self.rate, self.momentum, averages, shuffles, decay=self.decay)
        objective = LayerObjective(network, data.inputs, data.targets, rule, seed)
        return PlainDescent(objective, self.batch, goal)

    def pattern_rate(self, batch: int) -> float:
        return self.rate / (batch if self.reduction == "mean" else 1)

    def update_convention(self) -> str:
        plain = tr("Δw = −η δ x + μ (previous Δw), with the rate η and the momentum μ.")
        decay = tr(
            "With the decay λ, each of the N training patterns adds −η λ w / N to the Δw of a "
            "weight, but not of a bias."
        )
        return f"{plain} {decay}" if self.decay else plain

    def update_formula(self) -> str:
        slope = f"({DELTA} {X} + λ {W} / <i>N</i>)" if self.decay else f"{DELTA} {X}"
        return f"Δ{W} = −η {slope}" + (f" + μ Δ{W}" if self.momentum else "")

    def worked_update(self, arithmetic: Arithmetic) -> Iterator[str]:
        rate = number(arithmetic.step.rate)
        return arithmetic.changes(
            lambda _, delta, x: f"−{rate}·{factor(delta)}·{factor(x)}", self.momentum, self.decay
        )

    def instability_remedy(self, safe_rate: float | None = None) -> Remedy:
        if self.momentum > 0.95:
            words = Message("The momentum is too large: lower it to 0.9.")
            return Remedy("lower-momentum", words, {"trainer.momentum": 0.9})
        return lower_rate(self.rate, safe_rate)

    def falls_steadily(self, network: LayeredNetwork, count: int) -> bool:
        return super().falls_steadily(network, count) and not self.momentum

    def rate_factor(self, count: int) -> float:
        batch = min(self.batch or count, count) if self.reduction == "mean" else 1
        return 1 / batch / max(1 - self.momentum, 1e-3)
