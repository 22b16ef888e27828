"""What the perceptron, Widrow-Hoff and LMS rules have in common: Δw = η (d − y) x."""

from collections.abc import Iterator
from typing import Any

from nnstudio.core.formulas import factor, number
from nnstudio.core.messages import Message, tr
from nnstudio.families.layered.arithmetic import Arithmetic
from nnstudio.families.layered.remedy import Remedy, lower_rate
from nnstudio.families.layered.trainers.base import Trainer

CHOOSE_BACKPROPAGATION = Remedy(
    "hidden-layer",
    Message("A hidden layer is needed: choose the method “Backpropagation”."),
    {"method": "backprop"},
)


class DeltaRule(Trainer, frozen=True):
    rate: float  # each rule declares it again, with its own default

    def phase_names(self, network: Any) -> tuple[str, str, str]:
        return tr("Forward"), tr("Error"), tr("Update")

    def worked_deltas(self, arithmetic: Arithmetic) -> Iterator[str]:
        return arithmetic.misses()

    def worked_update(self, arithmetic: Arithmetic) -> Iterator[str]:
        rate = number(self.rate)
        return arithmetic.changes(lambda _, delta, x: f"{rate}·{factor(-delta)}·{factor(x)}")

    def instability_remedy(self, safe_rate: float | None = None) -> Remedy:
        return lower_rate(self.rate, safe_rate)
