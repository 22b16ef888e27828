import numpy as np
import pytest
from scipy.integrate import quad, solve_ivp

import nnstudio as nn
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun

GRADED = {
    "tanh": np.tanh,
    "logistic": lambda z: 1 / (1 + np.exp(-z)),
    "arctan": lambda z: 2 / np.pi * np.arctan(np.pi * z / 2),
    "saturating": lambda z: np.clip(z, -1, 1),
    "sin": np.sin,
}
INVERSES = {
    "tanh": np.arctanh,
    "logistic": lambda y: np.log(y / (1 - y)),
    "arctan": lambda y: 2 / np.pi * np.tan(np.pi * y / 2),
    "saturating": lambda y: y,
}
THREE = nn.Network([[0, 1, -0.5], [1, 0, 0.5], [-0.5, 0.5, 0]], [0.2, 0, -0.1], "stochastic")


def changed_neurons(net, start, dynamics, ticks, seed=0):
    run = DiscreteRun(net, np.array(start, float), dynamics, seed)
    return [(run.advance(1), run.last_tick().active.tolist())[1] for _ in range(ticks)]


@pytest.mark.parametrize("activation", GRADED)
def test_blocks_read_the_state_from_before_their_tick(activation):
    rng = np.random.default_rng(0)
    weights, bias, x = rng.normal(size=(5, 5)), rng.normal(size=5), rng.uniform(0, 1, 5)
    blocks = [[0, 1, 2], [2, 3], [4]]
    run = nn.simulate(nn.Network(weights, bias, activation, 0.7), x, nn.Parallel(blocks), 4)
    for state in run.states:
        assert state == pytest.approx(x, abs=1e-13)
        for block in blocks:
            x[block] = GRADED[activation](0.7 * (weights @ x + bias))[block]


@pytest.mark.parametrize(
    ("activation", "start", "bias", "keep", "up", "down"),
    [
        ("sign", -1, 0, -1, 1, -1),
        ("sign", 1, 0, 1, 1, -1),
        ("step", 0, 0, 0, 1, 0),
        ("levels", 0, 0.5, 0, 1, 0),
        ("levels", -1, 0.5, 0, 1, 0),
        ("levels", 1, -0.5, 0, 0, -1),
        ("levels", 1, -7, -1, -1, -1),
        ("levels", 1, 0.49, 0, 0, 0),
    ],
)
def test_tie_rules(activation, start, bias, keep, up, down):
    for tie, expected in {"keep": keep, "up": up, "down": down}.items():
        net = nn.Network([[0]], [bias], activation, tie=tie)
        assert nn.simulate(net, [start], nn.Synchronous(), 1).states[1, 0] == expected


@pytest.mark.parametrize("tie", ["keep", "up"])
def test_rounding_hides_no_tie_however_long_the_run(tie):
    rng = np.random.default_rng(3)
    whole = np.triu(rng.choice([-1, 1], (33, 33)), 1)
    whole -= whole.T  # antisymmetric weights never settle
    start = rng.choice([-1, 1], 33)
    exact, rounded = (
        nn.simulate(nn.Network(w, tie=tie), start, nn.Sequential("random"), 100_000, 1000).states
        for w in (whole, whole / 33)
    )
    assert np.ptp(exact[-20:], axis=0).any()
    assert np.array_equal(exact, rounded)


def test_sequential_orders():
    net = nn.Network(np.zeros((4, 4)), [0.1, 0.9, -0.5, 0.3], "saturating")
    start = [0.2, 0.7, 0.6, -0.1]

    def order(name, ticks=4):
        return [i for (i,) in changed_neurons(net, start, nn.Sequential(name), ticks)]

    assert order("cyclic") == [0, 1, 2, 3]
    assert order([2, 0, 3]) == [2, 0, 3, 2]
    assert order("by-output", 8) == [1, 2, 0, 3, 1, 3, 0, 2]
    assert order("greedy") == [2, 3, 1, 0]
    sweeps = np.reshape(order("shuffled", 800), (-1, 4))
    assert (np.sort(sweeps) == range(4)).all()
    assert len(np.unique(sweeps, axis=0)) == 24
    assert np.bincount(order("random", 2000)) == pytest.approx([500] * 4, abs=70)


def test_greedy_prefers_the_larger_field_among_equal_changes():
    net = nn.Network(np.zeros((3, 3)), [1, -3, 2])
    assert changed_neurons(net, [-1, 1, -1], nn.Sequential("greedy"), 3) == [[1], [2], [0]]


@pytest.mark.parametrize(("share", "size"), [(0.25, 3), (0.01, 1), (1, 12)])
def test_a_random_group_has_its_share(share, size):
    net = nn.Network(np.zeros((12, 12)))
    groups = changed_neurons(net, np.ones(12), nn.Parallel(share=share), 200)
    assert {len(set(group)) for group in groups} == {size}
    assert set().union(*groups) == set(range(12))


@pytest.mark.parametrize(
    ("dynamics", "law"),
    [
        (nn.Sequential(), [0.18206, 0.14906, 0.00906, 0.05484, 0.09992, 0.01107, 0.27161, 0.22237]),
        (nn.Synchronous(), [0.06811, 0.0504, 0.26278, 0.04577, 0.08086, 0.26041, 0.13178, 0.09989]),
    ],
)
def test_stochastic_neurons_follow_gibbs_or_peretto(dynamics, law):
    states = nn.simulate(THREE, [1, 1, 1], dynamics, duration=400_000).states
    visits = np.bincount((states > 0) @ [4, 2, 1]) / len(states)
    assert visits == pytest.approx(law, abs=0.006)


