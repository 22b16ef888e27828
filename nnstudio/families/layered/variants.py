"""Other first weights or data for each student."""

from typing import cast

import numpy as np
from numpy.random import Generator

from nnstudio.core.arrays import Floats
from nnstudio.core.similar import similar_numbers
from nnstudio.core.work import Work
from nnstudio.families.layered.engine import LearningEngine
from nnstudio.families.layered.first_network import first_network
from nnstudio.families.layered.layer_objective import pass_cost
from nnstudio.families.layered.network import weight_count
from nnstudio.families.layered.problems import problem_type
from nnstudio.families.layered.questions import first_batch, hides_slip, update_obstacle
from nnstudio.families.layered.separate_test import (
    separate_test,
    with_separate_test,
    without_separate_test,
)
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.teaching.variants import Variants, affordable_trainings, check_trainable

_MOST_DRAWS = 24


def variable_parts(setup: LearningSetup) -> tuple[str, ...]:
    return ("patterns",) if setup.design.has_centres else ("weights", "patterns")


def check(setup: LearningSetup, plan: Variants) -> None:
    weights = weight_count(setup.sizes)
    check_trainable(plan, variable_parts(setup), weights, setup.data.size)


def variant(setup: LearningSetup, plan: Variants, seed: int, rng: Generator) -> LearningSetup:
    """If the rate allows it, one in which the usual slip of backpropagation shows."""
    for _ in range(_MOST_DRAWS):
        if not hides_slip(drawn := _drawn(setup, plan, seed, rng), seed):
            break
    return drawn


def _drawn(setup: LearningSetup, plan: Variants, seed: int, rng: Generator) -> LearningSetup:
    setup = setup.replace(pinned=())
    weights = first_network(setup, seed).flat
    if plan.varied == "weights":
        return setup.replace(
            start=similar_numbers(weights if weights.any() else weights + 0.5, rng)
        )
    if setup.start is None:  # a student is to type them
        weights = weights.round(2 - int(np.floor(np.log10(np.abs(weights).max() or 1) + 1)))
    own = without_separate_test(setup) if setup.preparation.test_rows else setup
    data = problem_type(own.data).variant(own.data, rng)
    start = None if setup.design.has_centres else weights  # centres follow the data
    varied = own.replace(data=data, start=start, source=None)
    return varied if own is setup else with_separate_test(varied, separate_test(setup))


def is_idle(setup: LearningSetup, seed: int) -> Work[bool]:
    """Whether the update that a student works out changes no weight."""
    if update_obstacle(setup) is not None:
        return False
    if not (steps := (yield from first_batch(setup, seed))):
        return setup.trainer.counts_mistakes  # a perceptron that makes no mistake takes no step
    return np.array_equal(steps[0].weights, cast(Floats, steps[-1].updated))


def ending(setup: LearningSetup, seed: int) -> Work[tuple[object, ...]]:
    """The diagnosis, unless training takes too long to try several draws."""
    if affordable_endings(setup) == 1:
        return ()
    return ((yield from LearningEngine(setup, seed).concluding())["diagnosis"],)


def affordable_endings(setup: LearningSetup) -> int:
    work = setup.stop.last_epoch * pass_cost(setup.sizes, setup.training_count)
    return affordable_trainings(work)
