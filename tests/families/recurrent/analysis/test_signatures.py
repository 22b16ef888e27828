import numpy as np
import pytest

import nnstudio as nn

WEIGHTS = [[0, 4, -3, 3], [4, 0, 2, -2], [-3, 2, 0, 3], [3, -2, 3, 0]]
START, BLOCKS = [0.5, -0.3, 0.1, 0.2], nn.Parallel([[0, 1], [2, 3]])


def showcase(gain):
    return nn.Network(WEIGHTS, activation="tanh", gain=gain), START, BLOCKS


def test_the_spectrum_has_lines_for_a_cycle_and_a_band_for_chaos():
    resting, periodic, chaotic = (nn.power_spectrum(*showcase(gain)) for gain in (0.3, 0.9, 1.2))
    assert resting.peak is None
    assert periodic.peak * 6 == pytest.approx(round(periodic.peak * 6), abs=0.01)
    assert np.median(periodic.power) < 1e-15 < 1e-5 < np.median(chaotic.power)
    variance = nn.settle(*showcase(0.9)).orbit[:, 0].var()
    assert periodic.power.sum() == pytest.approx(variance, rel=1e-3)


def test_an_oscillators_peak_is_its_frequency():
    run = nn.Network([[2, -1.5], [1.5, 2]], activation="tanh"), [1, 0], nn.ContinuousTime()
    assert nn.power_spectrum(*run).peak == pytest.approx(1 / nn.settle(*run).period, abs=2e-3)


@pytest.mark.parametrize("gain", [0.8, 1.5])
def test_twins_at_a_fixed_point_part_at_its_exponent(gain):
    pair = nn.Network([[0, 1], [1, 0]], activation="tanh", gain=gain)
    twins = nn.twin_runs(pair, [0, 0], nn.Synchronous())
    assert twins.distance[0] == pytest.approx(1e-9)
    assert twins.rate == pytest.approx(np.log(gain), abs=1e-4)


def test_twins_merge_keep_their_distance_or_part_as_the_regime_says():
    resting, quasi, chaotic = (nn.twin_runs(*showcase(g)).distance[100:] for g in (0.3, 0.5, 1.2))
    assert resting.max() < 1e-14 < 1e-11 < quasi.min() < quasi.max() < 1e-7 < 1 < chaotic.max()


def test_discrete_twins_differ_by_one_state():
    twins = nn.twin_runs(nn.Network(WEIGHTS), [1, 1, -1, 1], nn.Sequential("random"), neuron=2)
    assert twins.second[0].tolist() == [1, 1, 1, 1]
    assert twins.rate is None


def test_three_dynamics_from_one_start():
    net, start = nn.Network([[0, -1, -3], [-1, 0, 2], [-3, 2, 0]]), [1, 1, 1]
    synchronous, parallel, sequential = nn.compare_dynamics(net, start)
    assert (synchronous.limit.period, synchronous.limit.cycling.tolist()) == (2, [0, 1, 2])
    assert parallel.dynamics == nn.Parallel([[0, 1], [2]])
    assert (sequential.limit.regime, sequential.guarantee.descends) == ("stationary", "energy")
    ticks = nn.simulate(net, start, nn.Sequential(), 12, 1 / 3)
    assert sequential.energy.tolist() == ticks.energy.tolist()
    asymmetric = nn.compare_dynamics(nn.Network([[0, 1], [-1, 0]]), [1, 1])
    assert [each.energy for each in asymmetric] == [None] * 3
