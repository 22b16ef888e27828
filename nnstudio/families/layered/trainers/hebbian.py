"""Hebb's rule and its kin. Each is Δw = η · (an activity) · (a direction), after each pattern."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, ClassVar

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Data, Dataset
from nnstudio.core.formulas import factor, number, result, symbol, weighted_sum, worked_out
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.noise import denoised
from nnstudio.families.layered import hebbian_kernels as kernels
from nnstudio.families.layered.arithmetic import SUM, Arithmetic, D, W, X, Y
from nnstudio.families.layered.design import Design
from nnstudio.families.layered.encoding.designs import Components, LinearLayer, not_one_linear_layer
from nnstudio.families.layered.encoding.hebbian_training import HebbianObjective, HebbianTraining
from nnstudio.families.layered.network import LayeredNetwork, weight_place
from nnstudio.families.layered.remedy import Remedy, lower_rate
from nnstudio.families.layered.trainers.base import Trainer
from nnstudio.families.layered.trainers.settings import RATE, SHUFFLE

_R = symbol("r", "ji")


class _LinearArithmetic(Arithmetic):
    def forward(self) -> Iterator[str]:
        x, y = self.step.outputs
        for j in self.neurons(0):
            written = weighted_sum(self.tables[0][j, :-1], x)
            yield f"{symbol('y', j + 1)} = {worked_out(written, y[j])}"


class HebbianRule(Trainer, frozen=True):
    arithmetic: ClassVar = _LinearArithmetic
    outputs: ClassVar = ("linear",)
    code: ClassVar[int]  # of its branch in the kernel
    activity_formula: ClassVar[str] = Y
    direction_formula: ClassVar[str]
    batch = 1

    rate: Annotated[float, replace(RATE, slider=(1e-5, 1))] = 0.01
    shuffle: Annotated[bool, SHUFFLE] = True

    def activity(self, x: Floats, y: Floats, d: Floats, j: int, i: int) -> float:
        return y[j]

    def direction(
        self, w: Floats, x: Floats, y: Floats, d: Floats, j: int, i: int
    ) -> tuple[str, float]:
        """Of the weight from input i to neuron j: as it is worked out, and its value."""
        raise NotImplementedError

    def rule_words(self) -> list[str]:
        raise NotImplementedError

    def check(self, layers: int, output: str, targets: Floats) -> None:
        if layers != 1 or output != "linear":
            raise not_one_linear_layer()

    def check_fit(self, network: LayeredNetwork, data: Dataset) -> None:
        if network.gain != 1 or any(biases.any() for biases in network.biases):
            raise not_one_linear_layer()

    def objective(self, network: LayeredNetwork, data: Dataset) -> HebbianObjective:
        return HebbianObjective(network, data, self.code)

    def training(
        self, network: LayeredNetwork, data: Dataset, seed: int, goal: float | None
    ) -> HebbianTraining:
        shuffling = seed if self.shuffle else None
        return HebbianTraining(self.objective(network, data), self.rate, shuffling, goal)

    def conventions(self, network: LayeredNetwork) -> list[str]:
        return self.rule_words()

    def phase_names(self, network: LayeredNetwork) -> tuple[str, str, str]:
        return tr("Forward"), tr("Direction"), tr("Update")

    def formulas(self, network: LayeredNetwork) -> tuple[str, str, str]:
        direction, change = self.direction_formula, f"η {self.activity_formula}"
        whole = f"({direction})" if "−" in direction else direction
        return (
            f"{Y} = {SUM('i')}{W} {X}",
            f"{_R} = {direction}",
            f"Δ{W} = {change} {_R} = {change} {whole}",
        )

    def _terms(self, arithmetic: Arithmetic) -> Iterator[tuple[int, float, str, float]]:
        """For each listed weight: its index, its activity, and its direction as `direction`."""
        w, (x, y), d = arithmetic.tables[0], arithmetic.step.outputs, arithmetic.step.targets
        for index in arithmetic.listed_weights():
            _, j, i = weight_place(arithmetic.sizes, index)
            if i < len(x):  # the user may point at a bias
                written, value = self.direction(w, x, y, d, j, i)
                value = float(denoised(value, abs(x[i]) + abs(w[j, i])))
                yield index, self.activity(x, y, d, j, i), written, value

    def worked_deltas(self, arithmetic: Arithmetic) -> Iterator[str]:
        yield "<br>".join(
            f"<i>r</i>{arithmetic.weight_name(index)[1:]} = {written} = {result(value)}"
            for index, _, written, value in self._terms(arithmetic)
        )

    def worked_update(self, arithmetic: Arithmetic) -> Iterator[str]:
        step = arithmetic.step
        assert step.updated is not None
        for index, activity, _, direction in self._terms(arithmetic):
            product = f"{number(self.rate)}·{factor(activity)}·{factor(direction)}"
            moved = f"{number(step.weights[index])}&nbsp;→&nbsp;{result(step.updated[index])}"
            change = result(self.rate * activity * direction)
            yield f"Δ{arithmetic.weight_name(index)} = {product} = {change},&nbsp; {moved}"

    def instability_remedy(self, safe_rate: float | None = None) -> Remedy:
        return lower_rate(self.rate, safe_rate)


class ComponentRule(HebbianRule, frozen=True):
    """One that needs no targets."""

    def trains(self, design: Design) -> bool:
        return type(design) is Components

    def check_fit(self, network: LayeredNetwork, data: Dataset) -> None:
        network.check_inputs(data.inputs)
        super().check_fit(network, data)

    def conventions(self, network: LayeredNetwork) -> list[str]:
        rebuilt = tr("E = ½ Σ |x − Wᵀy|² shows how well the outputs rebuild the patterns.")
        return [rebuilt, *self.rule_words()]


class Hebb(ComponentRule, frozen=True, tag="hebb"):
    label: ClassVar = Message("Hebb")
    code: ClassVar = kernels.HEBB
    direction_formula: ClassVar = X

    def direction(self, w: Any, x: Any, y: Any, d: Any, j: int, i: int) -> tuple[str, float]:
        return symbol("x", i + 1), x[i]

    def rule_words(self) -> list[str]:
        return [tr("After each pattern, Δw = η y x, with the rate η.")]


class Oja(ComponentRule, frozen=True, tag="oja"):
    label: ClassVar = Message("Oja")
    code: ClassVar = kernels.OJA
    direction_formula: ClassVar = f"{X} − {Y} {W}"

    def direction(self, w: Any, x: Any, y: Any, d: Any, j: int, i: int) -> tuple[str, float]:
        return f"{number(x[i])} − {factor(y[j])}·{factor(w[j, i])}", x[i] - y[j] * w[j, i]

    def rule_words(self) -> list[str]:
        return [tr("After each pattern, Δw = η y (x − y w), with the rate η.")]


class Sanger(ComponentRule, frozen=True, tag="sanger"):
    label: ClassVar = Message("Sanger")
    code: ClassVar = kernels.SANGER
    direction_formula: ClassVar = f"{X} − {SUM('k≤j')}{symbol('y', 'k')} {symbol('w', 'ki')}"

    def direction(self, w: Any, x: Any, y: Any, d: Any, j: int, i: int) -> tuple[str, float]:
        outputs, weights = y[: j + 1], w[: j + 1, i]
        return f"{number(x[i])} − ({weighted_sum(outputs, weights)})", x[i] - outputs @ weights

    def rule_words(self) -> list[str]:
        return [
            tr(
                "After each pattern, Δw = η y (x − Σ y w), where the sum is over this neuron and "
                "those before it, with the weights before the update."
            )
        ]


class StarRule(HebbianRule, frozen=True):
    """Each weight moves towards a mean, in which a pattern counts as much as its activity."""

    needs: ClassVar[Message]

    def trains(self, design: Design) -> bool:
        return type(design) is LinearLayer

    def sides(self, inputs: Floats, targets: Floats) -> tuple[Floats, Floats]:
        """Each pattern's activities, and the values that the weights move towards."""
        raise NotImplementedError

    def means(self, w: Floats) -> Floats:
        """The weights, with a row for each activity. It is its own inverse."""
        return w

    def check_fit(self, network: LayeredNetwork, data: Dataset) -> None:
        network.check_fit(data)
        if self.sides(data.inputs, data.targets)[0].min() < 0:
            raise InputError(self.needs)
        super().check_fit(network, data)


