import numpy as np
import pytest
from PySide6.QtCore import QAbstractAnimation, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

import nnstudio as nn
from nnstudio.content.learning_projects import READY, built_in
from nnstudio.core.values import replace_at
from nnstudio.families.layered.edits import suited_setup
from nnstudio.families.layered.ui.settings import TrainingSettings
from nnstudio.families.layered.ui.workspace import WORKSPACE
from nnstudio.project.layout import Layout


def start(user, setup=None):
    learning = setup or nn.LearningSetup()
    user.open(nn.Project(learning=learning, workspace="learning", layout=Layout(speed=None)))


def run(user):
    user.click("Run")
    user.settle()


def step(user, count=1):
    for _ in range(count):
        QTest.mouseClick(user.window.transport.buttons["step"], Qt.MouseButton.LeftButton)
    user.settle()


def shown(user, key):
    view = user.view(key)
    user.settle()
    return view


def explained(user):
    return shown(user, "worked-step").text.toPlainText().replace("\xa0", " ")


def type_into(user, table, row, column, text):
    table.setCurrentIndex(table.model().index(row, column))
    QTest.keyClick(table, Qt.Key.Key_Return)
    field = next(each for each in table.findChildren(QLineEdit) if each.isVisible())
    field.selectAll()
    user.keys(field, text)
    user.settle()


def paste_into(user, table, text):
    QApplication.clipboard().setText(text)
    table.setCurrentIndex(table.model().index(0, 0))
    table.paste()
    user.settle()


def test_one_press_of_run_solves_xor(user):
    user.click("Learning")
    user.studio.arrange(speed=None)
    user.press("Space")
    user.settle()
    assert "Solved" in user.verdict
    assert shown(user, "outputs").table().rows[:, 3] == pytest.approx([0, 1, 1, 0], abs=0.05)


def test_a_typed_network_is_stepped_through_by_hand(user):
    start(user)
    data = shown(user, "data")
    user.type("Targets", 2)
    for _ in range(3):
        user.click("Delete rows")
    paste_into(user, data.cells, "0,05\t0,1\t0,01\t0,99")
    shown(user, "layers")
    user.type("Neurons in layer 1", 2)
    for name, option in [("Hidden", "Logistic"), ("Loss", "Squared"), ("Biases", "Frozen")]:
        user.choose(name, option)
    user.type("Learning rate", "0,5")
    layers = shown(user, "weights").layers
    paste_into(user, layers[0][1], "[.15 .2 .35; .25 .3 0]")
    type_into(user, layers[0][1], 1, 2, "0.35")
    paste_into(user, layers[1][1], "[.4 .45 .6; .5 .55 .6]")
    graph = shown(user, "layers").graph

    step(user)
    assert "0.15·0.05 + 0.2·0.1 + 0.35 = 0.3775" in explained(user)
    assert "σ(1.1059) = 0.7514" in explained(user) and "δ" not in explained(user)
    assert graph.motion.state() == QAbstractAnimation.State.Running
    step(user)
    assert "(0.7514 − 0.01)·0.7514·(1 − 0.7514) = 0.1385" in explained(user)
    assert graph.notes.above[2, 0] == "δ = 0.138"
    step(user)
    assert "= −0.0411,  0.4 → 0.3589" in explained(user)
    assert user.frame.curve[:, 1] == pytest.approx([0.2983711088, 0.2910277737])
    user.click("Step back")
    user.settle()
    assert user.frame.network.weights[1][0, 0] == 0.4