def test_a_stochastic_tick_reports_the_numbers_that_it_used():
    run = DiscreteRun(THREE.replace(gain=0.8), np.ones(3), nn.Synchronous(), seed=5)
    for _ in range(50):
        before = run.state.copy()
        run.advance(1)
        tick = run.last_tick()
        assert tick.fields == pytest.approx(THREE.weights @ before + THREE.bias)
        assert tick.probabilities == pytest.approx(1 / (1 + np.exp(-1.6 * tick.fields)))
        assert np.array_equal(run.state, np.where(tick.probabilities > tick.draws, 1, -1))


def test_annealing_moves_beta_geometrically():
    run = DiscreteRun(THREE.replace(gain=8), np.ones(3), nn.Synchronous(), 0, nn.Annealing(3, 1))
    gains = [(run.advance(1), run.last_tick().gain)[1] for _ in range(5)]
    assert gains == pytest.approx([1, 2, 4, 8, 8])


@pytest.mark.parametrize("activation", GRADED)
def test_continuous_time_matches_scipy(activation):
    rng = np.random.default_rng(2)
    weights, bias, tau = rng.normal(size=(4, 4)), rng.normal(size=4), rng.uniform(0.5, 2, 4)
    start = 2 * rng.normal(size=4)
    net = nn.Network(weights, bias, activation, 1.5, tau=tau)
    run = nn.simulate(net, start, nn.ContinuousTime(1e-10), duration=5, every=0.13)
    reference = solve_ivp(
        lambda _, u: (weights @ GRADED[activation](1.5 * u) + bias - u) / tau,
        (0, 5),
        start,
        "DOP853",
        run.times,
        rtol=1e-12,
        atol=1e-12,
    )
    assert run.states == pytest.approx(reference.y.T, abs=1e-6)


def test_hopfields_two_graded_neurons():
    net = nn.Network([[0, 1], [1, 0]], activation="arctan", gain=1.4)
    run = nn.simulate(net, [0.5, -0.3], nn.ContinuousTime(), duration=200)
    assert run.states[-1] == pytest.approx([0.572873] * 2, abs=1e-6)
    assert run.energy[-1] == pytest.approx(-0.053010, abs=1e-6)
    assert np.ptp(run.states[150:], axis=0).max() < 1e-10


@pytest.mark.parametrize("activation", INVERSES)
def test_energy_includes_the_integral_of_the_inverse(activation):
    x, net = np.array([0.3, 0.8]), nn.Network([[0, 2], [2, 0]], [1, -1], activation, gain=1.7)
    leak = sum(quad(INVERSES[activation], 0, value)[0] for value in x) / 1.7
    energy = nn.simulate(net, x, nn.Sequential(), 0).energy[0]
    assert energy == pytest.approx(-2 * 0.3 * 0.8 + 0.5 + leak)


@pytest.mark.parametrize("activation", ["tanh", "logistic", "arctan"])
def test_a_start_may_lie_on_the_edge_of_the_range(activation):
    net = nn.Network([[0, 1], [1, 0]], activation=activation)
    assert np.isfinite(nn.simulate(net, [1, net.kind.low], nn.Synchronous(), 3).energy).all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: nn.Network([[0, 1]]), "square"),
        (lambda: nn.Network([[0, 1], [1]]), "equal length"),
        (lambda: nn.Network([[0, np.nan], [1, 0]]), "entry 1, 2"),
        (lambda: nn.Network([[0]], gain=0), "Gain"),
        (lambda: nn.Network([[0]], activation="relu"), "Activation"),
        (lambda: nn.Network([[0]], [1, 2]), "Biases"),
        (lambda: nn.Network([[0]], tau=0), "inertia"),
        (lambda: nn.Network(np.broadcast_to(0.0, (10**5, 10**5))), "4096"),
        (lambda: nn.Parallel(), "either"),
        (lambda: nn.Parallel([[0], []]), "at least one"),
        (lambda: nn.Parallel([[True, False]]), "neuron numbers"),
        (lambda: nn.Parallel(np.array(3)), "share"),
        (lambda: nn.Parallel(share=1.5), "Share"),
        (lambda: nn.Sequential("backwards"), "Order"),
        (lambda: nn.simulate(THREE, [1, 1], nn.Synchronous()), "Start"),
        (lambda: nn.simulate(THREE, [1, 0, -1], nn.Synchronous()), "Neuron 2"),
        (lambda: nn.simulate(THREE, [1, 1, 1], nn.Parallel([[3]])), "index 3"),
        (lambda: nn.simulate(THREE, [1, 1, 1], nn.ContinuousTime()), "continuous activation"),
        (lambda: nn.simulate(THREE, [1, 1, 1], nn.Sequential("greedy")), "greedy"),
        (lambda: nn.simulate(THREE, [1, 1, 1], "sync"), "dynamics"),
        (lambda: nn.simulate(THREE, [1, 1, 1], nn.Synchronous(), 1e11), "record"),
        (lambda: nn.simulate(THREE, [1, 1, 1], nn.Synchronous(), seed=-1), "Seed"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(nn.InputError, match=cause):
        call()
