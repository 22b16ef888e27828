"""Entering answers, as a student would."""

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnstudio.ui.answers import fields
from tests.driver import LEFT


def paste(widget, text):
    QApplication.clipboard().setText(text)
    widget.setFocus()
    QTest.keySequence(widget, QKeySequence.StandardKey.Paste)


def enter(user, form, cells):
    field = form.field
    if isinstance(field, fields.NumberBoxes):
        for box, cell in zip(field.boxes, cells, strict=True):
            box.selectAll()
            QTest.keyClicks(box, cell.replace("−", "-").replace(".", ","))
    elif isinstance(field, fields.NumberSheet):
        width = field.table.columnCount()
        rows = ("\t".join(cells[k : k + width]) for k in range(0, len(cells), width))
        paste(field.table, "\n".join(rows))
    elif isinstance(field, fields.StateButtons):
        for index, cell in enumerate(cells):
            for _ in field.blank.levels:
                if field.cells()[index] != cell:
                    QTest.mouseClick(field.buttons[index], LEFT)
    else:
        words = dict(field.blank.options)[cells[0]]
        if isinstance(field, fields.ChoiceList):
            user.choose("Your answer", words, form)
        else:
            user.click(words, form)
