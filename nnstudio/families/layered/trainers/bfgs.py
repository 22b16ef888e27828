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
        own = _identity(len(network.flat)) | {"restarted": np.zeros(1)}
        return super().first_state(network) | own

    def step(self, objective: Objective, state: Arrays) -> Work[Arrays]:
        error, gradient = objective.penalised_error(state["weights"]), objective.gradient()
        proposal = None
        if state["length"][0]:
            direction = -_times(state, gradient)
            # Newton's step has α = 1. While H is poor, the last fall of E is a better guide.
            length = 2.02 * (error - state["trials"][0, 1]) / (gradient @ direction)
            proposal = direction, float(length if 0 < length < 1 else 1)
        changed, search, served = yield from self.searched(
            objective, state, (error, gradient), proposal
        )
        estimate = state if served else _identity(len(gradient))
        step, turn = changed["weights"] - state["weights"], search.gradient - gradient
        restarted = np.array([float(not served)])
        return changed | _updated(estimate, step, turn) | {"restarted": restarted}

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
            s, a = before["pending"]
            row = before["inverse"][index] + s[:, index] @ a + a[:, index] @ s
            terms = f"({weighted_sum(row, after['gradient'])})"
        yield f"<i>p</i> = −{terms} = {precise(after['direction'][index])}"
        yield from super().worked_weight(before, after, index)


def _identity(size: int) -> Arrays:
    """H is `inverse` plus s aᵀ + a sᵀ for each pair of rows in `pending`.

    A large `inverse` so changes seldom, and a run's saved moments share one.
    """
    return {"inverse": np.eye(size), "pending": np.zeros((2, 1 + size // 64, size))}


def _times(estimate: Arrays, vector: Floats) -> Floats:
    s, a = estimate["pending"]
    return estimate["inverse"] @ vector + (a @ vector) @ s + (s @ vector) @ a


def _updated(estimate: Arrays, s: Floats, z: Floats) -> Arrays:
    """The formula multiplied out, as H + s aᵀ + a sᵀ. Without upward curvature H stays."""
    inverse, pending = estimate["inverse"], estimate["pending"].copy()
    if s @ z > 1e-10 * np.linalg.norm(s) * np.linalg.norm(z):
        rho, hz = 1 / (s @ z), _times(estimate, z)
        free = pending[0].any(axis=1).argmin()
        pending[:, free] = s, rho * ((1 + rho * (z @ hz)) / 2 * s - hz)
        if free == pending.shape[1] - 1:
            added = pending.reshape(-1, len(s)).T @ pending[::-1].reshape(-1, len(s))
            inverse, pending = np.add(added, inverse, out=added), np.zeros(pending.shape)
    return {"inverse": inverse, "pending": pending}
