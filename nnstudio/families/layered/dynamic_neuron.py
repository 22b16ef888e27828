"""A neuron that hears its own past: y(t) = f(g (b + Σ a_k x(t−k) + Σ c_k y(t−k)))."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

import msgspec
import numpy as np

from nnstudio.core.activations import labels
from nnstudio.core.arrays import Floats, checked_array, frozen
from nnstudio.core.dataset import Series
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Choice, Number
from nnstudio.core.symbols import indexed, lowered
from nnstudio.core.values import Value
from nnstudio.core.words import Facts
from nnstudio.families.layered.design import Design
from nnstudio.families.layered.network import (
    BIAS_MODE,
    DIFFERENTIABLE,
    GAIN,
    SPREAD,
    LayeredNetwork,
    unflattened,
)

MAX_DELAYS = 100

_ACTIVATION = Choice(
    Message("Activation"),
    Message("The function f that turns a neuron's weighted sum into its output."),
    options=labels(*DIFFERENTIABLE),
)
_BIAS = Number(Message("Bias"), Message("Bias"), low=-MAX_MAGNITUDE, high=MAX_MAGNITUDE)


class DynamicNeuron(Value, frozen=True):
    """`input_weights` are a_0, a_1, … and `feedback_weights` are c_1, c_2, …"""

    learns: ClassVar = Series
    has_centres: ClassVar[bool] = False
    temporal: ClassVar[bool] = False

    input_weights: np.ndarray = msgspec.field(default_factory=lambda: np.zeros(0))
    feedback_weights: np.ndarray = msgspec.field(default_factory=lambda: np.zeros(0))
    bias: Annotated[float, _BIAS] = 0.0
    output: Annotated[str, _ACTIVATION] = "linear"
    gain: Annotated[float, GAIN] = 1.0
    bias_mode: Annotated[str, BIAS_MODE] = "trained"

    def _validate(self) -> None:
        for field in ("input_weights", "feedback_weights"):
            self._set(field, checked_array(getattr(self, field), Message("Weights"), 1))
        if not self.sizes[0]:
            raise InputError("A dynamic neuron needs an input or at least one feedback delay.")
        if self.lag > MAX_DELAYS:
            raise InputError("The longest delay allowed is {limit}.", limit=MAX_DELAYS)
        if self.bias_mode == "off":
            self._set("bias", 0.0)

    @property
    def taps(self) -> int:
        return len(self.input_weights)

    @property
    def input_delays(self) -> tuple[int, ...]:
        return tuple(range(self.taps))

    @property
    def value_delays(self) -> tuple[int, ...]:
        return tuple(range(1, len(self.feedback_weights) + 1))

    @property
    def lag(self) -> int:
        """The longest delay: so many values of a series come before the first prediction."""
        return max(self.taps - 1, len(self.feedback_weights))

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.taps + len(self.feedback_weights), 1

    @property
    def activations(self) -> tuple[str, ...]:
        return (self.output,)

    @property
    def flat(self) -> Floats:
        return frozen(np.concatenate([self.input_weights, self.feedback_weights, [self.bias]]))

    def check_fit(self, data: Any) -> None:
        if self.taps and data.drive is None:
            raise InputError("The neuron has input weights, but the series has no input.")
        if len(data) <= self.lag:
            raise InputError("The training part must be longer than the longest delay.")

    def as_layers(self) -> LayeredNetwork:
        """One step of the neuron, with the delayed values as its inputs."""
        weights, biases = unflattened(self.flat, self.sizes)
        return LayeredNetwork(weights, biases, output=self.output, gain=self.gain)

    def with_flat(self, flat: Floats) -> "DynamicNeuron":
        return self.replace(
            input_weights=flat[: self.taps], feedback_weights=flat[self.taps : -1], bias=flat[-1]
        )


class Delays(Design, frozen=True, tag="delays"):
    """A dynamic neuron but for its weights. Input delays count only if the series has an input."""

    learns: ClassVar = Series

    feedback_delays: Annotated[
        int,
        Number(
            Message("Feedback delays"),
            Message("How many of its own earlier outputs the neuron takes as inputs."),
            low=0,
            high=MAX_DELAYS,
            whole=True,
            slider=(1, 20),
        ),
    ] = 4
    input_delays: Annotated[
        int,
        Number(
            Message("Input delays"),
            Message("How many earlier inputs the neuron takes, besides the present one."),
            low=0,
            high=MAX_DELAYS,
            whole=True,
            slider=(0, 20),
        ),
    ] = 0
    output: Annotated[str, _ACTIVATION] = "linear"
    gain: Annotated[float, GAIN] = 1.0
    bias_mode: Annotated[str, BIAS_MODE] = "trained"
    spread: Annotated[float | None, SPREAD] = 0.1

    def sizes(self, data: Any) -> tuple[int, ...]:
        return self.taps(data) + self.feedback_delays, 1

    def taps(self, data: Any) -> int:
        return 0 if data.drive is None else self.input_delays + 1

    def check(self, data: Any, training_count: int) -> None:
        if training_count <= self.network(data, np.zeros(self.sizes(data)[0] + 1)).lag:
            raise InputError("The training part must be longer than the longest delay.")

    def network(self, data: Any, flat: Floats) -> DynamicNeuron:
        a, c = np.split(flat[:-1], [self.taps(data)])
        return DynamicNeuron(a, c, flat[-1], self.output, self.gain, self.bias_mode)

    def facts(self, data: Any) -> Facts:
        return []

    def input_names(self, data: Any) -> Sequence[str]:
        driving = [f"x(t−{k})" if k else "x(t)" for k in range(self.taps(data))]
        return driving + [f"y(t−{k + 1})" for k in range(self.feedback_delays)]

    def output_names(self, data: Any) -> Sequence[str]:
        return ("y",)

    def source_names(self, data: Any, layer: int) -> Sequence[str]:
        return self.input_names(data)

    def weight_name(self, data: Any, index: int) -> str:
        taps = self.taps(data)
        if index == self.sizes(data)[0]:
            return "b"
        return "a" + lowered(index) if index < taps else indexed("c", index - taps)
