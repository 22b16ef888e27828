"""A trained network is asked about new rows, and taken out of the window."""

import runpy

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

import nnstudio as nn
from nnstudio.content.learning_projects import built_in
from nnstudio.core.values import replace_at
from nnstudio.ui.view import Place
from tests.journeys.dialogs import answer, pick, start_import
from tests.journeys.test_exporting import export
from tests.journeys.test_learning import run, shown, start, step

IRIS = built_in("iris")
NAMES = IRIS.data.input_labels


@pytest.fixture
def ask(user):
    start(user, IRIS)
    run(user)
    return shown(user, "ask")


def paste(user, ask, text):
    QApplication.clipboard().setText(text)
    user.click("Paste rows", ask)
    user.settle()


def listed(ask):
    return [row[1] for row in ask.rows.contents.rows]


def test_typed_and_dragged_inputs_are_answered_without_touching_the_run(user, ask):
    project, position, weights = user.project, user.frame.position, user.frame.weights
    assert ask.answer.text() == "The answer is setosa."
    for name, value in zip(NAMES, (6.7, 3, 5.9, 2.2), strict=True):
        user.type(name, value, ask)
    user.settle()
    assert ask.answer.text() == "The answer is virginica." and not ask.caution.text()
    assert sum(bar.share for bar in ask.bars.bars) == pytest.approx(1)
    training = IRIS.data.inputs[user.frame.problem.training_rows]
    heard = ([6.7, 3, 5.9, 2.2] - training.mean(axis=0)) / training.std(axis=0)
    network = user.frame.network
    drawn = [node.value for node in user.view("layers").graph.scene.nodes if node.key[0] == 1]
    assert drawn == pytest.approx(np.tanh(network.weights[0] @ heard + network.biases[0]))
    for name in NAMES[2:]:
        user.slide(name, 1, ask)
    user.type(NAMES[1], 40, ask)
    user.settle()
    assert f"“{NAMES[1]}” is outside the training data" in ask.caution.text()
    assert user.project.learning is project.learning and user.frame.position == position
    assert np.array_equal(user.frame.weights, weights)


def test_the_graph_shows_a_step_until_an_input_is_changed(user):
    start(user)
    ask, graph = shown(user, "ask"), shown(user, "layers").graph

    def inputs():
        return [node.value for node in graph.scene.nodes if node.key[0] == 0]

    user.type("x₁", 0.25, ask)
    step(user)
    assert inputs() == user.frame.step.outputs[0].tolist()
    user.type("x₂", 0.5, ask)
    user.settle()
    assert inputs() == [0.25, 0.5]


def test_rows_are_matched_by_name_and_exported(user, ask, tmp_path):
    header = ",".join([*reversed(NAMES), "note"])
    (tmp_path / "new.csv").write_text(f"{header}\n2.2,5.9,3,6.7,a\n0.2,1.4,3.5,5,b\n", "utf-8")
    user.click("Open rows…", ask)
    pick(user, tmp_path / "new.csv")
    user.settle()
    paste(user, ask, "5.7\t2.8\t4.1\t1.3")
    assert listed(ask) == ["virginica", "setosa", "versicolor"]
    assert ask.answer.text() == "The answer is versicolor."
    user.click_at(ask.rows.viewport(), ask.rows.visualRect(ask.rows.model().index(0, 1)).center())
    user.settle()
    assert ask.answer.text() == "The answer is virginica."
    export(user, tmp_path / "answers.csv", "Ask", "Save numbers")
    lines = (tmp_path / "answers.csv").read_text("utf-8-sig").splitlines()
    assert [line.split(",")[5] for line in lines] == ["class", *listed(ask)]
    assert list(ask.printed_table().rows[2][:6]) == [3, 5.7, 2.8, 4.1, 1.3, "versicolor"]

    paste(user, ask, f"{NAMES[0]},{NAMES[1]}\n1,2\n3,4")
    assert f"no column named “{NAMES[2]}”" in user.notice and len(listed(ask)) == 3
    centre = user.window.centralWidget()
    user.menu("view", "Dark theme")
    user.wait(lambda: user.window.centralWidget() is not centre)
    ask = shown(user, "ask")
    assert len(listed(ask)) == 3
    user.click("Clear", ask)
    user.settle()
    assert listed(ask) == ["setosa"]


