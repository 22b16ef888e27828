"""What the trainers beyond plain descent share: they add up the gradient g, then act on it."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from nnstudio.core.arrays import Arrays
from nnstudio.core.formulas import factor, number, remark, result
from nnstudio.core.messages import Message, tr
from nnstudio.core.noise import denoised
from nnstudio.core.symbols import printed
from nnstudio.families.layered.arithmetic import GAP, Arithmetic
from nnstudio.families.layered.network import weight_place
from nnstudio.families.layered.remedy import Remedy
from nnstudio.families.layered.trainers.gradient_trainer import GradientTrainer

SLOPE = "<i>G</i>"  # dE/dw. The small g is the gain


class GradientRule(GradientTrainer, frozen=True):
    """Its state holds the `gradient` that the last update was made from."""

    adds_changes: ClassVar = False

    def first_state(self, network: Any) -> Arrays:
        return {"gradient": np.zeros(len(network.flat))}

    def conventions(self, network: Any) -> list[str]:
        *lines, update = super().conventions(network)
        lines.append(tr("G = dE/dw is the sum of δ x over the patterns of the batch."))
        if self.decay:
            lines.append(
                tr(
                    "With the decay λ, each of the N training patterns adds λ w / N to the G of a "
                    "weight, but not of a bias."
                )
            )
        return [*lines, update]

    def instability_remedy(self, safe_rate: float | None = None) -> Remedy:
        """With no rate to be too large, it overflows only if its start all but does."""
        words = Message("Turn on “Scale the data”, and leave “Initial range” empty.")
        changes = {"preparation.scaled": True, "design.spread": None, "start": None}
        return Remedy("smaller-numbers", words, changes)

    def worked_update(self, arithmetic: Arithmetic) -> Iterator[str]:
        step = arithmetic.step
        if step.after is None:
            yield remark(tr("This pattern's part of the gradient G = dE/dw:"))
            for index in arithmetic.listed_weights():
                yield f"{arithmetic.weight_name(index)}: {_pattern_part(arithmetic, index)}"
            return
        gradient = step.after["gradient"]
        after = step.after | {"gradient": denoised(gradient, 1e-3 * np.abs(gradient).max())}
        yield from self.worked_whole(step.before, after)
        for index in arithmetic.listed_weights():
            slope = precise(after["gradient"][index])
            if step.batch == 1 and not self.decay:
                slope = _pattern_part(arithmetic, index)
            old, new = step.weights[index], after["weights"][index]
            parts = (
                f"{SLOPE} = {slope}",
                *self.worked_weight(step.before, after, index),
                f"{number(old)} → {result(new)}",
            )
            yield f"{arithmetic.weight_name(index)}: {GAP.join(map(_unbroken, parts))}"

    def worked_whole(self, before: Arrays, after: Arrays) -> Iterator[str]:
        """The lines of an update that all the weights share."""
        return iter(())

    def worked_weight(self, before: Arrays, after: Arrays, index: int) -> Iterator[str]:
        """From one weight's G to its Δw."""
        raise NotImplementedError


def precise(value: float) -> str:
    """A small number that is multiplied by a large one needs more than four decimals."""
    return printed(value, 4) if abs(value) < 0.1 else number(value)


def precise_factor(value: float) -> str:
    text = precise(value)
    return f"({text})" if value < 0 or "/" in text or "×" in text else text


def change_of(before: Arrays, after: Arrays, index: int) -> str:
    return f"<b>{precise(after['weights'][index] - before['weights'][index])}</b>"


def _unbroken(part: str) -> str:
    """On one line, unless it is a sum too long for one."""
    return part if len(part) > 90 else part.replace(" ", "&nbsp;").replace("−(", "−&#8288;(")


def _pattern_part(arithmetic: Arithmetic, index: int) -> str:
    layer, j, i = weight_place(arithmetic.sizes, index)
    delta, x = arithmetic.step.deltas[layer][j], arithmetic.carried(layer, i)
    part = arithmetic.step.gradient[index]
    if summed := arithmetic.over_time(index):
        return f"{summed} = {result(part)}"
    if not np.isclose(delta * x, part, 1e-6, 0):  # earlier steps of a series add to it
        return result(part)
    return f"{factor(delta)}·{factor(x)} = {result(part)}"
