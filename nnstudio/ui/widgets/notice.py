"""A few words beside the control that caused them."""

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QWidget

from nnstudio.core.messages import Message
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.shortening import with_short_names


class Notice(QLabel):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self._error = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, text: str, source: QWidget, error: bool) -> None:
        window, colour = self.window(), theme().error if error else theme().accent
        self.setStyleSheet(f"background: {colour}; color: white; border-radius: 5px; padding: 7px")
        self._error = error
        self.setText(text := with_short_names(text))
        self.ensurePolished()
        width = min(self.fontMetrics().horizontalAdvance(text) + 34, round(420 * theme().scale))
        self.resize(width, self.heightForWidth(width))
        small = source.height() < 3 * self.fontMetrics().height()
        anchor = QPoint(0, source.height() + 3)
        if not small:
            anchor = QPoint((source.width() - width) // 2, source.height() // 4)
        place = source.mapTo(window, anchor)
        self.move(
            max(4, min(place.x(), window.width() - width - 4)),
            max(4, min(place.y(), window.height() - self.height() - 4)),
        )
        self.show()
        self.raise_()
        self._timer.start(4000 + 50 * len(text))

    def withdraw_error(self) -> None:
        if self._error:
            self.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()


def notice_of(widget: QWidget) -> Notice:
    window = widget.window()
    found = window.findChild(Notice, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return found or Notice(window)


def notify(message: Message, source: QWidget, error: bool = True) -> None:
    notice_of(source).say(message.translated(), source, error)
