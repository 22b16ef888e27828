"""A neuron that hears its own past: y(t) = f(g (b + Σ a_k x(t−k) + Σ c_k y(t−k)))."""

from typing import Annotated

import msgspec
import numpy as np

from nnstudio.core.activations import labels
from nnstudio.core.arrays import Floats, checked_array, frozen
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Choice, Number
from nnstudio.core.values import Value
from nnstudio.families.layered.network import BIAS_MODE, DIFFERENTIABLE, GAIN, SPREAD

MAX_DELAYS = 100

_ACTIVATION = Choice(
    Message("Activation"),
    Message("The function f that turns a neuron's field into its output."),
    options=labels(*DIFFERENTIABLE),
)
_BIAS = Number(Message("Bias"), Message("Bias"), low=-MAX_MAGNITUDE, high=MAX_MAGNITUDE)


class DynamicNeuron(Value, frozen=True):
    """`input_weights` are a_0, a_1, … and `feedback_weights` are c_1, c_2, …"""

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

    def with_flat(self, flat: Floats) -> "DynamicNeuron":
        return self.replace(
            input_weights=flat[: self.taps], feedback_weights=flat[self.taps : -1], bias=flat[-1]
        )


class Delays(Value, frozen=True, tag="delays"):
    """A dynamic neuron but for its weights. Input delays count only if the series has an input."""

    feedback_delays: Annotated[
        int,
        Number(
            Message("Feedback delays"),
            Message("How many of its own earlier outputs the neuron hears."),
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
            Message("How many earlier inputs the neuron hears, besides the present one."),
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
