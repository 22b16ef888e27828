"""Rosenblatt's rule, for one layer of threshold neurons whose outputs are 0 and 1."""

from typing import Annotated, ClassVar, Self

import numpy as np

from nnstudio.core.arrays import Arrays, Floats
from nnstudio.core.dataset import Data, Dataset
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.families.layered import layer_kernels
from nnstudio.families.layered.arithmetic import FIELD, GAP, D, U, W, X, Y
from nnstudio.families.layered.defaults import suited_epochs
from nnstudio.families.layered.layer_objective import LayerObjective, Rule
from nnstudio.families.layered.network import LayeredNetwork, Layers
from nnstudio.families.layered.remedy import Remedy
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers.delta_rule import CHOOSE_BACKPROPAGATION, DeltaRule
from nnstudio.families.layered.trainers.plain_descent import PlainDescent
from nnstudio.families.layered.trainers.settings import RATE, SHUFFLE
from nnstudio.families.layered.training import Training

_NO_MISTAKES = 1.0  # as a goal, which a count must be under
_MOST_EPOCHS = 200  # by default, so that a report can list them all


class Perceptron(DeltaRule, frozen=True, tag="perceptron"):
    """dw = rate (d - y) x after each pattern, until an epoch passes with no mistake."""

    label: ClassVar = Message("Perceptron")
    outputs: ClassVar = ("step",)
    counts_mistakes: ClassVar = True
    own_goal: ClassVar = _NO_MISTAKES
    batch = 1

    rate: Annotated[float, RATE] = 1.0
    shuffle: Annotated[bool, SHUFFLE] = False

    @classmethod
    def can_learn(cls, data: Data) -> bool:
        return super().can_learn(data) and data.binary

    @classmethod
    def suited(cls, data: Dataset) -> tuple[Layers, Self, Stop]:
        stop = Stop(_NO_MISTAKES, min(_MOST_EPOCHS, suited_epochs(data)))
        return Layers((), output="step", spread=0.0), cls(), stop

    def check(self, layers: int, output: str, targets: Floats) -> None:
        if layers != 1:
            raise InputError("A perceptron has one layer, with no hidden neurons.")
        if output not in self.outputs:
            raise InputError('A perceptron has threshold neurons: output="step".')
        if not any(np.isin(targets, (off, 1)).all() for off in (0, -1)):
            raise InputError("A perceptron needs targets of 0 and 1, or of −1 and +1.")

    def objective(self, network: LayeredNetwork, data: Dataset, seed: int = 0) -> LayerObjective:
        rule = Rule(layer_kernels.MISTAKES, self.rate, shuffles=self.shuffle)
        return LayerObjective(network, data.inputs, data.targets, rule, seed)

    def first_state(self, network: LayeredNetwork) -> Arrays:
        return {"mistakes": np.zeros(1)}

    def training(
        self, network: LayeredNetwork, data: Dataset, seed: int, goal: float | None
    ) -> Training:
        return _MistakeCounting(self.objective(network, data, seed), self.batch, _NO_MISTAKES)

    def conventions(self, network: LayeredNetwork) -> list[str]:
        return [
            tr(
                "A mistake is a pattern with a wrong output. The error E of an epoch is the number "
                "of mistakes made during it, and training stops after an epoch with none."
            ),
            tr("After each pattern, Δw = η (d − y) x, with the rate η."),
        ]

    def formulas(self, network: LayeredNetwork) -> tuple[str, str, str]:
        threshold = f"{U} ≥ 0 ⇒ {Y} = 1{GAP}{U} &lt; 0 ⇒ {Y} = 0"
        return FIELD + GAP + threshold, f"{D} − {Y}", f"Δ{W} = η ({D} − {Y}) {X}"

    def hidden_layer_remedy(self, neurons: int) -> Remedy:
        return CHOOSE_BACKPROPAGATION


class _MistakeCounting(PlainDescent):
    """The mistakes so far are part of the state, since a run can be left within an epoch."""

    def state(self) -> Arrays:
        return super().state() | {"mistakes": np.array([self.objective.rule["mistakes"]])}

    def load(self, seen: int, state: Arrays) -> None:
        super().load(seen, state)
        self.objective.rule["mistakes"] = state["mistakes"][0]
