"""What a trainer works on: E as a function of a network's weights, over some data."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.layered.dynamic_neuron import DynamicNeuron
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.temporal.networks import TemporalNetwork

Learner = LayeredNetwork | DynamicNeuron | TemporalNetwork

# Each use of random numbers has a stream of its own.
ORDER_STREAM, GROUP_STREAM, DRAW_STREAM, SAMPLE_STREAM, SPLIT_STREAM = range(20, 25)


@dataclass(frozen=True, eq=False)
class PatternPass:
    """One pattern's way through the network. `outputs` begins with the inputs."""

    row: int  # of the training data
    fields: tuple[Floats, ...]  # an entry a layer
    outputs: tuple[Floats, ...]
    deltas: tuple[Floats, ...]
    targets: Floats
    gradient: Floats  # this pattern's part of dE/dw
    chances: Floats | None = None  # P, of stochastic neurons
    draws: Floats | None = None  # R
    group: Integers | None = None  # the output neurons that learn
    sensitivities: Floats | None = None  # p(t), p(t−1), …, of a dynamic neuron
    hebbian: bool = False  # then no error is passed back, and `deltas` are the outputs
    # The outputs, and then the deltas, of the steps that the miss is carried back to: a row for
    # each step, the latest first, with the inputs' and each layer's side by side.
    earlier: Floats | None = None


class Objective(ABC):
    """Weights are flat vectors, as in `network`. A bias that does not learn has no gradient."""

    count: int  # the patterns that E is summed over
    decays: Floats | float = 0.0  # each weight's λ, for `penalised_error`
    _last_measured: tuple[Floats, float] | None = None

    @abstractmethod
    def weights(self) -> Floats: ...

    @abstractmethod
    def set_weights(self, flat: Floats) -> None: ...

    @abstractmethod
    def error(self) -> float: ...

    @abstractmethod
    def error_on(self, data: Any) -> float:
        """E over other data of the same kind."""

    @abstractmethod
    def misses(self) -> Floats:
        """y − d, with a row for each pattern."""

    @abstractmethod
    def gradient(self) -> Floats:
        """Minus the rule's expected change over all the patterns, at a rate of 1."""

    @abstractmethod
    def jacobian(self) -> Iterator[tuple[Floats, Floats]]:
        """For the squared loss: the misses y − d and their derivatives, in blocks of rows."""

    @abstractmethod
    def gradient_lengths(self) -> float:
        """The sum of the lengths of the patterns' own gradients."""

    @abstractmethod
    def pattern(self, index: int) -> PatternPass:
        """Of the pattern at this place in the data's own order."""

    def error_at(self, flat: Floats) -> float:
        """Move to these weights, and give E. It is remembered, so they must never change."""
        self.set_weights(flat)
        if self._last_measured is None or self._last_measured[0] is not flat:
            self._last_measured = flat, self.error()
        return self._last_measured[1]

    def penalised_error(self, flat: Floats) -> float:
        """As `error_at`, but what is minimised: E with the penalty of the decay."""
        return self.error_at(flat) + float(self.decays * flat @ flat) / 2

    def errors_along(self, index: int, values: Floats) -> Floats:
        """E for each of some values of one weight, which is left at the last of them."""
        weights, errors = self.weights(), np.empty(len(values))
        for k, value in enumerate(values):
            weights[index] = value
            self.set_weights(weights)
            errors[k] = self.error()
        return errors


def record(kind: np.dtype[Any], **fields: Any) -> Any:
    """Named numbers that a kernel can read."""
    return np.array(tuple(fields[name] for name in kind.names or ()), kind)[()]


def read_only(array: Floats) -> Floats:
    """Contiguous and read-only, which is the one kind of data that the kernels are compiled for."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