def test_a_text_column_is_a_choice(user, tmp_path):
    lines = [
        f"{k % 7},{kind},{k % 7 + 100 * (kind == 'big')}.5"
        for k in range(40)
        for kind in ("big", "small")
    ]
    (tmp_path / "own.csv").write_text("\n".join(["age,kind,price", *lines]))
    start(user, nn.suited_setup(nn.read_dataset(tmp_path / "own.csv")))
    ask = shown(user, "ask")
    assert ask.caution.text().startswith("Training has not begun")
    run(user)
    user.type("age", 3, ask)
    for kind, price in (("small", 3.5), ("big", 103.5)):
        user.choose("kind", kind, ask)
        user.settle()
        assert float(ask.bars.bars[0].number) == pytest.approx(price, abs=4)
    paste(user, ask, "age,kind\n3,huge")
    assert "“huge”, which is not in the training data" in user.notice
    export(user, tmp_path / "network.py", "The network as a NumPy function")
    prices = runpy.run_path(str(tmp_path / "network.py"))["answer"]([[3, "small"], [3, "big"]])
    assert prices[:, 0] == pytest.approx([3.5, 103.5], abs=4)


def test_exports_answer_raw_rows(user, ask, tmp_path):
    weights, y = user.frame.weights, IRIS.data.inputs
    for layer in (1, 2):
        export(user, tmp_path / f"W{layer}.csv", f"Weights of layer {layer}")
        table = nn.read_matrix(tmp_path / f"W{layer}.csv")
        y = np.tanh(y @ table[:, :-1].T + table[:, -1])
    assert (y.argmax(axis=1) == IRIS.data.labels).mean() > 0.93
    export(user, tmp_path / "network.py", "The network as a NumPy function")
    outputs = runpy.run_path(str(tmp_path / "network.py"))["answer"](IRIS.data.inputs)
    assert np.allclose(outputs, user.frame.results.outputs)
    assert user.view("weights").table().rows[0][0] == "Subtract from the inputs"

    user.click("Import", start_import(user, tmp_path / "W1.csv"))
    answer(user, "They include it")
    user.settle()
    assert user.frame.position == 0 and np.allclose(user.frame.weights, weights)


def test_the_forecast_goes_past_the_last_year(user):
    setup = replace_at(built_in("sunspots"), "stop.epochs", 30)
    start(user, setup)
    run(user)
    view = shown(user, "forecast")
    user.type("Ahead", 11, view)
    user.settle()
    rows, values = view.table().rows, setup.data.values
    assert [row[0] for row in rows[-11:]] == list(setup.data.times[-1] + np.arange(1, 12))
    first = user.frame.scaling.answer(values[: -setup.sizes[0] - 1 : -1])
    assert rows[-11][3] == pytest.approx(first[0]) and len(view.ahead.getData()[0]) == 12


def test_gaps_are_filled_alike_in_the_window_and_in_the_exported_function(user, tmp_path):
    lines = [f"{k},{'' if k == 3 else k % 5},{k + k % 5}.5" for k in range(80)]
    (tmp_path / "gaps.csv").write_text(
        "\n".join(["a,b,y", *np.random.default_rng(0).permutation(lines)])
    )
    start(user, nn.suited_setup(nn.read_dataset(tmp_path / "gaps.csv", missing="fill")))
    run(user)
    ask = shown(user, "ask")
    paste(user, ask, "a,b\n40,\n10,1\n20,2")
    assert float(listed(ask)[1]) == pytest.approx(11.5, abs=4)
    export(user, tmp_path / "network.py", "The network as a NumPy function")
    outputs = runpy.run_path(str(tmp_path / "network.py"))["answer"]([[40, None], [10, 1], [20, 2]])
    assert np.allclose(outputs, ask.table().rows[:, -1:])


def test_a_long_list_of_rows_takes_the_lower_pane_s_height_until_it_is_cleared(user, ask):
    lower = user.window.page.panes[Place.LOWER]
    paste(user, ask, "\n".join(f"5 3 {k} 1" for k in range(1, 21)))
    user.wait(lambda: lower.folded and ask.rows.viewport().height() >= 10 * ask.rows.rowHeight(0))
    user.click("Clear", ask)
    user.wait(lambda: not lower.folded)


def test_paste_after_a_click_on_the_tab_alone_gives_rows(user, ask):
    user.view("confusion")
    user.control("Seed").setFocus()
    user.view("ask")
    QApplication.clipboard().setText("5\t3.5\t1.4\t0.2\n6.7\t3\t5.9\t2.2")
    user.press("Ctrl+V")
    user.settle()
    assert listed(ask) == ["setosa", "virginica"]


def test_a_field_has_room_for_the_whole_of_its_number(user):
    inputs = np.array([[33.0437, -23644.2, -0.000123456], [1, 2, 3], [4, 5, 7]])
    start(user, nn.suited_setup(nn.Dataset(inputs, [0.5, 1.5, 4])))
    fields = shown(user, "ask").inputs.controls.values()
    assert [field.text() for field in fields] == ["33.0437", "−23644.2", "−0.000123456"]
    for field in fields:
        assert field.fontMetrics().horizontalAdvance(field.text()) + 6 <= field.width()
