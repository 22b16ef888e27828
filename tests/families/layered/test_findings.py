"""What a finding says must be true, by values that are worked out here."""

import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

import nnstudio as nn
from nnstudio.content.learning_projects import READY, built_in, noisy_plant, xor_recipe
from nnstudio.core.values import replace_at
from nnstudio.core.work import finished
from nnstudio.families.layered.diagnosis.separability import separable
from nnstudio.families.layered.dynamic_neuron import Delays
from nnstudio.families.layered.edits import with_remedy
from nnstudio.families.layered.engine import LearningEngine
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.stop import Stop

drawn = nn.LayeredNetwork.random


def fit(setup):
    return nn.train_setup(setup).fit


def verdict(setup):
    engine = LearningEngine(setup, 0)
    finished(engine.concluding())
    return engine.verdict()


def test_for_stochastic_neurons_it_is_the_cross_entropy_that_is_least():
    trained = fit(READY["probabilities"].setup())
    u = trained.network.flat[0]
    assert -2 / np.cosh(u) ** 2 == pytest.approx(-1.5, abs=0.1)  # the slope of E = 4 − 2 tanh u
    assert trained.diagnosis == "minimum"
    assert str(trained.finding.evidence).startswith("This rule lowers the cross-entropy, which is")


def test_an_error_that_rises_while_the_cross_entropy_falls_is_not_unstable():
    data = nn.Dataset([1, 1, 1, 3], [1, 1, 1, -1])
    start = nn.LayeredNetwork([[[1.0]]], output="tanh", bias_mode="off")
    trained = nn.train(start, data, nn.WidrowHoff(0.001, None), 50)
    assert (np.diff(trained.errors) > 0).all() and 0 < trained.network.flat[0] < 1
    assert trained.diagnosis != "unstable"


@pytest.mark.parametrize("method", ["backprop", "widrow-hoff"])
def test_three_to_one_ends_with_good_news(method):
    setup = built_in("three-to-one", method)
    end = verdict(setup)
    assert (end.name, end.colour, str(end.advice)) == ("minimum", "solved", "")
    if method == "backprop":
        assert f"go under {-3 * np.log(0.75) - np.log(0.25):.4g}." in str(end.evidence)


@pytest.mark.parametrize("batch", [1, None])
@pytest.mark.parametrize("trainer", [nn.Backprop, nn.WidrowHoff])
def test_least_squares_with_collinear_inputs_is_a_minimum(trainer, batch):
    x, noise = np.random.default_rng(0).normal(size=(2, 100))
    data = nn.Dataset(np.column_stack([x, 2 * x, 0 * x]), x + 0.3 * noise)
    trained = nn.train(drawn([3, 1], output="linear"), data, trainer(0.001, batch), 500)
    assert trained.errors[-1] < 1.01 * np.polyfit(x, x + 0.3 * noise, 1, full=True)[1][0] / 2
    finding = trained.finding
    assert (finding.name, finding.remedy.key, finding.succeeded) == ("minimum", "", True)


def test_a_small_input_that_is_still_unlearnt_is_no_minimum():
    x = np.random.default_rng(0).normal(size=(100, 2))
    data = nn.Dataset(x * [1, 1e-6], x.sum(axis=1))
    trained = nn.train(drawn([2, 1], output="linear"), data, nn.WidrowHoff(0.005, None), 500)
    assert trained.diagnosis == "plateau"


def test_adaline_on_two_blobs_needs_no_hidden_layer():
    end = verdict(READY["adaline"].setup())
    assert (end.name, end.colour, str(end.advice)) == ("minimum", "solved", "")


def test_the_best_line_through_a_curve_is_not_good_news():
    end = verdict(built_in("curve", "widrow-hoff"))
    assert (end.name, end.colour) == ("minimum", None) and "underfits" in str(end.advice)


def test_a_local_minimum_promises_no_lower_one():
    finding = fit(READY["local-minimum"].setup()).finding
    assert str(finding.advice).startswith("Another seed may or may not give a lower E")
    assert not finding.succeeded


def test_recovered_weights_get_no_remedy_and_each_forecast_is_named():
    outcome, end = nn.train_setup(noisy_plant()), verdict(noisy_plant())
    assert outcome.fit.network.feedback_weights == pytest.approx([1.2, -0.6], abs=0.05)
    assert np.abs(noisy_plant().data.values).max() > 1
    assert (outcome.fit.finding.remedy.key, end.colour) == ("", "solved")
    results = outcome.results
    step, free = (
        np.sqrt(np.mean((y - results.targets)[750:] ** 2)) for y in (results.outputs, results.free)
    )
    assert f"test is {step:.3g} one step ahead, {free:.3g} running free." in str(end.evidence)


