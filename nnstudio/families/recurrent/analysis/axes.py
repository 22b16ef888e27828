"""The parameters that a diagram or a map can vary."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, Integers, checked_array, with_entry
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import parameters
from nnstudio.core.symbols import indexed, weight_symbol
from nnstudio.families.recurrent.edits import set_bias, set_neurons, set_weights
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup

Entry = tuple[int, int | None]  # (i, j) of W, or (i, None) of b


class Axis:
    def __init__(self, values: ArrayLike) -> None:
        self.values = checked_array(values, self.label, 1)
        if not len(self.values):
            raise InputError("{name}: expected at least one value.", name=self.label)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def label(self) -> Message:
        raise NotImplementedError

    def current(self, network: Network) -> float:
        """The value that the network has now."""
        raise NotImplementedError

    def set_in(self, setup: RecurrentSetup, value: float) -> RecurrentSetup:
        """The edit that gives the live network one of this axis's values."""
        raise NotImplementedError

    @property
    def symbol(self) -> str:
        raise NotImplementedError

    def entries(self, network: Network, other: "Axis | None" = None) -> tuple[Entry, ...]:
        """The weights and biases that take this axis's values."""
        return ()


class Gain(Axis):
    def __init__(self, values: ArrayLike) -> None:
        super().__init__(values)
        for extreme in (self.values.min(), self.values.max()):
            parameters(Network)["gain"].checked(extreme)

    @property
    def label(self) -> Message:
        return Message("Gain g")

    @property
    def symbol(self) -> str:
        return "g"

    def current(self, network: Network) -> float:
        return network.gain

    def set_in(self, setup: RecurrentSetup, value: float) -> RecurrentSetup:
        return set_neurons(setup, gain=value)


class Bias(Axis):
    def __init__(self, i: int, values: ArrayLike) -> None:
        self.i = whole_index(i)
        super().__init__(values)

    @property
    def label(self) -> Message:
        return Message("Bias {symbol}", symbol=self.symbol)

    @property
    def symbol(self) -> str:
        return indexed("b", self.i)

    def current(self, network: Network) -> float:
        return float(network.bias[self.i])

    def set_in(self, setup: RecurrentSetup, value: float) -> RecurrentSetup:
        return set_bias(setup, with_entry(setup.network.bias, self.i, value))

    def entries(self, network: Network, other: Axis | None = None) -> tuple[Entry, ...]:
        return ((checked_neuron(network, self.i), None),)


class Weight(Axis):
    """The weight from neuron j to neuron i. By default a symmetric network stays symmetric."""

    def __init__(self, i: int, j: int, values: ArrayLike, mirror: bool | None = None) -> None:
        self.i, self.j, self.mirror = whole_index(i), whole_index(j), mirror
        super().__init__(values)

    @property
    def label(self) -> Message:
        symbol = self.symbol
        if self.mirror and self.i != self.j:
            symbol += " = " + weight_symbol(self.j, self.i)
        return Message("Weight {symbol}", symbol=symbol)

    @property
    def symbol(self) -> str:
        return weight_symbol(self.i, self.j)

    def current(self, network: Network) -> float:
        return network.matrix[self.i, self.j]

    def set_in(self, setup: RecurrentSetup, value: float) -> RecurrentSetup:
        return set_weights(setup, {(self.i, self.j): value})

    def entries(self, network: Network, other: Axis | None = None) -> tuple[Entry, ...]:
        i, j = checked_neuron(network, self.i), checked_neuron(network, self.j)
        mirror = self.mirror
        if mirror is None:
            taken = isinstance(other, Weight) and (other.i, other.j) == (j, i)
            mirror = network.matrix.symmetric and not taken
        return ((i, j), (j, i)) if mirror and i != j else ((i, j),)


def whole_index(index: int) -> int:
    try:
        return operator.index(index)
    except TypeError:
        raise InputError("A neuron's index is a whole number, not {i!r:.40}.", i=index) from None


def checked_neuron(network: Network, index: int) -> int:
    if not 0 <= whole_index(index) < network.size:
        raise InputError(
            "There is no neuron with index {index}: this network's indices are 0 to {last}.",
            index=index,
            last=network.size - 1,
        )
    return int(index)


@dataclass(frozen=True, eq=False)
class VariedNetwork:
    """Networks that differ from one in the gain and in a few entries: one for each cell."""

    network: Network
    gains: Floats
    entries: tuple[Entry, ...]
    values: Floats  # a row for each cell, a column for each entry

    @classmethod
    def alike(cls, network: Network, count: int) -> "VariedNetwork":
        return cls(network, np.full(count, network.gain), (), np.empty((count, 0)))

    @classmethod
    def over(cls, network: Network, axes: Sequence[Axis]) -> "VariedNetwork":
        """One axis, or a grid of two in which the first runs fastest."""
        grids = [grid.ravel() for grid in np.meshgrid(*(axis.values for axis in axes))]
        gains, entries, columns = np.full(len(grids[0]), network.gain), [], []
        for axis, other, grid in zip(axes, axes[::-1], grids, strict=True):
            if isinstance(axis, Gain):
                gains = grid
            for entry in axis.entries(network, other):
                entries.append(entry)
                columns.append(grid)
        if len(set(entries)) < len(entries) or sum(isinstance(axis, Gain) for axis in axes) > 1:
            raise InputError("The two axes vary the same parameter. Change one of them.")
        return cls(network, gains, tuple(entries), np.reshape(columns, (-1, len(gains))).T)

    def __len__(self) -> int:
        return len(self.gains)

    def ordered(self, cells: Integers) -> "VariedNetwork":
        return VariedNetwork(self.network, self.gains[cells], self.entries, self.values[cells])

    def member(self, cell: int) -> Network:
        bias, weights = self.network.bias, {}
        for (i, j), value in zip(self.entries, self.values[cell], strict=True):
            if j is None:
                bias = with_entry(bias, i, value)
            else:
                weights[i, j] = value
        matrix = self.network.matrix.with_entries(weights) if weights else self.network.matrix
        return self.network.replace(weights=matrix, bias=bias, gain=self.gains[cell])

    def extremes(self) -> list[Network]:
        """Members that between them break any assumption about W that some member breaks."""
        sides = (self.values, np.abs(self.values - self.values[:, :1]))
        cells = {0}.union(*(pick(side, 0) for side in sides for pick in (np.argmin, np.argmax)))
        return [self.member(cell) for cell in cells]
