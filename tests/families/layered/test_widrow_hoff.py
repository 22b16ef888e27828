from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nnstudio as nn
from nnstudio.families.layered.engine import LearningEngine
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.stochastic import sampled_errors
from nnstudio.families.layered.stop import Stop

AND = nn.Dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, -1, 1])


def neuron(output, weights=((0.5, -0.3),), bias=0.1, gain=1.0):
    return nn.LayeredNetwork([weights], [bias], output=output, gain=gain)


@pytest.mark.parametrize(("output", "y"), [("linear", 0.3), ("tanh", np.tanh(0.3)), ("sign", 1)])
def test_one_step_uses_no_slope(output, y):
    fit = nn.train(neuron(output), nn.Dataset([[1, 1]], [-1]), nn.WidrowHoff(0.25), 1)
    assert fit.network.flat == pytest.approx(np.array([0.5, -0.3, 0.1]) + 0.25 * (-1 - y))


@pytest.mark.parametrize("output", ["stochastic", "sign"])
def test_and_is_learnt(output):
    fit = nn.train(neuron(output), AND, nn.WidrowHoff(0.5), 5000, goal=0.05)
    assert fit.diagnosis == "solved"
    assert (np.sign(nn.predict(fit.network, AND.inputs)) == AND.targets).all()


def test_rare_wrong_draws_are_no_plateau():
    assert nn.train(neuron("stochastic"), AND, nn.WidrowHoff(0.5), 2000).diagnosis == "learning"


def test_a_sign_neuron_stalls_on_xor():
    xor = AND.replace(targets=np.array([-1, 1, 1, -1]))
    assert nn.train(neuron("sign"), xor, nn.WidrowHoff(), 500).diagnosis == "plateau"


def test_a_stochastic_neuron_learns_the_probability():
    data = nn.Dataset([1, 1, 1, 1], [1, 1, 1, -1])
    fit = nn.train(neuron("stochastic", [[0]], 0, gain=2), data, nn.WidrowHoff(1e-4), 40_000)
    mean = nn.predict(fit.network, [1]).item()
    assert (1 + mean) / 2 == pytest.approx(0.75, abs=0.015)
    assert fit.errors[-1] == pytest.approx((1 - data.targets * mean).sum())


def test_the_expected_change_descends_the_cross_entropy():
    network, x = neuron("stochastic", gain=1.7), np.column_stack([AND.inputs, np.ones(4)])

    def cross_entropy(flat):
        return np.log1p(np.exp(-2 * 1.7 * AND.targets[:, 0] * (x @ flat))).sum()

    steps, flat = 1e-6 * np.eye(3), network.flat
    slope = np.array([cross_entropy(flat + h) - cross_entropy(flat - h) for h in steps]) / 2e-6
    many = nn.Dataset(np.tile(AND.inputs, (20_000, 1)), np.tile(AND.targets, (20_000, 1)))
    change = nn.train(network, many, nn.WidrowHoff(1 / 20_000, "all"), 1).network.flat - flat
    assert change == pytest.approx(-slope / 1.7, abs=0.04)
    measured = sampled_errors((x @ flat)[:, None], AND.targets, 1.7, 0, 0)[1]
    assert measured == pytest.approx(cross_entropy(flat))


def test_only_the_random_group_learns():
    network, data = neuron("linear", np.zeros((8, 1)), 0), nn.Dataset([1], [np.ones(8)])
    trainer = nn.WidrowHoff(share=0.25)
    moved = np.array(
        [nn.train(network, data, trainer, 1, seed=k).network.biases[0] != 0 for k in range(60)]
    )
    assert (moved.sum(axis=1) == 2).all() and moved.any(axis=0).all()


