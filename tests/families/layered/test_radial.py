"""Radial networks against SciPy, scikit-learn and sums worked out directly."""

import time

import numpy as np
import pytest
from scipy.interpolate import RBFInterpolator
from sklearn.linear_model import Ridge

import nnstudio as nn
from nnstudio.content.learning_projects import built_in, with_method
from nnstudio.core.values import replace_at
from nnstudio.core.work import finished
from nnstudio.families.layered.analysis.scores import scores
from nnstudio.families.layered.edits import (
    with_formula_data,
    with_remedy,
    with_trainer,
    with_weights,
)
from nnstudio.families.layered.numpy_function import numpy_function
from nnstudio.families.layered.radial import placing, solving
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.radial.questions import RESPONSES
from nnstudio.families.layered.trainers.radial import Growing, LeastSquares, TargetWeights
from nnstudio.families.layered.trainers.radial_rules import RadialPerceptron, RadialWidrowHoff
from nnstudio.runtime.player import Player
from nnstudio.runtime.simulation import Simulation

WAVE = nn.function_data("sin(2x)", 0, 6.2, step=0.1)
BETWEEN = WAVE.inputs[1:] - 0.05


def scattered(rows, inputs):
    rng = np.random.default_rng(inputs)
    return nn.Dataset(rng.normal(size=(rows, inputs)), rng.normal(size=(rows, 2)))


def responses(x, centres, width):
    return np.exp(-((x[:, None] - centres) ** 2).sum(axis=2) / (2 * width**2))


def setup_of(design, trainer, data=WAVE):
    return nn.LearningSetup(data, design, trainer, source=None)


@pytest.mark.parametrize("inputs", [2, 12])
def test_exact_interpolation_is_scipys(inputs):
    data, width = scattered(30, inputs), 0.25 * inputs
    network = nn.fit_radial(data, data.inputs, width, bias=False)
    scipy = RBFInterpolator(
        data.inputs, data.targets, kernel="gaussian", degree=-1, epsilon=1 / (width * 2**0.5)
    )
    assert nn.predict(network, data.inputs + 0.1) == pytest.approx(scipy(data.inputs + 0.1), 1e-6)


def test_exact_interpolation_with_a_bias_has_the_smallest_weights():
    data = scattered(30, 2)
    phi = responses(data.inputs, data.inputs, 0.3)
    smallest = np.linalg.pinv(phi - phi.mean(axis=0), 1e-10) @ data.targets
    network = nn.fit_radial(data, data.inputs, 0.3)
    assert network.weights[1] == pytest.approx(smallest.T, abs=1e-7)
    assert nn.predict(network, data.inputs) == pytest.approx(data.targets)


@pytest.mark.parametrize("rows", [50, 9000])
def test_decay_is_ridge_regression(rows):
    data = scattered(rows, 3)
    network = nn.fit_radial(data, data.inputs[:48], 1.2, decay=0.3)
    ridge = Ridge(0.3).fit(responses(data.inputs, data.inputs[:48], 1.2), data.targets)
    assert network.weights[1] == pytest.approx(ridge.coef_, abs=1e-9)
    assert network.biases[1] == pytest.approx(ridge.intercept_)


@pytest.mark.parametrize("decay", [0, 0.5])
def test_growth_adds_the_pattern_that_lowers_the_error_most(decay):
    data, chosen = scattered(25, 2), []

    def least(rows):
        phi = responses(data.inputs, data.inputs[rows], 0.8)
        ridge = Ridge(decay, solver="svd").fit(phi, data.targets)
        return ((ridge.predict(phi) - data.targets) ** 2).sum() + decay * (ridge.coef_**2).sum()

    for _ in range(4):
        chosen.append(min(set(range(25)) - set(chosen), key=lambda k: least([*chosen, k])))
    fit = nn.train_setup(setup_of(Radial("grown", 4, 0.8), Growing(decay), data)).fit
    assert np.array_equal(fit.network.centres, data.inputs[chosen])


