"""One layer of linear neurons under a Hebbian rule, pattern by pattern."""

from collections.abc import Callable, Iterator

import numpy as np

from nnstudio.core.arrays import Arrays, Floats, Integers, within_limit
from nnstudio.core.dataset import Dataset
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.messages import InputError
from nnstudio.families.layered.hebbian_kernels import INSTAR, present_patterns
from nnstudio.families.layered.layer_kernels import GOAL_MET, GOING, OVERFLOWED
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.objective import ORDER_STREAM, Objective, PatternPass, read_only
from nnstudio.families.layered.training import Training


class HebbianObjective(Objective):
    """`error` gives E from the weights, the inputs and the targets. It only watches the rule."""

    def __init__(
        self,
        network: LayeredNetwork,
        data: Dataset,
        rule: int,
        error: Callable[[Floats, Floats, Floats], float],
    ) -> None:
        self.w, self.count, self._rule, self._error = (
            network.weights[0].copy(),
            len(data),
            rule,
            error,
        )
        self._inputs = read_only(data.inputs)
        self._targets = read_only(data.targets if rule >= INSTAR else np.empty((len(data), 0)))

    def present(self, rows: Integers, rate: float, into: Floats) -> Floats:
        present_patterns(self._rule, rate, self.w, into, self._inputs, self._targets, rows)
        return into

    def weights(self) -> Floats:
        return _flat(self.w)

    def set_weights(self, flat: Floats) -> None:
        self.w[:] = flat.reshape(len(self.w), -1)[:, :-1]

    def error(self) -> float:
        with np.errstate(all="ignore"):
            return self._error(self.w, self._inputs, self._targets)

    def error_on(self, data: Dataset) -> float:
        with np.errstate(all="ignore"):
            return self._error(self.w, data.inputs, data.targets)

    def misses(self) -> Floats:
        y = self._inputs @ self.w.T
        return y - self._targets if self._targets.size else y @ self.w - self._inputs

    def gradient(self, rows: Integers | None = None) -> Floats:
        rows = np.arange(self.count) if rows is None else rows
        return _flat(self.present(rows, -1.0, np.zeros_like(self.w)))

    def jacobian(self) -> Iterator[tuple[Floats, Floats]]:
        raise InputError("A Hebbian rule does not follow the slope of an error.")

    def gradient_lengths(self) -> float:
        rows = np.arange(self.count)[:, None]
        return float(sum(np.linalg.norm(self.gradient(row)) for row in rows))

    def pattern(self, index: int) -> PatternPass:
        x, gradient = self._inputs[index], self.gradient(np.array([index]))
        y = self.w @ x
        return PatternPass(index, (y,), (x, y), (y,), self._targets[index], gradient, hebbian=True)


class HebbianTraining(Training):
    """`shuffling` is the seed of the patterns' order, or None for the table's own."""

    objective: HebbianObjective

    def __init__(
        self, objective: HebbianObjective, rate: float, shuffling: int | None, goal: float | None
    ) -> None:
        super().__init__(objective, 1)
        self._rate, self._shuffling, self._goal = rate, shuffling, -1.0 if goal is None else goal
        self._safe = objective.weights()
        self._order, self._ordered_epoch = np.arange(self.count), -1

    def state(self) -> Arrays:
        return {"weights": self.objective.weights(), "safe": self._safe}

    def load(self, seen: int, state: Arrays) -> None:
        self.seen, self._safe = seen, state["safe"]
        self.objective.set_weights(state["weights"])

    def _run(self, until: int, errors: Floats) -> int:
        objective, first = self.objective, self.epoch
        while self.seen < until:
            epoch, place = divmod(self.seen, self.count)
            rows = self._order_of(epoch)[place : place + until - self.seen]
            objective.present(rows, self._rate, objective.w)
            self.seen += len(rows)
            if self.epoch == epoch:
                break
            error = objective.error() if len(errors) else 0.0
            if not (error <= MAX_MAGNITUDE and within_limit(objective.w)):
                objective.set_weights(self._safe)
                return OVERFLOWED
            self._safe = objective.weights()
            if len(errors):
                errors[epoch - first] = error
                if error < self._goal:
                    return GOAL_MET
        return GOING

    def pattern(self, presentation: int) -> PatternPass:
        epoch, place = divmod(presentation, self.count)
        return self.objective.pattern(int(self._order_of(epoch)[place]))

    def _order_of(self, epoch: int) -> Integers:
        if self._shuffling is not None and epoch != self._ordered_epoch:
            rng = np.random.default_rng([self._shuffling, ORDER_STREAM, epoch])
            self._order, self._ordered_epoch = rng.permutation(self.count), epoch
        return self._order


def _flat(w: Floats) -> Floats:
    """With a zero for each bias."""
    return np.column_stack([w, np.zeros(len(w))]).ravel()
