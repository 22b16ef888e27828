"""Small runs that between them call every kernel of this family, the most wanted first."""

from functools import partial

import numpy as np

import nnstudio as nn
from nnstudio.content.learning_projects import READY
from nnstudio.families.layered.engine import LearningEngine


def _training(key: str) -> None:
    engine = LearningEngine(READY[key].setup(), 0)
    for steps in (1, 1, 1, 2 * engine.pace):
        engine.advance(steps)
        while engine.judge():
            pass
        engine.frame()


def _pictures() -> None:
    data = nn.Dataset([[0], [1]], [[1], [0]])
    objective = nn.Backprop(decay=1).objective(nn.LayeredNetwork.random([1, 1]), data)
    objective.gradient()
    objective.errors_along(0, np.zeros(1))
    nn.firing_frequencies([0.0], draws=1)


def _trainers() -> None:
    network, data = nn.LayeredNetwork.random([1, 1]), nn.Dataset([[0], [1]], [[1], [0]])
    for trainer in (nn.Adam(), nn.LevenbergMarquardt()):
        nn.train(network, data, trainer, epochs=1)
    state = nn.Adam().first_state(network) | {"weights": network.flat}
    nn.Adam().step(nn.Adam().objective(network, data), state)


def _in_time() -> None:
    network, series = nn.ElmanNetwork.random([1, 2, 1]), nn.Series([0, 1, 0, 1])
    for trainer in (nn.LevenbergMarquardt(), nn.Backprop()):
        nn.train(network, series, trainer, epochs=1)
    training = nn.Backprop().training(network, series, 0, None)
    training.pattern(1)
    training.objective.gradient()


WARM_UPS = (
    partial(_training, "xor"),
    _pictures,
    _trainers,
    partial(_training, "sunspots"),
    _in_time,
    partial(_training, "oja"),
)
