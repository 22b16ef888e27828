import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

import nnstudio as nn
from nnstudio.families.layered.network import DIFFERENTIABLE

F = {
    "tanh": np.tanh,
    "logistic": lambda z: 1 / (1 + np.exp(-z)),
    "relu": lambda z: np.maximum(z, 0),
    "arctan": lambda z: 2 / np.pi * np.arctan(np.pi / 2 * z),
    "saturating": lambda z: np.clip(z, -1, 1),
    "sin": np.sin,
    "linear": lambda z: z,
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(axis=1, keepdims=True),
}
XOR = nn.Dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


def outputs(network, y):
    names = [network.hidden] * (len(network.weights) - 1) + [network.output]
    for w, b, name in zip(network.weights, network.biases, names, strict=True):
        y = F[name](network.gain * (y @ w.T + b))
    return y


def error(network, data, loss):
    y, d = outputs(network, data.inputs), data.targets
    if loss == "squared":
        return ((y - d) ** 2).sum() / 2
    off = 0 if network.output == "softmax" else (1 - d) * np.log(1 - y)
    return -(d * np.log(y) + off).sum()


def random_data(count, inputs, classes):
    random = np.random.default_rng(1)
    return nn.Dataset(
        random.normal(size=(count, inputs)), np.eye(classes)[random.integers(classes, size=count)]
    )


@pytest.mark.parametrize(
    ("hidden", "output", "loss"),
    [(name, name, "squared") for name in DIFFERENTIABLE]
    + [("tanh", "logistic", "cross-entropy"), ("relu", "softmax", "cross-entropy")],
)
def test_gradient_matches_finite_differences(hidden, output, loss):
    network = nn.LayeredNetwork.random([3, 5, 4, 3], hidden, output, seed=2, gain=1.3)
    data, flat = random_data(70, 3, 3), network.flat
    differences = [
        error(network.with_flat(flat + step), data, loss)
        - error(network.with_flat(flat - step), data, loss)
        for step in 1e-6 * np.eye(len(flat))
    ]
    trainer = nn.Backprop(loss=loss)
    assert nn.gradient(network, data, trainer) == pytest.approx(
        np.array(differences) / 2e-6, abs=1e-6
    )
    assert nn.train(network, data, trainer, 0).errors == pytest.approx([error(network, data, loss)])


@given(st.lists(st.integers(1, 70), min_size=2, max_size=5), st.integers(1, 70))
def test_layers_of_any_size_give_the_plain_product(sizes, count):
    network = nn.LayeredNetwork.random(sizes, "tanh", "linear")
    inputs = np.random.default_rng(0).normal(size=(count, sizes[0]))
    np.testing.assert_allclose(nn.predict(network, inputs), outputs(network, inputs), atol=1e-12)