def test_a_grnn_averages_the_targets_and_far_away_gives_the_nearest():
    outcome = nn.train_setup(setup_of(Radial(width=0.2), TargetWeights()))
    phi = responses(BETWEEN, WAVE.inputs, 0.2)
    assert outcome.answer(BETWEEN) == pytest.approx(phi @ WAVE.targets / phi.sum(axis=1)[:, None])
    assert outcome.answer([-1e4, 1e4]) == pytest.approx(WAVE.targets[[0, -1]])


def test_widrow_hoff_ends_at_the_least_squares_weights():
    solved = setup_of(Radial(count=5, width=0.5), LeastSquares())
    learnt = with_trainer(solved, RadialWidrowHoff).replace(trainer=RadialWidrowHoff(0.01, None))
    learnt = learnt.replace(stop=learnt.stop.replace(goal=None, epochs=20_000))
    first, second = (nn.train_setup(each).fit.network for each in (solved, learnt))
    assert second.flat == pytest.approx(first.flat, abs=1e-6)


@pytest.mark.parametrize(
    ("design", "trainer", "diagnosis"),
    [
        (Radial("every", width=0.02), LeastSquares(), "too-narrow"),
        (Radial(count=12, width=0.05), LeastSquares(), "too-narrow"),
        (Radial(count=12, width=20.0), LeastSquares(), "singular"),
        (Radial("every", width=0.25), LeastSquares(), "ill-conditioned"),
        (Radial(count=2), LeastSquares(), "too-few"),
        (Radial(width=3.0), TargetWeights(), "too-wide"),
        (Radial(width=0.02), Growing(), "too-narrow"),
        (Radial(width=10.0), Growing(), "too-wide"),
        (Radial(count=12, width=0.05), RadialWidrowHoff(), "too-narrow"),
    ],
)
def test_a_fault_is_named_and_its_remedy_helps(design, trainer, diagnosis):
    setup = setup_of(design, trainer)
    before = nn.train_setup(setup)
    assert before.fit.diagnosis == diagnosis
    after = nn.train_setup(with_remedy(setup, before.fit.finding.remedy))
    old, new = (np.abs(o.answer(BETWEEN) - np.sin(2 * BETWEEN)).mean() for o in (before, after))
    assert after.fit.diagnosis != diagnosis
    assert new < (0.01 if diagnosis == "ill-conditioned" else old / 2)


def test_two_centres_in_one_place_are_singular_until_decay_is_set():
    centres = np.array([[1.0], [1.0], [2.4], [4], [5.5]])
    setup = setup_of(Radial("typed", width=0.5, centres=centres), LeastSquares())
    fit = nn.train_setup(setup).fit
    assert fit.diagnosis == "singular" and "same place" in str(fit.finding.advice)
    assert fit.network.weights[1][0, 0] == pytest.approx(fit.network.weights[1][0, 1])
    assert nn.train_setup(with_remedy(setup, fit.finding.remedy)).fit.diagnosis != "singular"


@pytest.mark.parametrize("trainer", [LeastSquares, Growing, RadialPerceptron, TargetWeights])
def test_scaled_data_is_reopened_exported_and_cross_validated(trainer, tmp_path):
    setup = built_in("iris", "grnn" if trainer is TargetWeights else "radial")
    setup = with_trainer(setup, trainer)
    player = Player(nn.Project().with_setup(setup))
    player.go_to(9)
    nn.save(player.project.replace(runs={"learning": player.recorded()}), tmp_path / "a")
    loaded = nn.load(tmp_path / "a")
    frame, module = Player(loaded, loaded.runs["learning"]).engine.frame(), {}
    assert frame.network == player.engine.frame().network
    lines = numpy_function(frame.scaling, frame.problem.input_columns(setup), "abc")
    exec("\n".join(lines), module)
    assert module["answer"](setup.data.inputs) == pytest.approx(frame.results.outputs)
    assert nn.cross_validate(setup, "width", [1, 1e9], folds=2).best == 1


