"""A dynamic neuron's two rules: teacher forcing, and real-time recurrent learning."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Self

import numpy as np

from nnstudio.core.arrays import Arrays, Floats
from nnstudio.core.dataset import Series
from nnstudio.core.formulas import factor, number, remark, symbol, weighted_sum, worked_out
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Choice
from nnstudio.families.layered import series_kernels
from nnstudio.families.layered.arithmetic import (
    GAP,
    SUM,
    Arithmetic,
    slope_factor,
)
from nnstudio.families.layered.defaults import (
    suited_epochs,
)
from nnstudio.families.layered.dynamic_neuron import Delays, DynamicNeuron
from nnstudio.families.layered.network import (
    DIFFERENTIABLE,
)
from nnstudio.families.layered.objective import PatternPass
from nnstudio.families.layered.remedy import Remedy, lower_rate
from nnstudio.families.layered.series_objective import SeriesObjective
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers.base import Trainer
from nnstudio.families.layered.trainers.settings import BATCH, RATE
from nnstudio.families.layered.training import Training


class DynamicRule(Trainer, frozen=True, tag="dynamic"):
    """dw = rate (d - y) p, where p is the output's sensitivity to the weight."""

    label: ClassVar = Message("Dynamic neuron")
    learns: ClassVar = Series
    outputs: ClassVar = DIFFERENTIABLE

    rate: Annotated[float, RATE] = 0.005
    batch: Annotated[int | None, BATCH] = 1
    rule: Annotated[
        str,
        Choice(
            Message("Rule"),
            Message(
                "Teacher forcing feeds back the true past values. Recurrent learning feeds back "
                "the neuron's own outputs."
            ),
            options={
                "teacher-forcing": Message("Teacher forcing"),
                "recurrent": Message("Recurrent learning"),
            },
        ),
    ] = "teacher-forcing"

    @classmethod
    def suited(cls, data: Series) -> tuple[Delays, Self, Stop]:
        design = Delays(feedback_delays=max(1, min(9, len(data) // 8)))
        return design, cls(), Stop(None, min(suited_epochs(data), 300))

    def objective(self, network: DynamicNeuron, data: Series) -> SeriesObjective:
        return SeriesObjective(network, data, self.rule == "recurrent")

    def first_state(self, network: DynamicNeuron) -> Arrays:
        past, state = len(network.feedback_weights), {"outputs": np.zeros(network.lag)}
        if self.rule == "recurrent":
            state["sensitivities"] = np.zeros((past + 1, network.sizes[0] + 1))
        return state

    def training(
        self, network: DynamicNeuron, data: Series, seed: int, goal: float | None
    ) -> Training:
        return _SeriesDescent(self.objective(network, data), self, goal)

    def conventions(self, network: DynamicNeuron) -> list[str]:
        return [
            tr(
                "Δw = η (d − y) p, with the rate η and the output's sensitivity p to the weight; "
                "E = ½ Σ (d − y)²."
            ),
            tr(
                "If the weight multiplies the value z, then p(t) = (z + Σ cₖ p(t−k)) dy/du, where "
                "cₖ is the weight of y(t−k). Before the first pattern, p = 0."
            )
            if self.rule == "recurrent"
            else tr("If the weight multiplies the value z, then p = z dy/du."),
        ]

    def phase_names(self, network: DynamicNeuron) -> tuple[str, str, str]:
        return tr("Forward"), tr("Sensitivities"), tr("Update")

    def formulas(self, network: DynamicNeuron) -> tuple[str, str, str]:
        fed_back = f"{SUM('k')}{symbol('c', 'k')} <i>{{}}</i>(<i>t</i>−<i>k</i>)".format
        drive = f"{SUM('k')}{symbol('a', 'k')} <i>x</i>(<i>t</i>−<i>k</i>) + " * bool(network.taps)
        past, z = fed_back("d"), "<i>z</i>(<i>t</i>)"
        if self.rule == "recurrent":
            past, z = fed_back("y"), f"({z} + {fed_back('p')})"
        note = remark(tr("z is the value that the weight multiplies"))
        return (
            f"<i>y</i>(<i>t</i>) = <i>f</i>({drive}{past} + <i>b</i>)",
            f"<i>p</i>(<i>t</i>) = <i>f</i>′ {z}{GAP}{note}",
            "Δ<i>w</i> = η (<i>d</i> − <i>y</i>) <i>p</i>",
        )

    def worked_deltas(self, arithmetic: Arithmetic) -> Iterator[str]:
        yield from arithmetic.misses()
        step, gain, p = arithmetic.step, arithmetic.gain, arithmetic.step.sensitivities
        assert p is not None
        slope = slope_factor(arithmetic.names[0], gain * step.fields[0][0], step.outputs[1][0])
        slope += "" if gain == 1 else f"·{number(gain)}"
        feedback = step.weights[-len(p) : -1]
        for i in arithmetic.listed_weights():
            carried = weighted_sum(feedback, p[1:, i], arithmetic.carried(0, i))
            working = worked_out(f"({carried}){slope}", p[0, i])
            yield f"<i>p</i>({arithmetic.weight_name(i)}) = {working}"

    def worked_update(self, arithmetic: Arithmetic) -> Iterator[str]:
        rate, p = number(self.rate), arithmetic.step.sensitivities
        assert p is not None
        return arithmetic.changes(lambda i, miss, _: f"{rate}·{factor(-miss)}·{factor(p[0, i])}")

    def instability_remedy(self, safe_rate: float | None = None) -> Remedy:
        return lower_rate(self.rate, safe_rate)

    def unsuited_remedy(self, network: DynamicNeuron) -> Remedy | None:
        if self.rule != "recurrent" or network.taps:
            return None
        words = Message("With no input, the neuron loses track of the series: use teacher forcing.")
        return Remedy("teacher-forcing", words, {"trainer.rule": "teacher-forcing"})

    def rate_factor(self, count: int) -> float:
        return 1.0

    def is_convex(self, network: DynamicNeuron) -> bool:
        return self.rule != "recurrent" and super().is_convex(network)


class _SeriesDescent(Training):
    objective: SeriesObjective

    def __init__(self, objective: SeriesObjective, rule: DynamicRule, goal: float | None) -> None:
        super().__init__(objective, rule.batch)
        neuron, self._safe = objective.neuron, objective.weights()
        neuron["rate"], neuron["batch"] = rule.rate, self.batch
        neuron["goal"] = -1.0 if goal is None else goal

    def _arrays(self) -> Arrays:
        objective = self.objective
        fed_back = objective.y[self.seen % self.count :][: objective.lag]
        arrays = {"weights": objective.w, "safe": self._safe, "outputs": fed_back}
        return arrays | ({"sensitivities": objective.p} if objective.neuron["recurrent"] else {})

    def state(self) -> Arrays:
        return {name: array.copy() for name, array in self._arrays().items()}

    def load(self, seen: int, state: Arrays) -> None:
        self.seen = seen
        for name, array in self._arrays().items():
            array[:] = state[name]

    def _run(self, until: int, errors: Floats) -> int:
        o = self.objective
        self.seen, ending = series_kernels.train_series(
            o.w, self._safe, o.neuron, o.x, o.d, o.y, o.z, o.p, o.descent, self.seen, until, errors
        )
        return ending

    def pattern(self, presentation: int) -> PatternPass:
        return self.objective.pattern(presentation % self.count, self.seen % self.count)
