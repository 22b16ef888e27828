"""What each activation is. Its formulas are in `jit.activation_kernels`, under its code."""

import math
from dataclasses import dataclass

from nnstudio.core.messages import Message

# Discrete neurons come first, so that a kernel tells them by `code <= STOCHASTIC`.
SIGN, STEP, LEVELS, STOCHASTIC, TANH, LOGISTIC, ARCTAN, SATURATING, SIN, LINEAR, RELU, SOFTMAX = (
    range(12)
)

TIE_TOLERANCE = 1e-12  # a field under this part of the sizes of its terms counts as zero


@dataclass(frozen=True)
class Activation:
    code: int
    label: Message
    symbol: str  # the function's name in a worked formula
    low: float = -1.0
    high: float = 1.0
    monotone: bool = True  # for a stochastic neuron, of its mean output
    half: float = 0.5  # the z at which f(z) = ½, where an output changes class between 0 and 1

    @property
    def discrete(self) -> bool:
        return self.code <= STOCHASTIC

    @property
    def has_ties(self) -> bool:
        return self.code < STOCHASTIC

    @property
    def has_gain(self) -> bool:
        """Whether the gain makes any difference."""
        return self.code not in (SIGN, STEP)

    @property
    def two_state(self) -> bool:
        return self.discrete and self.code != LEVELS

    @property
    def recurrent(self) -> bool:
        """Whether a recurrent network can have it: bounded, and of one neuron's field alone."""
        return math.isfinite(self.high) and self.code != SOFTMAX


ACTIVATIONS = {
    "sign": Activation(SIGN, Message("Sign (−1, +1)"), "sign"),
    "step": Activation(STEP, Message("Step (0, 1)"), "step", low=0.0, half=0.0),
    "levels": Activation(LEVELS, Message("Levels"), "level"),
    "tanh": Activation(TANH, Message("Tanh"), "tanh", half=math.atanh(0.5)),
    "logistic": Activation(LOGISTIC, Message("Logistic"), "σ", low=0.0, half=0.0),
    "relu": Activation(RELU, Message("ReLU"), "relu", low=0.0, high=math.inf),
    "arctan": Activation(ARCTAN, Message("Arctan"), "f", half=2 / math.pi),
    "saturating": Activation(SATURATING, Message("Saturating"), "clip"),
    "sin": Activation(SIN, Message("Sine"), "sin", monotone=False),
    "stochastic": Activation(STOCHASTIC, Message("Stochastic"), "P"),
    "linear": Activation(LINEAR, Message("Linear"), "", low=-math.inf, high=math.inf),
    "softmax": Activation(SOFTMAX, Message("Softmax"), "softmax", low=0.0),
}


def labels(*names: str) -> dict[str, Message]:
    """The options of a `Choice` among these activations."""
    return {name: ACTIVATIONS[name].label for name in names}
