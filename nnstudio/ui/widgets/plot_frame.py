"""A view box with two axes and a title. pyqtgraph's own also builds fifty hidden controls."""

import html
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QGraphicsGridLayout

from nnstudio.ui.theme import theme

_LEAST_SHRINK = 0.7


def elided(text: str, metrics: QFontMetrics, width: float) -> str:
    return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(width))


class Axis(pg.AxisItem):
    title = ""

    def updateAutoSIPrefix(self) -> None:
        """No label has a prefix, and looking for one is slow."""

    def resizeEvent(self, event: Any = None) -> None:
        """A label that is longer than its axis shrinks, and then loses its middle."""
        if self.label is not None:
            across = self.orientation == "bottom"
            room = (self.size().width() if across else self.size().height()) + 16
            title = elided(self.title, QFontMetrics(self.label.font()), room / _LEAST_SHRINK)
            if title != self.label.toPlainText():
                self.label.setHtml(f'<span style="color:{theme().ink}">{html.escape(title)}</span>')
            width = self.label.boundingRect().width()
            self.label.setScale(shrink := min(1.0, max(_LEAST_SHRINK, room / max(width, 1))))
        super().resizeEvent(event)
        if self.label is not None:
            gained = width * (1 - shrink) / 2
            self.label.moveBy(*((gained, 0) if across else (0, -gained)))

    def tickStrings(self, values: Any, scale: float, spacing: float) -> list[str]:
        return [text.replace("-", "−") for text in super().tickStrings(values, scale, spacing)]


class PlotFrame(pg.GraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self.box = pg.ViewBox(parent=self, enableMenu=False)
        self.axes = {side: Axis(side, parent=self) for side in ("bottom", "left")}
        self.title = pg.LabelItem("", parent=self)
        self.title.hide()
        self.title.setMaximumHeight(0)
        self.grid = grid = QGraphicsGridLayout(self)
        grid.setSpacing(0)
        grid.addItem(self.title, 0, 1)
        grid.addItem(self.axes["left"], 1, 0)
        grid.addItem(self.box, 1, 1)
        grid.addItem(self.axes["bottom"], 2, 1)
        grid.setRowFixedHeight(0, 0)
        grid.setRowStretchFactor(1, 100)
        grid.setColumnStretchFactor(1, 100)
        for axis in self.axes.values():
            axis.linkToView(self.box)
            axis.setZValue(0.5)
