"""One training run of an experiment, and what can be measured when it ends."""

import math
from collections.abc import Sequence
from typing import cast

import numpy as np

from nnstudio.core.dataset import Series
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Choice
from nnstudio.core.work import Work
from nnstudio.families.layered.analysis.scores import determination, mean_size
from nnstudio.families.layered.fitting import TrainingOutcome, training_setup
from nnstudio.families.layered.problems.base import root_mean_square
from nnstudio.families.layered.problems.encoding import EncodingResults
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.trainers.radial import Growing

MEASURE = Choice(
    Message("Measure"),
    Message("What is measured when a training run ends."),
    options={
        "success": Message("Share that reach the goal"),
        "epochs": Message("Epochs to the goal"),
        "neurons": Message("Neurons to the goal"),
        "error": Message("Final error E"),
        "accuracy": Message("Share of right answers"),
        "rmse": Message("RMSE"),
        "mae": Message("MAE"),
        "r2": Message("R²"),
        "forecast": Message("Forecast error"),
        "psnr": Message("PSNR, dB"),
    },
)
OF_THE_GOAL = ("success", "epochs", "neurons")  # these are of a run, and not of a part of the data
PARTS = {
    "training": Message("In training"),
    "validation": Message("In validation"),
    "test": Message("In the test"),
}


def usual_score(setup: LearningSetup) -> str:
    if setup.encodes and not setup.examples.binary:
        return "psnr"
    return "accuracy" if setup.examples.binary else "rmse"


def bounds(measure: str) -> tuple[float, float]:
    shares = {"success": (0, 1), "accuracy": (0, 1), "r2": (-math.inf, 1)}
    return shares.get(measure, (0, math.inf))


def measure_obstacle(setup: LearningSetup, measure: str) -> Message | None:
    if measure == "neurons":
        grows = isinstance(setup.trainer, Growing)
        return None if grows else Message("Only a growing radial network adds neurons.")
    if measure in OF_THE_GOAL and not setup.stop.goal:
        return Message("Success means reaching the goal. Set a goal, or measure the final error.")
    if measure == "accuracy" and not setup.examples.binary:
        return Message("Right answers are counted only where the targets are classes.")
    if measure in ("rmse", "mae", "r2") and setup.examples.binary:
        return Message("These targets are classes, so measure the share of right answers.")
    if measure == "psnr" and not setup.encodes:
        return Message("Only a reconstruction has a PSNR.")
    if measure == "forecast" and not isinstance(setup.data, Series):
        return Message("Only a series has a forecast error.")
    return None


def checked_measure(setup: LearningSetup, measure: str | None) -> str:
    measure = usual_score(setup) if measure is None else MEASURE.checked(measure)
    if obstacle := measure_obstacle(setup, measure):
        raise InputError(obstacle)
    return measure


def parts_in(setups: Sequence[LearningSetup]) -> list[str]:
    return [part for part in PARTS if any(getattr(each, f"{part}_count") for each in setups)]


def trial(setup: LearningSetup, seed: int, measure: str, parts: Sequence[str]) -> Work[list[float]]:
    """Train from weights that the seed draws. NaN stands where there is no result."""
    every = max(3, setup.stop.last_epoch)
    outcome = yield from training_setup(setup.replace(start=None), seed, every)
    fit = outcome.fit
    if measure == "neurons" and isinstance(setup.trainer, Growing):
        met = setup.trainer.meets_goal(fit.network, outcome.results.problem.training)
        return [fit.network.neurons if met else math.nan]
    if measure in OF_THE_GOAL:
        reached = not fit.overflowed and fit.errors[-1] < (setup.stop.goal or 0)
        return [float(reached) if measure == "success" else fit.epochs if reached else math.nan]
    if measure == "forecast":
        errors = [outcome.results.rmse("test" in parts, free) for free in (False, True)]
        return [math.nan if error is None else error for error in errors]
    with np.errstate(all="ignore"):
        return [score(setup, outcome, measure, part) for part in parts]


def score(setup: LearningSetup, outcome: TrainingOutcome, measure: str, part: str) -> float:
    fit, results = outcome.fit, outcome.results
    rows = getattr(results.problem, f"{part}_rows")
    rows = rows[rows >= results.lag]  # the first values of a series are not predicted
    if not len(rows):
        return math.nan
    if measure == "psnr":
        return cast(EncodingResults, results).psnr(rows)
    if measure == "accuracy":
        return results.accuracy_of(rows)
    if measure == "error":
        if fit.overflowed:
            return math.inf
        if part == "training" and setup.patience is None:
            return fit.errors[-1]
        # E is a sum, so each part's is scaled to the number of training patterns.
        error = setup.trainer.objective(fit.network, getattr(results.problem, part)).error()
        return error * (setup.training_count - results.lag) / len(rows)
    targets = results.targets[rows]
    misses = results.outputs[rows] - targets
    if measure == "r2":
        return float(np.mean(list(map(determination, misses.T, targets.T))))
    return root_mean_square(misses) if measure == "rmse" else mean_size(misses)