def test_the_graph_edits_layers_and_weights(user):
    start(user, READY["xor"].setup())
    graph = shown(user, "layers").graph
    for key, text in [(0, "-1,5"), ((2, 0), "3")]:
        user.click_at(graph, graph.centre_of(key))
        user.keys(next(f for f in graph.findChildren(QLineEdit) if f.isVisible()), text)
        user.settle()
    assert user.frame.weights[[0, -1]].tolist() == [-1.5, 3]
    user.click("Add a neuron")
    user.settle()
    graph.point((1, 0))
    QTest.keyClick(graph, Qt.Key.Key_Delete)
    user.settle()
    assert user.frame.network.weights[0][0].tolist() == [-0.6, 0.7]
    user.click("Add a layer")
    assert user.project.learning.sizes == (2, 2, 2, 1)
    user.type("Neurons in layer 1", 99999)
    assert "at most 4096" in user.notice
    user.type("Hidden size", 3)
    assert user.project.learning.sizes == (2, 3, 3, 1)
    for _ in range(6):
        user.press("Ctrl+Z")
    assert user.project.learning == READY["xor"].setup()


def test_a_slow_run_is_cured_on_the_way_and_compared(user):
    start(user, READY["slow"].setup())
    run(user)
    assert "Slow" in user.verdict and "raise the rate" in user.verdict
    user.click("Pin this run")
    user.type("Learning rate", 2)
    user.type("Last epoch", 9000)
    user.settle()
    run(user)
    assert "Solved" in user.verdict and user.frame.history.marks == (3000,)
    curves = {row[0] for row in shown(user, "error").table().rows}
    assert curves == {"training", "1: Slow, η = 0.02"}
    user.studio.playback.seek(12 * 2000)
    user.settle()
    assert "Slow" in user.verdict and user.frame.epoch == 2000
    user.choose("Example", "XOR, paralysed")
    assert user.control("Example").currentText() == "XOR, paralysed"
    assert len(user.project.learning.pinned) == 1
    user.choose("Data", "Moons")
    assert not user.project.learning.pinned


def test_a_click_on_the_surface_trains_from_there(user):
    start(user, READY["xor"].setup())
    user.click_plot(shown(user, "error-surface").plot, 2, -2)
    user.settle()
    assert user.project.learning.start[:3] == pytest.approx([2, -2, 0.1], abs=0.1)
    assert user.frame.epoch > 0


def test_points_are_clicked_onto_the_plane(user):
    start(user)
    plot = shown(user, "regions").plot
    user.choose("Edit points", "Add to class 1")
    user.settle()
    user.click_plot(plot, 0.5, 0.7)
    data = user.project.learning.data
    assert [*data.inputs[-1], *data.targets[-1]] == pytest.approx([0.5, 0.7, 1], abs=0.02)
    user.choose("Edit points", "Remove")
    user.settle()
    user.click_plot(plot, 0.45, 0.65)
    assert user.project.learning.data == nn.LearningSetup().data


def test_iris_ends_in_a_confusion_matrix(user):
    start(user)
    user.choose("Data", "Iris")
    run(user)
    rows = shown(user, "confusion").table().rows
    counts = np.array([row[1:] for row in rows])
    assert rows[0][0] == "setosa" and counts.sum() == 38 and np.trace(counts) >= 35


def test_a_stochastic_neuron_is_stepped_and_trained(user):
    start(user, READY["stochastic-and"].setup())
    step(user, 3)
    worked, text = user.frame.step, explained(user)
    assert "1 / (1 + exp(−2·1·0.1)) = 0.5498" in text
    assert f"R = {worked.draws[0]:.4f}" in text
    user.type("Gain", 3)
    table = shown(user, "firing").table()
    assert table.headers[1::2] == ["P at β = 3", "P at β = 0.5", "P at β = 2"]
    assert table.rows[:, 2::2] == pytest.approx(table.rows[:, 1::2], abs=0.12)
    run(user)
    assert "Solved" in user.verdict


def test_adaline_shows_the_bound_for_its_batch(user):
    start(user, built_in("and"))
    user.choose("Method", "Widrow-Hoff")
    user.choose("Output", "Linear")
    user.settle()
    settings = user.window.findChild(TrainingSettings)
    assert "under 0.667 is sure" in settings.bound.text()
    user.type("Batch", 4)
    user.settle()
    assert (
        "exactly when the rate is under 0.314. This rate is not under that limit."
        in settings.bound.text()
    )
    run(user)
    assert "Diverged" in user.verdict and np.isfinite(user.frame.weights).all()


