"""The ways to find a radial network's output weights."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from nnstudio.core.arrays import Arrays
from nnstudio.core.dataset import Dataset
from nnstudio.core.formulas import number, result, symbol, weighted_sum
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.parameters import Number
from nnstudio.core.work import Work
from nnstudio.families.layered.arithmetic import GAP, SUM, D, U, Y
from nnstudio.families.layered.radial import solving
from nnstudio.families.layered.radial.arithmetic import CENTRE, PHI, RESPONSE, RadialArithmetic
from nnstudio.families.layered.radial.design import MOST_RESPONSES, Radial
from nnstudio.families.layered.radial.network import RadialNetwork
from nnstudio.families.layered.radial.objective import (
    RadialObjective,
    Solving,
    squared_error,
)
from nnstudio.families.layered.remedy import Remedy
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers.base import Trainer
from nnstudio.families.layered.trainers.settings import DECAY
from nnstudio.families.layered.training import HALTED_FLAG, Training

SMALL_DECAY = 0.001
_GROWN = 100  # neurons at most, until the user says otherwise
_EQUATIONS = 3  # that are written out
OUTPUT_WEIGHT = symbol("w", "jk")
_MEAN_ERROR = Number(
    Message("Mean error"),
    Message("Neurons are added until the mean absolute error in training is under this."),
    low=0,
    high=1e12,
    slider=(1e-4, 1),
    logarithmic=True,
)


def _usual(rows: int) -> int:
    """The number of neurons that suits so many rows."""
    return min(100, MOST_RESPONSES // rows, max(4, round(1.5 * rows**0.5)))


class RadialTrainer(Trainer, frozen=True):
    outputs: ClassVar = ("linear",)
    arithmetic: ClassVar = RadialArithmetic
    refits: ClassVar[bool] = True

    @classmethod
    def suited(cls, data: Dataset) -> tuple[Any, Self, Stop]:
        design = Radial(count=_usual(len(data)))
        if data.inputs.shape[1] == 1:
            # A bias and much overlap make for huge bumps that cancel, which show little.
            level = (np.abs(data.targets.mean(axis=0)) < data.targets.std(axis=0) / 2).all()
            design = design.replace(factor=1.0, biases="off" if level else "trained")
        return design, cls(), Stop(None, 1)

    def settled(self, design: Any, stop: Stop, data: Any, rows: int) -> tuple[Any, Stop]:
        if design.placement == "grown" and design.count == _GROWN:  # only a limit to its growth
            design = design if isinstance(self, Growing) else design.replace(count=_usual(rows))
        design = self.suited_design(design).replace(output=self.outputs[0]).counted(data, rows)
        return design, self.suited_stop(stop, design)

    def suited_design(self, design: Radial) -> Radial:
        return design.replace(placement="k-means") if design.placement == "grown" else design

    def suited_stop(self, stop: Stop, design: Radial) -> Stop:
        return Stop(None, 1)

    def check_learner(self, learner: Any) -> None:
        if not learner.has_centres:
            super().check_learner(learner)
            raise InputError("{trainer} is for radial networks.", trainer=self.label)

    def for_measured(self, data: Any) -> Self:
        return self.replace(decay=SMALL_DECAY) if "decay" in self.__struct_fields__ else self

    def objective(self, network: RadialNetwork, data: Dataset) -> RadialObjective:
        return RadialObjective(network, data, squared_error)

    def training(self, network: Any, data: Dataset, seed: int, goal: float | None) -> Training:
        return Solving(self.objective(network, data), self.step, self.first_state(network))

    def rule_words(self) -> list[str]:
        raise NotImplementedError

    def update_formula(self) -> str:
        raise NotImplementedError

    def conventions(self, network: RadialNetwork) -> list[str]:
        lines = [
            tr(
                "A radial neuron with the centre c and the width σ responds with "
                "φ = exp(−|x − c|² / 2σ²). The responses are the inputs of the output neurons."
            )
        ]
        lines += [tr("Each response is divided by the sum of them all.")] * network.normalised
        return lines + self.rule_words()

    def phase_names(self, network: RadialNetwork) -> tuple[str, str, str]:
        return tr("Forward"), tr("Error"), tr("Update")

    def formulas(self, network: RadialNetwork) -> tuple[str, str, str]:
        total = f" / {SUM('k')}{PHI}" if network.normalised else ""
        bias = f" + {symbol('b', 'j')}" * (network.bias_mode == "trained")
        output = Y if network.output == "linear" else U
        forward = f"{RESPONSE}{GAP}{output} = {SUM('k')}{OUTPUT_WEIGHT} {PHI}{total}{bias}"
        return forward, f"{D} − {Y}", self.update_formula()

    def worked_deltas(self, arithmetic: Any) -> Iterator[str]:
        return arithmetic.misses()

    def instability_remedy(self, safe_rate: float | None = None) -> Remedy:
        words = Message("Set “Decay” to {decay}, which keeps the weights small.", decay=SMALL_DECAY)
        return Remedy("decay", words, {"trainer.decay": SMALL_DECAY})


class LeastSquares(RadialTrainer, frozen=True, tag="least-squares"):
    """The weights with the least E, in one step."""

    label: ClassVar = Message("Least squares")

    decay: Annotated[float, replace(DECAY, slider=(1e-6, 10), rare=False)] = 0.0

    def suited_stop(self, stop: Stop, design: Radial) -> Stop:
        solving.check_solvable(design.neurons)
        return Stop(None, 1)

    def first_state(self, network: RadialNetwork) -> Arrays:
        count = len(network.widths)
        return {"equations": np.zeros((min(_EQUATIONS, count), count + 2))}

    def step(self, objective: Any, state: Arrays) -> Work[Arrays]:
        return self._solving(objective.network, objective.data, state)

    def _solving(self, network: RadialNetwork, data: Dataset, state: Arrays) -> Work[Arrays]:
        solved = (yield from solving.solving(network, data, self.decay)).network
        equations = solving.normal_equations(network, data, self.decay, len(state["equations"]))
        return {"weights": solved.flat, "equations": equations}

    def rule_words(self) -> list[str]:
        return [
            tr(
                "The output weights are solved for, so that E = ½ Σ (d − y)² plus λ/2 times the "
                "sum of their squares is least."
            )
        ]

    def update_formula(self) -> str:
        return (
            "(ΦᵀΦ + λ<i>I</i>) <i>w</i> = Φᵀ<i>d</i>" if self.decay else "ΦᵀΦ <i>w</i> = Φᵀ<i>d</i>"
        )

    def worked_update(self, arithmetic: Any) -> Iterator[str]:
        return self._worked_solution(arithmetic, arithmetic.radial.neurons)

    def _worked_solution(self, arithmetic: RadialArithmetic, neurons: int) -> Iterator[str]:
        assert arithmetic.whole.after
        equations = arithmetic.whole.after["equations"][:neurons]
        weights = arithmetic.solved()[: equations.shape[1] - 1]
        yield arithmetic.new_weights(neurons)
        yield tr(
            "Φ has a row of responses for each pattern, ending in a 1 for any bias. The weights "
            "solve a system of equations, whose first lines follow."
        )
        yield self.update_formula()
        used = weights != 0
        for row in equations:
            yield f"{weighted_sum(row[:-1][used], weights[used])} = {number(row[-1])}"


class Growing(LeastSquares, frozen=True, tag="growing"):
    """Orthogonal least squares: each epoch adds a neuron on the pattern that lowers E most."""

    label: ClassVar = Message("Growing (OLS)")

    mean_error: Annotated[float, _MEAN_ERROR] = 0.01

    @classmethod
    def suited(cls, data: Dataset) -> tuple[Any, Self, Stop]:
        """Classes are told apart long before the outputs equal their targets."""
        design, trainer, stop = super().suited(data)
        return design, trainer.replace(mean_error=0.1) if data.binary else trainer, stop

    def suited_design(self, design: Radial) -> Radial:
        count = design.count if design.placement == "grown" else max(design.count, _GROWN)
        return design.replace(placement="grown", count=count, normalised=False)

    def suited_stop(self, stop: Stop, design: Radial) -> Stop:
        solving.check_solvable(design.neurons)
        return Stop(None, design.neurons, stop.patience)

    def first_state(self, network: RadialNetwork) -> Arrays:
        return super().first_state(network) | {HALTED_FLAG: np.zeros(1), "fall": np.zeros(1)}

    def meets_goal(self, network: RadialNetwork, data: Dataset) -> bool:
        return bool(np.abs(solving.misses_of(network, data)).mean() < self.mean_error)

    def step(self, objective: Any, state: Arrays) -> Work[Arrays]:
        network, data, fall = objective.network, objective.data, 0.0
        if not network.present.all():
            row, fall = yield from solving.best_centre(network, data, self.decay)
        if fall:
            network = solving.with_neuron_at(network, data.inputs[row])
        changed = yield from self._solving(network, data, state)
        halted = not fall or self.meets_goal(network.with_flat(changed["weights"]), data)
        return changed | {HALTED_FLAG: np.array([float(halted)]), "fall": np.array([fall])}

    def rule_words(self) -> list[str]:
        return [
            *super().rule_words(),
            tr("Each epoch adds one neuron, centred on the pattern where it lowers E most."),
        ]

    def formulas(self, network: RadialNetwork) -> tuple[str, str, str]:
        forward, miss, solution = super().formulas(network)
        return forward, miss, f"{CENTRE} = arg min<sub><i>x</i></sub> <i>E</i>{GAP}{solution}"

    def worked_update(self, arithmetic: Any) -> Iterator[str]:
        fall = arithmetic.whole.after["fall"][0]
        if fall:
            yield tr(
                "The new centre is {centre}. With the best weights and bias, it lowers E by "
                "{fall}, and no other pattern tried lowers it more.",
                centre=arithmetic.new_centre(),
                fall=result(fall),
            )
        yield from self._worked_solution(arithmetic, arithmetic.radial.neurons + bool(fall))


class TargetWeights(RadialTrainer, frozen=True, tag="target-weights"):
    """A normalised neuron on each pattern, weighted by its target: GRNN or, for classes, PNN."""

    label: ClassVar = Message("GRNN or PNN")

    @classmethod
    def suited(cls, data: Dataset) -> tuple[Any, Self, Stop]:
        return Radial("every", factor=0.5, normalised=True), cls(), Stop(None, 1)

    def suited_design(self, design: Radial) -> Radial:
        return design.replace(placement="every", normalised=True)

    def step(self, objective: Any, state: Arrays) -> Arrays:
        network = objective.network
        return {"weights": network.with_output(objective.data.targets.T, network.biases[1]).flat}

    def rule_words(self) -> list[str]:
        return [tr("Each training pattern is a centre, and its targets are that neuron's weights.")]

    def update_formula(self) -> str:
        return f"{OUTPUT_WEIGHT} = {symbol('d', 'jk')}"

    def worked_update(self, arithmetic: Any) -> Iterator[str]:
        yield from self.rule_words()
        yield arithmetic.new_weights(arithmetic.radial.neurons)
