"""Choosing a trainer, seeing what it does, and racing several on a typed function."""

import numpy as np
from PySide6.QtWidgets import QLineEdit

import nnstudio as nn
from nnstudio.content.learning_projects import built_in, xor_recipe
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.ui.settings import TrainingSettings
from tests.journeys.test_formulas import ask, fill


def opened(user, setup):
    user.open(nn.Project(workspace="learning").with_setup(setup))
    user.studio.arrange(speed=None)


def run(user):
    user.press("Space")
    user.wait(lambda: user.studio.snapshot.ending)
    user.settle()


def test_another_trainer_keeps_the_network_and_the_pinned_curve(user):
    opened(user, xor_recipe(2, 20).replace(stop=Stop(0.01, 100)))
    run(user)
    assert user.studio.snapshot.verdict.name == "paralysed"
    user.click("Pin this run")
    before = user.project.learning
    user.choose("Trainer", "Rprop")
    user.settle()
    assert user.project.learning == before.replace(trainer=nn.Rprop())
    assert user.frame.epoch == 0
    run(user)
    assert user.studio.snapshot.verdict.name == "solved"
    steps = user.view("trainer-steps")
    user.settle()
    sizes = steps.table().rows
    assert sizes[0].tolist() == [0, 0.01, 0.01, 0.01] and np.isclose(sizes[2, 3], 0.012)
    user.choose("Trainer", "Backpropagation")
    assert user.project.learning.trainer == before.trainer


def test_a_trainer_gets_the_loss_and_the_outputs_that_it_needs(user):
    opened(user, built_in("iris"))
    user.choose("Trainer", "Levenberg")
    assert "the outputs are now logistic" in user.notice
    assert user.control("Output").currentText().startswith("Logistic")
    user.choose("Trainer", "Backpropagation")
    user.choose("Data", "XOR")
    user.choose("Trainer", "Levenberg")
    assert "needs the squared loss" in user.notice
    assert user.project.learning.trainer == nn.LevenbergMarquardt()


def test_the_line_search_is_drawn_on_the_true_error(user):
    opened(user, xor_recipe())
    user.choose("Trainer", "Conjugate")
    user.studio.playback.seek(24)
    steps = user.view("trainer-steps")
    user.settle()
    ((length, error),), (x, y) = steps.taken.points, steps.line.getData()
    assert np.isclose(error, user.frame.history.recent[2])
    assert np.isclose(y[0], user.frame.history.recent[1])
    assert np.isclose(np.interp(length, x, y), error, rtol=0.01)
    assert "The line search tries" in user.view("worked-step").text.toPlainText()


def test_four_trainers_are_compared_on_a_typed_function(user):
    opened(user, built_in("xor"))
    dialog = ask(user)
    fill(user, dialog, {"Formula": "sin(t^2 - 2t + 3)", "t from": "0", "t to": "6"})
    user.type("Step size", 0.025, dialog)
    user.settle()
    in_sight = {w.accessibleName() for w in user.window.findChildren(QLineEdit) if w.isVisible()}
    assert {"Test share", "Validation"} <= in_sight
    user.type("Test share", 0.1)
    user.type("Validation", 0.2)
    user.type("Last epoch", 400)
    setup = user.project.learning
    assert (setup.training_count, setup.validation_count, setup.test_count) == (169, 48, 24)
    assert (setup.sizes, setup.trainer) == ((1, 30, 1), nn.LevenbergMarquardt())

    race = user.view("race")
    user.choose("Show", "Table")
    user.type("Seeds", 3)
    for name in ("Plain descent", "Adam"):
        user.menu(race.menu, name)
    user.settle()
    table = race.table()
    assert "Momentum (η = 0.005, μ = 0.9)" in race.caption.text()
    assert race.height() < 0.6 * user.window.height()  # the table leaves the lower pane open
    assert table.headers[2:] == ["Epochs", "Time, ms", "Training", "Validation", "Test"]
    names = [row[0] for row in table.rows]
    assert names == ["Momentum", "Rprop", "Conjugate gradients", "Levenberg-Marquardt"]
    assert table.rows[3][-1] < 0.01 < min(row[-1] for row in table.rows[:3])

    result = race.result
    user.click_at(race.cells, race.cells.visualRect(race.cells.model().index(1, 0)).center())
    user.settle()
    assert user.project.learning.trainer == nn.Rprop()
    for shown in ("E against epochs", "E against time", "Paths"):
        user.choose("Show", shown)
        user.settle()
        assert race.result is result and {row[0] for row in race.table().rows} == set(names)
        lines = race.lines[race.map if shown == "Paths" else race.plot].values()
        assert sum(len(end.points) for _, end in lines) == 4


def test_tab_reaches_a_new_trainers_settings_before_the_next_section(user):
    user.menu("networks", "Multilayer perceptron")
    user.choose("Trainer", "Adam")
    section = user.window.findChild(TrainingSettings)
    user.control("Trainer").setFocus()
    user.press("Tab")
    assert section.forms[nn.Adam].widget.isAncestorOf(user.window.focusWidget())
