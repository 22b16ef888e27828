import json
from pathlib import Path

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.families.recurrent.analysis.equilibria import outputs_and_slopes
from nnstudio.families.recurrent.analysis.maps import mapping

CASES = json.loads((Path(__file__).parents[1] / "simulation/known_limits.json").read_text())
SHOWCASE = nn.Network(CASES[0]["W"], activation="tanh")
START, BLOCKS = [0.5, -0.3, 0.1, 0.2], nn.Parallel([[0, 1], [2, 3]])
PAIR = nn.Network([[0, 1], [1, 0]], activation="tanh")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_cell_is_not_caught_by_the_known_traps(case):
    net = nn.Network(case["W"], None, case["activation"], tau=case.get("tau", 1))
    net = net.replace(bias=[7, *case["b"][1:]])
    continuous = case["schedule"] == "continuous"
    dynamics = nn.ContinuousTime() if continuous else nn.Parallel(case["schedule"])
    x, y = nn.Gain([case["gain"]]), nn.Bias(0, case["b"][:1])
    chart, want = nn.regime_map(net, case["start"], dynamics, x, y), case["expected"]

    assert chart.regime[0, 0] == want["regime"]
    assert chart.period[0, 0] == pytest.approx(want["period"] or 0, abs=want.get("period_tol", 0))
    if want["lyapunov"] is None:
        assert chart.lyapunov is None
    elif want["lyapunov"][0] is None:
        assert chart.lyapunov[0, 0] < -10
    else:
        tolerance = max(0.005, 2 * want["lyapunov_tol"][0])
        assert chart.lyapunov[0, 0] == pytest.approx(want["lyapunov"][0], abs=tolerance)


def share_that_disagrees(chart, start, dynamics, cells):
    regimes, wrong = chart.regime, []
    for cell in cells:
        limit = nn.settle(chart.network_at(*cell), start, dynamics)
        period = pytest.approx(limit.period or 0, rel=1e-3)
        wrong.append((regimes[*cell], chart.period[*cell]) != (limit.regime, period))
        if (
            not wrong[-1]
            and limit.period
            and limit.lyapunov is not None
            and limit.lyapunov[0] > -30
        ):
            assert chart.lyapunov[*cell] == pytest.approx(limit.lyapunov[0], abs=0.03)
    return np.mean(wrong)


def test_the_finished_map_agrees_with_settle():
    x, y = nn.Gain(np.linspace(0.1, 2, 31)), nn.Bias(0, np.linspace(-2, 2, 20))
    chart = nn.regime_map(SHOWCASE, START, BLOCKS, x, y)
    assert chart.regime.shape == chart.period.shape == chart.lyapunov.shape == (20, 31)
    assert {"stationary", "periodic", "quasi-periodic", "chaotic"} <= set(chart.regime.flat)
    assert np.mean(chart.regime == "undecided") <= 0.1
    assert share_that_disagrees(chart, START, BLOCKS, list(np.ndindex(20, 31))[::6]) <= 0.02


@pytest.mark.parametrize(
    "dynamics",
    [
        nn.Synchronous(),
        nn.Sequential(),
        nn.Sequential("greedy"),
        nn.Sequential("shuffled"),
        nn.Parallel([[0, 1], [1, 2], [0]]),
    ],
    ids=repr,
)
@pytest.mark.parametrize("activation", ["sign", "step", "levels"])
def test_discrete_cells_agree_with_settle_even_on_ties(activation, dynamics):
    tie = {"sign": "keep", "step": "up", "levels": "down"}[activation]
    net = nn.Network([[0, -1, 1], [-1, 0, 2], [1, 2, 0]], None, activation, 0.5, tie)
    x, y = nn.Weight(0, 1, np.arange(-2, 3)), nn.Bias(2, np.arange(-2, 2))
    chart = nn.regime_map(net, [1, 1, 1], dynamics, x, y)
    assert share_that_disagrees(chart, [1, 1, 1], dynamics, np.ndindex(4, 5)) == 0


