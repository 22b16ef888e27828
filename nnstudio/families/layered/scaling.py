"""Between the user's units and the network's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats
from nnstudio.core.scale import Scale
from nnstudio.families.layered.layer_objective import patterns_for, predict


@dataclass(frozen=True, eq=False)
class Scaling:
    """Of what a network's first layer hears, and of what its last layer gives.

    A layer's table has a row for each neuron, with its bias last.
    """

    network: Any
    inputs: Scale
    outputs: Scale

    @property
    def input_columns(self) -> Floats:
        return self.inputs.columns(self.network.sizes[0])

    @property
    def output_columns(self) -> Floats:
        return self.outputs.columns(self.network.sizes[-1])

    def answer(self, rows: ArrayLike) -> Floats:
        """From rows in the user's units to outputs in them."""
        layers = self.network.as_layers()
        table, single = patterns_for(layers, rows)
        outputs = self.outputs.undone(predict(layers, self.inputs.applied(table)))
        return outputs[0] if single else outputs

    def numbers(self) -> dict[str, list[float]]:
        names = "input_centre", "input_unit", "output_centre", "output_unit"
        rows = [*self.input_columns.tolist(), *self.output_columns.tolist()]
        return dict(zip(names, rows, strict=True))

    def touches(self, layer: int) -> bool:
        return self._holds_inputs(layer) or self._holds_outputs(layer)

    def raw_table(self, table: Floats, layer: int) -> Floats:
        """The layer with the scaling worked into it, so that it answers in the user's units."""
        weights, biases = table[:, :-1], table[:, -1]
        if self._holds_inputs(layer):
            centre, unit = self.input_columns
            weights = weights / unit
            biases = biases - weights @ centre
        if self._holds_outputs(layer):
            centre, unit = self.output_columns
            weights, biases = weights * unit[:, None], biases * unit + centre / self.network.gain
        return np.column_stack([weights, biases])

    def scaled_table(self, table: Floats, layer: int) -> Floats:
        """The inverse of `raw_table`."""
        weights, biases = table[:, :-1], table[:, -1]
        if self._holds_outputs(layer):
            centre, unit = self.output_columns
            weights, biases = weights / unit[:, None], (biases - centre / self.network.gain) / unit
        if self._holds_inputs(layer):
            centre, unit = self.input_columns
            weights, biases = weights * unit, biases + weights @ centre
        return np.column_stack([weights, biases])

    def output_table(self) -> Floats | None:
        """One more linear layer, where the last one's activation keeps the scaling out of it."""
        if self.network.output == "linear" or not self.outputs.changes_values:
            return None
        centre, unit = self.output_columns
        return np.column_stack([np.diag(unit), centre])

    def _holds_inputs(self, layer: int) -> bool:
        weighted = not self.network.has_centres  # distances cannot take it in
        return layer == 0 and weighted and self.inputs.changes_values

    def _holds_outputs(self, layer: int) -> bool:
        last = layer == len(self.network.sizes) - 2
        return last and self.network.output == "linear" and self.outputs.changes_values
