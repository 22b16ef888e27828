"""Explain prints a sum that cancels as 0, and a truly small number as it is."""

import re

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.content import learning_projects as ready
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.project import Project

NOISE = re.compile(r"\de[-−+]\d|×10⁻")


def explained(user, project, key, steps):
    user.open(project)
    view = user.view(key)
    for _ in range(steps):
        user.press("Right")
    user.settle()
    return view.text.toPlainText().replace("\N{NO-BREAK SPACE}", " ")


@pytest.mark.parametrize("activation", ["tanh", "stochastic", "levels"])
def test_a_weighted_sum_that_cancels(user, activation):
    weights = np.zeros((4, 4))
    weights[0, 1:] = weights[1:, 0] = 0.1, 0.2, -0.3
    setup = RecurrentSetup(nn.Network(weights, activation=activation), np.ones(4))
    text = explained(user, Project(setup), "explain", 1)
    assert "0.1·1 + 0.2·1 − 0.3·1 = 0\n" in text and not NOISE.search(text)


def test_a_tie_between_levels_is_named(user):
    network = nn.Network([[0, 0.5], [0.5, 0]], activation="levels")
    assert "a tie" in explained(user, Project(RecurrentSetup(network, np.ones(2))), "explain", 1)


@pytest.mark.parametrize("target", [0, 0.5])
def test_noise_does_not_spread_through_a_training_step(user, target):
    data, design = nn.Dataset([[1, 1]], [[target]]), Layers((1,), "tanh", "linear")
    setup = LearningSetup(
        data, design, nn.Backprop(), np.array([0.1, 0.2, -0.3, 1, 0]), source=None
    )
    setup = setup.replace(stop=setup.stop.replace(goal=None))
    text = explained(user, Project(learning=setup, workspace="learning"), "worked-step", 3)
    assert "− 0.3 = 0," in text and "Δ" in text and not NOISE.search(text)


def test_a_paralysed_networks_deltas_stay_visible(user):
    project = Project(learning=ready.xor_recipe(times=20), workspace="learning")
    text = explained(user, project, "worked-step", 2)
    deltas = [line for line in text.splitlines() if line.startswith("δ")]
    assert len(deltas) == 3 and all("×10⁻" in line.rpartition("=")[2] for line in deltas)


def test_grey_levels_are_decimals(user):
    data = nn.Dataset(np.arange(1, 19).reshape(2, 9) / 255, [0, 1])
    text = explained(user, Project().with_setup(LearningSetup(data, source=None)), "worked-step", 1)
    assert re.search(r"0\.0039|0\.0392", text) and not re.search(r"\d/\d", text)
