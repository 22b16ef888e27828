"""The Widrow-Hoff rule, for one layer of stochastic, linear, sign or tanh neurons."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Self, cast

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.formulas import factor, number
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.parameters import Number
from nnstudio.core.symbols import short
from nnstudio.core.words import firing_convention
from nnstudio.families.layered import layer_kernels
from nnstudio.families.layered.arithmetic import (
    FIELD,
    GAP,
    OUTPUT,
    Arithmetic,
    D,
    U,
    W,
    X,
    Y,
)
from nnstudio.families.layered.defaults import (
    ENOUGH_TO_SPLIT,
    round_rate,
    suited_stop,
)
from nnstudio.families.layered.layer_objective import (
    LayerObjective,
    Rule,
)
from nnstudio.families.layered.least_errors import entropy, has_conflicts
from nnstudio.families.layered.network import (
    LayeredNetwork,
    Layers,
)
from nnstudio.families.layered.objective import Objective
from nnstudio.families.layered.remedy import Remedy
from nnstudio.families.layered.stochastic import cross_entropy, stable_rate
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers.delta_rule import CHOOSE_BACKPROPAGATION, DeltaRule
from nnstudio.families.layered.trainers.plain_descent import PlainDescent
from nnstudio.families.layered.trainers.settings import BATCH, RATE, SHUFFLE
from nnstudio.families.layered.training import Training


class WidrowHoff(DeltaRule, frozen=True, tag="widrow-hoff"):
    """dw = rate x (d - y), for a random group of one layer's neurons."""

    label: ClassVar = Message("Widrow-Hoff")
    outputs: ClassVar = ("stochastic", "linear", "sign", "tanh")

    rate: Annotated[float, RATE] = 0.1
    batch: Annotated[int | None, BATCH] = 1
    share: Annotated[
        float,
        Number(
            Message("Group share"),
            Message("The share of the neurons, chosen at random, that learns from each pattern."),
            positive=True,
            high=1,
            slider=(0.01, 1),
        ),
    ] = 1.0
    shuffle: Annotated[bool, SHUFFLE] = True

    @classmethod
    def suited(cls, data: Dataset) -> tuple[Layers, Self, Stop]:
        design = Layers((), output="stochastic" if data.binary else "linear")
        steady = 1 if data.binary and len(data) < ENOUGH_TO_SPLIT else 0.1 if data.binary else 0.02
        steady = 0.004 if has_conflicts(data) else steady  # or it hovers far from their mean
        return design, cls(round_rate(steady / max(2, data.inputs.shape[1]))), suited_stop(data)

    def check(self, layers: int, output: str, targets: Floats) -> None:
        if layers != 1:
            raise InputError("The Widrow-Hoff rule trains one layer, with no hidden neurons.")
        if output not in self.outputs:
            raise InputError(
                "The Widrow-Hoff rule trains stochastic, linear, sign or tanh neurons."
            )

    def unused_settings(self, outputs: int) -> tuple[str, ...]:
        return ("share",) if outputs == 1 else ()

    def rate_note(self, network: LayeredNetwork, data: Dataset) -> str:
        if network.output not in ("linear", "tanh"):
            return ""
        bound, exact = self._stable_rate(network, data)
        limit = short(bound, 3)
        if exact and network.output == "linear" and self.share == 1:
            text = tr(
                "The full batch is stable exactly when the rate is under {limit}.", limit=limit
            )
        else:
            text = tr("With this batch, a rate under {limit} is sure to be stable.", limit=limit)
        return text if self.rate < bound else f"{text} {tr('This rate is not under that limit.')}"

    def _stable_rate(self, network: LayeredNetwork, data: Dataset) -> tuple[float, bool]:
        bound, exact = stable_rate(data.inputs, self.batch, network.bias_mode == "trained")
        return bound / network.gain, exact

    def objective(self, network: LayeredNetwork, data: Dataset, seed: int = 0) -> LayerObjective:
        shuffles = self.shuffle and self.batch is not None
        rule = Rule(layer_kernels.WIDROW_HOFF, self.rate, shuffles=shuffles, share=self.share)
        return LayerObjective(network, data.inputs, data.targets, rule, seed)

    def training(
        self, network: LayeredNetwork, data: Dataset, seed: int, goal: float | None
    ) -> Training:
        return PlainDescent(self.objective(network, data, seed), self.batch, goal)

    def conventions(self, network: LayeredNetwork) -> list[str]:
        firing = [firing_convention()] * (network.output == "stochastic")
        return [*firing, tr("Δw = η (d − y) x, with the rate η; E = ½ Σ (d − y)².")]

    def phase_names(self, network: LayeredNetwork) -> tuple[str, str, str]:
        middle = tr("Random draw") if network.output == "stochastic" else tr("Error")
        return tr("Forward"), middle, tr("Update")

    def formulas(self, network: LayeredNetwork) -> tuple[str, str, str]:
        update = f"Δ{W} = η {X} ({D} − {Y})"
        if network.output != "stochastic":
            return FIELD + GAP + OUTPUT, f"{D} − {Y}", update
        chance = f"{FIELD}{GAP}<i>P</i> = 1 / (1 + exp(−2β{U}))"
        draw = f"<i>P</i> &gt; <i>R</i> ⇒ {Y} = +1{GAP}<i>P</i> ≤ <i>R</i> ⇒ {Y} = −1"
        return chance, draw, update

    def worked_update(self, arithmetic: Arithmetic) -> Iterator[str]:
        rate = number(self.rate)
        return arithmetic.changes(lambda _, delta, x: f"{rate}·{factor(x)}·{factor(-delta)}")

    def hidden_layer_remedy(self, neurons: int) -> Remedy:
        return CHOOSE_BACKPROPAGATION

    def descended(self, network: LayeredNetwork) -> Message | None:
        """Leaving out the slope of tanh makes the rule the gradient of a cross-entropy."""
        return Message("the cross-entropy") if network.output in ("stochastic", "tanh") else None

    def removable(self, network: LayeredNetwork, data: Dataset, objective: Objective) -> float:
        if not self.descended(network):
            return super().removable(network, data, objective)
        z = network.gain * cast(LayerObjective, objective).last_layer("fields")
        return (cross_entropy(z, data.targets) - entropy((1 + data.targets) / 2)) / network.gain

    def is_exact(self, network: LayeredNetwork, count: int) -> bool:
        drawn = network.output == "stochastic" or (self.share < 1 and network.sizes[-1] > 1)
        return not drawn and super().is_exact(network, count)

    def falls_steadily(self, network: LayeredNetwork, count: int) -> bool:
        """E may rise while the cross-entropy falls."""
        return not self.descended(network) and super().falls_steadily(network, count)

    def chance_explains_jumps(self, network: LayeredNetwork, data: Dataset) -> bool:
        """Wrong draws shake a stochastic neuron even at a rate that is safe for its mean."""
        return (
            network.output == "stochastic" and self.rate <= self._stable_rate(network, data)[0] / 2
        )

    def rate_factor(self, count: int) -> float:
        return 1.0

    def is_convex(self, network: LayeredNetwork) -> bool:
        return True
