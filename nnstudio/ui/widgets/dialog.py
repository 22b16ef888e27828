"""Dialogs and pop-up menus, which are made when wanted and deleted when closed."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMenu, QWidget

from nnstudio.core.messages import tr
from nnstudio.ui.widgets.controls import described

Role = QDialogButtonBox.ButtonRole


class Dialog(QDialog):
    """Each needs a button that closes it: on macOS `open` makes a sheet, with no title bar."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)

    def showEvent(self, event: QShowEvent) -> None:
        for box in self.findChildren(QDialogButtonBox):
            for button in box.buttons():  # some desktops give OK and Cancel icons of another style
                button.setIcon(QIcon())
        super().showEvent(event)

    def ok_box(self) -> QDialogButtonBox:
        kinds = QDialogButtonBox.StandardButton
        box = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self.ok = box.button(kinds.Ok)
        box.accepted.connect(self.accept)
        box.rejected.connect(self.reject)
        return box

    def close_box(self) -> QDialogButtonBox:
        """For a dialog with no other buttons."""
        return button_box(
            (tr("Close"), tr("Go back to the project."), Role.RejectRole, self.reject)
        )


def button_box(*buttons: tuple[str, str, Role, Callable[[], object]]) -> QDialogButtonBox:
    """Each button is its text, its tip, its role and what it does."""
    box = QDialogButtonBox()
    for text, tip, role, act in buttons:
        described(box.addButton(text, role), text, tip).clicked.connect(act)
    return box


class TickMenu(QMenu):
    """It stays open while its entries are ticked."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        entry = self.actionAt(event.position().toPoint())
        if entry is None:
            super().mouseReleaseEvent(event)
        elif entry.isEnabled():
            entry.trigger()


def pop_up_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu
