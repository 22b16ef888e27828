"""Presentation mode, and the switch and keys of "predict first"."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence

from nnstudio.core.messages import tr
from nnstudio.ui.shell.page import VIEW_KEYS
from nnstudio.ui.shell.window import Feature, Window
from nnstudio.ui.theme import apply_theme, theme

_SCALE = 1.5  # of type and lines on a 1366 x 768 screen, and in proportion on others
_SAME_KEYS = str.maketrans("ЙЦУКЕНГШЩЗ", "QWERTYUIOP")  # on a Russian keyboard


class Presentation(Feature):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.on = False
        self._show_settings: QAction | None = None  # once the window is rebuilt for presenting
        self._predict: QAction | None = None
        self._settings: bool | None = None  # whether they show; None leaves it to the lesson
        self._earlier_state = Qt.WindowState.WindowNoState

    def populate(self) -> None:
        window, prediction = self.window, self.studio.prediction
        add, transport = window.add_action, window.transport
        window.menus["view"].addSeparator()
        present = add("view", tr("Presentation mode"), self.toggle, "F5")
        # Clickers send either, and the second is "present from here" in other programs.
        present.setShortcuts([QKeySequence("F5"), QKeySequence("Shift+F5")])
        add("view", tr("Enlarge the view under the pointer"), self._enlarge_pointed, "F6")
        predict = self._predict = add("view", tr("Predict first"), self._switch_prediction, "F7")
        add("view", tr("Reveal"), prediction.reveal, "F8")
        for action, checked in ((present, self.on), (predict, prediction.on)):
            action.setCheckable(True)
            action.setChecked(checked)
        transport.add_action(predict, "eye-off-outline")
        if self.on:
            self._show_settings = add("view", tr("Show the settings"), self._switch_settings, "F9")
            self._show_settings.setCheckable(True)
            transport.add_action(self._show_settings, "tune-variant")
            transport.keep_to_essentials()
        transport.add_action(present, "presentation")
        window.menuBar().setVisible(not self.on)

    def follow(self) -> None:
        prediction, wanted = self.studio.prediction, self.studio.project.layout.predict_first
        if prediction.on != wanted:
            prediction.switch(wanted)
        if self._predict:
            self._predict.setChecked(wanted)
        if self._show_settings:
            shown = self.studio.project.lesson is None if self._settings is None else self._settings
            self._show_settings.setChecked(shown)
            self.window.page.present(shown)

    def toggle(self) -> None:
        QTimer.singleShot(0, self, self._switch)  # not from inside the action that it deletes

    def close(self) -> None:
        if self.on:
            self.on = False
            self.window.setWindowState(self._earlier_state)
            apply_theme(replace(theme(), scale=1.0))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The views' keys and Escape reach the window only if no field or table has taken them."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        page, letter = self.window.page, event.text().upper().translate(_SAME_KEYS)
        if letter in VIEW_KEYS:
            page.enlarge_numbered(VIEW_KEYS.index(letter))
        elif event.key() != Qt.Key.Key_Escape:
            return False
        elif page.enlarged:
            page.enlarge(None)
        else:
            self.toggle()
        return True

    def _switch(self) -> None:
        window, self.on, self._show_settings = self.window, not self.on, None
        screen = window.screen().size()
        scale = _SCALE * max(0.8, min(screen.width() / 1366, screen.height() / 768))
        apply_theme(replace(theme(), scale=scale if self.on else 1.0))
        if self.on:
            self._earlier_state = window.windowState()
            window.installEventFilter(self)
            window.showFullScreen()
        else:
            window.removeEventFilter(self)
        window.rebuild()
        if not self.on:
            window.layout().activate()  # type: ignore[union-attr]
            window.setWindowState(self._earlier_state)

    def _switch_prediction(self) -> None:
        self.studio.arrange(predict_first=not self.studio.project.layout.predict_first)

    def _switch_settings(self) -> None:
        self._settings = bool(self._show_settings and self._show_settings.isChecked())
        self.follow()

    def _enlarge_pointed(self) -> None:
        self.window.page.enlarge_pointed()
