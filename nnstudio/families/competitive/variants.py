"""Other first weights or data for each student."""

import numpy as np
from numpy.random import Generator

from nnstudio.core.arrays import Floats
from nnstudio.core.work import Work
from nnstudio.families.competitive.diagnosis import ending as run_ending
from nnstudio.families.competitive.engine import CompetitiveEngine
from nnstudio.families.competitive.problem import CompetitiveProblem
from nnstudio.families.competitive.prototypes import Prototypes
from nnstudio.families.competitive.questions import step_obstacle
from nnstudio.families.competitive.setup import CompetitiveSetup
from nnstudio.teaching.variants import Variants, affordable_trainings, check_trainable

_SHIFT = 0.2  # deviations, by which patterns and typed weights move


def variable_parts(setup: CompetitiveSetup) -> tuple[str, ...]:
    return ("weights",) if setup.data.tiling else ("weights", "patterns")


def check(setup: CompetitiveSetup, plan: Variants) -> None:
    weights = setup.neuron_count * setup.data.inputs.shape[1]
    check_trainable(plan, variable_parts(setup), weights, setup.data.size)


def variant(setup: CompetitiveSetup, plan: Variants, seed: int, rng: Generator) -> CompetitiveSetup:
    inputs, drawn = setup.data.inputs, plan.varied == "weights" and setup.start is None
    problem = CompetitiveProblem(setup, int(rng.integers(2**31)) if drawn else seed)
    weights = problem.scale.undone(problem.task.network.weights)
    units = np.vstack([inputs, weights]).std(axis=0)
    units = np.where(units > 0, units, 1.0)

    def shifted(rows: Floats) -> Floats:
        return _rounded(rows + _SHIFT * units * rng.normal(size=rows.shape), 3 * units)

    if plan.varied == "patterns":
        setup = setup.replace(data=setup.data.replace(inputs=shifted(inputs)), source=None)
    if setup.start is None:
        weights = _rounded(weights, units / 3)
    elif plan.varied == "weights":
        weights = shifted(weights)
    return setup.replace(start=Prototypes(weights, labels=setup.neuron_labels))


def _rounded(rows: Floats, sizes: Floats) -> Floats:
    """To the second digit of each column's size, so that a student can type them."""
    digits = 1 - np.floor(np.log10(sizes)).astype(int)
    return np.column_stack([part.round(n) for part, n in zip(rows.T, digits, strict=True)]) + 0.0


def is_idle(setup: CompetitiveSetup, seed: int) -> Work[bool]:
    """Whether the step that a student works out changes no weight."""
    if step_obstacle(setup) is not None:
        return False
    engine = CompetitiveEngine(setup, seed)
    first = engine.frame().weights
    yield
    engine.advance(1)
    return np.array_equal(first, engine.frame().weights)


def ending(setup: CompetitiveSetup, seed: int) -> Work[tuple[object, ...]]:
    """The run's fault, unless training takes too long to try several draws."""
    if affordable_endings(setup) == 1:
        return ()
    fault = (yield from run_ending(CompetitiveProblem(setup, seed))).fault()
    return (fault and fault[0],)


def affordable_endings(setup: CompetitiveSetup) -> int:
    sizes = setup.training_count, setup.neuron_count, setup.data.inputs.shape[1]
    return affordable_trainings(setup.epochs * setup.rule.epoch_cost(*sizes))
