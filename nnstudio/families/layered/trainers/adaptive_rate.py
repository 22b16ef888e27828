"""Plain descent on the whole batch, at a rate that follows the error."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

import numpy as np

from nnstudio.core.arrays import Arrays, Floats
from nnstudio.core.formulas import number
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Number
from nnstudio.families.layered.objective import Objective
from nnstudio.families.layered.trainers.base import Trainer
from nnstudio.families.layered.trainers.gradient_rule import (
    SLOPE,
    GradientRule,
    change_of,
    precise,
    precise_factor,
)
from nnstudio.families.layered.trainers.settings import DECAY, LOSS

_GROWTH, _CUT, _TOLERATED = 1.05, 0.7, 1.04


class AdaptiveRate(GradientRule, frozen=True, tag="adaptive-rate"):
    label: ClassVar = Message("Adaptive rate")
    adapts: ClassVar = Message("Learning rate η")

    rate: Annotated[
        float,
        Number(
            Message("First rate"),
            Message("The learning rate η of the first epoch. After that it adapts itself."),
            symbol="η",
            positive=True,
            high=1e9,
            slider=(1e-4, 100),
            logarithmic=True,
        ),
    ] = 0.01
    loss: Annotated[str, LOSS] = "squared"
    decay: Annotated[float, DECAY] = 0.0

    def first_state(self, network: Any) -> Arrays:
        own = {"rate": np.array([self.rate]), "errors": np.zeros(2)}
        return super().first_state(network) | own

    def keeps_state_of(self, earlier: Trainer) -> bool:
        return earlier.rate == self.rate

    def step(self, objective: Objective, state: Arrays) -> Arrays:
        weights, rate = state["weights"], state["rate"]
        error, gradient = objective.penalised_error(weights), objective.gradient()
        moved = weights - rate * gradient
        new_error = objective.penalised_error(moved)
        if new_error < error:
            rate = np.minimum(_GROWTH * rate, MAX_MAGNITUDE)
        elif not new_error <= _TOLERATED * error:
            moved, rate = weights, _CUT * rate
        errors = np.array([error, new_error])
        return {"weights": moved, "rate": rate, "gradient": gradient, "errors": errors}

    def adapted(self, state: Arrays) -> Floats:
        return state["rate"]

    @property
    def has_fixed_rate(self) -> bool:
        return False

    def update_convention(self) -> str:
        return tr(
            "Δw = −η G. If E falls, η is multiplied by 1.05. If E rises by over 4%, the step is "
            "taken back and η is multiplied by 0.7."
        )

    def update_formula(self) -> str:
        adapting = tr("η ← 1.05 η if E falls, and η ← 0.7 η if E rises by over 4%")
        return f"Δ<i>w</i> = −η {SLOPE},&nbsp; {adapting}"

    def worked_whole(self, before: Arrays, after: Arrays) -> Iterator[str]:
        (old, new), rate = after["errors"], before["rate"][0]
        facts = {"old": number(old), "new": number(min(MAX_MAGNITUDE, new))}
        if new < old:
            words = tr("E falls from {old} to {new}, so the rate grows.", **facts)
            yield f"{words} η = 1.05·{precise_factor(rate)} = <b>{precise(after['rate'][0])}</b>"
        elif new <= _TOLERATED * old:
            yield tr("E goes from {old} to {new}, a rise of at most 4%: the rate stays.", **facts)
        else:
            words = tr("E would rise from {old} to {new}, so the step is taken back.", **facts)
            yield f"{words} η = 0.7·{precise_factor(rate)} = <b>{precise(after['rate'][0])}</b>"

    def worked_weight(self, before: Arrays, after: Arrays, index: int) -> Iterator[str]:
        product = (
            f"−{precise_factor(before['rate'][0])}·{precise_factor(after['gradient'][index])} = "
        )
        taken = after["rate"][0] >= before["rate"][0]
        yield f"Δ<i>w</i> = {product * bool(taken)}{change_of(before, after, index)}"