@pytest.mark.parametrize("activation", ["tanh", "logistic", "arctan", "saturating", "sin"])
@pytest.mark.parametrize("dynamics", [nn.Synchronous(), nn.Sequential("by-output")], ids=repr)
def test_every_continuous_activation_agrees_with_settle(activation, dynamics):
    rng = np.random.default_rng(3)
    net = nn.Network(rng.normal(size=(5, 5)) / 2, rng.normal(size=5) / 3, activation)
    x, y = nn.Weight(0, 0, [-3, 0.1, 2]), nn.Weight(4, 1, [-1, 1])
    chart = nn.regime_map(net, np.full(5, 0.3), dynamics, x, y)
    assert share_that_disagrees(chart, np.full(5, 0.3), dynamics, np.ndindex(2, 3)) == 0


def test_continuous_time_agrees_with_settle():
    net = nn.Network([[2, -1.5], [1.5, 2]], activation="tanh", tau=[1, 0.5])
    x, y = nn.Gain([0.2, 0.4, 0.7, 1.5]), nn.Bias(0, [0, 0.3, 2])
    chart = nn.regime_map(net, [0.1, 0.2], nn.ContinuousTime(), x, y)
    assert set(chart.regime.flat) == {"stationary", "periodic"}
    assert share_that_disagrees(chart, [0.1, 0.2], nn.ContinuousTime(), np.ndindex(3, 4)) == 0


def test_the_lanes_tanh_is_exact_to_rounding():
    z = np.concatenate([np.linspace(-25, 25, 2001), [1e-300, 1e-17, 1e-9, 300]])
    outputs, slopes = outputs_and_slopes(PAIR, z)
    assert outputs == pytest.approx(np.tanh(z), rel=1e-14, abs=0)
    assert slopes == pytest.approx(np.cosh(z) ** -2, rel=1e-13, abs=0)
    assert np.abs(outputs).max() <= 1


def test_a_fixed_budget_measures_the_exponent_that_theory_gives():
    gains = np.linspace(0.2, 0.9, 8)
    chart = nn.regime_map(
        PAIR, [0.5, -0.3], nn.Synchronous(), nn.Gain(gains), nn.Weight(0, 1, [1, 0.5]), 50, 100
    )
    assert chart.lyapunov == pytest.approx(np.log(np.outer([1, 0.5], gains)), abs=0.01)


@pytest.mark.parametrize(("transient", "duration"), [(0, 1), (3, 7), (None, 25), (0.5, 10.5)])
@pytest.mark.parametrize(
    "dynamics", [BLOCKS, nn.ContinuousTime(), nn.Parallel(share=0.5)], ids=repr
)
def test_tiny_budgets_and_huge_gains_never_give_nan(dynamics, transient, duration):
    x, y = nn.Gain([1e-9, 1.2, 1e9]), nn.Bias(1, [0, 1e30])
    chart = nn.regime_map(SHOWCASE, START, dynamics, x, y, transient, duration)
    assert not np.isnan(chart.lyapunov).any()


def test_an_unstable_point_holds_only_a_run_that_is_exactly_on_it():
    chart = nn.regime_map(PAIR, [0, 0], nn.Sequential(), nn.Gain([2]), nn.Bias(0, [0, 1e-30]))
    assert chart.regime.ravel().tolist() == ["stationary"] * 2
    assert chart.lyapunov[0, 0] == pytest.approx(np.log(4))
    assert chart.lyapunov[1, 0] < 0


def test_a_weight_keeps_symmetry_unless_told_otherwise():
    def weights(x, y):
        return nn.regime_map(PAIR, [1, 1], nn.Sequential(), x, y).network_at(0, 0).weights.tolist()

    assert weights(nn.Weight(0, 1, [3]), nn.Gain([1])) == [[0, 3], [3, 0]]
    assert weights(nn.Weight(0, 1, [3], mirror=False), nn.Gain([1])) == [[0, 3], [1, 0]]
    assert weights(nn.Weight(0, 1, [3]), nn.Weight(1, 0, [4])) == [[0, 3], [4, 0]]


