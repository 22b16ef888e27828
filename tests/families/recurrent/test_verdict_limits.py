"""A verdict says where its own claims end."""

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.core.work import finished
from nnstudio.families.recurrent.analysis.broken_symmetry import broken_symmetry
from nnstudio.families.recurrent.engine import RecurrentEngine

SMOOTH = {"activation": "tanh"}
UNLOCKED = {"symmetric": False, "no_self_links": False}


def concluded(network, start, dynamics, **more):
    setup = nn.RecurrentSetup(
        network=network, start=np.array(start), dynamics=dynamics, **UNLOCKED, **more
    )
    engine = RecurrentEngine(setup, 0)
    finished(engine.concluding())
    return engine


@pytest.mark.parametrize("weights", [[[0.4, 1.5], [1.5, 0.4]], [[0.7, 1.3], [1.3, 0.7]]])
def test_a_symmetry_that_rounding_breaks_is_named(weights):
    engine = concluded(nn.Network(weights, **SMOOTH), [0.4, -0.4], nn.Synchronous())
    broken = abs(engine.frame().limit.state.sum()) > 0.1  # it depends on the processor
    assert ("Rounding has broken" in str(engine.verdict().advice)) == broken


def test_only_symmetries_of_the_network_count():
    network, end = nn.Network([[0.4, 1.5], [1.5, 0.4]], **SMOOTH), np.array([0.9, 0.9])
    opposite = np.array([0.4, -0.4])
    assert broken_symmetry(network, opposite, end) == (0, 1)
    assert broken_symmetry(network, opposite, opposite) is None
    assert broken_symmetry(network, np.array([0.4, -0.41]), end) is None
    assert broken_symmetry(network.replace(bias=[0.1, 0.1]), opposite, end) is None
    assert broken_symmetry(network.replace(activation="logistic"), opposite, end) is None
    assert broken_symmetry(nn.Network([[0.5, 1.5], [1.5, 0.4]], **SMOOTH), opposite, end) is None


def test_no_law_is_promised_during_annealing():
    network = nn.Network([[0, 1], [1, 0]], activation="stochastic")
    for sweeps in (0, 50):
        engine = concluded(
            network, [1.0, 1], nn.Sequential(), annealing=nn.Annealing(sweeps=sweeps)
        )
        assert ("only after it" in str(engine.verdict().advice)) == bool(sweeps)


def test_neurons_of_a_decaying_rotation_are_not_marked_as_cycling():
    network = nn.Network([[0.28, 0.96], [-0.96, 0.28]], **SMOOTH)
    assert not len(concluded(network, [0.5, 0.1], nn.Synchronous()).frame().cycling)