@pytest.mark.parametrize(
    ("hidden", "output", "batch", "momentum"),
    [
        ("tanh", "softmax", 7, 0.0),
        ("logistic", "softmax", 1, 0.9),
        ("relu", "linear", 100, 0.5),
        ("tanh", "linear", 150, 0.0),
    ],
)
def test_weights_match_scikit_learn(hidden, output, batch, momentum):
    data = random_data(150, 5, 3)
    network = nn.LayeredNetwork.random([5, 37, 9, 3], hidden, output)
    kind, targets = (
        (MLPClassifier, data.labels) if output == "softmax" else (MLPRegressor, data.targets)
    )
    theirs = kind(
        hidden_layer_sizes=(37, 9),
        activation=hidden,
        solver="sgd",
        alpha=0,
        batch_size=batch,
        learning_rate_init=0.02,
        momentum=momentum,
        nesterovs_momentum=False,
        shuffle=False,
        max_iter=5,
        warm_start=True,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        theirs.fit(data.inputs, targets)
        theirs.coefs_ = [w.T.copy() for w in network.weights]
        theirs.intercepts_ = [b.copy() for b in network.biases]
        theirs.fit(data.inputs, targets)
    loss = "cross-entropy" if output == "softmax" else "squared"
    trainer = nn.Backprop(0.02, batch, momentum, loss, "mean", shuffle=False)
    ours = nn.train(network, data, trainer, 5).network
    for w, b, their_w, their_b in zip(
        ours.weights, ours.biases, theirs.coefs_, theirs.intercepts_, strict=True
    ):
        np.testing.assert_allclose(w, their_w.T, atol=1e-8, rtol=0)
        np.testing.assert_allclose(b, their_b, atol=1e-8, rtol=0)


@pytest.mark.parametrize(("mode", "after"), [("frozen", 0.2910277737), ("trained", 0.2804714468)])
def test_mazurs_example(mode, after):
    weights = [[[0.15, 0.2], [0.25, 0.3]], [[0.4, 0.45], [0.5, 0.55]]]
    network = nn.LayeredNetwork(weights, [0.35, 0.6], "logistic", "logistic", bias_mode=mode)
    fit = nn.train(network, nn.Dataset([[0.05, 0.1]], [[0.01, 0.99]]), nn.Backprop(0.5), 1)
    assert fit.errors == pytest.approx([0.2983711088, after], abs=1e-10)


def test_biases_that_are_off_stay_zero():
    network = nn.LayeredNetwork.random([2, 3, 1], bias_mode="off")
    fit = nn.train(network, XOR, nn.Backprop(1, momentum=0.5), 50)
    assert not any(b.any() for b in fit.network.biases)
    assert fit.errors[-1] != fit.errors[0]


@pytest.mark.parametrize("every", [2, 7, 20, 50])
def test_every_thins_the_errors_and_changes_nothing_else(every):
    network, trainer = nn.LayeredNetwork.random([2, 3, 1]), nn.Backprop(0.5, 3, 0.5)
    full, thin = (nn.train(network, XOR, trainer, 20, k, seed=4) for k in (1, every))
    assert thin.network == full.network
    assert list(thin.errors) == list(full.errors[sorted({*range(0, 21, every), 20})])
    assert thin.diagnosis == full.diagnosis


def test_the_seed_fixes_the_order():
    network = nn.LayeredNetwork.random([2, 3, 1])
    first, again, other = (nn.train(network, XOR, nn.Backprop(), 9, seed=k) for k in (1, 1, 2))
    assert first.network == again.network != other.network


@pytest.mark.parametrize("every", [1, 1000])
def test_an_overflow_keeps_the_last_finite_weights(every):
    network, trainer = nn.LayeredNetwork.random([2, 1], output="linear"), nn.Backprop(5, "all")
    fit = nn.train(network, XOR, trainer, 1000, every)
    assert fit.diagnosis == "diverged"
    assert 10 < fit.epochs < 1000 and np.isfinite(fit.errors).all()
    assert fit.network == nn.train(network, XOR, trainer, fit.epochs).network


def test_cross_entropy_stays_finite_when_the_output_rounds_to_one():
    network = nn.LayeredNetwork([[[1000.0]]], [0], output="logistic")
    fit = nn.train(network, nn.Dataset([1], [0]), nn.Backprop(loss="cross-entropy"), 0)
    assert fit.errors == pytest.approx([1000])


def test_a_flat_list_is_one_pattern():
    network = nn.LayeredNetwork([[[1, 2]]], [3])
    assert nn.predict(network, [1, 1]).tolist() == [6]


def trained(sizes=(2, 2, 1), output="logistic", data=XOR, trainer=None, **settings):
    network = nn.LayeredNetwork.random(sizes, output=output)
    return nn.train(network, data, trainer or nn.Backprop(), **settings)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: nn.LayeredNetwork([np.ones((3, 2)), np.ones((1, 2))]), "3 columns, not 2"),
        (lambda: nn.LayeredNetwork([[[1, np.nan]]]), "finite"),
        (lambda: nn.LayeredNetwork([[[1, 2]]], [[1, 2]]), "one number for each neuron"),
        (lambda: nn.LayeredNetwork([]), "layers"),
        (lambda: nn.LayeredNetwork.random([2, 0, 1]), "at least 1"),
        (lambda: nn.LayeredNetwork.random([4000, 4000, 1]), "limit"),
        (lambda: nn.LayeredNetwork.random([2, 2, 1], hidden="sign"), "not one of"),
        (lambda: nn.Dataset([[1], [2]], [1]), "2 rows of inputs"),
        (lambda: nn.Backprop(rate=-1), "Learning rate"),
        (lambda: nn.Backprop(batch="some"), "Batch"),
        (lambda: trained((3, 1)), "3 inputs"),
        (lambda: trained((2, 2)), "2 outputs"),
        (lambda: trained(epochs=-1), "Epochs"),
        (lambda: trained(output="sign"), "Widrow-Hoff"),
        (lambda: trained(output="softmax"), "cross-entropy"),
        (lambda: trained(output="tanh", trainer=nn.Backprop(loss="cross-entropy")), "logistic"),
        (lambda: trained(output="tanh", trainer=nn.WidrowHoff()), "one layer"),
        (lambda: trained(data=[[0, 1]]), "Dataset"),
    ],
)
def test_bad_input_names_its_cause(attempt, cause):
    with pytest.raises(nn.InputError, match=cause):
        attempt()


def test_a_flat_layer_is_one_neuron():
    network = nn.LayeredNetwork([[[0.5, -0.4], [-0.6, 0.7]], [0.8, 0.9]], [[0.1, 0.2], -0.3])
    assert network.flat.tolist() == [0.5, -0.4, 0.1, -0.6, 0.7, 0.2, 0.8, 0.9, -0.3]
    with pytest.raises(nn.InputError, match="layer 2"):
        nn.LayeredNetwork([[0.5, -0.4], [-0.6, 0.7]])


def test_softmax_names_the_loss_that_it_needs():
    network = nn.LayeredNetwork.random([1, 2], output="softmax")
    with pytest.raises(nn.InputError, match='loss="cross-entropy"'):
        nn.train(network, nn.Dataset([0, 1], np.eye(2)), nn.Backprop())
