"""A network from the Networks menu behaves as the textbook leads a student to expect."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnstudio.content.learning_projects import READY
from nnstudio.ui.files.import_dialog import ImportDialog
from nnstudio.ui.view import Place
from tests.driver import LEFT
from tests.journeys.dialogs import shown
from tests.journeys.reporting import paste, run_to_the_end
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


def test_a_symmetric_matrix_is_pasted_with_no_preview_and_can_be_undone(user):
    before = user.project.recurrent
    QApplication.clipboard().setText("[0 -1 -3; -1 0 2; -3 2 0]")
    user.press("Ctrl+V")
    assert not shown(user, ImportDialog)
    assert user.project.recurrent.network.weights.tolist() == [[0, -1, -3], [-1, 0, 2], [-3, 2, 0]]
    user.press("Ctrl+Z")
    assert user.project.recurrent == before


@pytest.mark.parametrize("text", ["1 0 1\n0 1 0\n1 0 1", "0 1\n2 0", "a b\n0 1\n1 0", "0 x; 1"])
def test_a_paste_that_could_be_something_else_is_previewed(user, text):
    before = user.project
    QApplication.clipboard().setText(text)
    user.press("Ctrl+V")
    dialog = shown(user, ImportDialog)
    user.wait(lambda: not dialog.busy)
    user.click("Cancel", dialog)
    assert user.project == before


def test_typed_digits_are_stored_by_hebbs_rule_and_their_whole_matrix_fits(user):
    user.menu("networks", "Hopfield network, asynchronous")
    for field, side in zip(user.view("patterns").grid.sides, (7, 5), strict=True):
        field.setFocus()
        field.selectAll()
        user.keys(field, side)
    user.type("Letters", "147")
    user.settle()
    user.click("Divide by N")
    user.settle()
    setup = user.project.recurrent
    x = np.array([pattern.pixels for pattern in setup.memory.patterns])
    assert (setup.network.weights == x.T @ x - 3 * np.eye(35)).all()
    table = user.view("matrix").cells
    user.settle()
    assert table.columnAt(table.viewport().width() - 1) >= 12
    QTest.mouseClick(user.window.page.panes[Place.EDITOR].enlarge, LEFT)
    user.wait(lambda: table.width() > 700)
    assert table.columnViewportPosition(35) <= table.viewport().width()
    assert table.columnWidth(36) > 1.5 * table.columnWidth(0)  # the start has a longer name


def test_the_cue_and_the_winner_of_a_hamming_network_are_of_one_size(user):
    user.menu("networks", "Hamming")
    view = user.view("maxnet")
    user.settle()
    difference = view.cue.pad.size() - view.winner.size()
    assert difference.width() == 0 and abs(difference.height()) <= 1


def test_imported_data_does_not_train_at_the_speed_of_a_hopfield_networks_ticks(user):
    user.menu("networks", "Hopfield network, asynchronous")
    assert user.project.layout.speed == 2
    paste(user, "a,b,class\n0,0,no\n0,1,no\n1,0,no\n1,1,yes")
    assert (user.project.workspace, user.project.layout.speed) == ("learning", 30)


@pytest.mark.parametrize("own", ["", "K"])
def test_a_matrix_pasted_over_patterns_is_previewed_only_if_they_are_the_user_s(user, own):
    user.menu("networks", "Hopfield memory")
    if own:
        user.type("Letters", own, user.view("patterns"))
    user.settle()
    user.window.setFocus()
    QApplication.clipboard().setText("[0 -1 -3; -1 0 2; -3 2 0]")
    user.press("Ctrl+V")
    dialog = shown(user, ImportDialog)
    assert bool(dialog) == bool(own)
    assert user.project.recurrent.network.size == (100 if own else 3)
    if dialog:
        user.click("Cancel", dialog)
