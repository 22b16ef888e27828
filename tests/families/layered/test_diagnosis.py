import numpy as np
import pytest

import nnstudio as nn
from nnstudio.content.learning_projects import READY, built_in, curve_recipe, xor_recipe
from nnstudio.core.work import finished
from nnstudio.families.layered.diagnosis.measurements import hessian
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.task import TrainingTask


def fit(setup, seed=0, **options):
    return nn.train_setup(setup, seed, **options).fit


def test_xor_is_solved_along_the_known_curve():
    solved = fit(xor_recipe())
    assert solved.errors[[0, 100]] == pytest.approx([0.548595389, 0.474327531], abs=1e-9)
    assert (solved.epochs, solved.diagnosis) == (333, "solved")


def test_the_failing_recipes_end_at_the_known_errors():
    assert fit(xor_recipe(0.02)).errors[-1] == pytest.approx(0.499, abs=5e-4)
    assert 500 < (np.diff(fit(xor_recipe(30)).errors) > 0).sum() < 900
    assert fit(xor_recipe(2, 20)).errors[-1] == pytest.approx(1.0, abs=1e-6)
    free = curve_recipe(trapped=False).replace(stop=Stop(None, 100_000))
    assert fit(free, every=100_000).errors[-1] == pytest.approx(0.00045, abs=2e-5)


def test_the_local_minimum_has_the_known_curvature():
    setup = curve_recipe()
    trapped = fit(setup)
    task = TrainingTask(trapped.network, setup.data, setup.trainer)
    eigenvalues = np.linalg.eigvalsh(finished(hessian(task, task.objective())))
    assert trapped.errors[-1] == pytest.approx(0.364723, abs=1e-6)
    assert eigenvalues[[0, -1]] == pytest.approx([0.0168, 37.6], rel=3e-3)


@pytest.mark.parametrize("key", ["xor", "slow", "unstable", "paralysed", "local-minimum"])
def test_recipes_keep_their_diagnosis_when_disturbed(key):
    setup, random = READY[key].setup(), np.random.default_rng(0)
    for spread, every in [(0, 1), (0, 500)] + [(0.04, 1)] * 5:
        start = setup.start * (1 + random.uniform(-spread, spread, len(setup.start)))
        found = fit(setup.replace(start=start), every=every).diagnosis
        assert found == ("solved" if key == "xor" else key)


def test_an_unfinished_run_is_learning():
    assert fit(xor_recipe().replace(stop=Stop(0.01, 200))).diagnosis == "learning"


def test_without_a_goal_a_negligible_error_is_solved():
    assert fit(xor_recipe().replace(stop=Stop(None, 3000))).diagnosis == "solved"


def test_xors_stalls_are_plateaus():
    setup = xor_recipe().replace(start=None, stop=Stop(0.01, 20_000))
    found = [fit(setup, seed).diagnosis for seed in range(30)]
    assert set(found) == {"solved", "plateau"}


@pytest.mark.parametrize(
    ("expected", "trainer", "spread"),
    [
        ("slow", nn.Backprop(1e-8, "all"), None),
        ("unstable", nn.Backprop(5, loss="cross-entropy"), None),
        ("paralysed", nn.Backprop(0.01, "all"), 2000),
        ("learning", nn.Backprop(0.05), None),
    ],
)
def test_other_networks_are_judged_by_their_measurements(expected, trainer, spread):
    setup = built_in("moons")
    design = setup.design.replace(spread=spread)
    assert (
        fit(setup.replace(design=design, trainer=trainer, stop=Stop(0.01, 300))).diagnosis
        == expected
    )


SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND, XOR = nn.Dataset(SQUARE, [0, 0, 0, 1]), nn.Dataset(SQUARE, [0, 1, 1, 0])
SOFT = nn.Dataset(SQUARE, [0.1, 0.9, 0.9, 0.1])
WAVE = nn.Dataset(np.linspace(-2, 2, 41), np.sin(np.linspace(-4, 4, 41)))
THREE_TO_ONE = nn.Dataset([1] * 4, [1, 1, 1, -1])
drawn = nn.LayeredNetwork.random
ADALINE, CURVED = drawn([2, 1], output="linear"), drawn([1, 6, 1], "tanh", "linear")
STOCHASTIC = drawn([1, 1], output="stochastic")


