"""The trainers beyond plain descent, against formulas written out here and against SciPy."""

import re

import numpy as np
import pytest
from scipy.optimize import approx_fprime, least_squares, minimize

import nnstudio as nn
from nnstudio.content.learning_projects import built_in, curve_recipe, with_method, xor_recipe
from nnstudio.core.work import finished
from nnstudio.families.layered import training
from nnstudio.families.layered.edits import (
    with_data,
    with_hidden,
    with_remedy,
    with_suited_method,
    with_trainer,
)
from nnstudio.families.layered.engine import LearningEngine
from nnstudio.families.layered.first_network import first_network
from nnstudio.families.layered.methods import METHODS
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.problems import problem_of
from nnstudio.families.layered.separate_test import SeparateTest, with_separate_test
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers import GRADIENT_TRAINERS, TRAINERS, normal_equations
from nnstudio.families.layered.trainers.cholesky_kernels import solve_by_cholesky
from nnstudio.families.layered.trainers.line_search import trials_in
from nnstudio.families.layered.trainers.normal_equations import adding_products, solving
from nnstudio.families.layered.ui.explain import worked_paragraphs
from nnstudio.runtime.player import Player
from tests.audit.reference import Layered

RANDOM = np.random.default_rng(3)
DATA = nn.Dataset(RANDOM.normal(size=(14, 2)), RANDOM.normal(size=(14, 2)))
NETWORK = nn.LayeredNetwork.random([2, 3, 2], output="linear", seed=1)
IS_WEIGHT = np.array([1, 1, 0] * 3 + [1, 1, 1, 0] * 2)
NEW = GRADIENT_TRAINERS[1:]
SEARCHING = (nn.ConjugateGradients, nn.BFGS, nn.LevenbergMarquardt)
CURVE = nn.function_data("sin(t^2 - 2t + 3)", 0, 6, step=0.025)


def model(network=NETWORK, data=DATA):
    return Layered(network, data, nn.Backprop())


def trained(trainer, epochs):
    return nn.train(NETWORK, DATA, trainer, epochs).network.flat


@pytest.mark.parametrize("bias_mode", ["trained", "frozen"])
@pytest.mark.parametrize("output", ["linear", "logistic"])
def test_the_jacobian_matches_finite_differences(output, bias_mode):
    network = nn.LayeredNetwork.random([2, 9, 3, 2], output=output, gain=1.3, seed=2)
    network = network.replace(bias_mode=bias_mode)
    data = nn.Dataset(*np.random.default_rng(0).normal(size=(2, 70, 2)))
    ((misses, jacobian),) = nn.LevenbergMarquardt().objective(network, data).jacobian()
    expected = approx_fprime(network.flat, lambda w: model(network, data).outputs(w).T.ravel())
    learns = model(network, data).gradient(network.flat) != 0
    assert np.allclose(jacobian, expected * learns, atol=1e-6)
    assert np.allclose(misses, (nn.predict(network, data.inputs) - data.targets).T.ravel())


@pytest.mark.parametrize("reduction", ["sum", "mean"])
@pytest.mark.parametrize("kind", [nn.Adam, nn.RMSProp])
def test_adam_and_rmsprop_follow_their_formulas_batch_by_batch(kind, reduction):
    w, m, v, t = NETWORK.flat.copy(), 0, 0, 0
    for rows in 6 * [slice(0, 5), slice(5, 10), slice(10, 14)]:
        parts, t = model().pattern_gradients(w)[rows], t + 1
        g = parts.sum(axis=0) + 0.3 * IS_WEIGHT * w * len(parts) / 14
        g = g / len(parts) if reduction == "mean" else g
        if kind is nn.Adam:
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
            w -= 0.02 * m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
        else:
            v = 0.9 * v + 0.1 * g**2
            w -= 0.02 * g / (np.sqrt(v) + 1e-8)
    trainer = kind(0.02, 5, reduction=reduction, shuffle=False, decay=0.3)
    assert np.allclose(trained(trainer, 6), w, rtol=0, atol=1e-11)


