"""What Adam and RMSProp share: their settings, their running means, and their kernel."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from nnstudio.core.arrays import Arrays, Floats, aligned_zeros
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message, tr
from nnstudio.families.layered import moment_kernels
from nnstudio.families.layered.layer_kernels import OVERFLOWED
from nnstudio.families.layered.layer_objective import CHANGES, LayerObjective, Rule
from nnstudio.families.layered.moment_kernels import EPSILON, Factors
from nnstudio.families.layered.network import LayeredNetwork, Layers
from nnstudio.families.layered.objective import Objective
from nnstudio.families.layered.remedy import Remedy, lower_rate
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.temporal.descent import DescentInTime, remembered_steps
from nnstudio.families.layered.trainers.gradient_rule import GradientRule, precise, precise_factor
from nnstudio.families.layered.trainers.plain_descent import PlainDescent
from nnstudio.families.layered.trainers.settings import (
    BATCH,
    DECAY,
    LOSS,
    RATE,
    REDUCTION,
    SHUFFLE,
)
from nnstudio.families.layered.training import Training


class MomentRule(GradientRule, frozen=True):
    """m and v are running means of each weight's gradient, and of its square."""

    adapts: ClassVar = Message("η / √v")
    usual_rate: ClassVar[float] = 0.01
    keeps: ClassVar[tuple[float, float]]  # the parts of m and of v that outlast an update
    corrects: ClassVar[bool]  # for the start of both at zero

    rate: Annotated[float, replace(RATE, slider=(1e-5, 1))] = 0.001
    batch: Annotated[int | None, BATCH] = 32
    loss: Annotated[str, LOSS] = "squared"
    reduction: Annotated[str, REDUCTION] = "sum"
    shuffle: Annotated[bool, SHUFFLE] = True
    decay: Annotated[float, DECAY] = 0.0

    @classmethod
    def suited(cls, data: Dataset) -> tuple[Layers, Self, Stop]:
        design, trainer, stop = super().suited(data)
        return design, trainer.replace(rate=cls.usual_rate), stop

    @property
    def factors(self) -> Factors:
        return self.rate, *self.keeps, float(self.corrects)

    def first_state(self, network: Any) -> Arrays:
        m, v = np.zeros((2, len(network.flat)))
        own = {"m": m, "v": v, "updates": np.zeros(1)}
        return super().first_state(network) | own | remembered_steps(network)

    def step(self, objective: Objective, state: Arrays) -> Arrays:
        """On the whole batch, for the networks that have no kernel."""
        gradient = objective.gradient() / (objective.count if self.reduction == "mean" else 1)
        w, m, v = (state[name].copy() for name in ("weights", "m", "v"))
        updates = state["updates"] + 1
        moment_kernels.step_by_moments(w, gradient, m, v, updates[0], self.factors)
        return {"weights": w, "m": m, "v": v, "updates": updates, "gradient": gradient}

    def training(self, network: Any, data: Any, seed: int, goal: float | None) -> Training:
        if network.temporal:
            return DescentInTime(self.objective(network, data), self, seed, goal, self.factors)
        if not isinstance(network, LayeredNetwork):
            return super().training(network, data, seed, goal)
        shuffles, averages = self.shuffle and self.batch is not None, self.reduction == "mean"
        rule = Rule(self.loss_code, averages=averages, shuffles=shuffles, decay=self.decay)
        objective = LayerObjective(network, data.inputs, data.targets, rule, seed)
        return _MomentDescent(objective, self.batch, goal, self.factors)

    def corrected(self, state: Arrays, name: str) -> Floats:
        keep = self.keeps["mv".index(name)]
        return state[name] / (1 - self.corrects * keep ** max(1, state["updates"][0]))

    def adapted(self, state: Arrays) -> Floats:
        squares = self.corrected(state, "v")
        return np.where(squares > 0, self.rate / (np.sqrt(squares) + EPSILON), np.nan)

    def falls_steadily(self, network: Any, count: int) -> bool:
        return False  # its steps do not shrink with the gradient

    def instability_remedy(self, safe_rate: float | None = None) -> Remedy:
        return lower_rate(self.rate, min(self.usual_rate, self.rate / 10))

    def conventions(self, network: Any) -> list[str]:
        *lines, update = super().conventions(network)
        if self.reduction == "mean":
            lines.append(tr("G is then divided by the size of the batch."))
        return [*lines, update]

    def worked_square(self, before: Arrays, after: Arrays, index: int) -> Iterator[str]:
        keep, slope = self.keeps[1], precise_factor(after["gradient"][index])
        terms = f"{keep:g}·{precise_factor(before['v'][index])} + {1 - keep:g}·{slope}²"
        yield f"<i>v</i> = {terms} = {precise(after['v'][index])}"


class _MomentDescent(PlainDescent):
    def __init__(
        self, objective: LayerObjective, batch: int | None, goal: float | None, factors: Factors
    ) -> None:
        super().__init__(objective, batch, goal)
        self._parts["gradient"] = CHANGES
        self._moments, self._updates = aligned_zeros(2, objective.rule["span"]), np.zeros(1)
        self._kernel = moment_kernels.train_by_moments
        self._own_arguments = (*self._moments, self._updates, factors)

    def state(self) -> Arrays:
        m, v = map(self.objective.flattened, self._moments)
        return super().state() | {"m": m, "v": v, "updates": self._updates.copy()}

    def load(self, seen: int, state: Arrays) -> None:
        super().load(seen, state)
        self._moments[:], self._updates[:] = 0, state["updates"]
        for laid_out, name in zip(self._moments, "mv", strict=True):
            self.objective.lay_out(state[name], laid_out)

    def _run(self, until: int, errors: Floats) -> int:
        ending = super()._run(until, errors)
        if ending == OVERFLOWED:
            self._moments[:], self._updates[:] = 0, 0
        return ending
