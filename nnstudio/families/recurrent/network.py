"""A recurrent network: u = W x + b, and x_i <- f(g u_i) for each active neuron."""

from functools import cached_property
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.activations import ACTIVATIONS, TIE_TOLERANCE, Activation, labels
from nnstudio.core.arrays import Floats, frozen, one_per_neuron
from nnstudio.core.matrix import Matrix
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Choice, Number, parameters
from nnstudio.core.values import ConvertingValue

TIES = {
    "keep": Message("Keep the state"),
    "up": Message("Take the higher state"),
    "down": Message("Take the lower state"),
}
SMALLEST_INERTIA = 1e-4


class Network(ConvertingValue):
    """`weights[i, j]` is the weight from neuron j to neuron i; `tau` is each neuron's inertia.

    It takes and shows the weights as an array but holds them as a `Matrix`.
    """

    saved_types: ClassVar = {
        **{"weights": Matrix, "bias": np.ndarray, "tau": np.ndarray},
        **{"activation": str, "gain": float, "levels": int, "tie": str},
    }

    matrix: Matrix
    bias: Floats
    tau: Floats
    activation: Annotated[
        str,
        Choice(
            Message("Activation"),
            Message("The function f that turns a neuron's weighted sum into its output."),
            options=labels(*(name for name, kind in ACTIVATIONS.items() if kind.recurrent)),
        ),
    ]
    gain: Annotated[
        float,
        Number(
            Message("Gain"),
            Message("The steepness g in f(g·u). For stochastic neurons it is β."),
            symbol=lambda network: "β" if network.activation == "stochastic" else "g",
            positive=True,
            high=1e9,
            slider=(0.1, 10),
            logarithmic=True,
            applies=lambda network: network.kind.has_gain,
        ),
    ]
    levels: Annotated[
        int,
        Number(
            Message("Levels"),
            Message("How many evenly spaced states from −1 to +1 a neuron has."),
            symbol="k",
            low=2,
            high=256,
            whole=True,
            applies=lambda network: network.activation == "levels",
        ),
    ]
    tie: Annotated[
        str,
        Choice(
            Message("On a tie"),
            Message("What a neuron does when its weighted sum lies exactly between two states."),
            options=TIES,
            applies=lambda network: network.kind.has_ties,
        ),
    ]

    def __init__(
        self,
        weights: ArrayLike | Matrix,
        bias: ArrayLike | None = None,
        activation: str = "sign",
        gain: float = 1.0,
        tie: str = "keep",
        tau: ArrayLike = 1.0,
        levels: int = 3,
    ) -> None:
        matrix = Matrix.of(weights)
        given = {"activation": activation, "gain": gain, "tie": tie, "levels": levels}
        self.__dict__.update(
            {name: declared.checked(given[name]) for name, declared in parameters(Network).items()},
            matrix=matrix,
            bias=one_per_neuron(0.0 if bias is None else bias, len(matrix), Message("Biases")),
            tau=one_per_neuron(tau, len(matrix), Message("Inertias")),
        )
        if self.smallest_tau < SMALLEST_INERTIA:
            raise InputError("An inertia τ must be at least {low:g}.", low=SMALLEST_INERTIA)

    def __repr__(self) -> str:
        return f"Network({self.size} {self.activation} neurons, gain {self.gain:g})"

    @property
    def weights(self) -> Floats:
        return self.matrix.dense()

    @cached_property
    def size(self) -> int:
        return len(self.matrix)

    @cached_property
    def kind(self) -> Activation:
        return ACTIVATIONS[self.activation]

    @cached_property
    def smallest_tau(self) -> float:
        return float(self.tau.min())

    @property
    def neuron_states(self) -> Floats:
        """The values that a discrete neuron can take, ascending."""
        count = self.levels if self.activation == "levels" else 2
        low, high = self.kind.low, self.kind.high
        return (low * (count - 1) + (high - low) * np.arange(count)) / (count - 1)

    @cached_property
    def tie_slack(self) -> Floats:
        """A field this near to a boundary is a tie, whatever the rounding."""
        return frozen(TIE_TOLERANCE * (self.matrix.row_scale + np.abs(self.bias)))

    def arguments(self) -> dict[str, Any]:
        settings = {name: getattr(self, name) for name in parameters(Network)}
        return {"weights": self.matrix, "bias": self.bias, "tau": self.tau, **settings}

    def nearest_state(self, values: Floats) -> Floats:
        """The outputs closest to `values` that these neurons can have."""
        low, high = self.kind.low, self.kind.high
        if self.kind.two_state:
            return np.where(values >= (low + high) / 2, high, low)
        clipped = np.clip(values, low, high)
        if not self.kind.discrete:
            return clipped
        states = self.neuron_states
        place = (clipped - states[0]) / (states[1] - states[0])
        return states[np.floor(place + 0.5).astype(int)]
