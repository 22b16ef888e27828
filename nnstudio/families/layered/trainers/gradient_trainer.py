"""The base of the trainers that backpropagate, on a table or through time."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.formulas import remark, symbol
from nnstudio.core.messages import InputError, tr
from nnstudio.families.layered import layer_kernels
from nnstudio.families.layered.arithmetic import (
    DELTA,
    FIELD,
    GAP,
    OUTPUT,
    SUM,
    Arithmetic,
    D,
    U,
    Y,
)
from nnstudio.families.layered.defaults import (
    suited_layers,
)
from nnstudio.families.layered.layer_objective import (
    LayerObjective,
    Rule,
)
from nnstudio.families.layered.network import (
    OUTPUTS_WITH_SLOPE,
    LayeredNetwork,
    Layers,
)
from nnstudio.families.layered.objective import Objective
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.temporal.formulas import conventions_in_time, formulas_in_time
from nnstudio.families.layered.temporal.objective import TemporalObjective
from nnstudio.families.layered.trainers.base import Trainer
from nnstudio.families.layered.trainers.settings import DEPTH


class GradientTrainer(Trainer, frozen=True, kw_only=True):
    """One that gets its gradient by backpropagation. It says only what it does with that."""

    outputs: ClassVar = OUTPUTS_WITH_SLOPE
    backpropagates: ClassVar = True

    depth: Annotated[int | None, DEPTH] = None

    def check_learner(self, learner: Any) -> None:
        if not learner.temporal:
            super().check_learner(learner)
        elif self.loss != "squared":
            raise InputError(
                "A time-series network learns by the squared loss, not by cross-entropy."
            )

    def update_convention(self) -> str:
        raise NotImplementedError

    def update_formula(self) -> str:
        raise NotImplementedError

    @classmethod
    def suited(cls, data: Dataset) -> tuple[Layers, Self, Stop]:
        design, stop = suited_layers(data)
        trainer = cls().for_output("softmax" if data.binary else "linear")
        return design.replace(output=trainer.suited_output(design.output)), trainer, stop

    def check(self, layers: int, output: str, targets: Floats) -> None:
        if output not in OUTPUTS_WITH_SLOPE:
            raise InputError(
                "Sign and stochastic neurons have no derivative: train them with Widrow-Hoff."
            )
        if self.loss == "squared":
            if output == "softmax":
                raise InputError(
                    'A softmax output needs cross-entropy: Backprop(loss="cross-entropy").'
                )
        elif output not in ("logistic", "softmax"):
            raise InputError("Cross-entropy needs a logistic or softmax output.")
        elif targets.min() < 0 or targets.max() > 1:
            raise InputError("Cross-entropy needs targets from 0 to 1.")
        elif output == "softmax" and (
            targets.shape[1] < 2 or np.abs(targets @ np.ones(targets.shape[1]) - 1).max() > 1e-6
        ):
            raise InputError("Softmax needs a target for each class, and they must add up to 1.")

    def for_output(self, output: str) -> Self:
        if output == "logistic" or "loss" not in self.__struct_fields__:
            return self
        return self.replace(loss="cross-entropy" if output == "softmax" else "squared")

    def suited_output(self, output: str) -> str:
        return "logistic" if (output == "softmax") == (self.loss == "squared") else output

    @property
    def loss_code(self) -> int:
        return layer_kernels.SQUARED if self.loss == "squared" else layer_kernels.CROSS_ENTROPY

    def objective(self, network: Any, data: Any) -> Objective:
        if network.temporal:
            return TemporalObjective(network, data, self.depth, self.decays(network))
        rule = Rule(self.loss_code, decay=self.decay)
        return LayerObjective(network, data.inputs, data.targets, rule)

    def conventions(self, network: LayeredNetwork) -> list[str]:
        lines = [
            tr("E = ½ Σ (y − d)² over patterns and outputs; an output has δ = (y − d) dy/du.")
            if self.loss == "squared"
            else tr("E is the cross-entropy, summed over patterns; an output has δ = g (y − d).")
        ]
        if len(network.sizes) > 2:
            lines.append(
                tr("A hidden neuron has δ = (Σ δ·w) dy/du, with the weights before the update.")
            )
        return [*lines, *conventions_in_time(network), self.update_convention()]

    def phase_names(self, network: LayeredNetwork) -> tuple[str, str, str]:
        return tr("Forward"), tr("Deltas"), tr("Update")

    def formulas(self, network: LayeredNetwork) -> tuple[str, str, str]:
        slope = f"d{Y}/d{U}"
        last = f"({Y} − {D}) {slope}" if self.loss == "squared" else f"<i>g</i> ({Y} − {D})"
        hidden = f"({SUM('k')}{symbol('δ', 'k')} {symbol('w', 'kj')}) {slope}"
        deltas = f"{DELTA} = {last}{GAP}{remark(tr('hidden:'))} {DELTA} = {hidden}"
        return formulas_in_time(network, (FIELD + GAP + OUTPUT, deltas, self.update_formula()))

    def worked_deltas(self, arithmetic: Arithmetic) -> Iterator[str]:
        return arithmetic.deltas(self.loss == "squared")
