"""Networks in time, against plain NumPy and finite differences."""

from itertools import pairwise

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.cli import main
from nnstudio.content.formula_data import series_data
from nnstudio.content.learning_projects import built_in, with_method
from nnstudio.core.work import finished
from nnstudio.families.layered.edits import with_remedy, with_trainer
from nnstudio.families.layered.engine import LearningEngine
from nnstudio.families.layered.methods import METHODS, method_of
from nnstudio.families.layered.setup import Preparation
from nnstudio.families.layered.temporal.fading import fading
from nnstudio.families.layered.temporal.lags import LAGS
from nnstudio.families.layered.trainers import GRADIENT_TRAINERS

RNG = np.random.default_rng(1)
PLAIN = nn.Series(RNG.normal(size=30))
DRIVEN = nn.Series(RNG.normal(size=30), drive=RNG.normal(size=30))
CASES = {
    "window": (nn.WindowNetwork.random([3, 4, 1], lags="1, 3-4", steps_ahead=2), PLAIN),
    "narx": (nn.WindowNetwork.random([4, 3, 2, 1], input_lags="0, 2", gain=1.3), DRIVEN),
    "elman": (nn.ElmanNetwork.random([1, 4, 1]), PLAIN),
    "deep elman": (nn.ElmanNetwork.random([2, 3, 2, 1], "arctan", "tanh", gain=1.2), DRIVEN),
    "jordan": (nn.JordanNetwork.random([1, 4, 1], "logistic"), DRIVEN),
    "one-neuron jordan": (nn.JordanNetwork.random([1, 1], output="tanh"), PLAIN),
}
each_network = pytest.mark.parametrize("network, series", CASES.values(), ids=list(CASES))


def differences(function, flat):
    steps = 1e-6 * np.eye(len(flat))
    return np.array([(function(flat + h) - function(flat - h)) / 2e-6 for h in steps]).T


def elman_step(flat, x, h):
    first, last = flat[:24].reshape(4, 6), flat[24:]
    h = np.tanh(first @ [x, *h, 1])
    return h, last @ [*h, 1]


@each_network
def test_the_gradient_and_the_jacobian_match_finite_differences(network, series):
    lag = network.fed_by(series).lag

    def misses(flat):
        return (nn.forecast(network.with_flat(flat), series) - series.values)[lag:]

    slopes = differences(misses, network.flat)
    for depth in (None, 30):
        trainer = nn.Backprop(depth=depth)
        ((missed, jacobian),) = trainer.objective(network, series).jacobian()
        assert missed == pytest.approx(misses(network.flat))
        assert jacobian == pytest.approx(slopes, abs=1e-7)
        assert nn.gradient(network, series, trainer) == pytest.approx(missed @ slopes, abs=1e-6)


@pytest.mark.parametrize("kind", [nn.WindowNetwork, nn.ElmanNetwork])
def test_the_blocks_of_a_long_jacobian_join_up(kind):
    series, network = nn.Series(RNG.normal(size=900)), kind.random([3, 20, 4, 1])
    objective = nn.Backprop().objective(network, series)
    blocks = list(objective.jacobian())
    assert len(blocks) > 1
    assert sum(e @ rows for e, rows in blocks) == pytest.approx(objective.gradient())


@pytest.mark.parametrize("depth", [1, 3])
def test_a_cut_off_gradient_holds_the_older_context_still(depth):
    network, d = CASES["elman"][0], PLAIN.values
    contexts = [np.zeros(4)]
    for x in d[:-1]:
        contexts.append(elman_step(network.flat, x, contexts[-1])[0])

    def error(flat):
        total = 0
        for t in range(29):
            h = contexts[first := max(0, t + 1 - depth)]
            for x in d[first : t + 1]:
                h, y = elman_step(flat, x, h)
            total += (y - d[t + 1]) ** 2 / 2
        return total

    found = nn.gradient(network, PLAIN, nn.Backprop(depth=depth))
    assert found == pytest.approx(differences(error, network.flat), abs=1e-6)