@pytest.mark.parametrize("kind", [nn.Adam, nn.RMSProp])
def test_the_step_for_other_networks_is_the_kernels(kind):
    trainer = kind(0.02, None, reduction="mean", decay=0.1)
    objective = trainer.objective(NETWORK, DATA)
    state = trainer.first_state(NETWORK) | {"weights": NETWORK.flat}
    for _ in range(5):
        state |= trainer.step(objective, state)
        objective.set_weights(state["weights"])
    assert np.allclose(state["weights"], trained(trainer, 5), rtol=0, atol=1e-12)


def test_rprop_follows_its_rule():
    w, sizes, last = NETWORK.flat.copy(), np.full(17, 0.01), np.zeros(17)
    for _ in range(40):
        for k, g in enumerate(model().gradient(w)):
            if g * last[k] > 0:
                sizes[k] = min(1.2 * sizes[k], 50)
            elif g * last[k] < 0:
                sizes[k], g = max(sizes[k] / 2, 1e-6), 0
            w[k], last[k] = w[k] - sizes[k] * np.sign(g), g
    assert np.allclose(trained(nn.Rprop(), 40), w)


def test_the_adaptive_rate_follows_its_rule():
    w, rate, seen = NETWORK.flat, 0.5, set()
    for _ in range(80):
        moved = w - rate * model().gradient(w)
        ratio = model().error(moved) / model().error(w)
        seen.add(change := 1.05 if ratio < 1 else 0.7 if ratio > 1.04 else 1)
        w, rate = w if change == 0.7 else moved, rate * change
    assert len(seen) == 3 and np.allclose(trained(nn.AdaptiveRate(0.5), 80), w)


def test_levenberg_marquardt_follows_its_rule():
    def minimised(w):
        return model().error(w) + 0.2 / 2 * (IS_WEIGHT * w) @ w

    w, mu = NETWORK.flat, 0.001
    for _ in range(6):
        j = approx_fprime(w, lambda w: model().outputs(w).ravel())
        g = model().gradient(w) + 0.2 * IS_WEIGHT * w
        while True:
            moved = w - np.linalg.solve(j.T @ j + np.diag(mu + 0.2 * IS_WEIGHT), g)
            if minimised(moved) < minimised(w):
                break
            mu *= 10
        w, mu = moved, mu / 10
    assert np.allclose(trained(nn.LevenbergMarquardt(decay=0.2), 6), w, atol=1e-4)


@pytest.mark.parametrize("kind", SEARCHING)
def test_they_end_at_the_minimum_that_scipy_finds(kind):
    setup = curve_recipe()
    first, reference = first_network(setup, 0), model(first_network(setup, 0), setup.data)
    near = nn.train(first, setup.data, setup.trainer, 3000).network
    found = least_squares(lambda w: (reference.outputs(w) - reference.d).ravel(), near.flat)
    fit = nn.train(near, setup.data, kind(), 2000)
    assert fit.errors[-1] == pytest.approx(found.cost, rel=1e-6) == pytest.approx(0.364723, 1e-5)
    assert (np.diff(fit.errors) <= 0).all()
    assert fit.halted and fit.epochs < 2000 and fit.diagnosis == "local-minimum"


@pytest.mark.parametrize("kind", [nn.AdaptiveRate, nn.Rprop, *SEARCHING])
def test_one_linear_neuron_with_decay_ends_at_ridge_regression(kind):
    data = nn.Dataset(DATA.inputs, DATA.targets[:, 0])
    x = np.column_stack([data.inputs, np.ones(14)])
    ridge = np.linalg.solve(x.T @ x + np.diag([3.0, 3.0, 0]), x.T @ data.targets[:, 0])
    fit = nn.train(nn.LayeredNetwork.random([2, 1], output="linear"), data, kind(decay=3), 60)
    assert np.allclose(fit.network.flat, ridge, atol=0.02 if kind is nn.AdaptiveRate else 1e-4)


