"""Small runs that between them call every kernel, the opening example's first.

`python -m nnstudio.runtime.warm_up` fills the kernel cache without a window.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

import nnstudio as nn
from nnstudio.content.examples import four_regimes
from nnstudio.content.learning_projects import READY
from nnstudio.families.layered.task import TrainingTask
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun
from nnstudio.families.recurrent.simulation.energy import energy_of, outputs_of
from nnstudio.jit import kernel_cache
from nnstudio.runtime.engines import engine_for

_SWAP, _START = [[0, 1], [1, 0]], [1, -1]


def _opening_example() -> None:
    """The window asks for the ticks meanwhile, so this begins with what they will need last."""
    setup = four_regimes().recurrent
    energy_of(setup.network, outputs_of(setup.network, setup.start[None]))
    walker = DiscreteRun(setup.network, setup.start, setup.dynamics)
    walker.advance(1)
    walker.last_tick()
    nn.settle(setup.network, setup.start, setup.dynamics)


def _dynamics(activation: str, dynamics: object) -> None:
    network = nn.Network(_SWAP, activation=activation, gain=2)
    run = nn.simulate(network, _START, dynamics, duration=2)
    energy_of(network, outputs_of(network, run.states))
    nn.settle(network, _START, dynamics)


def _training(key: str) -> None:
    project = READY[key].project()
    engine = engine_for(project)(project)
    for steps in (1, 1, 1, 2 * engine.pace):
        engine.advance(steps)
        while engine.judge():
            pass
        engine.frame()


def _learning_pictures() -> None:
    data = nn.Dataset([[0], [1]], [[1], [0]])
    descent = TrainingTask(nn.LayeredNetwork.random([1, 1]), data, nn.Backprop()).descent()
    descent.gradient()
    descent.scan(0, np.zeros(1), np.empty(1))
    nn.firing_frequencies([0.0], draws=1)


def _states() -> None:
    for dynamics in (nn.Synchronous(), nn.Sequential("random")):
        nn.state_space(nn.Network(_SWAP), dynamics)
    nn.visit_frequencies(nn.Network(_SWAP, activation="stochastic"), _START, nn.Sequential(), 1)


def _map(dynamics: object) -> None:
    network = nn.Network(_SWAP, activation="tanh")
    nn.equilibria(network, dynamics)
    nn.regime_map(network, _START, dynamics, nn.Gain([0.5, 2]), nn.Bias(0, [0, 0.1]))


def exercises() -> list[Callable[[], None]]:
    return [
        _opening_example,
        partial(_dynamics, "sign", nn.Synchronous()),
        partial(_training, "xor"),
        partial(_dynamics, "tanh", nn.ContinuousTime()),
        _learning_pictures,
        partial(_training, "sunspots"),
        _states,
        partial(_map, nn.Synchronous()),
        partial(_map, nn.ContinuousTime()),
    ]


def fill_cache(report: Callable[[float], None] = lambda share: None) -> None:
    steps = exercises()
    for done, step in enumerate(steps, 1):
        step()
        report(done / len(steps))
    kernel_cache.mark_full(True)


if __name__ == "__main__":
    fill_cache()
