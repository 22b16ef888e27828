"""The search for a step along a direction that meets the strong Wolfe conditions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from nnstudio.core.arrays import Arrays, Floats, within_limit
from nnstudio.core.formulas import number
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.messages import Message, tr
from nnstudio.core.work import Work
from nnstudio.families.layered.objective import Objective
from nnstudio.families.layered.trainers.base import Trainer
from nnstudio.families.layered.trainers.gradient_rule import (
    GradientRule,
    change_of,
    precise,
    precise_factor,
)
from nnstudio.families.layered.training import HALTED_FLAG

_MOST_TRIALS = 30
_ENOUGH_FALL = 1e-4  # of what the slope at the start promises


class LinePoint(NamedTuple):
    length: float  # α
    error: float  # at w + α p
    slope: float  # dE/dα there


@dataclass(frozen=True, eq=False)
class Search:
    trials: list[LinePoint]  # in their order, from α = 0
    best: LinePoint
    weights: Floats  # at the best
    gradient: Floats


def line_search(
    objective: Objective,
    weights: Floats,
    start: tuple[float, Floats],
    direction: Floats,
    length: float,
    flatness: float,
) -> Work[Search]:
    """From the error and gradient at the `start`, and a first `length`.

    It ends where E has fallen enough and the slope is at most `flatness` times the first one.
    At a kink there is no such place, so the lowest trial then serves. That may be the start.
    """
    first = low = LinePoint(0.0, start[0], float(start[1] @ direction))
    trials, at_low, high = [first], (weights, start[1]), None
    while first.slope < 0 and len(trials) <= _MOST_TRIALS:
        moved = weights + length * direction
        error = objective.penalised_error(moved) if within_limit(moved) else math.inf
        yield
        gradient = objective.gradient()
        yield
        trial = LinePoint(length, error, float(gradient @ direction))
        trials.append(trial)
        if not error <= first.error + _ENOUGH_FALL * length * first.slope or error >= low.error:
            high = trial
        else:
            if trial.slope * (length - low.length) >= 0:  # it has passed a minimum
                high = low
            low, at_low = trial, (moved, gradient)
            if abs(trial.slope) <= -flatness * first.slope:
                break
        length = 3 * length if high is None else _between(low, high)
        if high and abs(high.length - low.length) <= 1e-9 * length:
            break
    return Search(trials, low, *at_low)


def _between(a: LinePoint, b: LinePoint) -> float:
    """The minimum of the cubic with both errors and slopes, kept well inside the interval."""
    width = np.float64(b.length - a.length)
    bend = a.slope + b.slope - 3 * (b.error - a.error) / width
    root = np.sign(width) * np.sqrt(bend * bend - a.slope * b.slope)
    share = 1 - (b.slope + root - bend) / (b.slope - a.slope + 2 * root)
    return float(a.length + width * (min(max(share, 0.1), 0.9) if np.isfinite(share) else 0.3))


def trial_table(trials: list[Any]) -> Floats:
    """Of one shape for the state, with NaN after the last trial."""
    table = np.full((_MOST_TRIALS + 2, 3), np.nan)
    if trials:
        table[: len(trials)] = trials
    return table


def trials_in(state: Arrays) -> Floats:
    table = state["trials"]
    return table[~np.isnan(table[:, 0])]


class LineSearchRule(GradientRule, frozen=True):
    """It chooses a `direction` p, and the line search finds the `length` α of the step."""

    adapts: ClassVar = Message("Step length α")
    halt: ClassVar = Message("The line search found no lower E, even straight downhill.")
    flatness: ClassVar[float]

    def first_state(self, network: Any) -> Arrays:
        return super().first_state(network) | {
            "direction": np.zeros(len(network.flat)),
            "length": np.zeros(1),
            "trials": trial_table([]),
            HALTED_FLAG: np.zeros(1),
        }

    def keeps_state_of(self, earlier: Trainer) -> bool:
        return earlier == self  # or else E is another function

    def searched(
        self,
        objective: Objective,
        state: Arrays,
        start: tuple[float, Floats],
        proposal: tuple[Floats, float] | None,
    ) -> Work[tuple[Arrays, Search, bool]]:
        """Search the proposed direction from its length or, failing that, straight downhill.

        It gives the new state, the search, and whether the proposal served.
        """
        weights, gradient = state["weights"], start[1]
        downhill = -gradient, 1 / max(float(np.linalg.norm(gradient)), 1e-150)
        for line in (proposal, downhill) if proposal else (downhill,):
            search = yield from line_search(objective, weights, start, *line, self.flatness)
            if search.best.length:
                break
        length = search.best.length
        changed = {
            "weights": search.weights,
            "gradient": gradient,
            "direction": line[0],
            "length": np.array([length]),
            "trials": trial_table(search.trials),
            HALTED_FLAG: np.array([float(not length)]),
        }
        return changed, search, line is proposal

    def adapted(self, state: Arrays) -> Floats:
        return state["length"]

    def given_for_update(self, after: Arrays) -> str:
        return tr("The line search finds α = {length}.", length=f"{after['length'][0]:.6g}")

    def worked_whole(self, before: Arrays, after: Arrays) -> Iterator[str]:
        tried = ";&nbsp; ".join(
            f"<i>E</i>({precise(length)})&nbsp;=&nbsp;{number(min(MAX_MAGNITUDE, error))}"
            for length, error, _ in trials_in(after)
        )
        yield f"{tr('The line search tries these lengths α:')} {tried}"
        yield f"α = <b>{precise(after['length'][0])}</b>"

    def worked_weight(self, before: Arrays, after: Arrays, index: int) -> Iterator[str]:
        product = (
            f"{precise_factor(after['length'][0])}·{precise_factor(after['direction'][index])}"
        )
        yield f"Δ<i>w</i> = {product} = {change_of(before, after, index)}"
