"""One layer of linear neurons under a Hebbian rule, pattern by pattern."""

from collections.abc import Iterator

import numpy as np

from nnstudio.core.arrays import Arrays, Floats, Integers
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import InputError
from nnstudio.families.layered import hebbian_kernels as kernels
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.objective import ORDER_STREAM, Objective, PatternPass, read_only
from nnstudio.families.layered.training import Training
from nnstudio.jit.random_kernels import stream_key


class HebbianObjective(Objective):
    """E only watches the rule, which does not use it."""

    def __init__(self, network: LayeredNetwork, data: Dataset, rule: int) -> None:
        self.w, self.count, self.rule = network.weights[0].copy(), len(data), rule
        self.inputs, self.targets = self._arrays(data)

    def _arrays(self, data: Dataset) -> tuple[Floats, Floats]:
        targets = data.targets if self.rule >= kernels.INSTAR else np.empty((len(data), 0))
        return read_only(data.inputs), read_only(targets)

    def weights(self) -> Floats:
        return _flat(self.w)

    def set_weights(self, flat: Floats) -> None:
        self.w[:] = flat.reshape(len(self.w), -1)[:, :-1]

    def error(self) -> float:
        return kernels.total_error(self.rule, self.w, self.inputs, self.targets)

    def error_on(self, data: Dataset) -> float:
        return kernels.total_error(self.rule, self.w, *self._arrays(data))

    def last_layer(self, _signal: str) -> Floats:
        """Linear neurons' outputs are their weighted sums."""
        return self.inputs @ self.w.T

    def misses(self) -> Floats:
        y = self.inputs @ self.w.T
        return y - self.targets if self.targets.size else y @ self.w - self.inputs

    def gradient(self, rows: Integers | None = None) -> Floats:
        rows = np.arange(self.count) if rows is None else rows
        into = np.zeros_like(self.w)
        kernels.present_patterns(self.rule, -1.0, self.w, into, self.inputs, self.targets, rows)
        return _flat(into)

    def jacobian(self) -> Iterator[tuple[Floats, Floats]]:
        raise InputError("A Hebbian rule does not follow the slope of an error.")

    def gradient_lengths(self) -> float:
        rows = np.arange(self.count)[:, None]
        return float(sum(np.linalg.norm(self.gradient(row)) for row in rows))

    def pattern(self, index: int) -> PatternPass:
        x, gradient = self.inputs[index], self.gradient(np.array([index]))
        y = self.w @ x
        return PatternPass(index, (y,), (x, y), (y,), self.targets[index], gradient, hebbian=True)


class HebbianTraining(Training):
    """`shuffling` is the seed of the patterns' order, or None for the table's own."""

    objective: HebbianObjective

    def __init__(
        self, objective: HebbianObjective, rate: float, shuffling: int | None, goal: float | None
    ) -> None:
        super().__init__(objective, 1)
        self._rate, self._goal = rate, -1.0 if goal is None else goal
        self._key = -1 if shuffling is None else stream_key(shuffling, ORDER_STREAM)
        self._safe = objective.w.copy()
        self._order, self._ordered_epoch = np.arange(self.count), -1

    def state(self) -> Arrays:
        return {"weights": self.objective.weights(), "safe": _flat(self._safe)}

    def load(self, seen: int, state: Arrays) -> None:
        self.seen = seen
        self.objective.set_weights(state["safe"])
        self._safe[:] = self.objective.w
        self.objective.set_weights(state["weights"])

    def _run(self, until: int, errors: Floats) -> int:
        objective, before = self.objective, self.seen
        self.seen, ending = kernels.train_epochs(
            *(objective.rule, self._rate, objective.w, self._safe),
            *(objective.inputs, objective.targets, self._order_of(self.epoch), self._key),
            *(self.seen, until, errors, self._goal),
        )
        if self.seen > before:
            self._ordered_epoch = (self.seen - 1) // self.count
        return ending

    def pattern(self, presentation: int) -> PatternPass:
        epoch, place = divmod(presentation, self.count)
        return self.objective.pattern(int(self._order_of(epoch)[place]))

    def _order_of(self, epoch: int) -> Integers:
        if epoch != self._ordered_epoch:
            kernels.order_epoch(self._order, self._key, epoch)
            self._ordered_epoch = epoch
        return self._order


def _flat(w: Floats) -> Floats:
    """With a zero for each bias."""
    return np.column_stack([w, np.zeros(len(w))]).ravel()
