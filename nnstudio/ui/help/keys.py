"""Help > Keys: every shortcut, gathered from the menus."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QMainWindow, QMenu, QVBoxLayout, QWidget

from nnstudio.core.messages import tr
from nnstudio.ui.widgets.controls import label
from nnstudio.ui.widgets.dialog import Dialog


class KeyList(Dialog):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window, tr("Keys"))
        entries = list(_shortcuts(window.menuBar()))
        halves, half = QHBoxLayout(), (len(entries) + 1) // 2
        halves.setSpacing(36)
        for part in (entries[:half], entries[half:]):
            grid = QGridLayout()
            grid.setHorizontalSpacing(14)
            grid.setVerticalSpacing(6)
            for row, (keys, text) in enumerate(part):
                grid.addWidget(label(keys, bold=True), row, 0, Qt.AlignmentFlag.AlignRight)
                grid.addWidget(label(text), row, 1)
            grid.setRowStretch(len(part), 1)
            halves.addLayout(grid)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 14, 18, 14)
        layout.addLayout(halves)
        layout.addWidget(self.close_box())


def _shortcuts(menu: QWidget) -> Iterator[tuple[str, str]]:
    for action in menu.actions():
        # A run key is switched off while a control needs it, and waits in the action's data.
        keys = action.data() if isinstance(action.data(), QKeySequence) else action.shortcut()
        if inner := QMenu.menuInAction(action):
            yield from _shortcuts(inner)
        elif not keys.isEmpty():
            yield keys.toString(QKeySequence.SequenceFormat.NativeText), action.text().rstrip("…")