@pytest.mark.parametrize("epochs", [1000, 10_000])
@pytest.mark.parametrize("hidden", [3, 30])
def test_an_overfitted_run_is_told_neither_to_grow_nor_to_go_on(hidden, epochs):
    x, noise = np.linspace(-2, 2, 15), np.random.default_rng(1).normal(0, 0.4, 15)
    network = drawn([1, hidden, 1], "tanh", "linear")
    trained = nn.train(network, nn.Dataset(x, np.sin(x) + noise), nn.Backprop(0.02), epochs)
    assert trained.errors[-1] < (noise**2).sum() / 2
    assert not trained.finding.remedy.key and "underfitting" not in trained.finding.remarks


def test_the_test_part_is_reported_and_changes_no_advice():
    setup = built_in("wave").replace(stop=Stop(None, 30))
    targets = setup.data.targets.copy()
    targets[nn.train_setup(setup).results.rows(test=True)] *= -1
    spoilt = setup.replace(data=setup.data.replace(targets=targets))
    assert fit(setup).finding == fit(spoilt).finding
    assert str(verdict(spoilt).advice).startswith(str(verdict(setup).advice))
    assert verdict(spoilt).evidence != verdict(setup).evidence


@pytest.mark.parametrize("output", nn.WidrowHoff.outputs)
def test_xor_under_widrow_hoff_blames_separability(output):
    setup = replace_at(built_in("xor", "widrow-hoff"), "design.output", output)
    setup = setup if output == "stochastic" else replace_at(setup, "trainer.rate", 0.02)
    finding = fit(setup).finding
    assert "not linearly separable" in str(finding.advice) and not finding.succeeded
    assert fit(with_remedy(setup, finding.remedy)).diagnosis == "solved"


@given(st.integers(0, 10**6), st.integers(2, 30), st.integers(1, 6), st.booleans())
def test_separability_agrees_with_linear_programming(seed, count, inputs, on_a_grid):
    random = np.random.default_rng(seed)
    x = random.integers(0, 2, (count, inputs)) if on_a_grid else random.normal(size=(count, inputs))
    x = np.column_stack([x, np.ones(count)])
    signs = np.where(x @ random.normal(size=inputs + 1) + random.normal(0, 0.5, count) > 0, 1, -1)
    plane = linprog(0 * x[0], -signs[:, None] * x, -np.ones(count), bounds=(None, None))
    assert finished(separable(x, signs)) is plane.success


@pytest.mark.parametrize("seed", range(3))
def test_a_neuron_that_ignores_wrong_labels_is_not_paralysed(seed):
    x = np.append(np.linspace(-3, -1, 250), np.linspace(1, 3, 250))
    labels = x > 0
    labels[np.random.default_rng(seed).choice(500, 10, replace=False)] ^= True
    trained = nn.train(drawn([1, 1]), nn.Dataset(x, labels), nn.Backprop(0.5), 1000)
    assert ((nn.predict(trained.network, x)[:, 0] > 0.5) == (x > 0)).all()
    assert trained.diagnosis != "paralysed" and not trained.finding.remedy.key


@pytest.mark.parametrize(("hidden", "remedy"), [((), "hidden-layer"), ((1,), "more-neurons")])
def test_underfitting_is_named_and_its_remedy_helps(hidden, remedy):
    setup = replace_at(built_in("wave"), "design.hidden_sizes", hidden)
    setup = replace_at(setup, "trainer.rate", 0.005)
    before = nn.train_setup(setup)
    finding = before.fit.finding
    assert "underfitting" in finding.remarks and finding.remedy.key == remedy
    assert not finding.succeeded
    after = nn.train_setup(with_remedy(setup, finding.remedy))
    assert after.results.rmse(test=True) < 0.6 * before.results.rmse(test=True)


@pytest.mark.parametrize(
    "setup",
    [replace_at(built_in("and", "widrow-hoff"), "design.output", "sign"), built_in("plant")],
)
def test_at_zero_error_there_is_nothing_to_advise(setup):
    end = verdict(setup)
    assert str(end.evidence).startswith("E = 0: ") and not str(end.advice)


@pytest.mark.parametrize("key", ["slow", "unstable", "paralysed"])
def test_the_remedies_of_the_recipes_solve_xor(key):
    setup = READY[key].setup()
    assert fit(with_remedy(setup, fit(setup).finding.remedy)).diagnosis == "solved"


