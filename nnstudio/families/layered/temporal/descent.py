"""Training a network in time batch by batch: by plain descent, or by Adam's or RMSProp's means."""

from typing import Any

import numpy as np

from nnstudio.core.arrays import Arrays, Floats
from nnstudio.families.layered.layer_kernels import OVERFLOWED, order_epoch
from nnstudio.families.layered.moment_kernels import Factors
from nnstudio.families.layered.objective import ORDER_STREAM, PatternPass, record
from nnstudio.families.layered.temporal import time_kernels as kernels
from nnstudio.families.layered.temporal.networks import TemporalNetwork
from nnstudio.families.layered.temporal.objective import TemporalObjective
from nnstudio.families.layered.temporal.time_kernels import REMEMBERED
from nnstudio.families.layered.training import Training
from nnstudio.jit.random_kernels import stream_key


def remembered_steps(network: Any) -> Arrays:
    """The part of a trainer's first state that carries a context from batch to batch."""
    if not (isinstance(network, TemporalNetwork) and network.context):
        return {}
    return {"steps": np.zeros((REMEMBERED, 2 * sum(network.sizes)))}


class DescentInTime(Training):
    """With `factors` it goes by moments. A network with a context takes its steps in order."""

    objective: TemporalObjective

    def __init__(
        self,
        objective: Any,
        trainer: Any,
        seed: int,
        goal: float | None,
        factors: Factors | None = None,
    ) -> None:
        super().__init__(objective, trainer.batch)
        momentum = 0.0 if factors else trainer.momentum
        self._has_context = bool(objective.network.context)
        self._rule = record(
            kernels.DESCENT,
            rate=trainer.rate,
            momentum=momentum,
            goal=-1.0 if goal is None else goal,
            batch=self.batch,
            averages=trainer.reduction == "mean",
            shuffles=trainer.shuffle and trainer.batch is not None and not self._has_context,
            by_moments=bool(factors),
            order_key=stream_key(seed, ORDER_STREAM),
        )
        self._factors, self._updates = factors or (0.0, 0.0, 0.0, 0.0), np.zeros(1)
        self._state = state = np.zeros((6, len(objective.w)))
        state[kernels.SAFE], state[kernels.DECAYS] = objective.w, objective.decays
        state[kernels.LEARNS] = objective.learns
        self._arrays = {"weights": objective.w, "safe": state[kernels.SAFE]}
        if factors:
            self._arrays |= {"m": state[kernels.M], "v": state[kernels.V]}
            self._arrays |= {"gradient": state[kernels.GRADIENT], "updates": self._updates}
        elif momentum:
            self._arrays["changes"] = state[kernels.M]
        self._order, self._ordered_epoch = np.arange(self.count), -1

    def _recent_steps(self) -> Floats:
        done = self.seen % self.count
        return self.objective.tape[1 + max(0, done - REMEMBERED) : 1 + done]

    def state(self) -> Arrays:
        state = {name: array.copy() for name, array in self._arrays.items()}
        if self._has_context:
            state |= remembered_steps(self.objective.network)
            state["steps"][: len(self._recent_steps())] = self._recent_steps()
        return state

    def load(self, seen: int, state: Arrays) -> None:
        self.seen, self._state[kernels.M] = seen, 0
        for name, array in self._arrays.items():
            array[:] = state[name]
        if self._has_context:
            self._recent_steps()[:] = state["steps"][: len(self._recent_steps())]

    def _run(self, until: int, errors: Floats) -> int:
        o, before = self.objective, self.seen
        if self.seen % self.count:
            self._step_at(self.seen)
        self.seen, ending = kernels.descend(
            *(o.net, (o.x, o.d, o.y), (o.tape, o.short_tape, o.deltas), self._rule, self._factors),
            *(self._state, self._updates, self._order, (self.seen, until), errors),
        )
        if self.seen > before:
            self._ordered_epoch = (self.seen - 1) // self.count
        if ending == OVERFLOWED:
            self._state[kernels.GRADIENT : kernels.V + 1], self._updates[:] = 0, 0
        return ending

    def pattern(self, presentation: int) -> PatternPass:
        return self.objective.pattern(self._step_at(presentation), self.seen % self.count)

    def _step_at(self, presentation: int) -> int:
        epoch, place = divmod(presentation, self.count)
        if epoch != self._ordered_epoch:
            order_epoch(self._order, self._rule, epoch)
            self._ordered_epoch = epoch
        return int(self._order[place])
