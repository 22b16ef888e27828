"""A table that is its own target: its codes, its reconstruction, and how much that saves."""

from functools import cached_property
from typing import cast

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.compression import picture_of, psnr
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Joined, Message
from nnstudio.core.principal_components import (
    PrincipalComponents,
    principal_components,
)
from nnstudio.core.table import Table
from nnstudio.families.layered.encoding.designs import Components, Encoder
from nnstudio.families.layered.layer_objective import predict
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.problems.base import Results, standardising
from nnstudio.families.layered.problems.table import TableProblem
from nnstudio.families.layered.scaling import Scale, Scaling
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.files.columns import read_rows
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source


class EncodingProblem(TableProblem):
    def __init__(self, setup: LearningSetup, seed: int) -> None:
        self.design = cast(Encoder, setup.design)
        super().__init__(setup, seed)

    def _choose_scales(self, setup: LearningSetup) -> None:
        if self.data.gaps is not None:  # they are filled afresh, in the targets too
            self.data = self.design.examples(self.data)
        super()._choose_scales(setup)
        if setup.preparation.scaled:
            self.input_scale = own_scale(self.data, self.data.inputs[self.training_rows])
            if self.design.output == "linear":
                self.target_scale = self.input_scale

    def _part(self, rows: np.ndarray) -> Dataset:
        if self.target_scale is not self.input_scale:
            return super()._part(rows)
        inputs = self.input_scale.applied(self.data.inputs[rows])
        return Dataset(inputs, inputs)

    def codes(self, network: LayeredNetwork, inputs: Floats) -> Floats:
        return predict(self.design.encoder(network), self.input_scale.applied(inputs))

    def results(self, network: LayeredNetwork) -> "EncodingResults":
        return EncodingResults(self, self.outputs(network, self.data.inputs))

    def answers(self, network: LayeredNetwork, source: Source, reading: Reading) -> Table:
        rows = read_rows(self.data, source, reading)
        return self.code_table(self.codes(network, rows), self.outputs(network, rows))

    def code_table(self, codes: Floats, outputs: Floats) -> Table:
        names = (f"code {number + 1}" for number in range(self.design.code_size))
        return Table([*names, *self.data.target_labels], np.hstack([codes, outputs]))


class ComponentsProblem(EncodingProblem):
    design: Components

    def _choose_scales(self, setup: LearningSetup) -> None:
        if self.data.gaps is not None:
            self.data = self.design.examples(self.data)
        scale = own_scale(self.data, self.data.inputs[self.training_rows])
        self.input_scale = self.target_scale = Scale(
            scale.centre if self.design.centred else 0.0,
            scale.unit if setup.preparation.scaled else 1.0,
        )

    def scaling(self, network: LayeredNetwork) -> Scaling:
        return Scaling(network, self.input_scale, Scale())

    def outputs(self, network: LayeredNetwork, inputs: Floats) -> Floats:
        return self.input_scale.undone(self.codes(network, inputs) @ network.weights[0])

    @cached_property
    def principal(self) -> PrincipalComponents | None:
        """Those of the centred data, whatever the neurons hear."""
        return principal_components(self.training.inputs, centred=True)


class EncodingResults(Results):
    problem: EncodingProblem

    @property
    def ratio(self) -> float:
        return self.problem.design.ratio(self.problem.data)

    def psnr(self, rows: np.ndarray | None = None) -> float:
        """Of the whole picture as it is shown, or else with the data's range as the peak."""
        data = self.problem.data
        if data.tiling and (rows is None or len(rows) == len(data)):
            return psnr(picture_of(data), picture_of(data, self.outputs))
        part, (low, high) = slice(None) if rows is None else rows, data.input_span
        peak = 1.0 if data.tiling else high - low or 1.0
        return psnr(data.inputs[part], self.outputs[part], peak)

    def figures(self) -> dict[str, float]:
        decibels = self.psnr()
        return {"compression_ratio": self.ratio} | (
            {"psnr": decibels} if np.isfinite(decibels) else {}
        )

    def summary(self) -> Message:
        data = self.problem.data
        if data.tiling or (data.binary and isinstance(self.problem.design, Components)):
            return self.compression_words()
        return super().summary()

    def compression_words(self) -> Message:
        if not np.isfinite(decibels := self.psnr()):
            return Message("Compression ratio {ratio:.3g}.", ratio=self.ratio)
        return Message(
            "Compression ratio {ratio:.3g}, PSNR {psnr:.1f} dB.", ratio=self.ratio, psnr=decibels
        )


class StarProblem(TableProblem):
    def results(self, network: LayeredNetwork) -> Results:
        return _Unscored(self, self.outputs(network, self.data.inputs))


class _Unscored(Results):
    def summary(self) -> Message:
        """Instars and outstars learn means, and do not aim at right answers."""
        return Joined()


def own_scale(data: Dataset, rows: Floats) -> Scale:
    """Pixels share one unit, so that the least E is also the best PSNR."""
    scale = standardising(rows)
    if not data.picture_shape:
        return scale
    spread = float(np.sqrt(rows.var(axis=0).mean()))
    return Scale(scale.centre, spread if np.ptp(rows, axis=0).any() else 1.0)