class Instar(StarRule, frozen=True, tag="instar"):
    label: ClassVar = Message("Instar")
    code: ClassVar = kernels.INSTAR
    activity_formula: ClassVar = D
    direction_formula: ClassVar = f"{X} − {W}"
    needs: ClassVar = Message("An instar needs targets of 0 and 1.")

    @classmethod
    def can_learn(cls, data: Data) -> bool:
        return isinstance(data, Dataset) and data.binary and not data.off

    def sides(self, inputs: Floats, targets: Floats) -> tuple[Floats, Floats]:
        return targets, inputs

    def activity(self, x: Floats, y: Floats, d: Floats, j: int, i: int) -> float:
        return d[j]

    def direction(self, w: Any, x: Any, y: Any, d: Any, j: int, i: int) -> tuple[str, float]:
        return f"{number(x[i])} − {factor(w[j, i])}", x[i] - w[j, i]

    def rule_words(self) -> list[str]:
        return [
            tr("E = ½ Σ d (x − w)² over patterns and weights."),
            tr("After each pattern, Δw = η d (x − w), with the rate η."),
        ]


class Outstar(StarRule, frozen=True, tag="outstar"):
    label: ClassVar = Message("Outstar")
    code: ClassVar = kernels.OUTSTAR
    activity_formula: ClassVar = X
    direction_formula: ClassVar = f"{D} − {W}"
    needs: ClassVar = Message("An outstar needs inputs that are never negative, and not scaled.")

    @classmethod
    def can_learn(cls, data: Data) -> bool:
        return isinstance(data, Dataset) and data.has_targets and data.input_span[0] >= 0

    def sides(self, inputs: Floats, targets: Floats) -> tuple[Floats, Floats]:
        return inputs, targets

    def means(self, w: Floats) -> Floats:
        return w.T

    def activity(self, x: Floats, y: Floats, d: Floats, j: int, i: int) -> float:
        return x[i]

    def direction(self, w: Any, x: Any, y: Any, d: Any, j: int, i: int) -> tuple[str, float]:
        return f"{number(d[j])} − {factor(w[j, i])}", d[j] - w[j, i]

    def rule_words(self) -> list[str]:
        return [
            tr("E = ½ Σ x (d − w)² over patterns and weights."),
            tr("After each pattern, Δw = η x (d − w), with the rate η."),
        ]
