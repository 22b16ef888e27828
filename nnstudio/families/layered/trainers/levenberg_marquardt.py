"""Levenberg-Marquardt: Gauss-Newton steps, damped by μ until they lower E."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from nnstudio.core.arrays import Arrays, Floats, within_limit
from nnstudio.core.dataset import Dataset
from nnstudio.core.formulas import number, result
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.work import Work
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.objective import Objective
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers.gradient_rule import SLOPE, GradientRule, change_of
from nnstudio.families.layered.trainers.line_search import trial_table, trials_in
from nnstudio.families.layered.trainers.normal_equations import adding_products, solving
from nnstudio.families.layered.trainers.settings import DECAY, LOSS
from nnstudio.families.layered.training import HALTED_FLAG

_FIRST, _LEAST, _MOST = -3, -20, 10  # μ, as powers of ten


class LevenbergMarquardt(GradientRule, frozen=True, tag="levenberg-marquardt"):
    label: ClassVar = Message("Levenberg-Marquardt")
    adapts: ClassVar = Message("Damping μ")
    halt: ClassVar = Message("No step lowered E, even with μ at 10¹⁰.")
    most_weights: ClassVar = 2000
    losses: ClassVar = ("squared",)

    loss: Annotated[str, replace(LOSS, rare=True)] = "squared"
    decay: Annotated[float, DECAY] = 0.0

    @classmethod
    def suited(cls, data: Dataset) -> tuple[Layers, Self, Stop]:
        design, trainer, stop = super().suited(data)
        if trainer.loss != "squared":
            design, stop = design.replace(output="logistic"), stop.replace(goal=Stop().goal)
        return design, cls(), stop

    def check(self, layers: int, output: str, targets: Floats) -> None:
        if output == "softmax":
            raise InputError(
                "Levenberg-Marquardt needs the squared loss, which a softmax output does not "
                "take. Choose a logistic output, or train with BFGS."
            )
        if self.loss != "squared":
            raise InputError(
                "Levenberg-Marquardt needs the squared loss. For cross-entropy, train with BFGS."
            )
        super().check(layers, output, targets)

    def first_state(self, network: Any) -> Arrays:
        return super().first_state(network) | {
            "power": np.array([float(_FIRST)]),
            "trials": trial_table([]),
            HALTED_FLAG: np.zeros(1),
        }

    def step(self, objective: Objective, state: Arrays) -> Work[Arrays]:
        weights, decays = state["weights"], objective.decays
        error = objective.penalised_error(weights)
        yield
        curvature, gradient = np.zeros((len(weights),) * 2), decays * weights
        for misses, jacobian in objective.jacobian():
            gradient += misses @ jacobian
            yield from adding_products(curvature, jacobian)
        diagonal = curvature.diagonal() + decays
        trials, first = [(0.0, error, 0.0)], int(max(_LEAST, min(_MOST, state["power"][0])))
        for power in range(first, _MOST + 1):
            curvature.ravel()[:: len(weights) + 1] = diagonal + 10.0**power
            moved = weights - (yield from solving(curvature, gradient))
            yield
            new_error = objective.penalised_error(moved) if within_limit(moved) else np.inf
            trials.append((10.0**power, new_error, 0.0))
            if lower := new_error < error:
                break
        return {
            "weights": moved if lower else weights,
            "gradient": gradient,
            "power": np.array([max(power - 1.0, _LEAST) if lower else power + 1.0]),
            "trials": trial_table(trials),
            HALTED_FLAG: np.array([float(not lower)]),
        }

    def adapted(self, state: Arrays) -> Floats:
        return 10.0 ** state["power"]

    def update_convention(self) -> str:
        return tr(
            "With the errors e = y − d and their Jacobian J, G = {gradient} and Δw = −({matrix})⁻¹ "
            "G. At first μ = 0.001. A step that lowers E is kept, and μ is divided by 10. "
            "Otherwise μ is multiplied by 10, and the step is tried again.",
            gradient="Jᵀe + λw" if self.decay else "Jᵀe",
            matrix="JᵀJ + λI + μI" if self.decay else "JᵀJ + μI",
        )

    def update_formula(self) -> str:
        j = "<i>J</i>"
        gradient = f"{j}ᵀ(<i>y</i> − <i>d</i>)" + " + λ <i>w</i>" * bool(self.decay)
        matrix = f"{j}ᵀ{j} + {'λ <i>I</i> + ' * bool(self.decay)}μ <i>I</i>"
        return f"{SLOPE} = {gradient},&nbsp; Δ<i>w</i> = −({matrix})⁻¹ {SLOPE}"

    def worked_whole(self, before: Arrays, after: Arrays) -> Iterator[str]:
        (_, error, _), *trials = trials_in(after)
        yield self.update_formula()
        for damping, new_error, _ in trials:
            facts = {"old": number(error), "new": number(min(MAX_MAGNITUDE, new_error))}
            if new_error < error:
                words = tr("E falls from {old} to {new}, so the step is kept.", **facts)
                words += f" μ&nbsp;→&nbsp;{result(self.adapted(after)[0])}"
            elif new_error <= MAX_MAGNITUDE:
                words = tr("E would go from {old} to {new}, so the step is taken back.", **facts)
            else:
                words = tr("The equations have no usable solution.")
            yield f"μ = {number(damping)}: {words}"

    def worked_weight(self, before: Arrays, after: Arrays, index: int) -> Iterator[str]:
        yield f"Δ<i>w</i> = {change_of(before, after, index)}"
