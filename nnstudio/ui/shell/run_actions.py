"""The actions that work the run, and their keys."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QTabBar,
    QWidget,
)

from nnstudio.core.messages import tr
from nnstudio.ui.shell.transport import name_action
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import icon
from nnstudio.ui.widgets.controls import finish_typing


class RunActions(QObject):
    """Their plain keys give way to a control that has the focus and needs them."""

    def __init__(self, studio: Studio, parent: QWidget) -> None:
        super().__init__(parent)
        playback = studio.playback
        self.by_name: dict[str, QAction] = {}
        for name, text, keys, symbol, act in [
            ("rewind", tr("Rewind"), "Home", "skip-backward", studio.rewind),
            ("back", tr("Step back"), "Left", "step-backward", lambda: playback.step(-1)),
            ("run", tr("Run"), "Space", "play", studio.run_or_pause),
            ("step", tr("One step"), "Right", "step-forward", playback.step),
            ("round", tr("One sweep"), "Shift+Right", "step-forward-2", playback.finish_round),
        ]:
            action = self.by_name[name] = QAction(icon(symbol), text, self)
            action.setData(QKeySequence(keys))
            action.setShortcut(action.data())
            action.setIconVisibleInMenu(False)
            action.triggered.connect(finish_typing)
            action.triggered.connect(lambda _=False, act=act: act())
            name_action(action, text)
            parent.addAction(action)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._on_focus)

    def _on_focus(self, _earlier: QWidget | None, focused: QWidget | None) -> None:
        takes_space = isinstance(focused, QAbstractButton | QComboBox)
        takes_arrows = isinstance(focused, QAbstractSlider | QAbstractItemView | QTabBar) or bool(
            focused and focused.property("takes_arrows")
        )
        for name, action in self.by_name.items():
            yields = takes_space if name == "run" else takes_arrows
            action.setShortcut(QKeySequence() if yields else action.data())