def test_depth_one_is_elmans_own_rule():
    network, d = CASES["elman"][0], PLAIN.values
    w = network.flat.copy()
    for _ in range(2):
        h = np.zeros(4)
        for x, target in pairwise(d):
            new, y = elman_step(w, x, h)
            delta = (y - target) * w[24:28] * (1 - new**2)
            w -= 0.05 * np.append(np.outer(delta, [x, *h, 1]), (y - target) * np.append(new, 1))
            h = new
    fit = nn.train(network, PLAIN, nn.Backprop(0.05, depth=1), epochs=2)
    assert fit.network.flat == pytest.approx(w)


@pytest.mark.parametrize(
    "trainer",
    [nn.Backprop(0.02, 4, 0.5, decay=0.3), nn.Adam(0.01, 5, decay=0.2), nn.LevenbergMarquardt()],
)
def test_a_window_network_learns_as_layers_do_from_the_table_of_windows(trainer):
    network, d = CASES["window"][0], PLAIN.values
    table = nn.Dataset([[d[t - 2], d[t - 4], d[t - 5]] for t in range(5, 30)], d[5:])
    ours, theirs = nn.train(network, PLAIN, trainer, 4), nn.train(network.layers, table, trainer, 4)
    assert ours.network.flat == pytest.approx(theirs.network.flat)
    assert ours.errors == pytest.approx(theirs.errors)


def test_forecasts_one_step_running_free_and_past_the_end():
    network, d = CASES["elman"][0], PLAIN.values
    for free in (False, True):
        h, outputs = np.zeros(4), [d[0]]
        for t in range(1, 35):
            h, y = elman_step(network.flat, outputs[-1] if free or t > 30 else d[t - 1], h)
            outputs.append(y)
        assert nn.forecast(network, PLAIN, free) == pytest.approx(outputs[:30])
        assert nn.forecast(network, PLAIN, free, ahead=5) == pytest.approx(outputs[30:])
    with pytest.raises(nn.InputError, match="later values"):
        nn.forecast(network, DRIVEN, ahead=5)


def test_the_gradient_of_one_linear_neuron_fades_by_its_own_weight():
    layers = nn.LayeredNetwork([[[1, 0.5]], [[2]]], hidden="linear")
    found = finished(fading(nn.ElmanNetwork(layers), PLAIN, 10))
    assert found.shares[1] == pytest.approx(0.5 ** np.arange(10))
    assert (found.factor, found.reach) == (pytest.approx(0.5), 8)


def test_lags_are_read_as_typed():
    assert LAGS.checked(" 20,5 10;15") == "5, 10, 15, 20"
    assert LAGS.checked("1 – 3, 4, 12") == LAGS.checked([1, 2, 3, 4, 12]) == "1-4, 12"
    for bad in ("0-3", "5-1", "1.5", "x", "-2", "1-999999999", "1-", None, [1.5]):
        with pytest.raises(nn.InputError):
            LAGS.checked(bad)


def test_a_trainer_that_cannot_apply_names_one_that_can():
    for network, trainer, words in [
        (CASES["elman"][0], nn.WidrowHoff(), "Choose backpropagation"),
        (CASES["elman"][0], nn.DynamicRule(), "Choose backpropagation"),
        (CASES["window"][0], nn.LMS(), "by backpropagation"),
        (nn.ElmanNetwork.random([1, 50, 1]), nn.LevenbergMarquardt(), "Adam"),
        (CASES["narx"][0], nn.Adam(), "has none"),
    ]:
        with pytest.raises(nn.InputError, match=words):
            nn.train(network, PLAIN, trainer)


def concluded(setup, seed=0):
    engine = LearningEngine(setup, seed)
    finished(engine.concluding())
    verdict = engine.verdict()
    return engine.frame(), verdict, (verdict.colour or verdict.name) == "solved"


@pytest.mark.parametrize("kind", GRADIENT_TRAINERS)
@pytest.mark.parametrize("method", ["window", "elman"])
def test_every_trainer_beats_the_baseline_on_sunspots(method, kind):
    setup = with_trainer(built_in("sunspots", method), kind)
    setup = setup.replace(stop=setup.stop.replace(epochs=min(200, setup.stop.epochs)))
    d = setup.data.values[setup.training_count - 1 :]
    assert nn.train_setup(setup).results.rmse(test=True) < 0.85 * np.sqrt(np.mean(np.diff(d) ** 2))


