import numpy as np
import pytest

import nnstudio as nn
from nnstudio.core.work import finished
from nnstudio.families.layered.trainers.normal_equations import solving

Z = np.concatenate([np.geomspace(1e-300, 300, 2000), np.linspace(0, 25, 2000)])
Z = np.concatenate([Z, -Z])


def outputs_of(activation, sums):
    network = nn.LayeredNetwork([np.eye(sums.shape[1])], output=activation)
    return nn.predict(network, sums)


def test_tanh_is_right_to_rounding_and_saturates_at_one():
    outputs = outputs_of("tanh", Z[:, None])[:, 0]
    np.testing.assert_allclose(outputs, np.tanh(Z), rtol=1e-15)
    assert outputs.max() == 1 == -outputs.min()


def test_the_logistic_is_as_right_as_its_rounded_weighted_sum_allows():
    outputs = outputs_of("logistic", Z[:, None])[:, 0]
    exact = 1 / (1 + np.exp(-Z))
    assert (np.abs(outputs / exact - 1) <= 1e-15 + np.spacing(np.abs(Z)) / 2).all()
    assert outputs[Z == 0][0] == 0.5


@pytest.mark.parametrize("shift", [0, 65, -65, 75, -75, 705, -705, 1e4, -1e4])
@pytest.mark.parametrize("spread", [1, 50, 2000])
def test_softmax_and_its_error_hold_for_weighted_sums_of_any_size(shift, spread):
    random = np.random.default_rng(0)
    sums = shift + spread * random.normal(size=(700, 7))
    below = sums - sums.max(axis=1, keepdims=True)
    logarithms = below - np.log(np.exp(below).sum(axis=1, keepdims=True))
    outputs = outputs_of("softmax", sums)
    np.testing.assert_allclose(outputs, np.exp(logarithms), rtol=1e-12, atol=1e-250)
    targets = np.eye(7)[random.integers(7, size=700)]
    network, data = nn.LayeredNetwork([np.eye(7)], output="softmax"), nn.Dataset(sums, targets)
    fit = nn.train(network, data, nn.Backprop(loss="cross-entropy"), epochs=0)
    assert fit.errors[0] == pytest.approx(-(targets * logarithms).sum(), rel=1e-13)


def test_the_cross_entropy_of_many_undecided_outputs_does_not_underflow():
    network = nn.LayeredNetwork([np.zeros((3000, 1))], output="logistic")
    data = nn.Dataset(np.ones((3, 1)), np.ones((3, 3000)))
    fit = nn.train(network, data, nn.Backprop(loss="cross-entropy"), epochs=0)
    assert fit.errors[0] == pytest.approx(9000 * np.log(2), rel=1e-13)


@pytest.mark.parametrize("size", [1, 2, 17, 250, 251])
def test_the_normal_equations_are_solved_at_each_size(size):
    random = np.random.default_rng(size)
    jacobian, solution = random.normal(size=(3 * size, size)), random.normal(size=size)
    matrix = jacobian.T @ jacobian
    np.testing.assert_allclose(finished(solving(matrix, matrix @ solution)), solution, atol=1e-11)


@pytest.mark.parametrize("size", [3, 300])
def test_singular_normal_equations_give_no_number(size):
    assert not np.isfinite(finished(solving(np.ones((size, size)), np.arange(size) + 0.0))).any()
