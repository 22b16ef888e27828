from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QSpinBox

import nnstudio as nn
from nnstudio.content.languages import use_language
from nnstudio.families.layered.edits import with_hidden
from nnstudio.families.layered.ui.workspace import WORKSPACE
from nnstudio.ui.files.file_menu import FileMenu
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
    [
        ("Keep them as they are", [[0, 1], [3, 0]], False),
        ("Average each pair", [[0, 2], [2, 0]], True),
    ],
)
def test_an_asymmetric_matrix_is_asked_about(user, choice, weights, locked):
    finish(user, paste(user, "[0 1; 3 0]"))
    assert "row 1, column 2 is 1, but row 2, column 1 is 3" in answer(user, choice)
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


COURSE_FILES = Path(__file__).parents[1] / "files" / "samples"


def test_the_preview_leads_with_the_target_and_one_click_changes_it(user):
    dialog = start_import(user, COURSE_FILES / "class_codes_cls.csv")
    assert dialog.target.column.currentText() == "cls"
    assert "3 classes: 1 (4 rows), 2 (4 rows)" in dialog.target.words.text()
    user.click("Numbers", dialog)
    assert can_import(user, dialog)
    assert dialog.target.words.text() == "The numbers run from 1 to 3."
    user.click("Classes", dialog)
    assert can_import(user, dialog)
    assert dialog.status.text() == "12 rows, 2 inputs, 3 classes."
    header = user.control("Table", within=dialog).horizontalHeader()
    user.click_at(header.viewport(), QPointF(20, 8))
    assert can_import(user, dialog)
    assert user.control("Role of column 3", within=dialog).currentText() == "Input"
    finish(user, dialog)
    data = user.project.learning.data
    assert (data.input_names, data.target_names) == (("y", "cls"), ("x",))


def test_a_doubtful_target_is_asked(user):
    dialog = start_import(user, COURSE_FILES / "label_first_pixels.csv")
    assert "is the same in every row" in dialog.status.text()
    assert not can_import(user, dialog)
    user.choose("Predict", "Column 1", dialog)
    finish(user, dialog)
    assert user.project.learning.data.classes == ("2", "3", "4")


def test_the_file_s_comment_is_shown_and_two_targets_are_chosen(user):
    dialog = start_import(user, COURSE_FILES / "comment_says_two_outputs.dat")
    assert "P=8 N=3 M=2" in dialog.comments.text()
    for column in (4, 5):
        user.choose(f"Role of column {column}", "Target", dialog)
    finish(user, dialog)
    assert user.project.learning.sizes[:: len(user.project.learning.sizes) - 1] == (3, 2)


def test_a_series_asks_for_its_column(user):
    dialog = start_import(user, COURSE_FILES / "quotes.csv")
    assert not can_import(user, dialog)
    user.choose("Predict", "Zamkniecie", dialog)
    finish(user, dialog)
    assert user.project.learning.data.value_name == "Zamkniecie"


def test_gaps_are_dropped_or_filled_and_stay_in_sight(user):
    dialog = start_import(user, COURSE_FILES / "missing_values.data")
    assert "1 row of 10 has a gap" in dialog.status.text()
    assert not can_import(user, dialog)
    user.click("Drop incomplete rows", dialog)
    assert can_import(user, dialog)
    assert dialog.status.text().startswith("9 rows")
    user.click("Fill the gaps", dialog)
    finish(user, dialog)
    assert user.project.learning.data.gaps.tolist() == [[4, 1]]
    model = user.view("data").cells.model()
    assert model.index(4, 1).data() == "?"
    user.studio.playback.seek(20)
    user.studio.arrange(options={"training-experiments": {"repeats": 1, "values": [0.01]}})
    assert "data" in user.views_that_draw(WORKSPACE.views)


def test_a_column_of_gaps_is_left_out_and_na_is_kept_as_a_name(user):
    dialog = paste(user, "depth,region,y\n?,NA,0.5\n?,EU,1.5\n3,NA,2.5\n?,EU,3.5")
    assert "Column “depth” is mostly gaps" in dialog.status.text()
    user.click("Leave out the column", dialog)
    assert not can_import(user, dialog)
    user.click("Keep as a name", dialog)
    finish(user, dialog)
    assert user.project.learning.data.input_names == ("region = NA", "region = EU")


def test_a_grid_is_chosen_from_those_that_fit(user):
    dialog = start_import(user, COURSE_FILES / "stacked_pictures.txt")
    user.choose("Grid", "3 pictures of 5 × 5", dialog)
    finish(user, dialog)
    assert (user.project.recurrent.grid, len(user.project.recurrent.memory.patterns)) == ((5, 5), 3)


def test_the_alphabet_starts_from_the_language_and_can_be_changed(user, tmp_path):
    (tmp_path / "a.csv").write_bytes("длина;y\n0,5;1\n1,5;0\n0,7;1\n".encode("cp1251"))
    use_language("pl")
    try:
        user.window.findChild(FileMenu).open_all([tmp_path / "a.csv"])
    finally:
        use_language("en")
    dialog = preview(user)
    assert dialog.target.column.itemText(0) == "длина".encode("cp1251").decode("cp1250")
    dialog.reject()
    dialog = start_import(user, tmp_path / "a.csv")
    for alphabet, name in (("Western", "äëèíà"), ("Cyrillic", "длина")):
        user.choose("Encoding", alphabet, dialog)
        assert can_import(user, dialog)
        assert dialog.target.column.itemText(0) == name


def test_a_layer_s_weights_are_known_by_their_shape(user, tmp_path):
    user.open(nn.Project().with_setup(with_hidden(nn.Project().learning, [2, 2])))
    (tmp_path / "anything.csv").write_text("0.5,1,-1.5\n2,0.25,3\n")
    dialog = start_import(user, tmp_path / "anything.csv")
    assert not can_import(user, dialog)
    user.choose("Layer", "Layer 2", dialog)
    finish(user, dialog)
    assert user.project.learning.start[6:12].tolist() == [0.5, 1, -1.5, 2, 0.25, 3]


def select(table, top, left, bottom, right):
    model = table.model()
    table.setFocus()
    table.setCurrentIndex(model.index(top, left))
    block = QItemSelection(model.index(top, left), model.index(bottom, right))
    table.selectionModel().select(block, QItemSelectionModel.SelectionFlag.ClearAndSelect)


def test_the_matrix_takes_biases_a_row_for_a_column_and_one_number_for_many(user):
    table = user.view("matrix").cells
    QApplication.clipboard().setText("[0 1 2 | 7; 1 0 3 | 8; 2 3 0 | 9]")
    user.click("Paste")
    network = user.project.recurrent.network
    assert network.weights.tolist() == [[0, 1, 2], [1, 0, 3], [2, 3, 0]]
    assert network.bias.tolist() == [7, 8, 9]
    user.settle()
    select(table, 1, 3, 2, 3)
    QApplication.clipboard().setText("4\t5")
    user.press("Ctrl+V")
    assert user.project.recurrent.network.bias.tolist() == [7, 4, 5]
    select(table, 0, 0, 1, 1)
    table.selectionModel().setCurrentIndex(
        table.model().index(0, 1), QItemSelectionModel.SelectionFlag.NoUpdate
    )
    QTest.keyClicks(table, "6")
    user.keys(table.findChild(QLineEdit), "")
    QApplication.processEvents()
    assert user.project.recurrent.network.weights.tolist() == [[0, 6, 2], [6, 0, 3], [2, 3, 0]]