def test_a_question_can_be_answered_from_what_it_gives():
    setup = setup_of(Radial(count=4, width=0.5), LeastSquares())
    question = finished(RESPONSES.ask(setup, 0))
    neurons, point = (
        np.array([[float(cell.replace("−", "-")) for cell in row] for row in table.rows])
        for table in question.given
    )
    (_, c, width, w), (x, b) = neurons.T, point[0]
    phi = np.exp(-((x - c) ** 2) / (2 * width**2))
    assert question.accepts([*phi, w @ phi + b])


def test_what_cannot_be_done_is_refused_with_its_cause():
    many, radial = scattered(5000, 1), built_in("xor", "radial")
    network = nn.fit_radial(WAVE)
    for words, attempt in {
        "at most 1000 radial neurons": lambda: nn.fit_radial(many, 1001),
        "at most 4000 neurons": lambda: with_method(
            nn.suited_setup(scattered(5000, 1)).replace(preparation=radial.preparation), "grnn"
        ),
        "more centres": lambda: nn.fit_radial(WAVE, 64),
        "Each centre needs 1": lambda: nn.fit_radial(WAVE, [[0, 1]]),
        "Width must be": lambda: nn.fit_radial(WAVE, 3, 0),
        "does not train radial": lambda: nn.train(network, WAVE, nn.Backprop()),
        "two classes": lambda: setup_of(Radial("rarer"), LeastSquares()),
        "calculates the weights directly": lambda: with_weights(radial, np.zeros(17), {16: 1}),
        "for radial networks": lambda: replace_at(built_in("xor"), "trainer", LeastSquares()),
    }.items():
        with pytest.raises(nn.InputError, match=words):
            attempt()


def test_a_goal_that_is_met_only_at_the_patterns_is_not_solved():
    square = nn.function_data("sign(sin 2x)", 0, 6.2, step=0.1)
    setup = setup_of(Radial("grown", 100, 0.02), Growing(mean_error=0.1), square)
    finding = nn.train_setup(setup).fit.finding
    assert finding.name == "too-narrow" and not finding.succeeded
    mended = nn.train_setup(with_remedy(setup, finding.remedy)).fit
    misses = nn.predict(mended.network, BETWEEN) - np.sign(np.sin(2 * BETWEEN))
    assert mended.diagnosis == "solved" and np.abs(misses).mean() < 0.2


def test_growth_is_the_same_for_every_seed_and_so_is_tried_once():
    setup = with_trainer(setup_of(Radial(), LeastSquares()), Growing)
    grown = {nn.train_setup(setup, seed).fit.network.neurons for seed in range(3)}
    outcome = nn.setting_experiment(setup, "mean_error", [0.01], "neurons").run(repeats=20)
    assert outcome.results.ravel().tolist() == list(grown)
    assert len(outcome.brief_table().headers) == 2
    split = setup.replace(preparation=setup.preparation.replace(test_share=0.2))
    assert nn.setting_experiment(split, "mean_error", [0.01], "neurons").seeded
    assert with_trainer(setup, LeastSquares).design.neurons == 12  # not the limit of its growth


def test_noise_on_the_same_points_keeps_the_settings():
    setup = setup_of(Radial(count=7, width=0.6), LeastSquares())
    noisy = with_formula_data(
        setup, nn.function_data("sin(2x)", 0, 6.2, step=0.1, noise=0.2), False
    )
    assert (noisy.design.count, noisy.design.width, noisy.trainer) == (7, 0.6, setup.trainer)
    assert noisy.training_count == len(WAVE) and noisy.data != WAVE


