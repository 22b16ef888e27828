import numpy as np
import pytest

import nnstudio as nn
from nnstudio.core.activations import LOGISTIC, TANH
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun
from nnstudio.families.recurrent.simulation.stepping_kernels import _drawn_output
from nnstudio.jit import elementary_kernels as elementary
from nnstudio.jit.activation_kernels import activate_all, firing_probability

Z = np.concatenate([np.geomspace(1e-300, 300, 2000), np.linspace(0, 25, 2000)])


@pytest.mark.parametrize(
    ("code", "exact"), [(TANH, np.tanh), (LOGISTIC, lambda z: 1 / (1 + np.exp(-z)))]
)
def test_the_inline_functions_are_right_to_rounding(code, exact):
    fields = np.concatenate([Z, -Z])
    outputs = np.empty(len(fields))
    activate_all(code, 1.0, fields, outputs)
    np.testing.assert_allclose(outputs, exact(fields), rtol=2e-15)


def test_the_slope_of_tanh_keeps_its_digits_in_saturation():
    np.testing.assert_allclose([elementary.sech2(z) for z in Z], np.cosh(Z) ** -2, rtol=2e-15)


def test_the_firing_table_decides_as_the_formula_does():
    rng = np.random.default_rng(0)
    draws = rng.uniform(0, 1, 3000)
    near = np.arctanh(2 * draws - 1) + rng.normal(size=3000) * 10 ** rng.uniform(-9, 1, 3000)
    for z, draw in [*zip(near, draws, strict=True), (1e50, 0.9999), (-1e50, 0.0001)]:
        assert _drawn_output(z, draw) == (1 if firing_probability(z) > draw else -1)


def test_a_network_with_few_links_follows_its_weighted_sums():
    rng, size = np.random.default_rng(0), 200
    weights = rng.normal(size=(size, size)) * (rng.random((size, size)) < 0.015)
    network, x = nn.Network(weights, rng.normal(0, 0.1, size)), rng.choice([-1.0, 1.0], size)
    assert len(network.matrix.sparse_links) == size
    for state in nn.simulate(network, x, nn.Sequential(), 5).states[1:]:
        for i in range(size):
            x[i] = np.sign(weights[i] @ x + network.bias[i])
        assert np.array_equal(state, x)


@pytest.mark.parametrize("activation", ["sign", "levels", "stochastic"])
@pytest.mark.parametrize("order", ["cyclic", "shuffled", "by-output", (*range(100), 3, 3)])
@pytest.mark.parametrize("weights", ["ring", "dense"])
def test_many_ticks_at_once_are_the_same_ticks_one_by_one(activation, order, weights):
    rng, ring = np.random.default_rng(0), np.roll(np.eye(100), 1, axis=1)
    matrix = ring - ring.T if weights == "ring" else rng.normal(size=(100, 100))
    net, start = nn.Network(matrix, activation=activation, gain=0.6), rng.choice([-1, 1], 100)
    whole, stepped = (DiscreteRun(net, start, nn.Sequential(order), seed=2) for _ in range(2))
    for ticks in (37, 463):
        assert whole.advance(ticks) == max(stepped.advance(1) for _ in range(ticks))
        assert all(map(np.array_equal, whole.arrays, stepped.arrays))