@pytest.mark.parametrize("kind", [nn.ConjugateGradients, nn.BFGS])
def test_each_line_search_meets_the_strong_wolfe_conditions(kind):
    run, reference = kind().training(NETWORK, DATA, 0, None), model()
    for epoch in range(1, 26):
        w = run.state()["weights"]
        run.run(14 * epoch)
        new, direction, (length,) = (run.state()[k] for k in ("weights", "direction", "length"))
        slope = reference.gradient(w) @ direction
        assert np.allclose(new, w + length * direction) and len(trials_in(run.state())) < 9
        assert reference.error(new) <= reference.error(w) + 1e-4 * length * slope
        assert abs(reference.gradient(new) @ direction) <= -kind.flatness * slope


def test_bfgs_updates_its_inverse_hessian_as_the_textbook_does():
    run, inverse, one = nn.BFGS().training(NETWORK, DATA, 0, None), np.eye(17), np.eye(17)
    for epoch in range(1, 9):
        w = run.state()["weights"]
        run.run(14 * epoch)
        new = run.state()["weights"]
        assert np.allclose(run.state()["direction"], -inverse @ model().gradient(w))
        s, z = new - w, model().gradient(new) - model().gradient(w)
        left = one - np.outer(s, z) / (s @ z)
        inverse = left @ inverse @ left.T + np.outer(s, s) / (s @ z)


@pytest.mark.parametrize("kind", [nn.ConjugateGradients, nn.BFGS])
def test_cross_entropy_is_minimised_too(kind):
    data = nn.Dataset(DATA.inputs, 1.0 * (DATA.targets[:, 0] > 0))
    network, trainer = nn.LayeredNetwork.random([2, 1], output="logistic"), kind("cross-entropy")
    least = minimize(Layered(network, data, trainer).error, network.flat).fun
    fit = nn.train(network, data, trainer)
    assert (fit.errors[-1], fit.diagnosis) == (pytest.approx(least), "minimum")


def test_a_trainer_that_cannot_apply_names_one_that_can():
    wide = with_hidden(built_in("xor"), [600])
    for kind in (nn.BFGS, nn.LevenbergMarquardt):
        with pytest.raises(nn.InputError, match=r"at most 2000 weights.* has 2401.* or Adam"):
            with_trainer(wide, kind)
        with pytest.raises(nn.InputError, match="at most 2000 weights"):
            nn.train(first_network(wide, 0), wide.data, kind())
    with pytest.raises(nn.InputError, match=r"softmax.*BFGS"):
        nn.LevenbergMarquardt().check(2, "softmax", np.eye(3))
    with pytest.raises(nn.InputError, match=r"squared loss.*BFGS"):
        nn.LearningSetup(trainer=nn.LevenbergMarquardt("cross-entropy"))


def test_a_singular_system_ends_in_a_verdict_with_the_weights_kept(monkeypatch):
    def singular(matrix, factor, x):
        solve_by_cholesky(np.zeros_like(matrix), factor, x)

    with monkeypatch.context() as patch:
        patch.setattr(normal_equations, "solve_by_cholesky", singular)
        fit = nn.train(NETWORK, DATA, nn.LevenbergMarquardt())
    assert (fit.epochs, fit.network, str(fit.finding.headline)) == (1, NETWORK, "Stuck")
    assert "No step lowered E" in str(fit.finding.advice)


@pytest.mark.parametrize("kind", NEW)
@pytest.mark.parametrize("size", [1e-200, 1e30, 1e99])
def test_extreme_numbers_end_in_a_verdict_with_finite_weights(kind, size):
    data = nn.Dataset(DATA.inputs / 4 * size, DATA.targets)
    network = nn.LayeredNetwork.random([2, 3, 2], hidden="relu", output="linear")
    setup = nn.LearningSetup(
        data,
        nn.LearningSetup().design.replace(hidden_sizes=(3,), hidden="relu", output="linear"),
        kind(),
        network.flat,
        stop=Stop(None, 20),
    )
    engine = LearningEngine(setup, 0)
    facts = finished(engine.concluding())
    assert np.isfinite(engine.frame().weights).all() and engine.checkpoint().fits(setup)
    assert (facts["diagnosis"] == "diverged") == (size == 1e99)