@pytest.mark.parametrize(
    ("network", "data", "trainer", "epochs", "expected", "advice"),
    [
        (STOCHASTIC, THREE_TO_ONE, nn.WidrowHoff(), 3000, "plateau", "calmer-rate"),
        (STOCHASTIC, THREE_TO_ONE, nn.WidrowHoff(5), 1000, "unstable", "lower-rate"),
        (ADALINE, AND, nn.WidrowHoff(2, "all"), 2, "unstable", "lower-rate"),
        (ADALINE, AND, nn.WidrowHoff(2), 1, "unstable", "lower-rate"),
        (CURVED, WAVE, nn.Backprop(1e-6), 500, "slow", "raise-rate"),
        (CURVED, WAVE, nn.Backprop(1e-3), 500, "learning", "go-on"),
        (CURVED, WAVE, nn.Backprop(1e-3, "all", 1.0), 500, "unstable", "lower-momentum"),
        (
            CURVED.replace(hidden="linear"),
            WAVE,
            nn.Backprop(0.01),
            500,
            "plateau",
            "nonlinear-hidden",
        ),
        (drawn([2, 1], output="sign"), AND, nn.WidrowHoff(), 100, "solved", ""),
        (drawn([2, 1], output="sign"), AND, nn.WidrowHoff(1e-5), 1000, "slow", "raise-rate"),
        (drawn([2, 1], output="sign"), XOR, nn.WidrowHoff(), 1000, "plateau", "hidden-layer"),
    ],
)
def test_runs_away_from_the_recipes(network, data, trainer, epochs, expected, advice):
    finding = nn.train(network, data, trainer, epochs).finding
    assert finding.name == expected
    assert finding.remedy.key == advice


@pytest.mark.parametrize("output", ["sign", "stochastic"])
def test_zero_means_minus_one_to_a_neuron_with_two_states(output):
    network, signed = drawn([2, 1], output=output), nn.Dataset(SQUARE, [-1, -1, -1, 1])
    first, second = (nn.train(network, data, nn.WidrowHoff()) for data in (AND, signed))
    assert np.array_equal(first.errors, second.errors)
    assert np.sign(nn.predict(first.network, SQUARE)).ravel().tolist() == [-1, -1, -1, 1]


@pytest.mark.parametrize("epochs", [0, 20, 5000])
def test_targets_beyond_the_outputs_range_are_named_first(epochs):
    data = nn.Dataset(SQUARE, [-1, 1, 1, -1])
    remedy = str(nn.train(drawn([2, 4, 1]), data, nn.Backprop(0.5), epochs).finding.remedy)
    assert remedy.startswith("The output's range is [0, 1]")
    assert "cross-entropy" not in remedy


def test_unscaled_inputs_are_named():
    iris = nn.built_in_data("iris")
    stuck = nn.train(drawn([4, 6, 3]), nn.Dataset(iris.inputs * 1000, iris.targets), nn.Backprop())
    assert "Scale the data" in str(stuck.finding.remedy)


@pytest.mark.parametrize("goal", [None, 0.01])
def test_soft_targets_are_solved_at_their_own_entropy(goal):
    trainer = nn.Backprop(0.3, loss="cross-entropy")
    matched = nn.train(drawn([2, 4, 1], "tanh"), SOFT, trainer, 5000, goal=goal)
    assert matched.errors[-1] == pytest.approx(-4 * (0.1 * np.log(0.1) + 0.9 * np.log(0.9)))
    assert matched.diagnosis == "solved"


def test_one_outlier_in_a_thousand_is_not_paralysis():
    x = np.append(np.linspace(-3, -1, 500), np.linspace(1, 3, 500))
    data = nn.Dataset(x, np.append(1, x[1:] > 0))
    assert nn.train(drawn([1, 1]), data, nn.Backprop(0.5), 300).diagnosis != "paralysed"
