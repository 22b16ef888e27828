"""Small projects that several tests start from."""

import numpy as np

from nnstudio.content.examples import four_regimes, letters
from nnstudio.families.recurrent.dynamics import ContinuousTime, Sequential, Synchronous
from nnstudio.families.recurrent.fill import Fill
from nnstudio.families.recurrent.memory.edits import add_patterns, cue, with_noise
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.layout import Layout
from nnstudio.project.project import Project


def by_hand():
    return Project(layout=Layout(front=("matrix", "states", "energy"), speed=1))


def two_cycle():
    setup = RecurrentSetup(Network([[0, 1], [1, 0]]), np.array([1, -1]), Synchronous())
    return Project(setup, layout=Layout(front=("states",), speed=2))


def recall():
    patterns = letters("AEOSTX")
    setup = add_patterns(Project().recurrent, patterns, columns=10)
    setup = cue(setup, with_noise(patterns[0].pixels, 20, np.random.default_rng(1)))
    return Project(setup, layout=Layout(front=("patterns", "states", "energy"), speed=50))


def two_attractors():
    network = Network([[0, 1], [1, 0]], activation="arctan", gain=1.4)
    return Project(RecurrentSetup(network, np.array([0.9, -0.7]), ContinuousTime()))


def magnet():
    rng = np.random.default_rng(0)
    network = Network(Fill("lattice", 1024).weights(rng), activation="stochastic", gain=0.44)
    setup = RecurrentSetup(network, rng.choice([-1, 1], 1024), Sequential("shuffled"))
    return Project(setup, layout=Layout(front=("matrix", "states", "energy"), speed=20_000))


EXAMPLES = {
    make.__name__: make
    for make in (four_regimes, by_hand, two_cycle, recall, two_attractors, magnet)
}
