"""Radial networks in the window: a Boolean function, a wave, and centres moved by hand."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QLabel

from nnstudio.content.learning_projects import built_in
from tests.journeys.reporting import add, hand_in, numbers
from tests.journeys.test_formulas import ask, fill
from tests.journeys.test_learning import explained, run, shown, start, step, type_into


def responses(x, centres, width):
    return np.exp(-((x[:, None] - centres) ** 2).sum(axis=2) / (2 * width**2))


def drag(user, plot, start, end):
    ends = (plot.mapFromScene(plot.box.mapViewToScene(QPointF(*point))) for point in (start, end))
    user.drag(plot.viewport(), *ends)
    user.settle()


def type_wave(user, formula, noise="0"):
    dialog = ask(user, "A function")
    fill(user, dialog, {"x from": "0", "x to": "2 pi", "Step size": "0.1", "Noise": noise})
    if not dialog.page.halfway.isChecked():
        user.click("Test halfway between the points", dialog)
    user.type("Formula", formula, dialog)
    user.settle()


def test_radial_neurons_on_the_rarer_output_learn_a_boolean_function(user, tmp_path):
    start(user)
    user.type("Formula", "(x1 xor x2) and x3 and not x4", ask(user, "A Boolean"))
    user.settle()
    user.choose("Method", "Radial network")
    user.choose("Trainer", "Perceptron (0")
    user.choose("Centres", "On the rarer class")
    user.type("Width", 0.7)
    user.type("Learning rate", 0.3)
    step(user, 3)
    assert "/ (2·0.7²))" in explained(user) and "0.3·(−1)·1 = −0.3" in explained(user)
    run(user)

    data = user.project.learning.data
    x, d = data.inputs, data.targets[:, 0]
    phi = np.column_stack([responses(x, x[d == 1], 0.7), np.ones(16)])
    w, weights, mistakes = np.zeros(3), [], []
    while not mistakes or mistakes[-1]:
        mistakes.append(0)
        for row, target in zip(phi, d, strict=True):
            miss = target - (row @ w >= -1e-12)
            w, mistakes[-1] = w + 0.3 * miss * row, mistakes[-1] + bool(miss)
        weights.append(w)
    assert f"no mistakes after {len(mistakes)} epochs" in user.verdict
    assert shown(user, "epochs").table().headers[2:5] == ["w₁", "w₂", "b"]
    add(user, "epochs")
    page = hand_in(user, tmp_path / "report.html")
    rows = page.table("Mistakes")[1:]
    assert [int(row[1]) for row in rows] == mistakes
    assert numbers(row[2:5] for row in rows) == pytest.approx(np.array(weights), abs=1e-3)
    assert [*map(int, rows[-1][5].replace(" ", ""))] == d.tolist()
    assert "φ = exp(−|x − c|² / 2σ²)" in page.text


def test_a_wave_is_fitted_and_tested_halfway_between_its_points(user, tmp_path):
    start(user)
    user.choose("Method", "Radial network")
    type_wave(user, "sin 2x")
    setup = user.project.learning
    assert (setup.training_count, setup.test_count) == (63, 62)
    assert setup.data.inputs[63:, 0] == pytest.approx(np.arange(62) / 10 + 0.05)

    user.choose("Centres", "Grown")
    user.type("Width", 0.6)
    step(user, 3)
    assert "The new centre is" in explained(user) and user.frame.network.neurons == 1
    run(user)
    needed = []
    for goal in (0.1, 0.01, 0.001):
        user.type("Mean error", goal)
        user.settle()
        needed.append(user.frame.network.neurons)
        assert "Solved" in user.verdict and f"With {needed[-1]} neurons" in user.verdict
        assert np.abs(user.frame.results.outputs - setup.data.targets)[:63].mean() < goal
    view = shown(user, "training-experiments")
    assert [row[1] for row in view.table().rows] == needed and needed[0] < needed[2]
    add(user, "training-experiments")

    user.choose("Centres", "By competition")
    user.type("Neurons", 12)
    user.choose("Vary", "Width", view)
    user.type("Seeds", 2, view)
    user.settle()
    errors = {row[0]: row[4] for row in view.table().rows}
    assert errors[0.1] > 0.3 and errors[1] < 0.001
    add(user, "training-experiments")
    add(user, "bumps")
    assert "Neurons to the goal" in hand_in(user, tmp_path / "report.html").text

    type_wave(user, "sign(sin 2x)")
    run(user)
    assert 0.1 < user.frame.results.rmse(test=True) < 0.4
    type_wave(user, "sin 2x", noise="0.2")
    run(user)
    assert (
        user.frame.results.rmse(test=True) < user.frame.results.rmse() < 0.2
    )  # noise averages out


def test_the_fit_follows_a_dragged_or_typed_centre(user):
    start(user, built_in("curve", "radial"))
    view = shown(user, "bumps")
    x, y = view.handles.dots.points[0]
    drag(user, view.plot, (x, y), (-2.2, y))
    network, data = user.frame.network, user.project.learning.data
    assert network.centres[0, 0] == pytest.approx(-2.2, abs=0.02)
    phi = responses(data.inputs, network.centres, network.widths)
    best = phi @ np.linalg.lstsq(phi, data.targets)[0]
    assert user.frame.results.outputs == pytest.approx(best, abs=1e-7)
    rows = view.table().rows
    assert rows[:, 2:].sum(axis=1) + network.biases[1] == pytest.approx(rows[:, 1])
    user.press("Ctrl+Z")
    user.settle()
    assert user.frame.network.centres[0, 0] == x

    user.choose("Data", "Iris")
    run(user)
    view = shown(user, "circles")
    drag(user, view.plot, view.handles.dots.points[0], (2.5, 2))
    assert view.handles.dots.points[0] == pytest.approx([2.5, 2], abs=0.05)
    centres = shown(user, "centres")
    type_into(user, centres.cells, 1, 0, "5.5")
    user.click("Add a centre")
    user.settle()
    assert centres.table().rows[1, 0] == pytest.approx(5.5) and len(centres.table().rows) == 19
    assert user.frame.results.accuracy(test=True) > 0.9
    user.type("Width", 0.02)
    user.settle()
    assert "Width too small" in user.verdict
    user.choose("Method", "GRNN")
    run(user)
    assert user.frame.results.accuracy(test=True) > 0.9
    drawn = user.views_that_draw(user.window.page.workspace.views)
    assert {"regions", "confusion", "scores", "ask", "layers", "weights"} <= set(drawn)


def test_the_automatic_widths_are_told_and_no_heading_stands_alone(user):
    start(user, built_in("curve", "radial"))
    type_wave(user, "sin 2x")
    run(user)

    def labels():
        return [each.text() for each in user.window.findChildren(QLabel) if each.isVisible()]

    centres = np.sort(user.frame.network.centres.ravel())
    nearest = np.sort(abs(centres[:, None] - centres))[:, 1:3]
    widths = user.project.learning.design.factor * np.sqrt((nearest**2).mean(axis=1))
    told = f"The automatic widths run from {widths.min():.3g} to {widths.max():.3g}."
    assert told in labels() and "The run" not in labels()
    assert told in add(user, "bumps").notes
    user.type("Width", 0.5)
    user.settle()
    assert not any("automatic width" in text for text in labels())

    shown(user, "error")
    user.choose("Centres", "Grown")
    user.type("Mean error", 0.1)
    run(user)
    assert f"1-{user.frame.network.neurons}-1" in shown(user, "error").plot._entries[0][0]
    assert "Layers" not in dict(add(user, "error").description.facts)
    user.choose("Trainer", "Widrow-Hoff (LMS)")
    user.settle()
    assert "The run" in labels()