def test_a_halted_run_goes_on_after_a_change():
    setup = with_trainer(curve_recipe(), nn.ConjugateGradients).replace(stop=Stop(None, 9000))
    engine = LearningEngine(setup, 0)
    epochs = finished(engine.concluding())["epochs"]
    assert engine.ending() and epochs < 9000
    engine.retune(setup.replace(trainer=setup.trainer.replace(decay=1)))
    assert finished(engine.concluding())["epochs"] > epochs + 3


@pytest.mark.parametrize("kind", SEARCHING)
def test_a_step_can_be_put_down_anywhere_and_looked_at(kind, monkeypatch):
    project = nn.Project().with_setup(with_trainer(curve_recipe(), kind))
    whole, sliced = Player(project), Player(project)
    whole.engine.advance(3 * whole.engine.pace)
    monkeypatch.setattr(training, "_SLICE_TIME", -1)
    sliced.seek(whole.engine.position)
    waits = 0
    while sliced.seeking:
        before = sliced.engine.position
        sliced.work()
        waits += sliced.snapshot().position == before
    assert waits >= 6 and sliced.engine.checkpoint() == whole.engine.checkpoint()


def value_of(written):
    """Of a worked product or sum, as a student's calculator gives it."""
    for old, new in {"−": "-", "·": "*", "²": "**2", "10⁻⁸": "1e-8", "×10⁻": "e-"}.items():
        written = written.replace(old, new)
    written = re.sub(r"√(\([^)]*\)|[\d.]+)", r"(\1)**0.5", written)
    digits = str.maketrans("⁰¹³⁴⁵⁶⁷⁸⁹", "013456789")
    return eval(written.translate(digits), {"__builtins__": {"min": min, "max": max}})


@pytest.mark.parametrize("kind", NEW[:-1])
def test_a_worked_update_can_be_checked_by_hand(kind):
    engine = LearningEngine(with_trainer(xor_recipe(), kind), 0)
    engine.advance(3 * engine.pace)
    text = re.sub(r"<(?!br)[^>]*>|&#8288;", "", list(worked_paragraphs(engine.frame(), None))[-1])
    parts = [part.replace("&nbsp;", " ").split(" = ") for part in re.split(",&nbsp; |<br>", text)]
    sums = [part[1:] for part in parts if len(part) == 3 and not re.search("[a-zA-Z]", part[1])]
    assert len(sums) >= 9
    for written, value in sums:
        assert value_of(written) == pytest.approx(value_of(value), rel=0.02, abs=3e-5)


@pytest.mark.parametrize("kind", [nn.AdaptiveRate, nn.Rprop, *SEARCHING])
def test_a_trainer_that_sizes_its_own_steps_is_never_told_to_change_its_rate(kind):
    for setup in (built_in("spirals"), xor_recipe(2, 20), curve_recipe()):
        for epochs in (12, 90):
            raced = with_trainer(setup, kind).replace(stop=Stop(None, epochs))
            finding = nn.train_setup(raced).fit.finding
            assert finding.name not in ("unstable", "slow")
            assert "trainer.rate" not in finding.remedy.changes


@pytest.mark.parametrize("rate, name", [(1e-6, "slow"), (30, "unstable")])
def test_adams_rate_is_judged_and_mended(rate, name):
    setup = nn.suited_setup(nn.function_data("sin(2t)", 0, 3, step=0.1), nn.Adam)
    setup = setup.replace(trainer=nn.Adam(rate, 4), stop=Stop(0.01, 400))
    fit = nn.train_setup(setup).fit
    assert fit.diagnosis == name
    assert nn.train_setup(with_remedy(setup, fit.finding.remedy)).fit.errors[-1] < 0.5


def test_a_wide_network_that_underfits_is_sent_to_a_better_trainer():
    setup = with_hidden(nn.suited_setup(CURVE, nn.Backprop, plain=True), [20])
    outcome = nn.train_setup(setup)
    remedy = outcome.fit.finding.remedy
    assert "choose Levenberg-Marquardt" in str(remedy)
    assert nn.train_setup(with_remedy(setup, remedy)).results.rmse(test=True) < 0.05
    assert outcome.results.rmse(test=True) > 0.3


