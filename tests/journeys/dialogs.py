"""Answering the dialogs about files, as a user would."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox

from nnstudio.ui.files.import_dialog import ImportDialog


def shown(user, kind=QDialog):
    """The topmost visible dialog of a kind, or None."""
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return next((box for box in user.window.findChildren(kind)[::-1] if box.isVisible()), None)


def answer(user, text):
    """Press a button of the question on screen, and give the question."""
    box = shown(user, QMessageBox)
    question = box.text()
    next(button for button in box.buttons() if button.text() == text).click()
    return question


def pick(user, path):
    dialog = shown(user, QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def preview(user):
    """The import dialog, once it has read its file."""
    dialog = shown(user, ImportDialog)
    user.wait(lambda: not dialog.busy)
    return dialog


def start_import(user, path):
    user.menu("file", "Import…")
    pick(user, path)
    return preview(user)
