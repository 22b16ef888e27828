from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QAbstractButton, QApplication, QSpinBox

from tests.journeys.dialogs import answer, preview, start_import

SAMPLES = Path(__file__).parents[2] / "resources" / "samples"


def drop(user, *paths):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path) for path in paths])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(
            QPointF(600, 20),
            Qt.DropAction.CopyAction | Qt.DropAction.MoveAction,
            content,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.ShiftModifier,
        )
        QApplication.sendEvent(user.window, event)
    assert event.dropAction() == Qt.DropAction.CopyAction
    return preview(user)


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.menu("file", "Import from clipboard")
    return preview(user)


def can_import(user, dialog):
    user.wait(lambda: not dialog.busy)
    return user.control("Import", QAbstractButton, dialog).isEnabled()


def finish(user, dialog):
    assert can_import(user, dialog), dialog.status.text()
    user.click("Import", dialog)


def set_side(user, dialog, name, length):
    box = user.control(name, QSpinBox, dialog)
    box.setFocus()
    box.selectAll()
    user.keys(box, length)
    user.wait(lambda: not dialog.busy)


def test_a_matrix_is_previewed_imported_and_undone(user):
    before = user.project.recurrent
    dialog = start_import(user, SAMPLES / "three_neurons.m")
    assert dialog.status.text() == "The weights of 3 neurons."
    assert user.project.recurrent is before
    finish(user, dialog)
    assert user.project.recurrent.network.weights.tolist() == [[0, -1, -3], [-1, 0, 2], [-3, 2, 0]]
    user.press("Ctrl+Z")
    assert user.project.recurrent == before


@pytest.mark.parametrize(
    ("choice", "weights", "locked"),
    [("Lift the lock", [[0, 1], [3, 0]], False), ("Average the mirrors", [[0, 2], [2, 0]], True)],
)
def test_an_asymmetric_matrix_is_asked_about(user, choice, weights, locked):
    finish(user, paste(user, "[0 1; 3 0]"))
    assert "row 1, column 2 is 1, but its mirror is 3" in answer(user, choice)
    setup = user.project.recurrent
    assert (setup.network.weights.tolist(), setup.symmetric) == (weights, locked)


def test_patterns_take_the_chosen_grid(user, tmp_path):
    bits = np.random.default_rng(0).integers(2, size=(5, 80))
    np.savetxt(tmp_path / "letters.csv", bits, "%d", ",")
    dialog = drop(user, tmp_path / "letters.csv")
    assert user.control("Rows", QSpinBox, dialog).value() == 10
    set_side(user, dialog, "Rows", 7)
    assert "7 × 8 has 56 pixels, but each pattern has 80" in dialog.status.text()
    assert not can_import(user, dialog)
    set_side(user, dialog, "Rows", 16)
    finish(user, dialog)
    setup = user.project.recurrent
    assert setup.grid == (16, 5)
    assert [pattern.pixels.tolist() for pattern in setup.memory.patterns] == (2 * bits - 1).tolist()


def test_images_are_scaled_to_the_present_grid(user, tmp_path):
    finish(user, start_import(user, SAMPLES / "letters.txt"))
    for name, box in (("left", (0, 0, 100, 700)), ("top", (0, 0, 500, 100))):
        image = Image.new("RGBA", (500, 700))
        image.paste("black", box)
        image.save(tmp_path / f"{name}.png")
    finish(user, drop(user, tmp_path / "left.png", tmp_path / "top.png"))
    QApplication.clipboard().setImage(QImage(str(tmp_path / "top.png")))
    user.menu("file", "Import from clipboard")
    finish(user, preview(user))
    patterns = user.project.recurrent.memory.patterns
    assert [pattern.name for pattern in patterns] == [*"HOTZ", "left", "top", "Clipboard"]
    assert patterns[4].pixels.tolist() == [1, -1, -1, -1, -1] * 7
    assert patterns[5].pixels.tolist() == patterns[6].pixels.tolist() == [1] * 5 + [-1] * 30


def test_the_roles_of_columns_can_be_changed(user):
    dialog = start_import(user, SAMPLES / "three_clusters.csv")
    assert dialog.status.text() == "60 rows, 2 inputs, 3 classes."
    user.choose("Role of column 3", "Not used", dialog)
    assert not can_import(user, dialog)
    user.choose("Role of column 1", "Target", dialog)
    finish(user, dialog)
    data = user.project.learning.data
    assert user.project.workspace == "learning"
    assert (data.input_names, data.target_names) == (("height",), ("width",))


def test_what_the_file_is_can_be_changed(user):
    dialog = start_import(user, SAMPLES / "logistic_map.csv")
    assert dialog.status.text() == "A series of 200 values."
    user.click("Data set", dialog)
    finish(user, dialog)
    assert user.project.learning.data.input_names == ("step",)


def test_a_doubtful_decimal_mark_is_asked(user):
    dialog = paste(user, "0\t1,250\n1,250\t0")
    assert "Choose the decimal mark" in dialog.status.text()
    assert not can_import(user, dialog)
    user.choose("Decimal mark", "Comma", dialog)
    finish(user, dialog)
    assert user.project.recurrent.network.weights[0, 1] == 1.25


def test_one_of_several_variables_is_chosen(user):
    dialog = paste(user, "A = [0 1; 1 0]\nB = [0 2; 2 0]")
    user.choose("Sheet or variable", "B", dialog)
    finish(user, dialog)
    assert user.project.recurrent.network.weights[0, 1] == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"0,1,2\n1,,3\n2,3,0", "Row 2, column 2 is empty"),
        (b"", "empty"),
        (b"<b>a</b>", "No table"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(user, tmp_path, content, cause):
    (tmp_path / "bad.csv").write_bytes(content)
    dialog = start_import(user, tmp_path / "bad.csv")
    assert cause in dialog.status.text()
    assert not can_import(user, dialog)
    user.click("Cancel", dialog)
    assert not user.studio.document.modified
