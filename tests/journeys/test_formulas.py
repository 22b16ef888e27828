import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit

import nnstudio as nn
from nnstudio.families.layered.ui.formula_dialog import FormulaDialog
from tests.driver import LEFT, PLAIN
from tests.journeys.dialogs import shown
from tests.journeys.test_learning import run, start


def ask(user, kind=None):
    user.choose("Data", "From a formula…")
    dialog = shown(user, FormulaDialog)
    if kind:
        user.choose("Kind", kind, dialog)
    return dialog


def fill(user, dialog, texts):
    """Type with no Enter, which would close the dialog."""
    for name, text in texts.items():
        field = user.control(name, QLineEdit, dialog)
        field.selectAll()
        for letter in text:
            QTest.sendKeyEvent(QTest.KeyAction.Click, field, Qt.Key.Key_unknown, letter, PLAIN)


def test_a_function_is_typed_trained_saved_and_undone(user, tmp_path):
    start(user)
    before, dialog = user.project, ask(user)
    fill(user, dialog, {"Formula": "sin(t² − 2t + 3)", "t from": "0", "t to": "6", "Points": "9"})
    fill(user, dialog, {"Step size": "0,025"})
    assert dialog.status.text() == "It is read as sin(t² − 2·t + 3). The table has 241 rows."
    assert len(dialog.preview.dots.points) == 241 and user.project is before
    QTest.mouseClick(dialog.ok, LEFT)
    user.settle()
    data, t = user.project.learning.data, np.arange(241) / 40
    assert data.targets[:, 0] == pytest.approx(np.sin(t**2 - 2 * t + 3))
    assert user.control("Data", QComboBox).currentText() == data.name
    assert not user.project.learning.validation_count
    run(user)
    nn.save(user.project, tmp_path / "typed.nnstudio")
    assert nn.load(tmp_path / "typed.nnstudio").learning.data == data
    user.press("Ctrl+Z")
    assert user.project.learning == before.learning

    dialog = ask(user)
    assert dialog.page.formula.text() == "sin(t² − 2t + 3)" and dialog.data == data
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert user.project.learning == before.learning
    assert user.control("Data", QComboBox).currentText() == "XOR"


def test_a_fault_is_marked_in_its_field_and_enter_waits_for_the_cure(user):
    start(user)
    dialog = ask(user)
    user.type("Formula", "2 + ln x", dialog)
    assert dialog.isVisible() and not dialog.ok.isEnabled()
    assert dialog.status.text() == "ln(x) has no finite value at x = −3."
    assert dialog.page.formula.fault == (4, 8)
    fill(user, dialog, {"x from": "2pi"})
    assert dialog.page.formula.fault is None and dialog.page.fields["high0"].fault == (0, 1)
    fill(user, dialog, {"x to": "3pi", "Formula": "x^2 + y^2", "y to": "1"})
    assert dialog.preview.map.isVisible()
    user.type("Points", "5", dialog)
    assert not shown(user, FormulaDialog)
    assert user.project.learning.data.rows()[-1] == pytest.approx([3 * np.pi, 1, 9 * np.pi**2 + 1])


def test_a_series_brings_a_window_network_and_a_truth_table_the_layers(user):
    start(user)
    dialog = ask(user, "A series")
    fill(user, dialog, {"Formula": "2.5 cos 0.35k", "Length": "150"})
    user.type("Noise", "0.1", dialog)
    setup = user.project.learning
    assert isinstance(setup.blank_network(), nn.WindowNetwork)
    assert 0.08 < np.std(setup.data.values - 2.5 * np.cos(0.35 * np.arange(1, 151))) < 0.12
    assert ask(user).data == setup.data

    dialog = shown(user, FormulaDialog)
    user.choose("Kind", "A Boolean", dialog)
    fill(user, dialog, {"Formula": "a and not b"})
    assert ["".join(row) for row in dialog.preview.table.contents.rows] == [
        *("000", "010", "101", "110")
    ]
    user.type("Formula", "0 1 1 0", dialog)
    user.settle()
    run(user)
    assert user.verdict.startswith("Solved")


def test_logic_typed_as_a_function_is_taken_as_logic(user):
    start(user)
    dialog = ask(user)
    dialog.page.formula.selectAll()
    for letter in "a and not b":
        QTest.keyClick(dialog.page.formula, letter)
    assert dialog.data.targets[:, 0].tolist() == [0, 0, 1, 0]
    dialog.reject()
