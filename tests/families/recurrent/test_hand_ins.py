"""Filmstrips, sampled attractors, cues, and the branches of a bifurcation."""

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import binomtest

import nnstudio as nn
from nnstudio.core.work import finished
from nnstudio.families.recurrent.analysis.filmstrip import filming
from nnstudio.families.recurrent.analysis.trails import trail

FOUR = nn.Network([[0, 1, -1, -4], [1, 0, -2, 1], [-1, -2, 0, 3], [-4, 1, 3, 0]])
PAIR = nn.Network([[0, 1], [1, 0]], activation="tanh", gain=2)


def test_sampled_shares_agree_with_the_known_basins():
    sample = nn.sample_attractors(FOUR, nn.Synchronous(), starts=1500)
    assert [each.period for each in sample.attractors] == [0, 0, 2, 2, 2]
    shares = [each.share for each in sample.attractors]
    assert shares == pytest.approx(np.array([5, 5, 2, 2, 2]) / 16, abs=0.035)
    first = sample.attractors[0]
    assert first.interval == pytest.approx(
        binomtest(first.count, 1500).proportion_ci(method="wilson"), abs=1e-4
    )
    assert sample.undecided == 0


def test_a_filmstrip_has_each_sweep_or_each_change():
    network, cue = nn.Network([[0, 1], [1, 0]]), np.array([1.0, -1])
    together, in_turn = finished(filming(network, cue, nn.Sequential(), 0))
    assert together.states.tolist() == [[1, -1], [-1, 1], [1, -1]]
    assert (in_turn.states.tolist(), in_turn.ticks) == ([[1, -1], [-1, -1]], [0, 2])
    assert finished(filming(network, cue, nn.Sequential(), 0, True))[1].ticks == [0, 1]


@pytest.mark.parametrize("activation", ["sign", "step"])
def test_a_cue_may_be_written_either_way(activation):
    network = FOUR.replace(activation=activation)
    runs = (nn.simulate(network, cue, nn.Sequential(), 3) for cue in ([1, 0, 0, 1], [1, -1, -1, 1]))
    assert np.array_equal(*(run.states for run in runs))
    with pytest.raises(nn.InputError, match="cannot start at"):
        nn.settle(network, [1, 0, -1, 1], nn.Sequential())


@pytest.mark.parametrize("dynamics", [nn.ContinuousTime(), nn.Sequential()])
def test_a_pitchfork_has_both_prongs_and_its_unstable_middle(dynamics):
    diagram = nn.bifurcation(PAIR, [0.5, 0.4], dynamics, nn.Gain([0.5, 2]))
    prong = brentq(lambda x: np.tanh(2 * x) - x, 0.1, 1)
    ends = np.append(diagram.others[:, 1, 0], diagram.points[1, 0])
    assert np.unique(ends.round(4)) == pytest.approx([-prong, prong], abs=1e-4)
    assert diagram.unstable.tolist() == [[2, 0]]


def test_unstable_branches_have_no_gaps_at_high_gain():
    switches = nn.Network(np.kron(np.eye(3), PAIR.weights), activation="tanh")
    gains = nn.Gain(np.linspace(2, 60, 30))
    diagram = nn.bifurcation(switches, np.full(6, 0.5), nn.Sequential(), gains, other_starts=0)
    assert np.unique(diagram.unstable[:, 0], return_counts=True)[1].tolist() == [3**3 - 2**3] * 30


def test_a_trail_reaches_a_slowly_approached_rest():
    network = PAIR.replace(gain=1.02)
    path = finished(trail(network, np.array([0.01, 0.0]), nn.ContinuousTime()))
    rest = brentq(lambda x: np.tanh(1.02 * x) - x, 0.1, 1)
    assert path[0].tolist() == [0.01, 0] and path[-1] == pytest.approx([rest, rest], abs=1e-3)
