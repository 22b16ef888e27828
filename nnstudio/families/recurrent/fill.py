"""Ready-made weight matrices."""

from typing import Annotated

import numpy as np

from nnstudio.core.arrays import Floats, frozen
from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import Message
from nnstudio.core.parameters import Choice, Number
from nnstudio.core.pixels import near_square
from nnstudio.core.values import Value

_READABLE_UP_TO = 16  # neurons: their random weights are rounded, for work by hand


class Fill(Value, frozen=True):
    shape: Annotated[
        str,
        Choice(
            Message("Links"),
            Message("Which neurons are linked, and how."),
            options={
                "random": Message("Random, Gaussian"),
                "whole": Message("Random whole numbers"),
                "ring": Message("Ring"),
                "lattice": Message("Square lattice"),
                "uniform": Message("All alike (w / N)"),
                "none": Message("None"),
            },
        ),
    ] = "random"
    size: Annotated[
        int,
        Number(
            Message("Neurons"),
            Message("How many neurons the network has."),
            low=1,
            high=MAX_NEURONS,
            whole=True,
        ),
    ] = 8
    strength: Annotated[
        float,
        Number(
            Message("Strength"),
            Message("The weight of a link, or the typical weighted sum that random links give."),
            low=-1e6,
            high=1e6,
            applies=lambda fill: fill.shape not in ("whole", "none"),
        ),
    ] = 1.0

    def weights(self, rng: np.random.Generator, symmetric: bool = True) -> Floats:
        """With a zero diagonal. A ring and a lattice close on themselves."""
        size, neurons = self.size, np.arange(self.size)
        weights = np.zeros((size, size))
        if self.shape == "random":
            weights = rng.normal(0, abs(self.strength) / np.sqrt(size), (size, size))
            weights = weights.round(2) if size <= _READABLE_UP_TO else weights
        elif self.shape == "whole":
            weights += rng.integers(-3, 4, (size, size))
        elif self.shape == "uniform":
            weights += self.strength / size
        elif self.shape != "none":
            columns = size if self.shape == "ring" else near_square(size)[1]
            right = neurons - neurons % columns + (neurons + 1) % columns
            for neighbours in (right % size, (neurons + columns) % size):
                weights[neurons, neighbours] = weights[neighbours, neurons] = self.strength
        if symmetric:
            for i in neurons:
                weights[i, :i] = weights[:i, i]
        np.fill_diagonal(weights, 0)
        return frozen(weights)
