"""What the verdict, the legend and the graph say must be true, and legible."""

import re

import numpy as np
import pytest
from PySide6.QtGui import QPainter, QPixmap

import nnstudio as nn
from nnstudio.content.learning_projects import READY, built_in
from nnstudio.core.values import replace_at
from nnstudio.families.layered.history import ERROR, TEST
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.ui.scales import fit_logarithmic
from nnstudio.ui.theme import GREEN, PURPLE
from tests.journeys.test_learning import run, shown, start, step


def legend(user):
    return [name for name, _ in shown(user, "error").plot._entries]


def test_within_an_epoch_the_verdict_names_its_own_and_the_free_run_starts_at_the_test(user):
    start(user, built_in("sunspots"))
    user.studio.playback.seek(3 * user.frame.patterns * 5 + 100)
    forecast = shown(user, "forecast")
    assert "After epoch 5: " in user.verdict
    split = user.frame.setup.training_count
    assert forecast.free.getData()[0][0] == user.frame.setup.data.times[split]


def test_a_cure_at_the_last_epoch_starts_again_beside_the_failed_run(user):
    start(user, READY["paralysed"].setup())
    run(user)
    user.choose("Loss", "Cross-entropy")
    user.settle()
    assert "Run starts training again with these settings" in user.window.verdict.advice.text()
    run(user)
    assert legend(user) == [
        "this run (Loss: Cross-entropy)",
        "previous run (Paralysed, Loss: Squared)",
    ]
    assert shown(user, "error").earlier.getData()[0][-1] == 3000
    user.click("Clear pins")
    assert not legend(user)


def test_curves_are_named_by_the_settings_that_differ(user):
    start(user, READY["encoder"].setup())
    run(user)
    user.click("Pin this run")
    user.choose("Biases", "Off")
    user.click("Rewind")
    assert legend(user) == ["this run (Biases: Off)", "Solved, Biases: Trained"]
    user.choose("Data", "Moons")
    assert legend(user) == ["training", "test"]


def test_all_nine_updates_are_in_sight(user):
    user.window.resize(1366, 740)
    start(user, READY["xor"].setup().replace(trainer=nn.Backprop(0.25)))
    step(user, 3)
    text = shown(user, "worked-step").text
    assert text.toPlainText().count("→") == 9
    bar = text.verticalScrollBar()
    user.qtbot.waitUntil(
        lambda: bar.value() == bar.maximum(), timeout=9000
    )  # the pane grows to fit
    assert "Ready" not in user.verdict and "More training is needed" not in user.verdict


@pytest.mark.parametrize(("key", "count"), [("xor", 6), ("by-hand", 8), (None, 5)])
def test_weights_are_written_where_they_have_room(user, key, count):
    start(user, key and READY[key].setup())
    graph = shown(user, "layers").graph
    graph.setFixedHeight(330)
    user.settle()
    graph.grab()
    assert len(graph.labelled) == count


def test_paused_within_an_epoch_the_verdict_and_confusion_agree(user):
    start(user, built_in("iris"))
    for patterns in (10, 25):
        user.studio.playback.seek(3 * patterns)
        user.settle()
        share = re.search(r"\((.*%)\)", shown(user, "confusion").caption.text())[1]
        assert f"{share} in the test" in user.verdict


def test_the_error_plot_has_the_scale_of_the_goal_and_the_verdict(user):
    start(user, built_in("moons").replace(stop=Stop(20, 500)))
    run(user)
    view, frame = shown(user, "error"), user.frame
    error = 10 ** view.curves[ERROR].getData()[1][-1]
    assert f"E = {error:.4g} is under the goal of 20." in user.verdict
    assert 10 ** view.guides.getData()[1][-1] == pytest.approx(20)
    y, d = nn.predict(frame.network, frame.problem.test.inputs), frame.problem.test.targets
    mean = -np.log(np.where(d == 1, y, 1 - y)).mean()
    assert 10 ** view.curves[TEST].getData()[1][-1] == pytest.approx(150 * mean)


def test_the_logarithmic_plot_shows_a_final_zero(user):
    start(user, replace_at(built_in("and", "widrow-hoff"), "design.output", "sign"))
    run(user)
    view = shown(user, "error")
    epochs, heights = view.curves[ERROR].getData()
    assert epochs[-1] == user.frame.epoch > 0 and heights[-1] < heights[:-1].min()
    assert (heights[-1], "0") in view.plot.getAxis("left")._tickLevels[0]
    assert view.plot.box.viewRange()[1][0] < heights[-1]


@pytest.mark.parametrize(("data", "colour"), [("three-to-one", GREEN), ("moons", PURPLE)])
def test_a_minimum_is_green_only_if_the_data_is_learnt(user, data, colour):
    start(user, built_in(data, "widrow-hoff"))
    run(user)
    headline = user.window.verdict.headline
    assert headline.text() == "Minimum" and colour in headline.styleSheet()


def test_another_method_is_named_without_its_own_settings_and_leaves_the_plot_its_width(user):
    start(user, built_in("sunspots", "window"))
    run(user)
    user.choose("Method", "Elman")
    run(user)
    own, *_, previous = legend(user)
    assert own.startswith("training (Elman network") and "Window" in previous
    assert "Depth" not in own and "Lags" not in previous
    plot = shown(user, "error").plot
    assert plot.box.width() > 0.8 * plot.width() and plot.box.height() >= 180


def test_the_last_epoch_has_its_label_and_long_powers_keep_clear_of_the_title(user):
    start(user, built_in("lighthouse", "autoencoder"))
    plot = shown(user, "error").plot
    plot.set_range(x=(0, 20))
    fit_logarithmic(plot, np.log10([1.2e5, 2.5e5]))
    picture = QPixmap(plot.size())
    with QPainter(picture) as painter:
        across, up = (plot.getAxis(s).generateDrawSpecs(painter)[2] for s in ("bottom", "left"))
    assert across[-1][2] == "20" and "1.5×10⁵" in [text for *_, text in up]
    axis = plot.getAxis("left")
    title = axis.label.mapRectToParent(axis.label.boundingRect())
    assert all(box.left() >= title.right() - 4 for box, *_ in up)  # the title's own margin
