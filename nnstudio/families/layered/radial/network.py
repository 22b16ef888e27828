"""A radial network: φ = exp(−|x − c|² / 2σ²), and y = W φ + b."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from nnstudio.core.arrays import Floats, frozen, one_per_neuron
from nnstudio.core.messages import InputError, Message
from nnstudio.families.layered.layer_objective import Signals, inspecting
from nnstudio.families.layered.network import LayeredNetwork

LEAST_WIDTH = 1e-50  # whose square still divides any squared distance
_FEW_INPUTS = 8
_BLOCK = 2**18  # responses held at once


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """A row for each point, and a column for each centre."""
    if points.shape[1] <= _FEW_INPUTS:
        squares = np.zeros((len(points), len(centres)))
        for x, c in zip(points.T, centres.T, strict=True):
            squares += np.subtract.outer(x, c) ** 2
        return squares
    middle = centres.mean(axis=0)  # so that little cancels
    x, c = points - middle, centres - middle
    lengths = np.add.outer((x**2).sum(axis=1), (c**2).sum(axis=1))
    squares = lengths - 2 * x @ c.T
    return np.where(squares > 1e-14 * lengths, squares, 0.0)


def _exp(exponents: Floats) -> Floats:
    """Under 10⁻¹³⁰ it is 0, since products of such numbers are many times slower."""
    return np.exp(np.maximum(exponents, -300)) * (exponents > -300)


def gaussians(squares: Floats, widths: Floats | float, normalised: bool = False) -> Floats:
    exponents = squares / (-2 * np.maximum(widths, LEAST_WIDTH) ** 2)
    if not normalised:
        return _exp(exponents)
    # Far from every centre the sum would underflow, so the largest exponent is taken out first.
    responses = _exp(exponents - exponents.max(axis=1, keepdims=True))
    return responses / responses.sum(axis=1, keepdims=True)


class RadialNetwork(LayeredNetwork, frozen=True):
    """Its first layer holds centres in place of weights, and widths in place of biases.

    A neuron of width 0 is not there yet. When it is added, it gets the `next_width`.
    """

    has_centres: ClassVar = True

    normalised: bool = False
    next_width: float = 0.0

    def _validate(self) -> None:
        given = self.biases
        super()._validate()
        if len(self.weights) != 2 or len(given) != 2:
            raise InputError("A radial network has centres, widths and one layer of weights.")
        widths = one_per_neuron(given[0], len(self.centres), Message("Width"))
        self._set("biases", (widths, self.biases[1]))

    @property
    def centres(self) -> Floats:
        return self.weights[0]

    @property
    def widths(self) -> Floats:
        return self.biases[0]

    @property
    def present(self) -> np.ndarray:
        return self.widths > 0

    @property
    def neurons(self) -> int:
        return int(self.present.sum())

    @property
    def output_layer(self) -> LayeredNetwork:
        """The network that hears the responses."""
        return LayeredNetwork(
            self.weights[1:], self.biases[1:], output=self.output, bias_mode=self.bias_mode
        )

    def responses(self, inputs: Floats) -> Floats:
        """φ, with a row for each row of inputs. In the normalised form each row adds up to 1."""
        present, responses = self.present, np.zeros((len(inputs), len(self.widths)))
        columns = slice(None) if present.all() else present
        centres, widths, step = self.centres[present], self.widths[present], self.block_rows
        for first in range(0, len(inputs) if len(widths) else 0, step):
            squares = squared_distances(inputs[first : first + step], centres)
            responses[first : first + step, columns] = gaussians(squares, widths, self.normalised)
        return frozen(responses)

    @property
    def block_rows(self) -> int:
        return max(1, _BLOCK // len(self.widths))

    def with_neurons(self, centres: Floats, widths: Floats) -> "RadialNetwork":
        return self.replace(weights=(centres, self.weights[1]), biases=(widths, self.biases[1]))

    def with_output(self, weights: Floats, biases: Floats) -> "RadialNetwork":
        return self.replace(weights=(self.centres, weights), biases=(self.widths, biases))


def radial_network(
    centres: Floats, widths: Floats, outputs: int, bias: bool, normalised: bool
) -> RadialNetwork:
    """With zero weights."""
    return RadialNetwork(
        (centres, np.zeros((outputs, len(centres)))),
        (widths, np.zeros(outputs)),
        hidden="linear",
        bias_mode="trained" if bias else "off",
        normalised=normalised,
    )


@dataclass(frozen=True, eq=False)
class RadialPass:
    """Some patterns' way through a radial network."""

    network: RadialNetwork
    inputs: Floats

    def last_layer(self, name: str) -> Floats:
        network, layer, step = self.network, self.network.output_layer, self.network.block_rows
        blocks = (self.inputs[first : first + step] for first in range(0, len(self.inputs), step))
        return np.vstack([inspecting(layer, network.responses(x)).last_layer(name) for x in blocks])

    def signals(self) -> Signals:
        responses = self.network.responses(self.inputs)
        last = inspecting(self.network.output_layer, responses).signals()
        deltas = np.zeros(responses.shape), *last.deltas
        return Signals((responses, *last.fields), (self.inputs, *last.outputs), deltas)


inspecting.register(RadialNetwork, RadialPass)  # type: ignore[arg-type]
