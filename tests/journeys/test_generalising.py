"""A user's own table trains, with nothing touched, to a network that beats the baseline."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import nnstudio as nn
from nnstudio.families.layered.edits import with_network
from tests.families.layered.test_generalising import measured
from tests.journeys.dialogs import start_import
from tests.journeys.test_keeping_runs import reopen, save, standing
from tests.journeys.test_learning import explained, run, shown, start, step


def imported(user, tmp_path):
    header = ",".join([*"abcdefghij", "yield"])
    np.savetxt(tmp_path / "own.csv", measured(200).rows(), "%.4f", ",", header=header, comments="")
    start(user)
    user.click("Import", start_import(user, tmp_path / "own.csv"))
    user.settle()


def in_the_test(user, score):
    table = shown(user, "scores").table()
    assert list(table.headers) == ["Score", "Training", "Validation", "Test"]
    return next(row[3] for row in table.rows if row[0] == score)


def test_training_stops_early_and_the_kept_weights_are_saved(user, tmp_path):
    imported(user, tmp_path)
    run(user)
    assert user.studio.snapshot.verdict.name == "stopped-early"
    assert in_the_test(user, "RMSE") < 0.75 * in_the_test(user, "RMSE of the baseline")
    assert {row[0] for row in shown(user, "error").table().rows} == {
        "training",
        "validation",
        "test",
    }
    before = standing(user)
    save(user, tmp_path / "own.nnstudio")
    reopen(user, tmp_path / "own.nnstudio")
    assert standing(user) == before


def test_overfitting_is_cured_as_the_verdict_says(user, tmp_path):
    imported(user, tmp_path)
    patience = user.control("Patience")
    patience.selectAll()
    QTest.keyClick(patience, Qt.Key.Key_Delete)
    QTest.keyClick(patience, Qt.Key.Key_Return)
    run(user)
    verdict, overfitted = user.studio.snapshot.verdict, in_the_test(user, "RMSE")
    assert verdict.name == "overfitted" and "Set “Patience” to 20" in str(verdict.advice)
    user.type("Patience", 20)
    user.settle()
    assert user.studio.snapshot.verdict.name == "stopped-early"
    assert in_the_test(user, "RMSE") < 0.8 * overfitted
    user.type("Validation", 0.8)
    assert "must leave some data to train on" in user.notice


def test_explain_shows_the_decay_in_numbers(user):
    data = nn.Dataset([[2], [1]], [3, 0])
    network = nn.LayeredNetwork([[[0.5]]], [[1]])
    setup = nn.LearningSetup(data, trainer=nn.Backprop(0.1, shuffle=False), source=None)
    start(user, with_network(setup, network))
    user.type("Decay", 4)
    step(user, 3)
    assert "− 0.1·4·0.5/2 = 0.1" in explained(user)
    assert user.frame.weights == pytest.approx([0.5 + 0.2 - 0.1, 1 + 0.1])
