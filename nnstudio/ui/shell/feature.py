"""A part of the application that lives as long as its window and adds to the menus."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from nnstudio.ui.view import View

if TYPE_CHECKING:
    from nnstudio.ui.shell.window import Window


class Feature(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.studio = window, window.studio

    def populate(self) -> None:
        """Add to `window.menus`. Called again whenever the window is rebuilt."""

    def follow(self) -> None:
        """The project has changed."""

    def add_view_actions(self, menu: QMenu, view: View) -> None:
        """Add to the menu of one view."""

    def may_close(self) -> bool:
        return True

    def close(self) -> None:
        """The window is closing."""
