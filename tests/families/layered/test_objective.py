import numpy as np
import pytest

import nnstudio as nn
from nnstudio.families.layered import layer_objective, series_objective
from tests.families.trial_trainer import DampedNewton

RANDOM = np.random.default_rng(0)
TABLE = nn.Dataset(RANDOM.normal(size=(7, 3)), RANDOM.normal(size=(7, 2)))
SERIES = nn.Series(RANDOM.normal(size=12) / 3, drive=RANDOM.normal(size=12))
NEURON = nn.DynamicNeuron([0.4, -0.2], [0.5, -0.3], 0.1, "tanh", gain=1.3)


@pytest.mark.parametrize(
    ("network", "data", "trainer"),
    [
        (nn.LayeredNetwork.random([3, 4, 2], "tanh", "logistic", gain=1.5), TABLE, nn.Backprop()),
        (NEURON, SERIES, nn.DynamicRule()),
        (NEURON, SERIES, nn.DynamicRule(rule="recurrent")),
    ],
)
def test_the_jacobian_matches_finite_differences(network, data, trainer, monkeypatch):
    monkeypatch.setattr(layer_objective, "_TRACED_NUMBERS", 100)  # several blocks
    monkeypatch.setattr(series_objective, "_BLOCK", 4)
    objective = trainer.objective(network, data)

    def at(weights):
        objective.set_weights(weights)
        return tuple(map(np.concatenate, zip(*objective.jacobian(), strict=True)))

    steps = 1e-6 * np.eye(len(network.flat))
    slopes = [(at(network.flat + h)[0] - at(network.flat - h)[0]) / 2e-6 for h in steps]
    misses, jacobian = at(network.flat)
    assert jacobian == pytest.approx(np.column_stack(slopes), abs=1e-8)
    assert misses @ misses / 2 == pytest.approx(objective.error())
    assert misses @ jacobian == pytest.approx(objective.gradient())


def test_a_trainer_that_only_takes_steps_ends_at_least_squares():
    fit = nn.train(nn.LayeredNetwork.random([3, 2], output="linear"), TABLE, DampedNewton(), 30)
    best = np.linalg.lstsq(np.column_stack([TABLE.inputs, np.ones(7)]), TABLE.targets)[0]
    assert fit.network.flat == pytest.approx(best.T.ravel())
