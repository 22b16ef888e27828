"""Learning without a teacher, from the window alone."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from nnstudio.content.picture import lighthouse
from nnstudio.core.compression import picture_of
from tests.journeys.dialogs import start_import
from tests.journeys.reporting import add, hand_in, look, paste, run_to_the_end, step

CITIES = "A 0 0;F 30 20;B 10 0;H 10 20;C 20 0;J 0 10;D 30 0;G 20 20;E 30 10;I 0 20"
CITIES = CITIES.replace(" ", "\t").replace(";", "\n")


@pytest.fixture
def student(user):
    user.click("Self-organisation")
    user.settle()
    return user


def paste_to_ask(user, text):
    answer = look(user, "ask-winners").answer
    user.activate()
    user.click_at(answer, answer.rect().center())
    paste(user, text)


def on_screen(plot, place):
    return plot.mapFromScene(plot.box.mapViewToScene(QPointF(*place)))


def test_clusters_a_map_a_tour_and_classes_make_one_report(student, tmp_path):
    user = student
    assert user.window.width() == 1366 and user.window.transport.timeline.width() >= 100
    user.choose("Method", "Winner takes all")
    user.choose("Data", "Eight blobs")
    user.choose("First weights", "Near the centre")
    run_to_the_end(user)
    assert user.verdict.startswith("Dead neurons") and "conscience" in user.verdict
    user.click("Conscience")
    run_to_the_end(user)
    assert user.verdict.startswith("Organised")
    gaps = np.linalg.norm(user.frame.setup.data.inputs[:, None] - user.frame.weights, axis=2)
    assert np.bincount(gaps.argmin(axis=1)).tolist() == [50] * 8
    assert f"{gaps.min(axis=1).mean():.3g}" in user.verdict
    add(user, "competitive-errors")

    user.choose("Method", "Kohonen map")
    user.choose("Data", "Iris")
    user.choose("Grid", "Hexagonal")
    run_to_the_end(user)
    assert {row[-1] for row in look(user, "map").table().rows} >= {"setosa", "virginica"}
    add(user, "map")

    user.choose("Grid", "Ring")
    paste(user, CITIES, look(user, "competitive-data").cells)
    user.type("Epochs", 200)
    run_to_the_end(user)
    assert "".join(row[0] for row in look(user, "tour").table().rows) in (
        "ABCDEFGHIJ",
        "AJIHGFEDCB",
    )
    add(user, "tour")

    user.choose("Method", "LVQ")
    assert "has none" in user.notice and user.project.competitive.is_ring
    user.choose("Data", "Iris")
    user.choose("Method", "LVQ")
    run_to_the_end(user)
    counts = np.array([row[1:] for row in look(user, "lvq-classes").table().rows])
    assert counts.sum() == 45 and counts.trace() >= 40
    user.choose("Patterns", "training", look(user, "lvq-classes"))
    assert sum(sum(row[1:]) for row in look(user, "lvq-classes").table().rows) == 105
    ask = look(user, "ask-winners")
    paste_to_ask(user, "5\t3.4\t1.5\t0.2\n7.5\t3\t6.5\t2.2")
    assert [row[5] for row in ask.table().rows] == ["setosa", "virginica"]
    add(user, "lvq-classes")

    text = hand_in(user, tmp_path / "report.html").text
    for words in ("quantisation error is", "ridges separate", "tour's length is 100", "versicolor"):
        assert words in text


def test_a_codebook_compresses_an_imported_picture(student, tmp_path):
    user, original = student, picture_of(lighthouse())[..., 0]
    Image.fromarray(original).save(tmp_path / "view.png")
    user.click("Import", start_import(user, tmp_path / "view.png"))
    user.settle()
    assert user.project.competitive.rule.key() == "neural-gas"
    for count in (8, 32):
        user.type("Neurons", count)
        run_to_the_end(user)
        look(user, "codebook")
        user.click("Keep for comparison")
    few, many = user.project.compressions
    blocks = many.rebuilt.reshape(32, 8, 32, 8).transpose(0, 2, 1, 3).reshape(-1, 64)
    assert len(np.unique(blocks, axis=0)) <= 32
    assert many.ratio == pytest.approx(256 * 256 * 8 / (1024 * 5 + 32 * 64 * 8))
    error = ((many.rebuilt[..., 0] - original.astype(float)) ** 2).mean()
    assert few.psnr + 1 < many.psnr == pytest.approx(10 * np.log10(255**2 / error))
    for key in ("kept-pictures", "psnr-ratio", "prototype-pictures"):
        add(user, key)
    assert len(hand_in(user, tmp_path / "report.html").pictures) == 3


def test_an_own_table_lands_here_and_can_be_stepped_and_dragged(student, tmp_path):
    user, path = student, tmp_path / "points.csv"
    path.write_text("width;height\n0;0\n4,5;1\n1;4\n5;5\n")
    user.choose("Method", "k-means")
    dialog = start_import(user, path)
    assert "no classes" in dialog.status.text() and not dialog.target.isVisible()
    user.click("Import", dialog)
    user.type("Neurons", 5)
    assert "more centres (5) than patterns (4)" in user.notice
    user.choose("Method", "Winner takes all")
    user.choose("First weights", "Near the centre")
    user.settle()
    assert user.project.workspace == "competitive" and not user.project.setup.data.has_targets

    plot = look(user, "net").plot
    user.drag(plot.viewport(), on_screen(plot, user.frame.weights[0]), on_screen(plot, (1, 2)))
    user.settle()
    assert np.allclose(user.frame.weights, user.project.setup.start.weights)
    assert np.abs(user.frame.weights - (1, 2)).max(axis=1).min() < 0.05
    user.drag(plot.viewport(), on_screen(plot, (5, 5)), on_screen(plot, (4, 4)))
    user.settle()
    assert np.allclose(user.project.setup.data.inputs[3], (4, 4), atol=0.05)
    user.press("Ctrl+Z")
    user.settle()
    assert user.project.setup.data.inputs[3].tolist() == [5, 5]
    QTest.mouseDClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=on_screen(plot, (3, 0)))
    user.settle()
    assert np.allclose(user.project.setup.data.inputs[4], (3, 0), atol=0.05)
    user.click_at(plot, on_screen(plot, (0, 0)), Qt.KeyboardModifier.ShiftModifier)
    user.settle()
    assert user.project.setup.data.inputs[0].tolist() == [4.5, 1]

    user.studio.point(None)
    before = user.frame.weights
    step(user)
    x = user.project.setup.data.inputs[user.frame.step.row]
    winner = np.linalg.norm(x - before, axis=1).argmin()
    text = look(user, "competitive-step").text.toPlainText()
    assert f"Neuron {winner + 1} wins" in text
    assert f"{(0.9 * before + 0.1 * x)[winner, 0].round(4):g}" in text


def test_rows_with_words_can_be_pasted_to_ask_about(student):
    user = student
    user.choose("Method", "k-means")
    rows = ["1\tclay\tweed", "2\tclay\tweed", "8\tsand\ttree", "9\tsand\ttree"]
    paste(user, "\n".join(["size\tsoil\tkind", *rows]), look(user, "competitive-data").cells)
    run_to_the_end(user)
    ask = look(user, "ask-winners")
    paste_to_ask(user, "soil\tsize\nsand\t8.5\nclay\t1.5")
    assert [(*row[1:4], row[-1]) for row in ask.table().rows] == [
        (8.5, "sand", "tree", 0),
        (1.5, "clay", "weed", 0),
    ]


def test_ask_follows_typed_inputs_and_keeps_each_workspaces_rows(student):
    user = student
    user.choose("Method", "k-means")
    user.choose("Data", "Eight blobs")
    run_to_the_end(user)
    ask = look(user, "ask-winners")
    for column, value in zip(ask.asked.columns, (100, 0.5), strict=True):
        user.type(column.name, value, ask)
    user.settle()
    gaps = np.linalg.norm(user.frame.weights - [100, 0.5], axis=1)
    assert ask.answer.text() == f"Neuron {gaps.argmin() + 1} wins."
    assert [int(bar.name) - 1 for bar in ask.bars.bars] == gaps.argsort()[:5].tolist()
    assert [float(bar.number) for bar in ask.bars.bars] == pytest.approx(np.sort(gaps)[:5], 1e-3)
    assert "outside the training data" in ask.caution.text()
    user.click("Learning")
    user.settle()
    assert look(user, "ask").asked.rows.max() <= 1
    user.click("Self-organisation")
    user.settle()
    assert look(user, "ask-winners").asked.rows.tolist() == [[100, 0.5]]


def test_winner_takes_all_says_how_to_meet_dead_neurons(user):
    user.menu("networks", "Winner takes all")
    run_to_the_end(user)
    assert "first weights near the centre" in user.window.verdict.advice.text()
    user.choose("First weights", "Near the centre")
    run_to_the_end(user)
    assert "Dead neurons" in str(user.studio.snapshot.verdict.headline)
