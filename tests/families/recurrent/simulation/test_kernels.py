import numpy as np
import pytest

import nnstudio as nn
from nnstudio.core.activations import LOGISTIC, TANH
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
