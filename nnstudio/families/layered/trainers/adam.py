"""Adam: RMSProp with momentum, and with both means corrected for their start at zero."""

from collections.abc import Iterator
from typing import ClassVar

from nnstudio.core.arrays import Arrays
from nnstudio.core.messages import Message, tr
from nnstudio.families.layered.trainers.gradient_rule import (
    SLOPE,
    change_of,
    precise,
    precise_factor,
)
from nnstudio.families.layered.trainers.moments import MomentRule


class Adam(MomentRule, frozen=True, tag="adam"):
    label: ClassVar = Message("Adam")
    keeps: ClassVar = 0.9, 0.999
    corrects: ClassVar = True

    def update_convention(self) -> str:
        return tr(
            "m ← 0.9 m + 0.1 G and v ← 0.999 v + 0.001 G², both from 0. In update number t, "
            "m′ = m / (1 − 0.9ᵗ) and v′ = v / (1 − 0.999ᵗ). Then Δw = −η m′ / (√v′ + ε), with "
            "ε = 10⁻⁸."
        )

    def update_formula(self) -> str:
        m, v, t = "<i>m</i>", "<i>v</i>", "<sup><i>t</i></sup>"
        return (
            f"{m} ← 0.9 {m} + 0.1 {SLOPE},&nbsp; {v} ← 0.999 {v} + 0.001 {SLOPE}²,&nbsp; "
            f"{m}′ = {m} / (1 − 0.9{t}),&nbsp; {v}′ = {v} / (1 − 0.999{t}),&nbsp; "
            f"Δ<i>w</i> = −η {m}′ / (√{v}′ + 10⁻⁸)"
        )

    def worked_whole(self, before: Arrays, after: Arrays) -> Iterator[str]:
        t = int(after["updates"][0])
        parts = [f"<i>t</i> = {t}"]
        for mean, keep in zip(("<i>m</i>", "<i>v</i>"), self.keeps, strict=True):
            divided = f"{mean}′ = {mean} / (1 − {keep}<sup>{t}</sup>)"
            parts.append(f"{divided} = {mean} / {precise_factor(1 - keep**t)}")
        yield ",&nbsp; ".join(parts)

    def worked_weight(self, before: Arrays, after: Arrays, index: int) -> Iterator[str]:
        old, slope = precise_factor(before["m"][index]), precise_factor(after["gradient"][index])
        terms = f"0.9·{old} + 0.1·{slope}"
        yield f"<i>m</i> = {terms} = {precise(after['m'][index])}"
        yield from self.worked_square(before, after, index)
        m, v = (precise_factor(self.corrected(after, name)[index]) for name in "mv")
        quotient = f"−{precise_factor(self.rate)}·{m} / (√{v} + 10⁻⁸)"
        yield f"Δ<i>w</i> = {quotient} = {change_of(before, after, index)}"
