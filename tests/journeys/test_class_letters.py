"""Letters are drawn, learnt, asked about and spoilt by noise, and the results handed in."""

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

import nnstudio as nn
from nnstudio.families.layered.ui.drawing_dialog import DrawingDialog
from tests.driver import LEFT
from tests.journeys.dialogs import shown
from tests.journeys.reporting import add, hand_in, look, numbers, run_to_the_end
from tests.journeys.test_learning import start

# Each stroke is its first and last pixel on a grid 5 wide and 7 high.
T, L = [(0, 4), (7, 32)], [(0, 30), (31, 34)]
T_PIXELS = [0, 1, 2, 3, 4, 7, 12, 17, 22, 27, 32]


def draw(user, pad, strokes):
    for first, last in strokes:
        user.drag(pad, pad.cell_box(first).center(), pad.cell_box(last).center())


def open_drawings(user):
    user.choose("Data", "From pictures…")
    return shown(user, DrawingDialog)


def confirm(user, dialog):
    QTest.mouseClick(dialog.ok, LEFT)
    user.settle()
    return user.project.learning.data


def draw_three_letters(user):
    dialog = open_drawings(user)
    draw(user, dialog.pad, T)
    user.type("Class", "T", dialog)
    assert not dialog.ok.isEnabled() and "at least two classes" in dialog.status.text()
    user.click("Add a picture", dialog)
    draw(user, dialog.pad, L)
    user.type("Class", "<b>L", dialog)
    user.type("Letters", "O", dialog)
    return dialog


def test_letters_are_drawn_learnt_asked_and_handed_in(user, tmp_path):
    start(user)
    data = confirm(user, draw_three_letters(user))
    assert (len(data), data.classes, data.picture_shape) == (63, ("T", "<b>L", "O"), (7, 5))
    assert np.flatnonzero(data.inputs[0] > 0).tolist() == T_PIXELS
    user.type("Hidden size", 6)
    pictures = look(user, "pictures")
    assert [pictures.sheet.tile(k).caption for k in range(4)] == ["T", "<b>L", "O", "T"]
    run_to_the_end(user)
    trained = user.frame

    ask = look(user, "ask")
    user.click("Erase", ask)
    draw(user, ask.pad, [(5, 30), (31, 33)])  # a smaller L than was taught
    user.settle()
    assert ask.answer.text() == "The answer is <b>L."

    add(user, "flipped-pixels")
    look(user, "pictures")
    user.choose("Show", "Weights", pictures)
    add(user, "pictures")
    assert pictures.sheet.count == 6
    assert (pictures.sheet.tile(1).pixels == trained.weights[36:71].reshape(7, 5)).all()
    assert user.frame.position == trained.position

    page = hand_in(user, tmp_path / "letters.html")
    table = numbers(page.table("Flipped pixels"))
    assert table[:, 0].tolist() == list(range(11)) and len(page.pictures) == 2
    assert "Noisy copies" in page.text and "<b>L" not in (tmp_path / "letters.html").read_text(
        "utf-8"
    )
    assert table[0, 1] == 100 and table[10, 1] > 50


def test_drawings_are_changed_after_reopening_the_project(user, tmp_path):
    start(user)
    data = confirm(user, draw_three_letters(user))
    user.type("Hidden size", 6)
    nn.save(user.project, tmp_path / "letters.nnstudio")
    user.open(nn.load(tmp_path / "letters.nnstudio"))
    dialog = open_drawings(user)
    for width in (2, 0, 5):  # trying another grid loses nothing, and a bad one is refused
        user.type("Width", width, dialog)
    assert confirm(user, dialog) == data

    dialog = open_drawings(user)
    user.click_at(dialog.sheet, dialog.sheet.tile_box(1).center())
    assert user.control("Class", QLineEdit, dialog).text() == "<b>L"
    draw(user, dialog.pad, [(29, 29)])
    user.type("Flipped pixels", 36, dialog)
    assert dialog.status.text() == "A picture has only 35 pixels to flip."
    user.type("Noisy copies", 0, dialog)
    changed = confirm(user, dialog)
    assert np.argwhere(changed.inputs != data.inputs[:3]).tolist() == [[1, 29]]
    assert user.project.learning.sizes == (35, 6, 3)


def test_a_table_becomes_pictures_and_keeps_its_run(user):
    rng = np.random.default_rng(0)
    data = nn.Dataset(rng.integers(256, size=(90, 12)), np.eye(3)[rng.integers(3, size=90)])
    setup = nn.suited_setup(data)
    user.open(nn.Project(None, setup.replace(stop=setup.stop.replace(epochs=2)), "learning"))
    run_to_the_end(user)
    trained, view = user.frame, look(user, "pictures")
    user.type("Width", 5, view)
    assert view.reason.isVisible() and "which is 12" in view.reason.text()
    user.type("Width", 3, view)
    user.choose("Show", "Wrong answers", view)
    user.settle()
    answers = trained.scaling.answer(data.inputs).argmax(axis=1)
    wrong = np.flatnonzero(answers != data.targets.argmax(axis=1))
    assert [row[0] - 1 for row in view.table().rows] == wrong.tolist()
    assert (view.sheet.tile(0).pixels == data.inputs[wrong[0]].reshape(4, 3)).all()
    assert look(user, "ask").pad.columns == 3
    assert len(look(user, "flipped-pixels").table().rows) == 11
    assert user.frame.position == trained.position > 0
