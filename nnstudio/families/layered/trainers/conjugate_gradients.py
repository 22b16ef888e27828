"""Conjugate gradients, after Polak and Ribière."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

import numpy as np

from nnstudio.core.arrays import Arrays
from nnstudio.core.formulas import number, result
from nnstudio.core.messages import Message, tr
from nnstudio.core.work import Work
from nnstudio.families.layered.objective import Objective
from nnstudio.families.layered.trainers.gradient_rule import SLOPE, precise, precise_factor
from nnstudio.families.layered.trainers.line_search import LineSearchRule
from nnstudio.families.layered.trainers.settings import DECAY, LOSS


class ConjugateGradients(LineSearchRule, frozen=True, tag="conjugate-gradients"):
    label: ClassVar = Message("Conjugate gradients")
    flatness: ClassVar = 0.1  # the next direction is conjugate only from near the line's minimum

    loss: Annotated[str, LOSS] = "squared"
    decay: Annotated[float, DECAY] = 0.0

    def first_state(self, network: Any) -> Arrays:
        return super().first_state(network) | {"beta": np.zeros(1)}

    def step(self, objective: Objective, state: Arrays) -> Work[Arrays]:
        error, gradient = objective.penalised_error(state["weights"]), objective.gradient()
        earlier, beta, proposal = state["gradient"], 0.0, None
        if state["length"][0]:
            beta = max(0.0, gradient @ (gradient - earlier) / (earlier @ earlier))
            direction = -gradient + beta * state["direction"]
            # The first trial expects E to fall as far as the last step promised.
            length = state["length"][0] * (earlier @ state["direction"]) / (gradient @ direction)
            proposal = direction, float(min(length, 10 * state["length"][0]))
        changed, _, served = yield from self.searched(objective, state, (error, gradient), proposal)
        return changed | {"beta": np.array([beta if served else 0.0])}

    def update_convention(self) -> str:
        return tr(
            "The direction is p = −G + β (previous p), with β = max(0, G·(G − G′) / G′·G′), where "
            "G′ is the previous G. At first β = 0. A line search finds α, and Δw = α p."
        )

    def update_formula(self) -> str:
        g, p = SLOPE, "<i>p</i>"
        return (
            f"β = max(0, {g}·({g} − {g}′) / {g}′·{g}′),&nbsp; {p} = −{g} + β {p}′,&nbsp; "
            f"Δ<i>w</i> = α {p}"
        )

    def worked_whole(self, before: Arrays, after: Arrays) -> Iterator[str]:
        gradient, earlier, beta = after["gradient"], before["gradient"], after["beta"][0]
        above, below = float(gradient @ (gradient - earlier)), float(earlier @ earlier)
        if below and (beta or above <= 0):
            quotient = f"{SLOPE}·({SLOPE} − {SLOPE}′) / {SLOPE}′·{SLOPE}′"
            numbers = f"{number(above)} / {precise_factor(below)}"
            yield f"β = max(0, {quotient}) = max(0, {numbers}) = {result(beta)}"
        else:
            yield f"{tr('This step goes straight downhill.')} β = {result(0)}"
        yield from super().worked_whole(before, after)

    def worked_weight(self, before: Arrays, after: Arrays, index: int) -> Iterator[str]:
        carried = f"{precise_factor(after['beta'][0])}·{precise_factor(before['direction'][index])}"
        terms = f"−{precise_factor(after['gradient'][index])} + {carried}"
        yield f"<i>p</i> = {terms} = {precise(after['direction'][index])}"
        yield from super().worked_weight(before, after, index)
