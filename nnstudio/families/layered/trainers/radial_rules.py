"""The Widrow-Hoff and perceptron rules for the output layer of a radial network."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Self

from nnstudio.core.arrays import Arrays, Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message, tr
from nnstudio.families.layered.arithmetic import GAP, D, U, Y
from nnstudio.families.layered.defaults import suited_epochs
from nnstudio.families.layered.radial.arithmetic import PHI
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.radial.network import RadialNetwork
from nnstudio.families.layered.radial.objective import (
    OutputTraining,
    RadialObjective,
)
from nnstudio.families.layered.remedy import Remedy, lower_rate
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers.perceptron import Perceptron
from nnstudio.families.layered.trainers.radial import OUTPUT_WEIGHT, RadialTrainer
from nnstudio.families.layered.trainers.settings import BATCH, RATE, SHUFFLE
from nnstudio.families.layered.trainers.widrow_hoff import WidrowHoff
from nnstudio.families.layered.training import Training


class OutputRule(RadialTrainer, frozen=True):
    """A rule for one layer, applied to the responses."""

    refits: ClassVar = False

    @property
    def rule(self) -> Any:
        raise NotImplementedError

    def suited_stop(self, stop: Stop, design: Radial) -> Stop:
        return stop

    def check(self, layers: int, output: str, targets: Floats) -> None:
        self.rule.check(1, output, targets)

    def objective(self, network: RadialNetwork, data: Dataset) -> RadialObjective:
        return RadialObjective(network, data, self.rule.objective)

    def first_state(self, network: RadialNetwork) -> Arrays:
        return self.rule.first_state(network.output_layer)

    def training(self, network: Any, data: Dataset, seed: int, goal: float | None) -> Training:
        return OutputTraining(network, data, lambda *task: self.rule.training(*task, seed, goal))

    def worked_update(self, arithmetic: Any) -> Iterator[str]:
        return self.rule.worked_update(arithmetic)

    def instability_remedy(self, safe_rate: float | None = None) -> Remedy:
        return lower_rate(self.rule.rate, safe_rate)


class RadialWidrowHoff(OutputRule, frozen=True, tag="radial-widrow-hoff"):
    label: ClassVar = Message("Widrow-Hoff (LMS)")

    rate: Annotated[float, RATE] = 0.1
    batch: Annotated[int | None, BATCH] = 1
    shuffle: Annotated[bool, SHUFFLE] = True

    @classmethod
    def suited(cls, data: Dataset) -> tuple[Any, Self, Stop]:
        rate = (
            0.1 if data.inputs.shape[1] == 1 or len(data) < 20 else 0.01
        )  # more neurons overlap in more inputs
        return super().suited(data)[0], cls(rate), Stop(0.01, suited_epochs(data))

    @property
    def rule(self) -> WidrowHoff:
        return WidrowHoff(self.rate, self.batch, shuffle=self.shuffle)

    def rule_words(self) -> list[str]:
        return [tr("Δw = η (d − y) φ, with the rate η; E = ½ Σ (d − y)².")]

    def update_formula(self) -> str:
        return f"Δ{OUTPUT_WEIGHT} = η {PHI} ({D} − {Y})"


class RadialPerceptron(OutputRule, frozen=True, tag="radial-perceptron"):
    label: ClassVar = Message("Perceptron (0/1)")
    outputs: ClassVar = Perceptron.outputs
    counts_mistakes: ClassVar = True
    own_goal: ClassVar = Perceptron.own_goal
    batch = 1

    rate: Annotated[float, RATE] = 0.3
    shuffle: Annotated[bool, SHUFFLE] = False

    @classmethod
    def can_learn(cls, data: Any) -> bool:
        return Perceptron.can_learn(data)

    @classmethod
    def suited(cls, data: Dataset) -> tuple[Any, Self, Stop]:
        return super().suited(data)[0], cls(), Perceptron.suited(data)[2]

    @property
    def rule(self) -> Perceptron:
        return Perceptron(self.rate, self.shuffle)

    def rule_words(self) -> list[str]:
        mistakes = self.rule.conventions(None)[0]  # type: ignore[arg-type]
        return [mistakes, tr("After each pattern, Δw = η (d − y) φ, with the rate η.")]

    def formulas(self, network: RadialNetwork) -> tuple[str, str, str]:
        forward, *rest = super().formulas(network)
        return f"{forward}{GAP}{U} ≥ 0 ⇒ {Y} = 1{GAP}{U} &lt; 0 ⇒ {Y} = 0", rest[0], rest[1]

    def update_formula(self) -> str:
        return f"Δ{OUTPUT_WEIGHT} = η ({D} − {Y}) {PHI}"