def test_a_dynamic_neuron_forecasts_sunspots(user):
    start(user)
    user.choose("Method", "Dynamic")
    step(user, 3)
    assert "year = 1709" in explained(user) and "Δc₁" in explained(user)
    run(user)
    rows = np.array(shown(user, "forecast").table().rows, float)
    later = rows[rows[:, 0] > 1920]
    assert np.sqrt(np.mean((later[:, 2] - later[:, 1]) ** 2)) < 20
    assert "die away" in shown(user, "response").poles.text()
    user.type("Feedback delays", 2)
    user.choose("Rule", "Recurrent")
    user.settle()
    assert len(shown(user, "layers").graph.notes.delay_lines[1]) == 2


ALWAYS = "layers weights data worked-step error-surface error scores gradients"


@pytest.mark.parametrize(
    ("setup", "drawing"),
    [
        (
            replace_at(built_in("curve"), "trainer.rate", 50),
            "fitted-curve outputs ask operating-points epochs race",
        ),
        (
            replace_at(built_in("digits"), "stop.epochs", 1),
            "regions fitted-curve outputs confusion ask operating-points race "
            "pictures flipped-pixels components",
        ),
        (
            replace_at(built_in("three-blobs", "widrow-hoff"), "trainer.share", 0.5),
            "regions fitted-curve outputs confusion ask operating-points firing epochs",
        ),
        (
            replace_at(built_in("sunspots"), "trainer", nn.DynamicRule(5, None, "recurrent")),
            "forecast response epochs ask",
        ),
    ],
)
def test_these_views_draw_and_the_others_say_why_not(user, setup, drawing):
    start(user, setup)
    run(user)
    user.studio.arrange(options={"training-experiments": {"repeats": 1, "values": [0.01]}})
    expected = {*ALWAYS.split(), *drawing.split(), "training-experiments"}
    assert set(user.views_that_draw(WORKSPACE.views)) == expected


def test_a_tour_of_the_methods_keeps_own_data_and_typed_weights(user):
    data = nn.Dataset([[1, 2], [3, 4], [5, 1]], [0, 1, 1])
    own = nn.LearningSetup(data, source=None, start=np.arange(21) / 20)
    start(user, own)
    user.choose("Method", "Dynamic")
    assert "own data" in user.notice and "Undo" in user.notice
    user.choose("Method", "Widrow-Hoff")
    assert user.project.learning.data == data
    user.choose("Method", "Backpropagation")
    assert user.project.learning == own
    user.choose("Method", "Widrow-Hoff")
    assert "weights" in user.notice and "Undo" in user.notice
    user.choose("Data", "Moons")
    assert "own data" in user.notice


def test_a_long_class_name_leaves_the_confusion_matrix_in_its_pane(user):
    iris = built_in("iris")
    start(user, iris.replace(data=iris.data.replace(classes=("a", "a long name " * 20, "c"))))
    user.window.resize(1366, 768)
    cells = shown(user, "confusion").cells
    assert cells.horizontalHeader().length() <= cells.viewport().width()


def test_six_digit_ticks_have_room_beside_the_title_of_their_axis(user):
    x = np.linspace(-3, 3, 20)
    start(user, suited_setup(nn.Dataset(x, 2e5 * x)))
    axis = shown(user, "outputs").plot.getAxis("left")
    ticks = QFontMetrics(axis.style["tickFont"]).horizontalAdvance("−600000")
    assert axis.width() > ticks + axis.label.boundingRect().height()


def test_the_data_view_has_room_for_the_names_of_test_rows(user):
    user.click("Learning")
    user.view("data")
    user.choose("Data", "Iris")
    user.settle()
    header = user.view("data").cells.verticalHeader()
    assert header.width() >= header.fontMetrics().horizontalAdvance("150 test")