@pytest.mark.parametrize("formula", ["sin(t^2 - 2t + 3)", "exp(-t) * cos(8t)", "t^3 - 5t^2"])
def test_a_smooth_function_is_fitted_with_nothing_touched(formula):
    data = nn.function_data(formula, 0, 6, step=0.025)
    rmse = nn.train_setup(nn.suited_setup(data)).results.rmse(test=True)
    assert rmse < 0.05 * np.ptp(data.targets) / 2


def test_own_measurements_get_adam_and_built_in_data_stays_plain():
    iris = built_in("iris")
    own = with_data(iris, iris.data)
    assert (type(iris.trainer), type(own.trainer)) == (nn.Backprop, nn.Adam)
    assert type(with_data(own, iris.data, iris.source).trainer) is nn.Backprop
    assert type(nn.suited_setup(nn.truth_table("x1 xor x2 xor x3 xor x4")).trainer) is nn.Backprop


def test_a_race_gives_each_trainers_own_run():
    setup = built_in("xor").replace(stop=Stop(0.05, 150))
    race = nn.race(setup, ["momentum", "rprop", "levenberg-marquardt"], seeds=3, seed=4)
    assert {each.trainer.loss for each in race.setups.values()} == {"squared"}
    assert race.setups["momentum"].trainer.momentum == 0.9
    for key, each in race.setups.items():
        fits, curve = [nn.train_setup(each, seed).fit for seed in (4, 5, 6)], race.curves[key]
        assert np.array_equal(curve.errors, fits[0].errors[curve.epochs.astype(int)])
        assert np.array_equal(
            curve.path[[0, -1]], [first_network(setup, 4).flat, fits[0].network.flat]
        )
        assert race.medians()[key].epochs == np.median([fit.epochs for fit in fits])
        assert (np.diff(curve.seconds) >= 0).all() and curve.seconds[-1] > 0


@pytest.mark.parametrize("method", ["autoencoder", "elman"])
def test_a_race_of_another_method_scores_by_rmse(method):
    setup = with_method(built_in("iris"), method).replace(stop=Stop(None, 4))
    race = nn.race(setup, ["rprop", "bfgs"], seeds=1)
    for key, each in race.setups.items():
        assert race.medians()[key].scores[0] == pytest.approx(nn.train_setup(each).results.rmse())


def test_a_race_leaves_out_a_trainer_that_cannot_apply_and_says_why():
    setup = with_hidden(built_in("iris"), [300]).replace(stop=Stop(None, 3))
    race = nn.race(setup, ["rprop", "levenberg-marquardt"], seeds=1)
    assert list(race.curves) == ["rprop"] and "2000 weights" in str(
        race.refused["levenberg-marquardt"]
    )
    with pytest.raises(nn.InputError, match="is not one of"):
        nn.race(setup, ["newton"])


@pytest.mark.parametrize("seed", [0, 3])
def test_defaults_do_not_depend_on_the_test_rows(seed):
    x = np.linspace(0, 6, 160)
    setup = with_data(built_in("xor"), nn.Dataset(x, np.sin(2 * x)), seed=seed)
    test, d = problem_of(setup, seed).test_rows, np.sin(2 * x)
    d[test] = np.random.default_rng(0).normal(30, 5, len(test))
    spoilt = with_data(built_in("xor"), nn.Dataset(x, d), seed=seed)
    assert spoilt.replace(data=setup.data) == setup
    radial = [with_suited_method(each, METHODS["radial"], seed) for each in (setup, spoilt)]
    assert radial[0].design == radial[1].design


def test_defaults_do_not_depend_on_a_test_file():
    x = np.linspace(0, 6, 100)
    setup = nn.suited_setup(nn.Dataset(x, np.sin(2 * x)))
    noise = np.random.default_rng(0).uniform(0, 6, (300, 2))
    tested = with_separate_test(setup, SeparateTest(noise, "noise"))
    assert with_suited_method(tested, METHODS["backprop"]).trainer == nn.LevenbergMarquardt()


def test_long_tailed_targets_get_neurons_that_do_not_level_off():
    x = np.random.default_rng(0).normal(size=(300, 5))
    hidden = [nn.suited_setup(nn.Dataset(x, d)).design.hidden for d in (x[:, 0], 4 ** x[:, 0])]
    assert hidden == ["tanh", "relu"]