def test_the_picture_sharpens_and_any_number_of_workers_gives_the_same():
    x, y = nn.Gain(np.linspace(0.1, 2, 70)), nn.Bias(0, np.linspace(-2, 2, 50))
    pictures = list(filter(None, mapping(SHOWCASE, START, BLOCKS, x, y, 500, 1000, workers=1)))
    coarse, last = pictures[0], pictures[-1]
    assert coarse.progress < 0.1 < last.progress == 1
    assert np.array_equal(coarse.codes, np.kron(last.codes[::4, ::4], np.ones((4, 4)))[:50, :70])
    shared = nn.regime_map(SHOWCASE, START, BLOCKS, x, y, 500, 1000, workers=3)
    assert np.array_equal(shared.lyapunov, last.lyapunov)


def test_stochastic_neurons_fluctuate_everywhere():
    net = PAIR.replace(activation="stochastic")
    chart = nn.regime_map(net, [1, 1], nn.Sequential(), nn.Gain([1, 2]), nn.Bias(0, [0]))
    assert chart.regime.tolist() == [["fluctuating"] * 2]


@pytest.mark.parametrize(
    ("axes", "budget", "cause"),
    [
        (lambda: (nn.Gain([1]), nn.Gain([2])), {}, "same parameter"),
        (lambda: (nn.Weight(0, 1, [1], True), nn.Weight(1, 0, [1])), {}, "same parameter"),
        (lambda: (nn.Gain([0, 1]), nn.Bias(0, [0])), {}, "above zero"),
        (lambda: (nn.Gain([]), nn.Bias(0, [0])), {}, "at least one value"),
        (lambda: (nn.Gain([1]), nn.Bias(0, [np.nan])), {}, "finite"),
        (lambda: (nn.Gain([1]), nn.Bias(-1, [0])), {}, "indices are 0 to 3"),
        (lambda: (nn.Gain([1]), nn.Bias(0.5, [0])), {}, "whole number"),
        (lambda: (nn.Gain([1]), [0, 1]), {}, "An axis is"),
        (lambda: (nn.Gain(np.ones(9999)), nn.Bias(0, np.ones(9999))), {}, "is 1048576"),
        (lambda: (nn.Gain([1]), nn.Bias(0, [0])), {"duration": 0}, "at least 1"),
        (lambda: (nn.Gain(np.ones(99)), nn.Bias(0, np.ones(99))), {"duration": 1e9}, "at most"),
    ],
)
def test_refusals(axes, budget, cause):
    with pytest.raises(nn.InputError, match=cause):
        nn.regime_map(SHOWCASE, START, BLOCKS, *axes(), **budget)


def test_the_bifurcation_diagram_finds_all_four_regimes():
    diagram = nn.bifurcation(SHOWCASE, START, BLOCKS, nn.Gain([0.3, 0.5, 0.9, 1.2]), neuron=1)
    assert diagram.regime.tolist() == ["stationary", "quasi-periodic", "periodic", "chaotic"]
    assert diagram.lyapunov == pytest.approx([-0.136, 0, -0.232, 0.32], abs=0.02)
    assert np.isfinite(diagram.points).sum(axis=1).tolist() == [1, 240, 6, 240]
    cycle = nn.settle(diagram.network_at(2), START, BLOCKS).orbit[:, 1]
    assert np.sort(diagram.points[2, :6]) == pytest.approx(np.sort(cycle))


def test_in_continuous_time_the_diagram_shows_turning_points():
    net, flow = nn.Network([[2, -1.5], [1.5, 2]], activation="tanh"), nn.ContinuousTime()
    diagram = nn.bifurcation(net, [0.1, 0.2], flow, nn.Gain([0.3, 1]))
    peak = nn.simulate(net, [0.1, 0.2], flow, 100, 0.01).states[5000:, 0].max()
    assert diagram.points[0, 0] == pytest.approx(0, abs=1e-8)
    turns = diagram.points[1][np.isfinite(diagram.points[1])]
    assert np.abs(turns) == pytest.approx(peak, abs=1e-3)


def test_runs_that_are_followed_one_by_one_have_a_lower_limit():
    x, y = nn.Gain(np.ones(300)), nn.Bias(0, np.ones(300))
    with pytest.raises(nn.InputError, match="is 65536"):
        nn.regime_map(SHOWCASE, START, nn.Sequential("greedy"), x, y)
