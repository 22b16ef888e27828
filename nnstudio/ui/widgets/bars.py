"""Named horizontal bars, each with its number."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nnstudio.ui.theme import theme

_GAP = 6


class NamedBar(NamedTuple):
    name: str
    share: float  # of the full length
    number: str
    colour: str


class Bars(QWidget):
    """Where there is no room for all, it draws the longest."""

    def __init__(self) -> None:
        super().__init__()
        self.bars: Sequence[NamedBar] = ()
        self.setMinimumHeight(2 * self._pitch())

    def show_bars(self, bars: Sequence[NamedBar]) -> None:
        self.bars = bars
        self.setAccessibleDescription(", ".join(f"{bar.name} {bar.number}" for bar in bars[:20]))
        self.update()

    def _pitch(self) -> int:
        return self.fontMetrics().height() + 4

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, pitch = self.fontMetrics(), self._pitch()
        by_length = sorted(range(len(self.bars)), key=lambda k: -self.bars[k].share)
        bars = [self.bars[k] for k in sorted(by_length[: self.height() // pitch])]
        if not bars:
            return
        names = min(max(metrics.horizontalAdvance(bar.name) for bar in bars) + 1, self.width() // 3)
        numbers = max(metrics.horizontalAdvance(bar.number.rjust(6, "0")) for bar in bars)
        length = self.width() - names - numbers - 2 * _GAP
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setPen(QColor(theme().ink))
            for place, bar in enumerate(bars):
                top = place * pitch
                name = metrics.elidedText(bar.name, Qt.TextElideMode.ElideMiddle, names)
                painter.drawText(QRectF(0, top, names, pitch), right, name)
                painter.drawText(QRectF(0, top, self.width(), pitch), right, bar.number)
                for share, colour in ((1, theme().line), (bar.share, bar.colour)):
                    box = QRectF(names + _GAP, top + 4, share * length, pitch - 8)
                    painter.fillRect(box, QColor(colour))