@pytest.mark.parametrize("rate", [0, 1e-9, 0.02, 2, 30, 1e9])
def test_verdicts_have_no_programmers_numbers(rate):
    for setup in (xor_recipe(rate), replace_at(built_in("sunspots"), "trainer.rate", rate)):
        end = verdict(setup)
        assert not re.search(r"\de[-+−]|nan|inf\b", f"{end.evidence} {end.advice}")


def test_numbers_are_written_as_in_a_textbook():
    numbers = [0.0, 450.0, 12345.6, -0.000012345, 3e-9, 1e12, 0.99999, 0.1 + 0.2]
    written = ["0", "450", "12346", "−0.000012", "3×10⁻⁹", "10¹²", "1", "0.3"]
    assert [number_text(each, 2) for each in numbers] == written


def test_a_pattern_that_needs_a_bias_is_not_blamed_on_the_rate():
    rows = np.array(list(product((0, 1), repeat=4)))
    data = nn.Dataset(rows, (rows[:, :2] == rows[:, 2:]).all(axis=1))
    network = drawn([4, 6, 1], "tanh", bias_mode="off")
    trained = nn.train(network, data, nn.Backprop(0.1, loss="cross-entropy"), 3000)
    assert nn.predict(trained.network, [0, 0, 0, 0]) == 0.5
    assert trained.finding.remedy.key == "train-biases"


@settings(max_examples=300)
@given(st.integers(0, 10**9))
def test_any_run_gets_a_finding_whose_remedy_can_be_applied(seed):
    random = np.random.default_rng(seed)

    def one_of(*options):
        return options[random.integers(len(options))]

    rows, size = one_of(3, 4, 9, 12, 70), one_of(0, 1e-200, 1, 1, 100, 1e90)
    x, y = size * random.normal(size=(rows, one_of(1, 3))), random.normal(size=rows)
    rate, batch = one_of(0, 1e-9, 0.01, 1, 1e9), one_of(1, 2, None)
    shared = {
        "gain": one_of(1e-6, 1, 1, 1e6),
        "bias_mode": one_of("trained", "frozen", "off"),
        "spread": one_of(None, 0, 1e6),
    }
    data = nn.Dataset(x, one_of(y > 0, y * one_of(0, 1, 1e90)))
    if (kind := random.integers(3)) == 0:
        data = nn.Series(y * size, drive=one_of(None, x[:, 0]))
        design = Delays(1, output=one_of("linear", "tanh", "relu"), **shared)
        trainer = nn.DynamicRule(rate, batch, one_of("recurrent", "teacher-forcing"))
    elif kind == 1:
        design = Layers((), output=one_of(*nn.WidrowHoff.outputs), **shared)
        trainer = nn.WidrowHoff(rate, batch)
    else:
        neurons = one_of("tanh", "relu", "sin", "linear"), one_of("linear", "logistic", "relu")
        design = Layers(one_of((), (1,), (3, 3)), *neurons, **shared)
        trainer = nn.Backprop(rate, batch, one_of(0, 1))
    setup = nn.LearningSetup(data, design, trainer, stop=Stop(None, one_of(0, 1, 2, 60)))
    setup = replace_at(setup, "preparation.test_share", one_of(0, 0.3))
    finding, end = fit(setup).finding, verdict(setup)
    assert end.name == finding.name
    assert not re.search(r"\de[-+−]|nan|inf\b", f"{end.evidence} {end.advice}")
    with_remedy(setup, finding.remedy)


def test_a_minimum_that_only_guesses_is_no_success():
    rng = np.random.default_rng(8)
    x, plane = rng.normal(size=(240, 12)), rng.uniform(-2, 2, (300, 2))
    rare = nn.Dataset(plane, (plane[:, 0] - 0.5) ** 2 + plane[:, 1] ** 2 < 0.25)
    for data in nn.Dataset(x, x[:, 0] * x[:, 1] > 0), nn.Dataset(x, x[:, 0] * x[:, 1]), rare:
        setup = nn.suited_setup(data, nn.WidrowHoff, plain=True)
        finding = fit(replace_at(setup, "trainer.rate", 0.002)).finding
        assert not finding.succeeded
        assert finding.remarks.keys() & {"guessing", "underfitting"}


def test_a_few_noisy_points_on_a_line_need_no_hidden_layer():
    data = nn.Dataset(range(7), [0.2, 1.5, 3.6, 3.6, 9.8, 11.1, 11.7])
    finding = fit(nn.suited_setup(data, nn.WidrowHoff)).finding
    assert (finding.name, finding.remedy.key) == ("minimum", "")
    assert "underfitting" not in finding.remarks
