"""Plain descent on a table, in one kernel that takes whole epochs."""

from collections.abc import Callable
from typing import Any

from nnstudio.core.arrays import Arrays, Floats
from nnstudio.families.layered import layer_kernels
from nnstudio.families.layered.layer_objective import (
    CHANGES,
    SAFE,
    WEIGHTS,
    LayerObjective,
)
from nnstudio.families.layered.objective import PatternPass
from nnstudio.families.layered.training import Training


class PlainDescent(Training):
    objective: LayerObjective

    def __init__(self, objective: LayerObjective, batch: int | None, goal: float | None) -> None:
        super().__init__(objective, batch)
        objective.rule["batch"], objective.rule["goal"] = self.batch, -1.0 if goal is None else goal
        objective.part(SAFE)[:] = objective.part(WEIGHTS)
        self._parts = {"weights": WEIGHTS, "safe": SAFE}
        if objective.rule["momentum"]:
            self._parts["changes"] = CHANGES
        self._order, self._ordered_epoch = objective.rows.copy(), -1
        self._kernel: Callable[..., tuple[int, int]] = layer_kernels.train_layers
        self._own_arguments: tuple[Any, ...] = ()

    def state(self) -> Arrays:
        return {name: self.objective.flat(part) for name, part in self._parts.items()}

    def load(self, seen: int, state: Arrays) -> None:
        self.seen = seen
        self._clear_memory()
        for name, part in self._parts.items():
            self.objective.set_flat(part, state[name])

    def _run(self, until: int, errors: Floats) -> int:
        objective, before = self.objective, self.seen
        if self.seen % self.count:
            self._row_at(self.seen)
        # An epoch ends with a pass over all the data.
        patterns = self.count if until // self.count > self.epoch else until - self.seen
        self.seen, ending = objective.call(
            patterns,
            self._kernel,
            *objective.arguments(samples=True),
            objective.rows,
            self._order,
            objective.group,
            self.seen,
            until,
            errors,
            *self._own_arguments,
        )
        if self.seen > before:
            self._ordered_epoch = (self.seen - 1) // self.count
        if ending == layer_kernels.OVERFLOWED:
            objective.part(CHANGES)[:] = 0
            objective.memory[3 * objective.rule["span"] : objective.rule["one"]] = 0
        return ending

    def _clear_memory(self) -> None:
        """An overflow may have left NaN in the padding of any row."""
        self.objective.memory[: self.objective.rule["one"]] = 0

    def pattern(self, presentation: int) -> PatternPass:
        return self.objective.pattern(self._row_at(presentation), presentation)

    def _row_at(self, presentation: int) -> int:
        epoch, place = divmod(presentation, self.count)
        if epoch != self._ordered_epoch:
            layer_kernels.order_epoch(self._order, self.objective.rule, epoch)
            self._ordered_epoch = epoch
        return int(self._order[place])
