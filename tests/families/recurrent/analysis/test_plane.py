import numpy as np
import pytest

import nnstudio as nn
from nnstudio.families.recurrent.analysis.contours import contour

HOPFIELD = nn.Network([[0, 1], [1, 0]], activation="arctan", gain=1.4)
FLOW = nn.ContinuousTime()


def test_hopfields_two_neurons_have_two_nodes_and_a_saddle():
    low, saddle, high = nn.equilibria(HOPFIELD, FLOW)
    assert [low.kind, saddle.kind, high.kind] == ["stable-node", "saddle", "stable-node"]
    assert high.state == pytest.approx([0.572873] * 2, abs=1e-6)
    assert saddle.eigenvalues == pytest.approx([0.4, -2.4])
    assert high.eigenvalues == pytest.approx([-0.45886, -1.54114], abs=1e-5)


@pytest.mark.parametrize(("gain", "kind"), [(0.9, "stable-node"), (1, "marginal")])
def test_below_the_pitchfork_there_is_one_point(gain, kind):
    assert [each.kind for each in nn.equilibria(HOPFIELD.replace(gain=gain), FLOW)] == [kind]


@pytest.mark.parametrize("gain", [2, 50, 1e4])
def test_two_switches_have_nine_equilibria_at_any_gain(gain):
    net = nn.Network([[1, 0.1], [0.05, 1]], [0.05, -0.1], "tanh", gain)
    kinds = sorted(each.kind for each in nn.equilibria(net, FLOW))
    assert kinds == ["saddle"] * 4 + ["stable-node"] * 4 + ["unstable-node"]


@pytest.mark.parametrize(
    ("dynamics", "multipliers"), [(nn.Synchronous(), [1.4, -1.4]), (nn.Sequential(), [1.96, 0])]
)
def test_multipliers_follow_the_schedule(dynamics, multipliers):
    origin = nn.equilibria(HOPFIELD, dynamics)[1]
    assert sorted(origin.eigenvalues.real) == pytest.approx(sorted(multipliers))


def test_a_neuron_that_never_updates_keeps_its_start():
    (point,) = nn.equilibria(HOPFIELD.replace(activation="tanh"), nn.Parallel([[0]]), [0, 0.5])
    assert point.state == pytest.approx([np.tanh(0.7), 0.5])
    assert point.stable


def test_the_basins_are_divided_by_the_saddles_separatrix():
    plane = nn.phase_plane(HOPFIELD, [0, 0], FLOW, resolution=20)
    rows, columns = np.indices((20, 20))
    assert plane.basins.tolist() == (rows + columns >= 19).astype(int).tolist()
    x, y = plane.points.T
    assert plane.arrows[:, 0] == pytest.approx(2 / np.pi * np.arctan(0.7 * np.pi * y) - x)
    x, y = plane.nullclines[1].reshape(-1, 2).T
    assert y == pytest.approx(2 / np.pi * np.arctan(0.7 * np.pi * x), abs=1e-3)
    for energy, curve in plane.contours.items():
        assert nn.simulate(HOPFIELD, curve[0, 0], FLOW, 0).energy[0] == pytest.approx(
            energy, abs=1e-3
        )
    assert min(plane.contours) > -0.053010


def test_synchronous_updating_adds_a_cycle_with_its_own_basin():
    plane = nn.phase_plane(HOPFIELD, [0, 0], nn.Synchronous(), resolution=10)
    assert [each.period for each in plane.destinations] == [None, None, 2]
    assert plane.basins[::9, ::9].tolist() == [[0, 2], [2, 1]]


def test_an_oscillator_has_one_basin_and_no_energy():
    net = nn.Network([[2, -1.5], [1.5, 2]], activation="tanh")
    plane = nn.phase_plane(net, [0, 0], FLOW, resolution=12)
    (cycle,) = plane.destinations
    assert cycle.period == pytest.approx(nn.settle(net, [1, 0], FLOW).period, rel=1e-4)
    assert [each.kind for each in plane.equilibria] == ["unstable-focus"]
    assert not plane.basins.any()
    assert not plane.contours


def test_a_slice_holds_the_other_neurons_at_their_start():
    net = nn.Network([[0, 2, 1], [2, 0, -1], [1, -1, 0]], activation="tanh")
    plane = nn.phase_plane(net, [0.1, 0.4, 0.3], nn.Sequential(), (2, 0), resolution=4)
    for row, column in np.ndindex(4, 4):
        state = plane.state_at(column / 2 - 0.75, row / 2 - 0.75)
        assert state.tolist() == [row / 2 - 0.75, 0.4, column / 2 - 0.75]
        reached = plane.destinations[plane.basins[row, column]].orbit[0]
        assert reached == pytest.approx(nn.settle(net, state, nn.Sequential()).state, abs=1e-6)


def test_a_contour_of_a_bowl_is_a_circle():
    x, y = np.linspace(-2, 2, 81), np.linspace(-1.5, 1.5, 50)
    segments = contour(x, y, x**2 + y[:, None] ** 2, 1)
    length = np.linalg.norm(segments[:, 0] - segments[:, 1], axis=1).sum()
    assert length == pytest.approx(2 * np.pi, rel=2e-3)


@pytest.mark.parametrize(
    ("net", "dynamics", "neurons", "cause"),
    [
        (HOPFIELD.replace(activation="sign"), nn.Synchronous(), (0, 1), "continuous activation"),
        (HOPFIELD, nn.Sequential("random"), (0, 1), "just one next state"),
        (HOPFIELD, FLOW, (1, 1), "two different neurons"),
        (HOPFIELD, FLOW, (0, 2), "indices are 0 to 1"),
        (nn.Network(np.eye(33), activation="tanh"), FLOW, (0, 1), "at most 32"),
    ],
)
def test_refusals(net, dynamics, neurons, cause):
    with pytest.raises(nn.InputError, match=cause):
        nn.phase_plane(net, 1, dynamics, neurons)


def test_a_huge_bias_leaves_the_plane_some_room():
    plane = nn.phase_plane(HOPFIELD.replace(bias=[1e50, 0]), 0, FLOW, resolution=4)
    assert plane.destination_at(1e50, 0).orbit[0] == pytest.approx([1e50, 1], rel=1e-6)


@pytest.mark.parametrize("dynamics", [nn.Synchronous(), nn.Sequential(), nn.ContinuousTime()])
@pytest.mark.parametrize("weight", [1, -1])
def test_the_ends_of_a_line_of_equilibria_are_marginal(dynamics, weight):
    net = nn.Network([[0, weight], [weight, 0]], activation="saturating")
    points = nn.equilibria(net, dynamics)
    assert max(abs(point.state[0]) for point in points) == pytest.approx(1)
    assert {point.kind for point in points} == {"marginal"}


@pytest.mark.parametrize(("weight", "kind"), [(2, "unstable-node"), (-2, "stable-node")])
def test_a_corner_of_f_is_judged_by_the_side_that_a_disturbance_reaches(weight, kind):
    """From x = 1 - e, one sweep gives 1 - 2e, or goes back to 1."""
    net = nn.Network([[weight]], [1 - weight], "saturating")
    assert nn.equilibria(net, nn.Synchronous())[-1].kind == kind
