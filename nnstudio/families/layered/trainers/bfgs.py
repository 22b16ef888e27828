"""BFGS: Newton's method, with the inverse Hessian estimated from steps and gradients."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

import numpy as np

from nnstudio.core.arrays import Arrays, Floats
from nnstudio.core.formulas import weighted_sum
from nnstudio.core.messages import Message, tr
from nnstudio.core.work import Work
from nnstudio.families.layered.objective import Objective
from nnstudio.families.layered.trainers.gradient_rule import SLOPE, precise
from nnstudio.families.layered.trainers.line_search import LineSearchRule
from nnstudio.families.layered.trainers.settings import DECAY, LOSS


class BFGS(LineSearchRule, frozen=True, tag="bfgs"):
    label: ClassVar = Message("BFGS")
    most_weights: ClassVar = 2000
    flatness: ClassVar = 0.9

    loss: Annotated[str, LOSS] = "squared"
    decay: Annotated[float, DECAY] = 0.0

    def first_state(self, network: Any) -> Arrays:
        own = {"inverse": np.eye(len(network.flat)), "restarted": np.zeros(1)}
        return super().first_state(network) | own

    def step(self, objective: Objective, state: Arrays) -> Work[Arrays]:
        error, gradient = objective.penalised_error(state["weights"]), objective.gradient()
        inverse, proposal = state["inverse"], None
        if state["length"][0]:
            direction = -(inverse @ gradient)
            # Newton's step has α = 1. While H is poor, the last fall of E is a better guide.
            length = 2.02 * (error - state["trials"][0, 1]) / (gradient @ direction)
            proposal = direction, float(length if 0 < length < 1 else 1)
        changed, search, served = yield from self.searched(
            objective, state, (error, gradient), proposal
        )
        inverse = inverse if served else np.eye(len(gradient))
        step, turn = changed["weights"] - state["weights"], search.gradient - gradient
        restarted = np.array([float(not served)])
        return changed | {"inverse": _updated(inverse, step, turn), "restarted": restarted}

    def update_convention(self) -> str:
        return tr(
            "The direction is p = −H G, where H is at first the identity matrix. A line search "
            "finds α, and Δw = α p. Then H ← (I − ρ s zᵀ) H (I − ρ z sᵀ) + ρ s sᵀ, where s = Δw, "
            "z is the change of G, and ρ = 1 / s·z."
        )

    def update_formula(self) -> str:
        h, s, z = "<i>H</i>", "<i>s</i>", "<i>z</i>"
        return (
            f"<i>p</i> = −{h} {SLOPE},&nbsp; {s} = Δ<i>w</i> = α <i>p</i>,&nbsp; {z} = Δ{SLOPE},"
            f"&nbsp; {h} ← (<i>I</i> − ρ {s} {z}ᵀ) {h} (<i>I</i> − ρ {z} {s}ᵀ) + ρ {s} {s}ᵀ,&nbsp; "
            f"ρ = 1 / {s}·{z}"
        )

    def worked_whole(self, before: Arrays, after: Arrays) -> Iterator[str]:
        if after["restarted"][0]:
            yield f"{tr('This step goes straight downhill.')} <i>H</i> = <i>I</i>"
        yield from super().worked_whole(before, after)

    def worked_weight(self, before: Arrays, after: Arrays, index: int) -> Iterator[str]:
        terms = SLOPE
        if not after["restarted"][0]:
            terms = f"({weighted_sum(before['inverse'][index], after['gradient'])})"
        yield f"<i>p</i> = −{terms} = {precise(after['direction'][index])}"
        yield from super().worked_weight(before, after, index)


def _updated(inverse: Floats, s: Floats, z: Floats) -> Floats:
    """The formula multiplied out, as H + s aᵀ + a sᵀ. Without upward curvature H stays."""
    if not s @ z > 1e-10 * np.linalg.norm(s) * np.linalg.norm(z):
        return inverse
    rho, hz = 1 / (s @ z), inverse @ z
    a = rho * ((1 + rho * (z @ hz)) / 2 * s - hz)
    updated = np.array([s, a]).T @ np.array([a, s])
    updated += inverse
    return updated
