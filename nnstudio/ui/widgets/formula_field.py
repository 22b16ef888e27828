"""A line of text that can mark the place of a fault."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit

from nnstudio.core.expressions.tree import Span
from nnstudio.ui.theme import theme


class FormulaField(QLineEdit):
    """The mark is painted over the text, so that it moves neither the cursor nor the selection."""

    fault: Span | None = None

    def mark(self, fault: Span | None) -> None:
        self.fault = fault
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.fault is None:
            return
        text, width, cursor = self.text(), self.fontMetrics().horizontalAdvance, self.cursorRect()
        # Long text scrolls, and only the cursor tells by how much.
        origin = cursor.center().x() + 1 - width(text, self.cursorPosition())
        left, right = (origin + width(text[:place]) for place in self.fault)
        box = QRect(left, cursor.top(), max(right - left, width(" ")), cursor.height())
        colour = QColor(theme().error)
        with QPainter(self) as painter:
            painter.setClipRect(self.rect().adjusted(2, 1, -2, -1))
            painter.fillRect(box.left(), box.bottom() - 1, box.width(), 2, colour)
            colour.setAlphaF(0.25)
            painter.fillRect(box, colour)