@pytest.mark.parametrize("trainer", [nn.Backprop(0.01, momentum=0.5), nn.Adam(batch=7, depth=4)])
def test_a_context_survives_a_checkpoint_within_an_epoch(trainer):
    setup = built_in("sunspots", "elman").replace(trainer=trainer)
    whole, first, second = (LearningEngine(setup, 0) for _ in range(3))
    whole.advance(1500)
    first.advance(500)
    assert first.checkpoint().fits(setup)
    second.restore(first.checkpoint(), setup)
    second.advance(1000)
    assert second.checkpoint().progress == whole.checkpoint().progress


@pytest.mark.parametrize("method", ["dynamic", "window", "jordan"])
def test_the_parts_follow_in_time_and_the_test_has_no_say(method):
    series = series_data("sin(0.3k)", 240, noise=0.3)
    setup = nn.suited_setup(series, method=METHODS[method])
    setup = setup.replace(preparation=Preparation(0.25, None, True, 0.25))
    outcome = nn.train_setup(setup)
    problem, fit = outcome.results.problem, outcome.fit
    assert problem.validation_rows.tolist() == list(range(120, 180))
    misses = (outcome.results.outputs[120:180, 0] - series.values[120:180]) / series.values[
        :120
    ].std()
    assert fit.validation_errors.min() == pytest.approx(misses @ misses / 2)
    changed = series.replace(values=np.append(series.values[:180], RNG.normal(size=60)))
    other = nn.suited_setup(changed, method=METHODS[method]).replace(preparation=setup.preparation)
    assert nn.train_setup(other).fit.network == fit.network


def test_a_rising_seasonal_series_is_forecast_with_nothing_touched():
    k = np.arange(144)
    series = nn.Series((100 + 2 * k) * (1 + 0.2 * np.sin(k * np.pi / 6)) + RNG.normal(0, 5, 144))
    frame, _, green = concluded(nn.suited_setup(series))
    assert method_of(frame.setup).key == "window" and green
    assert frame.results.rmse(test=True) < 0.5 * np.sqrt(np.mean(np.diff(series.values[107:]) ** 2))


@pytest.mark.parametrize("method", ["dynamic", "window", "elman"])
def test_a_random_walk_is_never_green(method):
    walk = nn.Series(np.random.default_rng(4).normal(size=300).cumsum())
    _, verdict, green = concluded(nn.suited_setup(walk, method=METHODS[method]))
    assert not green and "baseline" in str(verdict.advice)


@pytest.mark.parametrize("push, follows", [(0.05, False), (0.6, True)])
def test_a_driven_free_run_that_loses_to_the_baseline_is_judged_by_what_it_misses(push, follows):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=600), np.zeros(600)
    for k in range(2, 600):
        y[k] = 1.7 * y[k - 1] - 0.75 * y[k - 2] + push * x[k - 1] + 0.3 * rng.normal()
    frame, verdict, green = concluded(nn.suited_setup(nn.Series(y, drive=x)))
    free, baseline = frame.results.rmse(True, True), np.sqrt(np.mean(np.diff(y[449:]) ** 2))
    assert frame.results.rmse(True) < 0.9 * baseline < baseline < free
    assert green == follows == (free**2 < y[450:].var() / 2)
    assert ("The free run does not beat that." in str(verdict.evidence)) == follows
    assert ("worse than this baseline" in str(verdict.advice)) != follows


@pytest.mark.parametrize("seed", range(4))
def test_a_jordan_network_does_not_explode_under_plain_descent(seed):
    series = series_data("2.5 cos 0.35k + 1.2 sin 0.8k", 200)
    setup = with_trainer(nn.suited_setup(series, method=METHODS["jordan"], plain=True), nn.Backprop)
    outcome = nn.train_setup(setup.replace(preparation=Preparation(0.3, scaled=True)), seed)
    assert outcome.fit.diagnosis not in ("diverged", "unstable")
    assert outcome.results.rmse(True) < 0.7 * np.diff(series.values).std()


def test_a_free_run_that_blows_up_is_not_green():
    setup = nn.suited_setup(series_data("sin(0.01k)", 400), method=METHODS["window"], plain=True)
    # Exact one step ahead, to within 0.1%, but with a pole at −3.
    weights = -np.convolve([1, -2 * np.cos(0.01), 1], [1, 3])[1:] + [1e-4, 0, 0]
    setup = setup.replace(
        design=setup.design.replace(hidden_sizes=(), lags="1-3"),
        preparation=Preparation(0.25),
        start=np.append(weights, 0),
    )
    _, verdict, green = concluded(setup.replace(stop=setup.stop.replace(goal=0.01)))
    assert (
        verdict.name == "solved" and not green and "diverges from the series" in str(verdict.advice)
    )


