from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication

import nnstudio as nn
from nnstudio.ui.files import exports, pictures
from nnstudio.ui.widgets.notice import notice_of
from nnstudio.ui.workspace import workspaces
from tests.journeys.dialogs import pick, start_import


def export(user, path, *entries):
    notice_of(user.window).hide()
    user.menu("file", "Export", *entries)
    pick(user, path)
    user.wait(lambda: user.notice)
    assert user.notice.startswith("Saved")


def step(user, steps):
    user.studio.playback.step(steps)
    user.settle()


def test_a_view_as_png_and_svg(user, tmp_path):
    step(user, 50)
    canvas = user.view("portrait").canvas
    export(user, tmp_path / "Lab 1.2", "Phase portrait", "Save picture as PNG")
    with Image.open(tmp_path / "Lab 1.2.png") as picture:
        assert picture.size == (2 * canvas.width(), 2 * canvas.height())
        assert len(picture.getcolors(10**6)) > 20
    export(user, tmp_path / "portrait", "Phase portrait", "Save picture as SVG")
    drawing = ElementTree.parse(tmp_path / "portrait.svg")
    assert drawing.findall(".//{*}text")
    assert len(drawing.findall(".//{*}polyline") + drawing.findall(".//{*}path")) > 20


@pytest.mark.parametrize("mark", ".,")
def test_numbers_come_back_from_a_file_and_the_clipboard(user, tmp_path, monkeypatch, mark):
    monkeypatch.setattr(exports, "decimal_mark", lambda: mark)
    step(user, 50)
    numbers = np.array(user.view("portrait").table().rows)[:, -2:]
    export(user, tmp_path / "numbers", "Phase portrait", "Save numbers")
    assert (b";" in (tmp_path / "numbers.csv").read_bytes()) == (mark == ",")
    assert np.array_equal(nn.read_matrix(tmp_path / "numbers.csv")[:, -2:], numbers)
    user.menu("file", "Export", "Phase portrait", "Copy numbers")
    assert np.array_equal(nn.parse_matrix(QApplication.clipboard().text())[:, -2:], numbers)
    user.menu("file", "Export", "Phase portrait", "Copy picture")
    assert QApplication.clipboard().image().width() > 600


def test_weights_in_each_format(user, tmp_path):
    for name in ("W.csv", "W.npy", "W.m", "W.tex"):
        export(user, tmp_path / name, "Weights")
        assert np.array_equal(
            nn.read_matrix(tmp_path / name), user.project.recurrent.network.weights
        )


def test_a_layer_of_the_network_in_training(user, tmp_path):
    user.open(nn.Project(workspace="learning"))
    step(user, 30)
    export(user, tmp_path / "W1.csv", "Weights of layer 1")
    network = user.frame.network
    expected = np.column_stack([network.weights[0], network.biases[0]])
    assert np.array_equal(nn.read_matrix(tmp_path / "W1.csv"), expected)
    user.open(nn.Project(workspace="learning", seed=5))
    user.click("Import", start_import(user, tmp_path / "W1.csv"))
    user.settle()
    assert np.array_equal(user.frame.network.weights[0], network.weights[0])
    assert np.array_equal(user.frame.network.biases[0], network.biases[0])


def test_the_run_as_a_gif(user, tmp_path):
    user.settle()
    user.menu("file", "Export", "Phase portrait", "Save the run")
    assert user.notice.startswith("Run first")
    step(user, 6)
    step(user, -2)
    export(user, tmp_path / "run", "Phase portrait", "Save the run")
    with Image.open(tmp_path / "run.gif") as animation:
        assert animation.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
        assert animation.n_frames > 3  # ticks that change nothing in the picture share a frame
    user.settle()
    assert user.studio.snapshot.position == 4


@pytest.mark.parametrize("workspace", workspaces())
def test_every_open_view_can_be_exported(user, workspace):
    user.open(user.project.replace(workspace=workspace))
    step(user, 12)
    for kind in workspaces()[workspace].open_views(user.project):
        view = user.view(kind.key)
        user.settle()
        if view.showing:
            assert pictures.rgb(pictures.image(view.canvas)).std() > 1, kind.key
            assert len(list(ElementTree.fromstring(pictures.svg(view.canvas)).iter())) > 8, kind.key
            if table := view.table():
                assert exports.table_text(table).count("\n") >= len(table.rows), kind.key
