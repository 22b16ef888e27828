"""A network from the Networks menu behaves as the textbook leads a student to expect."""

import numpy as np
import pytest

from nnstudio.content.learning_projects import READY
from tests.journeys.reporting import run_to_the_end
from tests.journeys.test_room import settings_on_show


@pytest.mark.parametrize("table", ["AND", "OR"])
def test_adaline_stays_linear_on_other_data_and_ends_soon_at_the_least_squares(user, table):
    user.menu("networks", "Adaline")
    user.choose("Data", "XOR")
    user.choose("Data", table)
    run_to_the_end(user)
    data = user.project.learning.data
    best = np.linalg.lstsq(np.c_[data.inputs, np.ones(4)], data.targets[:, 0])[0]
    assert user.project.learning.design.output == "linear" and user.frame.epoch <= 300
    assert user.frame.weights == pytest.approx(best, abs=0.05)


def test_the_loss_is_in_sight_where_a_step_is_checked_by_hand(user):
    user.menu("networks", "Multilayer perceptron")
    user.settle()
    assert "Loss" in settings_on_show(user)
    user.choose("Loss", "Squared")
    assert "Loss" in settings_on_show(user) and user.project.learning.trainer.loss == "squared"


@pytest.mark.parametrize("seed", range(3))
def test_the_advice_at_a_local_minimum_leads_out_of_it(user, seed):
    user.open(READY["local-minimum"].project().replace(seed=seed))
    run_to_the_end(user)
    assert "twice as many hidden neurons" in user.verdict
    user.type("Hidden size", 4)
    user.press("Home")
    user.settle()
    run_to_the_end(user)
    assert "Solved" in user.verdict