@pytest.mark.parametrize(
    "key, method, changes, remedy",
    [
        ("mackey-glass", "window", {"lags": "1"}, "more-lags"),
        ("noisy-signal", "lms", {"length": 1}, "more-taps"),
    ],
)
def test_a_remedy_helps(key, method, changes, remedy):
    setup = built_in(key, method)
    setup = setup.replace(design=setup.design.replace(**changes))
    before = nn.train_setup(setup)
    assert before.fit.finding.remedy.key == remedy
    after = nn.train_setup(with_remedy(setup, before.fit.finding.remedy))
    assert after.results.rmse(test=True) < 0.9 * before.results.rmse(test=True)


def test_the_filter_finds_the_echoes_and_leaves_the_signal():
    frame, _, green = concluded(with_method(nn.LearningSetup(), "lms"))
    weights = frame.scaling.raw_table(frame.weights[None], 0)[0]
    assert weights[:4] == pytest.approx([1.2, -0.8, 0.5, 0], abs=0.08) and green
    cleaned = (frame.results.targets - frame.results.outputs)[10:, 0]
    assert np.std(cleaned - np.sin(2 * np.pi * np.arange(11, 1001) / 40)) < 0.1


def test_a_saved_elman_network_answers_another_stretch(tmp_path):
    setup = built_in("plant", "elman")
    paths = [str(tmp_path / name) for name in ("a.nnstudio", "b.nnstudio", "rows.csv", "out.csv")]
    nn.save(nn.Project(learning=setup, workspace="learning"), paths[0])
    rows = setup.data.rows()[:60]
    np.savetxt(paths[2], rows, delimiter=",", header="t,x,d", comments="")
    assert main(["run", paths[0], "--save", paths[1]]) == 0
    assert main(["predict", paths[1], paths[2], "-o", paths[3]]) == 0
    np.savetxt(paths[2], rows[:, [0, 2]], delimiter=",", header="t,d", comments="")
    assert main(["predict", paths[1], paths[2]]) != 0
    answers = np.loadtxt(paths[3], delimiter=",", skiprows=1)
    assert answers[:, 1] == pytest.approx(nn.train_setup(setup).results.outputs[:60, 0], abs=1e-5)


def test_a_series_that_narx_cannot_learn_comes_back_with_its_method():
    own = nn.suited_setup(nn.Series(np.sin(np.arange(60.0))))
    narx = with_method(own, "narx")
    assert narx.data != own.data and with_method(narx, "window", [own]) is own
    assert with_method(narx, "elman", [own]).data == narx.data


@pytest.mark.parametrize("last_echo, remedy", [(0, ""), (0.8, "more-taps")])
@pytest.mark.parametrize("seed", [3, 4])
def test_a_slow_signal_is_not_taken_for_a_late_echo(seed, last_echo, remedy):
    x = np.random.default_rng(seed).normal(size=1000)
    noise = np.convolve(x, [0.8, -0.5, 0.3, *[0] * 6, last_echo])[:1000]
    series = nn.Series(np.sin(0.05 * np.arange(1000)) + noise, drive=x)
    setup = nn.suited_setup(series, method=METHODS["lms"])
    finding = nn.train_setup(setup.replace(design=setup.design.replace(length=8))).fit.finding
    assert (finding.remedy.key, finding.succeeded) == (remedy, not remedy)


def test_plain_descent_teaches_an_elman_network_a_slow_plant():
    valve, level = np.repeat(np.random.default_rng(5).uniform(-1, 1, 50), 8), np.zeros(400)
    for t in range(1, 400):
        level[t] = 0.9 * level[t - 1] + 0.4 * valve[t - 1]
    series = nn.Series(level, drive=valve)
    setup = with_trainer(nn.suited_setup(series, method=METHODS["elman"], plain=True), nn.Backprop)
    assert nn.train_setup(setup).results.rmse() < 0.3 * level.std()
