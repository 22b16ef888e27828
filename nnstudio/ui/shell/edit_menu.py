"""Undo, redo, copy and paste."""

from typing import Any

from PySide6.QtGui import QKeySequence

from nnstudio.core.messages import tr
from nnstudio.ui.files.file_menu import FileMenu
from nnstudio.ui.shell.window import Feature
from nnstudio.ui.view import Place

_KEYS = QKeySequence.StandardKey


class EditMenu(Feature):
    def populate(self) -> None:
        add, document = self.window.add_action, self.studio.document
        self.undo = add("edit", tr("Undo"), document.undo, _KEYS.Undo)
        self.redo = add("edit", tr("Redo"), document.redo, _KEYS.Redo)
        keys = [*self.redo.shortcuts(), QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")]
        self.redo.setShortcuts(list({key.toString(): key for key in keys}.values()))
        self.window.menus["edit"].addSeparator()
        add("edit", tr("Copy"), self._copy, _KEYS.Copy)
        add("edit", tr("Paste"), self._paste, _KEYS.Paste)
        self.follow()

    def follow(self) -> None:
        undone, redone = (
            self.studio.document.history.undo_label,
            self.studio.document.history.redo_label,
        )
        self.undo.setText(tr("Undo: {edit}", edit=undone) if undone else tr("Undo"))
        self.redo.setText(tr("Redo: {edit}", edit=redone) if redone else tr("Redo"))
        self.undo.setEnabled(bool(undone))
        self.redo.setEnabled(bool(redone))

    def _copy(self) -> None:
        candidates: list[Any] = [
            self.window.focusWidget(),
            self.window.page.panes[Place.EDITOR].front,
        ]
        for widget in candidates:
            if hasattr(widget, "copy") and widget.isVisible():
                widget.copy()
                return

    def _paste(self) -> None:
        focused: Any = self.window.focusWidget()
        if hasattr(focused, "paste") and focused.isVisible() and not focused.property("readOnly"):
            focused.paste()
        else:
            self.window.feature(FileMenu).paste_into_window()