@pytest.mark.parametrize("key", METHODS)
def test_every_trainer_is_taken_or_refused_by_every_method(key):
    setup = with_suited_method(built_in(METHODS[key].first_data), METHODS[key])
    for kind in TRAINERS.values():
        try:
            assert type(with_trainer(setup, kind).trainer) is kind
        except nn.InputError as error:
            offered = kind in METHODS[key].trainers and not kind.counts_mistakes
            assert not offered or "at most 2000 weights" in str(error)


@pytest.mark.parametrize("size", [7, 500])
def test_normal_equations_in_bands_are_solved_as_a_whole(size):
    rng = np.random.default_rng(0)
    jacobian, right, matrix = rng.normal(size=(300, size)), rng.normal(size=size), np.eye(size)
    finished(adding_products(matrix, jacobian))
    expected = np.linalg.solve(jacobian.T @ jacobian + np.eye(size), right)
    assert np.allclose(finished(solving(matrix, right)), expected)
    assert np.isnan(finished(solving(np.ones((size, size)), right))).all()


def test_a_large_bfgs_follows_the_formula_and_saves_one_matrix():
    setup = with_hidden(nn.suited_setup(CURVE, nn.BFGS, plain=True), [100])
    player = Player(nn.Project(workspace="learning").with_setup(setup))
    inverse, last = np.eye(301), {}
    for epoch in range(1, 14):
        player.go_to(epoch * player.engine.pace)
        state = player.engine.frame().state
        if epoch > 1:
            z = state["gradient"] - last["gradient"]
            s = last["length"] * last["direction"]
            left = np.eye(301) - np.outer(s, z) / (s @ z)
            inverse = left @ inverse @ left.T + np.outer(s, s) / (s @ z)
        assert np.allclose(state["direction"], -inverse @ state["gradient"])
        last = state
    present = player.recorded().present
    assert present.progress.state["inverse"] is present.before_update.state["inverse"]


def test_the_identity_that_bfgs_starts_from_takes_no_room_in_a_file(tmp_path):
    setup = with_hidden(nn.suited_setup(CURVE, nn.BFGS, plain=True), [200])
    player, path = Player(nn.Project(workspace="learning").with_setup(setup)), tmp_path / "p"
    player.go_to(3 * player.engine.pace)
    nn.save(player.project.replace(runs={"learning": player.recorded().for_saving()}), path)
    assert path.stat().st_size < 8 * 601**2 / 4
    assert (nn.load(path).runs["learning"].present.progress.state["inverse"] == np.eye(601)).all()


def test_an_adaptive_rate_that_creeps_up_is_unstable():
    data = nn.Dataset([[10.0], [-10.0]], [1.0, -1.0])  # the curvature is 200
    design, trainer = Layers((), output="linear"), nn.AdaptiveRate(2.01 / 200)
    setup = nn.LearningSetup(data, design, trainer, stop=Stop(0.001, 200), source=None)
    fit = nn.train_setup(setup).fit
    assert fit.diagnosis == "unstable" and fit.errors[-1] > 10 * fit.errors[0]
    assert nn.train_setup(with_remedy(setup, fit.finding.remedy)).fit.diagnosis == "solved"


def test_huge_targets_are_sent_to_be_scaled():
    x = np.linspace(-1, 1, 30)
    design = Layers((4,), output="linear")
    setup = nn.LearningSetup(nn.Dataset(x, 1e6 * x), design, nn.Rprop(), stop=Stop(0.01, 200))
    remedy = nn.train_setup(setup).fit.finding.remedy
    assert nn.train_setup(with_remedy(setup, remedy)).results.rmse() < 0.05e6


def test_a_report_states_levenberg_marquardt_s_step_with_the_decay_that_it_uses():
    plain, decayed = (nn.LevenbergMarquardt(decay=d).update_convention() for d in (0, 1))
    assert "G = Jᵀe and Δw = −(JᵀJ + μI)⁻¹ G" in plain
    assert "G = Jᵀe + λw and Δw = −(JᵀJ + λI + μI)⁻¹ G" in decayed
