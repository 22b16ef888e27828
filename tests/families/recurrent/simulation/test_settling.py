import json
from pathlib import Path

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.core.work import finished
from nnstudio.families.recurrent.engine import RecurrentEngine
from nnstudio.families.recurrent.setup import RecurrentSetup

# Tolerances on exponents are five standard deviations; a null exponent is any value below -10.
CASES = json.loads(Path(__file__).with_name("known_limits.json").read_text())
PAIR = [[0, 1], [1, 0]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_known_limit_states(case):
    net = nn.Network(case["W"], case["b"], case["activation"], case["gain"], tau=case.get("tau", 1))
    continuous = case["schedule"] == "continuous"
    dynamics = nn.ContinuousTime() if continuous else nn.Parallel(case["schedule"])
    limit, want = nn.settle(net, case["start"], dynamics), case["expected"]

    assert limit.regime == want["regime"]
    assert limit.period == pytest.approx(want["period"], abs=want.get("period_tol", 0))
    if want["lyapunov"] is None:
        assert limit.lyapunov is None
    else:
        exponents = zip(limit.lyapunov, want["lyapunov"], want["lyapunov_tol"], strict=True)
        for got, exponent, tolerance in exponents:
            assert got < -10 if exponent is None else abs(got - exponent) <= tolerance
    if "fixed_points" in want:
        assert np.abs(np.array(want["fixed_points"]) - limit.state).max(axis=1).min() < 1e-6
    if "transient" in want:
        assert limit.transient == want["transient"]
    if "cycle" in want:
        assert sorted(limit.orbit.tolist()) == sorted(want["cycle"])


@pytest.mark.parametrize("seed", range(30))
def test_discrete_limits_agree_with_remembering_every_state(seed):
    rng = np.random.default_rng(seed)
    net = nn.Network(rng.integers(-3, 4, (7, 7)), tie=rng.choice(["keep", "up", "down"]))
    dynamics = nn.Parallel([rng.choice(7, 3).tolist() for _ in range(4)])
    start = rng.choice([-1, 1], 7)
    ticks = nn.simulate(net, start, dynamics, duration=300, every=0.25).states
    sweeps = [tuple(state) for state in ticks[::4]]
    again = next(t for t, state in enumerate(sweeps) if state in sweeps[:t])
    transient = sweeps.index(sweeps[again])
    cycling = np.flatnonzero(np.ptp(ticks[4 * transient :], axis=0))

    limit = nn.settle(net, start, dynamics)
    assert (limit.transient, limit.period) == (transient, again - transient)
    assert limit.cycling.tolist() == cycling.tolist()
    assert limit.regime == ("periodic" if len(cycling) else "stationary")


def test_a_flip_and_a_flip_back_within_a_sweep_is_period_one():
    limit = nn.settle(nn.Network([[-1]]), [1], nn.Parallel([[0], [0]]))
    assert (limit.regime, limit.period) == ("periodic", 1)


@pytest.mark.parametrize("gain", [0.9999, 1.0, 1.00001])
@pytest.mark.parametrize("dynamics", [nn.Synchronous(), nn.Sequential(), nn.ContinuousTime()])
def test_a_slow_approach_is_never_called_quasi_periodic(gain, dynamics):
    limit = nn.settle(nn.Network(PAIR, activation="tanh", gain=gain), [0.5, -0.3], dynamics)
    assert limit.regime in ("stationary", "periodic", "undecided")


@pytest.mark.parametrize("dynamics", [nn.Sequential(), nn.ContinuousTime()])
def test_an_unstable_point_holds_only_a_run_that_is_exactly_on_it(dynamics):
    net = nn.Network(PAIR, activation="tanh", gain=2)
    balanced = nn.settle(net, [0, 0], dynamics)
    assert balanced.regime == "stationary"
    assert balanced.lyapunov[0] > 0
    assert nn.settle(net, [1e-14, 1e-14], dynamics).state == pytest.approx([0.957504] * 2, abs=1e-6)


@pytest.mark.parametrize("activation", ["sign", "tanh"])
@pytest.mark.parametrize("dynamics", [nn.Sequential("random"), nn.Parallel(share=0.5)])
def test_a_random_schedule_is_stationary_or_undecided(activation, dynamics):
    settles = nn.Network(PAIR, activation=activation, gain=3)
    chases = settles.replace(weights=[[0, 1], [-1, 0]])
    assert nn.settle(settles, [1, -1], dynamics).regime == "stationary"
    assert nn.settle(chases, [1, -1], dynamics).regime == "undecided"


def test_stochastic_neurons_fluctuate():
    limit = nn.settle(nn.Network(PAIR, activation="stochastic"), [1, 1], nn.Sequential())
    assert (limit.regime, limit.period, limit.lyapunov) == ("fluctuating", None, None)


def test_above_32_neurons_the_largest_exponent_comes_alone():
    weights = np.random.default_rng(1).normal(size=(40, 40)) / 20
    weights += weights.T
    net = nn.Network(weights, activation="tanh")
    limit = nn.settle(net, np.full(40, 0.1), nn.Synchronous())
    expected = np.log(np.abs(np.linalg.eigvalsh(weights)).max())
    assert limit.lyapunov == pytest.approx([expected], abs=0.002)


def test_two_unrelated_oscillators_are_quasi_periodic_in_continuous_time():
    weights = np.kron(np.eye(2), [[2, -1.5], [1.5, 2]])
    net = nn.Network(weights, activation="tanh", tau=[1, 1, 0.618034, 0.618034])
    assert nn.settle(net, [0.1, 0.2, 0.3, 0.1], nn.ContinuousTime()).regime == "quasi-periodic"


def test_a_slow_spiral_comes_to_rest():
    net = nn.Network([[0.98, -3], [3, 0.98]], activation="tanh")
    limit = nn.settle(net, [0.5, 0], nn.ContinuousTime())
    assert limit.regime == "stationary"
    assert limit.lyapunov == pytest.approx([-0.02, -0.02], abs=1e-3)


def test_saturated_linear_neurons_have_exponent_minus_infinity():
    net = nn.Network(PAIR, activation="saturating", gain=3)
    assert nn.settle(net, [1, 1], nn.Synchronous()).lyapunov.tolist() == [-np.inf, -np.inf]


def test_a_stiff_network_at_rest_has_its_jacobians_exponents():
    limit = nn.settle(nn.Network([[-1]], activation="tanh", gain=1e4), [1], nn.ContinuousTime())
    assert (limit.regime, *limit.lyapunov) == ("stationary", pytest.approx(-10_001))


def test_violent_stretching_gives_no_nan():
    net = nn.Network(np.random.default_rng(0).normal(size=(60, 60)), activation="sin", gain=1e6)
    limit = nn.settle(net, np.full(60, 0.3), nn.Sequential())
    assert limit.regime == "chaotic"
    assert np.isfinite(limit.lyapunov).all()


def test_chaos_that_rounding_closes_into_a_cycle_is_still_chaos():
    net = nn.Network(CASES[0]["W"], [2, 0, 0, 0], "tanh", gain=3)
    start, blocks = CASES[0]["start"], nn.Parallel(CASES[0]["schedule"])
    limit = nn.settle(net, start, blocks)
    assert (limit.regime, limit.period) == ("chaotic", None)
    chart = nn.regime_map(
        net, start, blocks, nn.Gain([3, 3.5, 4]), nn.Bias(0, np.linspace(-3, 3, 25))
    )
    assert not ((chart.regime == "periodic") & (chart.lyapunov > 0.01) & (chart.period > 12)).any()


ROTATION = np.array([[0.6, 0.8], [-0.8, 0.6]])


def regimes_in_every_view(net, start, dynamics):
    """By `settle`, the bifurcation diagram and the regime map."""
    gain, bias = nn.Gain([net.gain]), nn.Bias(0, net.bias[:1])
    limit = nn.settle(net, start, dynamics)
    charts = (
        nn.bifurcation(net, start, dynamics, gain),
        nn.regime_map(net, start, dynamics, gain, bias),
    )
    regimes = [limit.regime, *(chart.regime.item() for chart in charts)]
    return regimes, [limit.lyapunov[0], *(chart.lyapunov.item() for chart in charts)]


@pytest.mark.parametrize("activation", ["tanh", "arctan", "sin"])
@pytest.mark.parametrize("angle", [np.arctan2(0.8, 0.6), 0.05, 2.09, 2.4])
def test_a_rotation_that_decays_is_not_quasi_periodic(activation, angle):
    """|f(z)| < |z| and a rotation keeps lengths, so the state shrinks to zero."""
    weights = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    net = nn.Network(weights, activation=activation)
    assert regimes_in_every_view(net, [0.5, 0.2], nn.Synchronous())[0] == ["undecided"] * 3


def test_the_verdict_says_that_the_rotation_is_shrinking():
    net = nn.Network(ROTATION, activation="tanh")
    setup = RecurrentSetup(net, [0.5, 0.2], nn.Synchronous(), symmetric=False, no_self_links=False)
    engine = RecurrentEngine(setup, 0)
    assert finished(engine.concluding())["regime"] == "undecided"
    assert "still shrinking" in str(engine.verdict().evidence)
    plane = nn.phase_plane(net, [0.5, 0.2], nn.Synchronous(), resolution=8)
    assert all(each.regime != "quasi-periodic" for each in plane.destinations)


def test_a_decaying_rotation_is_seen_beside_a_large_cycle():
    weights = np.pad(ROTATION, (0, 1))
    weights[2, 2] = -3
    net = nn.Network(weights, activation="tanh")
    assert "quasi-periodic" not in regimes_in_every_view(net, [0.5, 0.2, 1], nn.Synchronous())[0]


@pytest.mark.parametrize("gain", [1.001, 1.05])
def test_a_rotation_that_the_gain_sustains_is_quasi_periodic(gain):
    net = nn.Network(ROTATION, activation="tanh", gain=gain)
    assert regimes_in_every_view(net, [0.5, 0.2], nn.Synchronous())[0] == ["quasi-periodic"] * 3


def test_no_view_stays_on_the_saddle_that_the_four_neurons_pass():
    """With 120 digits the run comes within 1e-42 of x3 = -x4, and leaves for a stable point."""
    net = nn.Network(CASES[0]["W"], activation="tanh", gain=0.395)
    start, blocks = CASES[0]["start"], nn.Parallel(CASES[0]["schedule"])
    regimes, exponents = regimes_in_every_view(net, start, blocks)
    assert regimes == ["stationary"] * 3
    assert exponents == pytest.approx([np.log(0.7751225)] * 3, abs=1e-3)
    compared = nn.compare_dynamics(net, start, blocks)[1].limit
    twins = nn.twin_runs(net, start, blocks, duration=2000)
    for state in (compared.state, twins.first[-1]):
        assert np.abs(state[:2]) == pytest.approx([0.9383741, 0.8386052], abs=1e-6)


@pytest.mark.parametrize("start", [[0.5, -0.3, 0.1, 0.2], [0.5, -0.3, 0.1, -0.1]])
def test_the_diagram_follows_the_window_wherever_rounding_decides(start):
    net, blocks = nn.Network(CASES[0]["W"], activation="tanh"), nn.Parallel(CASES[0]["schedule"])
    diagram = nn.bifurcation(net, start, blocks, nn.Gain(np.arange(0.36, 0.41, 0.0025)))
    for place, exponent in enumerate(diagram.lyapunov):
        limit = nn.settle(diagram.network_at(place), start, blocks)
        assert limit.regime == diagram.regime[place]
        assert exponent == pytest.approx(limit.lyapunov[0], abs=0.01)


@pytest.mark.parametrize(("gain", "start"), [(0.5, [0.5, -0.3]), (2, [0, 0]), (2, [0.5, 0.3])])
def test_the_greedy_order_has_the_exponent_of_a_disturbance(gain, start):
    """Two neurons take turns, so a sweep multiplies a disturbance by both slopes."""
    net, greedy = nn.Network(PAIR, activation="tanh", gain=gain), nn.Sequential("greedy")
    rest = 0.957504 if gain == 2 and any(start) else 0
    regimes, exponents = regimes_in_every_view(net, start, greedy)
    assert regimes == ["stationary"] * 3
    assert exponents == pytest.approx([2 * np.log(gain * (1 - rest**2))] * 3, abs=1e-3)
    engine = RecurrentEngine(RecurrentSetup(net, start, greedy), 0)
    finished(engine.concluding())
    assert ("unstable" in str(engine.verdict().evidence)) == (start == [0, 0])


def test_the_greedy_exponent_is_the_rate_at_which_a_small_state_decays():
    weights = np.array(CASES[0]["W"]) * 0.1
    x, logs = np.array([0.5, -0.3, 0.1, 0.2]), []
    for _ in range(4000):
        i = np.abs(weights @ x - x).argmax()
        x[i] = weights[i] @ x
        logs.append(np.log(np.linalg.norm(x)))
        x /= np.linalg.norm(x)
    net = nn.Network(weights, activation="tanh")
    limit = nn.settle(net, [0.5, -0.3, 0.1, 0.2], nn.Sequential("greedy"))
    assert limit.lyapunov[0] == pytest.approx(4 * np.mean(logs[400:]), abs=0.03)


@pytest.mark.parametrize("share", [1, 0.8])
def test_a_random_group_of_all_the_neurons_is_synchronous(share):
    whole = nn.Parallel(share=share)
    limit = nn.settle(nn.Network(PAIR), [1, -1], whole)
    assert (limit.regime, limit.period) == ("periodic", 2)
    assert nn.state_space(nn.Network(PAIR), whole).attractors[0].regime == "periodic"
    net = nn.Network(PAIR, activation="tanh", gain=2)
    assert regimes_in_every_view(net, [1, -1], whole)[0] == ["periodic"] * 3


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("dynamics", [nn.Synchronous(), nn.Parallel([[0, 1], [2, 3]])], ids=repr)
def test_the_views_agree_on_runs_from_a_symmetric_start(dynamics, seed):
    rng = np.random.default_rng(seed)
    for _ in range(10):
        upper = np.triu(rng.choice([-1, 1], (4, 4)), 1)
        net, start = nn.Network(upper + upper.T, None, "tanh", 1.13), rng.choice([-0.5, 0.5], 4)
        regimes, exponents = regimes_in_every_view(net, start, dynamics)
        assert len(set(regimes)) == 1 and np.ptp(np.maximum(exponents, -9)) < 0.05


@pytest.mark.parametrize("gain", [0.37, 0.71, 1.13])
def test_a_map_keeps_a_symmetry_that_the_window_keeps(gain):
    weights = [[0, -2, -1, 2], [-2, 0, 2, -1], [-1, 2, 0, 1], [2, -1, 1, 0]]
    net, blocks = nn.Network(weights, None, "tanh", gain), nn.Parallel([[0, 1], [2, 3]])
    regimes, exponents = regimes_in_every_view(net, [0.5] * 4, blocks)
    assert len(set(regimes)) == 1 and np.ptp(exponents) < 0.01


def test_the_exponents_belong_to_the_point_where_the_run_ends_and_not_to_a_saddle_on_its_way():
    weights = np.array([[0, -1, 2, 1], [-1, 0, -1, 2], [2, -1, 0, -1], [1, 2, -1, 0]])
    net = nn.Network(weights, None, "tanh", 0.37)
    limit = nn.settle(net, [-0.5, 0.5, 0.5, -0.5], nn.ContinuousTime())
    jacobian = 0.37 * weights / np.cosh(0.37 * limit.state) ** 2 - np.eye(4)
    assert limit.lyapunov[0] == pytest.approx(np.linalg.eigvals(jacobian).real.max())
