"""A Boolean function is taught to one threshold neuron, and its epochs are handed in."""

import csv
from fractions import Fraction

import numpy as np
import pytest

from nnstudio.content.learning_projects import built_in
from nnstudio.core.values import replace_at
from tests.families.layered.test_perceptron import ROWS, TARGETS, by_hand
from tests.journeys.reporting import add, hand_in, numbers
from tests.journeys.test_exporting import export
from tests.journeys.test_formulas import ask
from tests.journeys.test_learning import explained, run, shown, start, step


def saved_numbers(user, path, title):
    export(user, path, title, "Save numbers")
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def test_a_boolean_function_from_zero_weights(user, tmp_path):
    start(user)
    dialog = ask(user, "A Boolean")
    user.type("Formula", "(x1 or x2) and x3 and not x4", dialog)
    user.settle()
    user.choose("Method", "Perceptron")
    user.type("Learning rate", 0.3)
    for foreign in ("Goal", "Gain", "Batch", "Momentum", "Hidden size"):
        with pytest.raises(LookupError):
            user.control(foreign)
    step(user, 3)
    assert "y = step(0) = 1" in explained(user) and "0.3·(−1)·1 = −0.3" in explained(user)
    run(user)
    expected = by_hand(ROWS, TARGETS, Fraction(3, 10), 99)
    mistakes, weights, outputs = (list(part) for part in zip(*expected, strict=True))
    assert f"no mistakes after {len(expected) - 1} epochs" in user.verdict
    assert [row[2] for row in shown(user, "error").table().rows[1:]] == mistakes[1:]

    view = shown(user, "epochs")
    assert numbers(row[2:7] for row in view.rows.contents.rows[:]).tolist() == weights
    headers, *rows = saved_numbers(user, tmp_path / "epochs.csv", "Epochs")
    assert headers[:2] == ["Epoch", "Mistakes"] and headers[-1] == "y(16)"
    assert [int(row[1]) for row in rows[1:]] == mistakes[1:]
    assert numbers(row[2:7] for row in rows).tolist() == weights
    assert numbers(row[7:] for row in rows).tolist() == outputs

    add(user, "epochs")
    page = hand_in(user, tmp_path / "report.html")
    rows = page.table("Mistakes")
    assert [int(row[1]) for row in rows[1:]] == mistakes[1:]
    assert numbers(row[2:7] for row in rows).tolist() == weights
    assert [[*map(int, row[7].replace(" ", ""))] for row in rows] == outputs
    assert "made during the epoch" in page.text and "Δw = η (d − y) x" in page.text

    view = shown(user, "ask")
    for name, value in zip(user.project.learning.data.input_labels, (1, 0, 1, 0), strict=True):
        user.type(name, value, view)
    user.settle()
    assert view.answer.text() == "The answer is 1."
    user.choose("Data", "XOR")
    run(user)
    assert "not linearly separable" in user.verdict
    user.choose("Method", "Backpropagation")
    assert user.control("Goal")


def test_the_epochs_view_says_what_it_leaves_out(user):
    start(user, replace_at(built_in("xor"), "stop", built_in("xor").stop.replace(goal=None)))
    view = shown(user, "epochs")
    run(user)
    assert "only one epoch in 16 is kept" in view.caption.text()
    user.type("Hidden size", 30)
    user.settle()
    assert "at most 100 weights" in view.reason.text() and view.reason.isVisible()


def test_the_residual_of_a_filter_is_drawn_and_saved(user, tmp_path):
    start(user, replace_at(built_in("plant"), "stop.epochs", 5))
    run(user)
    view = shown(user, "forecast")
    plain = saved_numbers(user, tmp_path / "plain.csv", "Forecast")
    user.click("Residual", view)
    user.settle()
    saved = saved_numbers(user, tmp_path / "residual.csv", "Forecast")
    assert [row[:4] for row in saved] == plain and saved[0][4] == "Residual d − y"
    t, d, y, _, residual = numbers(row for row in saved[1:] if all(row)).T
    assert residual == pytest.approx(d - y)
    times, drawn = view.residual.getData()
    assert view.residual_plot.isVisible() and drawn == pytest.approx(residual[np.isin(t, times)])