def test_adalines_bounds():
    random = np.random.default_rng(0)
    data = nn.Dataset(random.normal(size=(30, 2)), random.normal(size=30))
    x = np.column_stack([data.inputs, np.ones(30)])
    bound, exact = nn.stable_rate(data.inputs, None)
    assert exact and bound == pytest.approx(2 / np.linalg.norm(x, 2) ** 2)
    under, over = (
        nn.train(neuron("linear"), data, nn.WidrowHoff(part * bound, "all"), 2000)
        for part in (0.99, 1.01)
    )
    assert under.network.flat == pytest.approx(np.linalg.lstsq(x, data.targets[:, 0])[0])
    assert (under.diagnosis, over.diagnosis) == ("minimum", "unstable")
    assert nn.stable_rate(data.inputs, 1) == (pytest.approx(2 / (x**2).sum(axis=1).max()), False)


def test_firing_frequencies_follow_the_formula():
    firing = nn.firing_frequencies([-1, 0, 0.5], [0.5, 1, 2], draws=20_000)
    formula = 1 / (1 + np.exp(-2 * np.outer([0.5, 1, 2], [-1, 0, 0.5])))
    assert firing.probability == pytest.approx(formula)
    assert 0 < np.abs(firing.frequency - formula).max() < 0.012


def perceptron_by_hand(tenths, rate, data, epochs, batch=1):
    """In exact fractions: the weights and the bias, and E, after each epoch."""
    w, rows = np.array([Fraction(k, 10) for k in tenths]), []
    x, d = np.column_stack([data.inputs, np.ones(4)]).astype(int), data.targets[:, 0].astype(int)
    for _ in range(epochs):
        for part in np.split(np.arange(4), 4 // batch):
            w = w + Fraction(rate, 100) * ((d[part] - np.where(x[part] @ w >= 0, 1, -1)) @ x[part])
        rows.append((w.astype(float), ((d - np.where(x @ w >= 0, 1, -1)) ** 2).sum() / 2))
    return rows


def test_a_tie_is_not_decided_by_rounding():
    assert -0.1 - 0.2 + 0.3 < 0
    tied = neuron("sign", [[-0.1, -0.2]], 0.3)
    assert nn.predict(tied, [[1, 1], [1, 1 + 1e-9]]).ravel().tolist() == [1, -1]
    setup = nn.LearningSetup(nn.Dataset([[1, 1]], [1]), Layers((), output="sign"), nn.WidrowHoff())
    engine = LearningEngine(setup.replace(start=tied.flat, stop=Stop(None, 1)), 0)
    engine.advance(1)
    step = engine.frame().step
    assert (step.fields[0][0], step.outputs[1][0], engine.frame().results.accuracy()) == (0, 1, 1)


def test_and_takes_as_many_epochs_as_by_hand():
    rule = nn.WidrowHoff(0.1, shuffle=False)
    fit = nn.train(neuron("sign", [[0.1, 0.1]], 0.5), AND, rule, 100, goal=0.01)
    errors = [error for _, error in perceptron_by_hand([1, 1, 5], 10, AND, 20)]
    assert fit.errors[1:].tolist() == errors[: errors.index(0) + 1]
    assert fit.epochs == 8


@given(
    st.lists(st.integers(-9, 9), min_size=3, max_size=3),
    st.sampled_from([5, 10, 15, 30]),
    st.lists(st.sampled_from([-1, 1]), min_size=4, max_size=4),
    st.sampled_from([1, 2, 4]),
)
def test_a_sign_neuron_trains_as_in_exact_fractions(tenths, rate, targets, batch):
    data, start = nn.Dataset(AND.inputs, targets), np.array(tenths) / 10
    rule = nn.WidrowHoff(rate / 100, batch, shuffle=False)
    fit = nn.train(neuron("sign", [start[:2]], start[2]), data, rule, 60)
    exact = perceptron_by_hand(tenths, rate, data, 60, batch)
    assert fit.errors[1:].tolist() == [error for _, error in exact]
    assert fit.network.flat == pytest.approx(exact[-1][0], rel=1e-12, abs=0)
