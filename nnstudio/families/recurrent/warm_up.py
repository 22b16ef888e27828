"""Small runs that between them call every kernel of this family, the most wanted first."""

from functools import partial

import numpy as np

import nnstudio as nn
from nnstudio.content.examples import noisy_letter
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun
from nnstudio.families.recurrent.simulation.energy import energy_of, outputs_of

_SWAP, _START = [[0, 1], [1, 0]], [1, -1]


def _tour() -> None:
    """Its first two steps. Meanwhile the window runs the first in Python."""
    setup = noisy_letter().recurrent
    run = DiscreteRun(setup.network, setup.start, setup.dynamics)
    run.advance(1)
    run.record(np.array([1]))
    run.last_tick()
    nn.settle(setup.network, setup.start, setup.dynamics)
    _dynamics(nn.Synchronous())


def _dynamics(dynamics: object) -> None:
    network = nn.Network(_SWAP, activation="tanh", gain=2)
    run = nn.simulate(network, _START, dynamics, duration=2)
    energy_of(network, outputs_of(network, run.states))
    nn.settle(network, _START, dynamics)


def _states() -> None:
    for dynamics in (nn.Synchronous(), nn.Sequential("random")):
        nn.state_space(nn.Network(_SWAP), dynamics)
    nn.visit_frequencies(nn.Network(_SWAP, activation="stochastic"), _START, nn.Sequential(), 1)


def _map(dynamics: object) -> None:
    network = nn.Network(_SWAP, activation="tanh")
    nn.equilibria(network, dynamics)
    nn.regime_map(network, _START, dynamics, nn.Gain([0.5, 2]), nn.Bias(0, [0, 0.1]))


WARM_UPS = (
    _tour,
    partial(_dynamics, nn.ContinuousTime()),
    _states,
    partial(nn.store, [_START], "storkey"),
    partial(_map, nn.Synchronous()),
    partial(_map, nn.ContinuousTime()),
)