def test_a_large_system_is_decomposed_aside_with_the_same_weights(monkeypatch):
    at_once = nn.fit_radial(WAVE, centres=12, width=0.5)
    monkeypatch.setattr(solving, "_DECOMPOSED_AT_ONCE", 0)
    assert nn.fit_radial(WAVE, centres=12, width=0.5) == at_once


def test_a_later_edit_cancels_the_placing_of_centres(monkeypatch):
    began = []

    def endless(*_):
        began.append(True)
        while True:
            yield time.sleep(0.001)

    monkeypatch.setattr(placing, "clustering", endless)
    slow, quick = (
        nn.Project(learning=setup_of(Radial(placement, 9), LeastSquares()), workspace="learning")
        for placement in ("k-means", "random")
    )
    simulation, end = Simulation(), time.monotonic() + 60
    for project, done in ((slow, lambda: began), (quick, lambda: simulation.idle)):
        simulation.send(project)
        while not done() and time.monotonic() < end:
            time.sleep(0.005)
    simulation.close()
    assert began and simulation.snapshot.project is quick


def test_growth_follows_a_square_wave_with_its_width_left_empty():
    square = nn.function_data("sign(sin 2x)", 0, 6.2, step=0.1)
    fit = nn.train_setup(setup_of(Radial(factor=1.0), Growing(), square)).fit
    assert np.abs(nn.predict(fit.network, square.inputs) - square.targets).mean() < 0.01
    assert fit.diagnosis == "solved"


@pytest.mark.parametrize("formula, noise", [("sin 2x", 0.1), ("sin 2x", 0.05), ("|x - 3|", 0.3)])
def test_a_goal_under_the_noise_is_not_blamed_on_the_width(formula, noise):
    clean, noisy = (nn.function_data(formula, 0, 6.2, step=0.1, noise=n) for n in (0, noise))
    setup = setup_of(Radial("grown", 100, factor=1.0), Growing(), noisy)
    fit = nn.train_setup(setup).fit
    assert fit.diagnosis == "minimum" and list(fit.finding.remedy.changes) == ["trainer.mean_error"]
    mended = nn.train_setup(with_remedy(setup, fit.finding.remedy)).fit
    before, after = (nn.predict(f.network, clean.inputs) - clean.targets for f in (fit, mended))
    assert mended.diagnosis == "solved" and after.std() < before.std()


@pytest.mark.parametrize("formula", ["sign(sin 2x)", "sin(x^2 - 2x + 3)", "|x - 3|"])
def test_a_curve_without_noise_still_blames_a_wide_growth(formula):
    data = nn.function_data(formula, 0, 6.2, step=0.1)
    fit = nn.train_setup(setup_of(Radial("grown", 100, 3.0), Growing(), data)).fit
    assert fit.diagnosis == "too-wide"


@pytest.mark.parametrize(
    "formula, step, neurons",
    [
        ("sin 2x", 0.25, 100),
        ("sin(x^2 - 2x + 3)", 0.1, 100),
        ("sin 2x", 0.1, 20),
        ("sin x cos y", 0.6, 20),
    ],
)
def test_growth_on_data_that_may_be_noisy_blames_neither_the_width_nor_the_count(
    formula, step, neurons
):
    data = nn.function_data(formula, 0, 6.2, step=step, noise=0.3, seed=3)
    fit = nn.train_setup(setup_of(Radial("grown", neurons, factor=1.0), Growing(), data)).fit
    assert fit.diagnosis == "minimum" and not fit.finding.succeeded
    assert "if the data is noisy" in str(fit.finding.remedy)


def test_the_scores_of_an_exact_fit_show_no_rounding_noise():
    data = nn.function_data("sin 2x", 0, 6.2, step=0.1)
    results = nn.train_setup(setup_of(Radial("every", width=0.02), LeastSquares(), data)).results
    found = {str(name): values[0] for name, values, _ in scores(results)}
    assert (found["RMSE"], found["MAE"], found["R²"]) == (0, 0, 1)
