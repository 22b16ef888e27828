"""Resilient backpropagation: only the gradient's sign counts, and each weight sizes its steps."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

import numpy as np

from nnstudio.core.arrays import Arrays, Floats
from nnstudio.core.formulas import number
from nnstudio.core.messages import Message, tr
from nnstudio.families.layered.objective import Objective
from nnstudio.families.layered.trainers.gradient_rule import (
    SLOPE,
    GradientRule,
    change_of,
    precise,
    precise_factor,
)
from nnstudio.families.layered.trainers.settings import DECAY, LOSS

_FIRST, _LEAST, _MOST = 0.01, 1e-6, 50.0
_GROWTH, _CUT = 1.2, 0.5


class Rprop(GradientRule, frozen=True, tag="rprop"):
    label: ClassVar = Message("Rprop")
    adapts: ClassVar = Message("Step size s")

    loss: Annotated[str, LOSS] = "squared"
    decay: Annotated[float, DECAY] = 0.0

    def first_state(self, network: Any) -> Arrays:
        count = len(network.flat)
        own = {"sizes": np.full(count, _FIRST), "signs": np.zeros(count)}
        return super().first_state(network) | own

    def step(self, objective: Objective, state: Arrays) -> Arrays:
        gradient = objective.gradient()
        signs = np.sign(gradient)
        kept, turned = signs * state["signs"] > 0, signs * state["signs"] < 0
        factors = np.where(kept, _GROWTH, np.where(turned, _CUT, 1.0))
        sizes = np.minimum(np.maximum(state["sizes"] * factors, _LEAST), _MOST)
        signs[turned] = 0
        weights = state["weights"] - sizes * signs
        return {"weights": weights, "sizes": sizes, "signs": signs, "gradient": gradient}

    def adapted(self, state: Arrays) -> Floats:
        return state["sizes"]

    def update_convention(self) -> str:
        return tr(
            "Δw = −s sign(G). Each weight's step size s is 0.01 at first. Where G keeps its sign, "
            "s is multiplied by 1.2, up to 50. Where the sign changes, s is halved, down to "
            "0.000001, and G counts as 0."
        )

    def update_formula(self) -> str:
        return f"Δ<i>w</i> = −<i>s</i> sign({SLOPE})"

    def worked_weight(self, before: Arrays, after: Arrays, index: int) -> Iterator[str]:
        old, size, sign = before["sizes"][index], after["sizes"][index], after["signs"][index]
        earlier = before["signs"][index]
        if earlier * sign > 0:
            grown = (
                f"1.2·{precise_factor(old)}"
                if size < _MOST
                else f"min(1.2·{precise_factor(old)}, 50)"
            )
            yield tr("same sign")
            yield f"<i>s</i> = {grown} = {precise(size)}"
        elif earlier and (after["gradient"][index] or size < old):
            cut = (
                f"{precise_factor(old)}/2"
                if size > _LEAST
                else f"max({precise_factor(old)}/2, {number(_LEAST)})"
            )
            yield tr("the sign has changed")
            yield f"<i>s</i> = {cut} = {precise(size)}"
        product = f"−{precise_factor(size)}·{precise_factor(sign)}"
        yield f"Δ<i>w</i> = {product} = {change_of(before, after, index)}"
