"""RMSProp: each weight's step is divided by the recent size of its gradient."""

from collections.abc import Iterator
from typing import ClassVar

from nnstudio.core.arrays import Arrays
from nnstudio.core.messages import Message, tr
from nnstudio.families.layered.trainers.gradient_rule import (
    SLOPE,
    change_of,
    precise_factor,
)
from nnstudio.families.layered.trainers.moments import MomentRule


class RMSProp(MomentRule, frozen=True, tag="rmsprop"):
    label: ClassVar = Message("RMSProp")
    usual_rate: ClassVar = 0.003
    keeps: ClassVar = 0.0, 0.9
    corrects: ClassVar = False

    def update_convention(self) -> str:
        return tr("v ← 0.9 v + 0.1 G², from v = 0. Then Δw = −η G / (√v + ε), with ε = 10⁻⁸.")

    def update_formula(self) -> str:
        return (
            f"<i>v</i> ← 0.9 <i>v</i> + 0.1 {SLOPE}²,&nbsp; "
            f"Δ<i>w</i> = −η {SLOPE} / (√<i>v</i> + 10⁻⁸)"
        )

    def worked_weight(self, before: Arrays, after: Arrays, index: int) -> Iterator[str]:
        slope, square = precise_factor(after["gradient"][index]), precise_factor(after["v"][index])
        yield from self.worked_square(before, after, index)
        quotient = f"−{precise_factor(self.rate)}·{slope} / (√{square} + 10⁻⁸)"
        yield f"Δ<i>w</i> = {quotient} = {change_of(before, after, index)}"
