"""The numbers behind the pictures of what a trainer does in a step."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Arrays, Floats
from nnstudio.core.work import Work
from nnstudio.families.layered.task import TrainingTask
from nnstudio.families.layered.trainers.line_search import trials_in

_BUDGET = 3e8  # multiplications
_POINTS = 60


@dataclass(frozen=True, eq=False)
class LastSearch:
    """The last epoch's trials, of the step's length α or of the damping μ."""

    start: float  # E before the step
    tried: Floats  # rows of the quantity and E, in their order
    taken: Floats  # the row that was kept, if any
    curve: Floats  # rows of α and E along the whole line, where that is affordable


def last_search(task: TrainingTask, state: Arrays) -> Work[LastSearch | None]:
    trials = trials_in(state)[:, :2]
    if len(trials) < 2:
        return None
    start, tried, curve = float(trials[0, 1]), trials[1:], np.empty((0, 2))
    if "direction" not in state:
        return LastSearch(start, tried, tried[tried[:, 1] < start], curve)
    length, direction = state["length"][0], state["direction"]
    if task.cost * _POINTS <= _BUDGET:
        probe, origin = task.objective(), state["weights"] - length * direction
        probe.decays = task.trainer.decays(task.network)
        curve = np.zeros((_POINTS, 2))
        curve[:, 0] = np.linspace(0, max(2 * length, 1.1 * tried[:, 0].max()), _POINTS)
        for point in curve:
            point[1] = probe.penalised_error(origin + point[0] * direction)
            yield
    return LastSearch(start, tried, tried[tried[:, 0] == length], curve)
