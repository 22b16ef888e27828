"""Training in progress: what the trainers have in common."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.limits import MAX_MAGNITUDE

ORDER_STREAM, GROUP_STREAM, DRAW_STREAM, SAMPLE_STREAM, SPLIT_STREAM = range(20, 25)


class Descent(ABC):
    """Weights that a rule changes, batch by batch. They are flat vectors, as in `network`."""

    count: int  # the patterns of an epoch
    batch: int
    seen = 0  # the patterns whose changes have been applied
    memory: Floats  # all that must be kept to go on exactly as before

    @abstractmethod
    def weights(self) -> Floats: ...

    @abstractmethod
    def safe_weights(self) -> Floats:
        """Those at the end of the last epoch that did not overflow."""

    @abstractmethod
    def set_weights(self, flat: Floats) -> None: ...

    @abstractmethod
    def restart_from(self, flat: Floats) -> None:
        """Set the weights, and take them as the safe ones too."""

    @abstractmethod
    def forget_changes(self) -> None:
        """Drop what earlier patterns have left: momentum, or a dynamic neuron's sensitivities."""

    @abstractmethod
    def run(self, until: int, errors: Floats) -> int:
        """Apply each batch that ends by pattern `until`, and say how that ended.

        Unless `errors` is empty, it gets E after each epoch, and the goal is watched.
        """

    @abstractmethod
    def error(self) -> float: ...

    @abstractmethod
    def gradient(self) -> Floats:
        """Minus the rule's expected change over all the patterns, at a rate of 1."""

    @abstractmethod
    def pull(self) -> float:
        """The sum of the lengths of the patterns' own gradients."""

    def place_of(self, index: int) -> int:
        """Where in `memory` a weight of the flat vector lies."""
        return index

    def scan(self, place: int, values: Floats, errors: Floats) -> None:
        """E for each of some values of one weight, which is left at the last of them."""
        for k, value in enumerate(values):
            self.memory[place] = value
            errors[k] = self.error()

    def finite_weights(self) -> Floats:
        weights = self.weights()
        return weights if np.abs(weights).max() <= MAX_MAGNITUDE else self.safe_weights()

    def state(self) -> tuple[int, Floats]:
        return self.seen, self.memory.copy()

    def load(self, state: tuple[int, Floats]) -> None:
        self.seen, self.memory[:] = state


def record(kind: np.dtype[Any], **fields: Any) -> Any:
    """Named numbers that a kernel can read."""
    return np.array(tuple(fields[name] for name in kind.names or ()), kind)[()]


def read_only(array: Floats) -> Floats:
    """Contiguous and read-only, which is the one kind of data that the kernels are compiled for."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
