"""A few words in a place of their own, and a frame round the control that caused them."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget
from shiboken6 import isValid

from nnstudio.core.messages import Message
from nnstudio.ui.theme import control_font, theme
from nnstudio.ui.widgets.shortening import with_short_names

_WIDEST = 0.45  # of the line that it shares


class Notice(QLabel):
    """It belongs in a layout, so that it covers no control and no plot."""

    def __init__(self, shares_line: bool = False) -> None:
        super().__init__()
        self._shares_line = shares_line
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setFont(control_font())
        across = QSizePolicy.Policy.Fixed if shares_line else QSizePolicy.Policy.Ignored
        policy = QSizePolicy(across, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._error = False
        self._frame: QFrame | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, text: str, source: QWidget, error: bool) -> None:
        colour = theme().error if error else theme().accent
        self.setStyleSheet(
            f"QLabel {{ background: {colour}; color: white; border-radius: 6px; padding: 1px 8px }}"
        )
        self._error = error
        self.setText(text := with_short_names(text))
        if self._shares_line:
            self.setFixedWidth(self._width_for(text))
        self.show()
        self._timer.start(4000 + 50 * len(text))
        self._remove_frame()
        if error and source.height() < 3 * self.fontMetrics().height():
            self._draw_frame(source)

    def withdraw_error(self) -> None:
        if self._error:
            self.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()

    def hideEvent(self, event: QHideEvent) -> None:
        self._remove_frame()

    def _width_for(self, text: str) -> int:
        """Enough for two lines of it, which is as high as the verdict beside it."""
        metrics = self.fontMetrics()
        needed = metrics.horizontalAdvance(text) / 2 + 4 * metrics.height()
        return round(min(needed, _WIDEST * self.window().width()))

    def _draw_frame(self, source: QWidget) -> None:
        self._frame = frame = QFrame(source)
        frame.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        frame.setStyleSheet(f"border: 2px solid {theme().error}; border-radius: 3px")
        frame.setGeometry(source.rect())
        frame.show()

    def _remove_frame(self) -> None:
        if self._frame and isValid(self._frame):
            self._frame.deleteLater()
        self._frame = None


def notice_of(widget: QWidget) -> Notice:
    """The main window has one in its verdict line. A dialog gets one along its top."""
    window = widget.window()
    for notice in window.findChildren(Notice):
        if notice.window() is window:
            return notice
    notice, layout = Notice(), window.layout()
    notice.setParent(window)
    if layout:
        layout.setMenuBar(notice)
    return notice


def notify(message: Message, source: QWidget, error: bool = True) -> None:
    notice_of(source).say(message.translated(), source, error)
