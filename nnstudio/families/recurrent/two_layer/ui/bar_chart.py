"""Upright bars over named places."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from nnstudio.core.arrays import Floats
from nnstudio.core.symbols import short
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.chart import Chart

_NAMED = 20  # places at most
_NUMBERED_WIDTH = 26  # pixels that a bar needs, to carry its number


class BarChart(Chart):
    def __init__(self, x: str, y: str) -> None:
        super().__init__(x, y)
        self.series: Sequence[tuple[Floats, str]] = ()
        self._abreast = True
        self._names: tuple[str, ...] = ()
        self._bars = self.layer(self._paint)

    def show_bars(
        self,
        names: Sequence[str],
        series: Sequence[tuple[Floats, str]],
        top: float,
        abreast: bool = True,
    ) -> None:
        """Each series has its heights and its colour. If not `abreast`, the last is in front."""
        self.series, self._abreast = series, abreast
        if tuple(names) != self._names:
            self._names = tuple(names)
            ticks = [(k, name[:16]) for k, name in enumerate(names)]
            self.getAxis("bottom").setTicks([ticks[:: 1 + (len(names) - 1) // _NAMED]])
        self.set_range(x=(-0.6, len(names) - 0.4), y=(0, 1.08 * top))
        self._bars.repaint()

    def _paint(self, painter: QPainter) -> None:
        width = 0.8 / len(self.series) if self._abreast and self.series else 0.8
        for k, (heights, colour) in enumerate(self.series):
            lefts = np.arange(len(heights)) - 0.4 + k * width * self._abreast
            tops = self.pixels(np.column_stack([lefts, heights]))
            feet = self.pixels(np.column_stack([lefts + width, 0 * heights]))
            numbered = self._abreast or k == len(self.series) - 1
            painter.setPen(QColor(theme().ink))
            for height, top, foot in zip(heights.tolist(), tops, feet, strict=True):
                bar = QRectF(QPointF(*top), QPointF(*foot))
                painter.fillRect(bar, QColor(colour))
                shown = round(height, 2 if self._abreast else 3)
                if numbered and shown and bar.width() > _NUMBERED_WIDTH * theme().scale:
                    above = QRectF(bar.left() - 20, bar.top() - 40, bar.width() + 40, 39)
                    where = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
                    painter.drawText(above, where, short(shown, 3))
