"""A trainer that the product does not have, written as docs/architecture.md says: one file."""

from typing import Annotated, ClassVar

import numpy as np

from nnstudio.core.formulas import factor, number, result
from nnstudio.core.messages import Message
from nnstudio.core.parameters import Number
from nnstudio.families.layered.remedy import Remedy
from nnstudio.families.layered.trainers.gradient_trainer import GradientTrainer


class DampedNewton(GradientTrainer, frozen=True, tag="damped-newton"):
    label: ClassVar = Message("Damped Newton")
    damping: Annotated[float, Number(Message("Damping"), Message("The first λ."), low=0)] = 1.0

    def first_state(self, network):
        return {"damping": np.array([self.damping])}

    def step(self, objective, state):
        weights, damping, error = state["weights"], state["damping"], objective.error()
        misses, jacobian = map(np.concatenate, zip(*objective.jacobian(), strict=True))
        curvature = jacobian.T @ jacobian + damping * np.eye(len(weights))
        moved = weights - np.linalg.solve(curvature, jacobian.T @ misses)
        objective.set_weights(moved)
        if objective.error() < error:
            return {"weights": moved, "damping": damping / 3}
        return {"damping": damping * 3}

    def update_convention(self):
        return "Δw = −(JᵀJ + λI)⁻¹ Jᵀe."

    def update_formula(self):
        return "Δ<i>w</i> = −(JᵀJ + λI)⁻¹ Jᵀe"

    def worked_update(self, arithmetic):
        step = arithmetic.step
        yield f"λ = {number(step.before['damping'][0])}"
        for k in arithmetic.listed_weights() if step.after else ():
            old, new = step.weights[k], step.updated[k]
            moved = f"{number(old)} + {factor(new - old)} = {result(new)}"
            yield f"{arithmetic.weight_name(k)} = {moved}"

    def instability_remedy(self, safe_rate=None):
        return Remedy("damp", Message("Raise the damping."), {"trainer.damping": 10 * self.damping})
