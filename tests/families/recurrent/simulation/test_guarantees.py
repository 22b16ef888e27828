import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nnstudio as nn

GRADED = ["tanh", "logistic", "arctan", "saturating"]
SHOWCASE = [[0, 4, -3, 3], [4, 0, 2, -2], [-3, 2, 0, 3], [3, -2, 3, 0]]


@st.composite
def symmetric_runs(draw, activations=("sign", "step", "levels", *GRADED), diagonal=np.abs):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    size = draw(st.integers(2, 8))
    # Whole weights make ties; the gain stays clear of their bifurcations.
    weights = np.triu(rng.integers(-3, 4, (size, size)), 1).astype(float)
    weights += weights.T + np.diag(diagonal(rng.integers(-2, 3, size)))
    activation = draw(st.sampled_from(activations))
    gain = 0.25 if activation == "levels" else rng.uniform(0.2, 2)
    tie = draw(st.sampled_from(["keep", "up", "down"]))
    bias, tau = rng.integers(-1, 2, size), rng.uniform(0.5, 2, size)
    net = nn.Network(weights, bias, activation, gain, tie, tau, levels=draw(st.integers(2, 5)))
    return net, net.nearest_state(rng.uniform(-1, 1, size))


def never_rises(values):
    return (np.diff(values) <= 1e-9).all()


@given(symmetric_runs(), st.sampled_from(["cyclic", "shuffled", "random", "by-output", "greedy"]))
def test_sequential_runs_descend_and_end_stationary(run, order):
    net, start = run
    dynamics = nn.Sequential(order)
    assert nn.guarantee(net, dynamics).descends == "energy"
    assert never_rises(nn.simulate(net, start, dynamics, 20, every=1 / net.size).energy)
    assert nn.settle(net, start, dynamics).regime == "stationary"


@given(symmetric_runs(diagonal=np.positive))
def test_synchronous_runs_have_period_one_or_two(run):
    net, start = run
    assert nn.guarantee(net, nn.Synchronous()).outcome in ("period-2", "stationary")
    assert never_rises(nn.simulate(net, start, nn.Synchronous(), 30).pair_energy[1:])
    assert nn.settle(net, start, nn.Synchronous()).period in (1, 2)


@given(symmetric_runs())
def test_blocks_with_no_link_inside_descend(run):
    net, start = run
    parity = np.arange(net.size) % 2
    keep = (parity[:, None] != parity) | np.eye(net.size, dtype=bool)
    net = net.replace(weights=net.weights * keep)
    dynamics = nn.Parallel([np.flatnonzero(parity == side) for side in (0, 1)])
    assert nn.guarantee(net, dynamics).outcome == "stationary"
    assert never_rises(nn.simulate(net, start, dynamics, 20, every=0.5).energy)
    assert nn.settle(net, start, dynamics).regime == "stationary"


@given(symmetric_runs(GRADED, diagonal=np.positive))
def test_continuous_time_descends_and_ends_stationary(run):
    net, start = run
    dynamics = nn.ContinuousTime(1e-11)
    assert nn.guarantee(net, dynamics).outcome == "stationary"
    assert never_rises(nn.simulate(net, start, dynamics, 10, every=0.1).energy)
    assert nn.settle(net, start, nn.ContinuousTime()).regime == "stationary"


def test_the_energy_itself_can_rise_under_synchronous_dynamics():
    net = nn.Network(-np.ones((3, 3)) + np.eye(3), activation="tanh", gain=2)
    assert not never_rises(nn.simulate(net, [0.1, 0.1, 0.1], nn.Synchronous(), 5).energy)


@pytest.mark.parametrize(
    ("net", "dynamics", "broken"),
    [
        (nn.Network(SHOWCASE), nn.Parallel([[0, 1], [2, 3]]), "neurons 1 and 2 are linked"),
        (nn.Network(SHOWCASE), nn.Parallel(share=0.5), "linked and update together"),
        (nn.Network([[0, 1], [2, 0]]), nn.Sequential(), "neurons 1 and 2 are not symmetric"),
        (nn.Network([[0, 1], [1, -1]]), nn.Sequential(), "neuron 2 has a negative self-link"),
        (nn.Network(SHOWCASE, activation="sin"), nn.Synchronous(), "not monotone"),
        (nn.Network(SHOWCASE, activation="stochastic"), nn.Sequential("by-output"), "depends"),
        (nn.Network(SHOWCASE, activation="stochastic"), nn.Sequential([0, 1, 3]), "3 never"),
    ],
)
def test_the_broken_assumption_is_named(net, dynamics, broken):
    guarantee = nn.guarantee(net, dynamics)
    assert (guarantee.outcome, guarantee.descends) == (None, None)
    assert broken in str(guarantee.message)


@pytest.mark.parametrize(
    ("activation", "dynamics", "outcome"),
    [
        ("stochastic", nn.Sequential("random"), "gibbs"),
        ("stochastic", nn.Synchronous(), "peretto"),
        ("sign", nn.Parallel([[0, 1, 2, 3]]), "period-2"),
        ("sign", nn.Parallel(share=1), "period-2"),
        ("sign", nn.Parallel(share=0.1), "stationary"),
    ],
)
def test_a_schedule_is_judged_by_what_it_does(activation, dynamics, outcome):
    assert nn.guarantee(nn.Network(SHOWCASE, activation=activation), dynamics).outcome == outcome


def test_a_law_that_is_not_guaranteed_is_not_said_to_fail():
    net = nn.Network([[1, 1], [1, 0]], activation="stochastic")
    assert "Peretto distribution is guaranteed: neuron 1" in str(
        nn.guarantee(net, nn.Sequential()).message
    )
