"""Small pictures in rows, each with a caption. Only those in sight are painted."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from nnstudio.core.arrays import Floats
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.painting import image_of

_SMALLEST, _LARGEST = 48, 160  # a picture's longer side on screen
_GAP = 10
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


class Tile(NamedTuple):
    pixels: Floats  # in rows and columns
    caption: str
    limit: float = 1.0  # the size of value that has the strongest colour


class PictureSheet(QAbstractScrollArea):
    chosen = Signal(int)

    def __init__(self, centred: bool = False) -> None:
        super().__init__()
        self._centred = centred
        self.count = 0
        self.tile: Callable[[int], Tile] | None = None
        self.marked: int | None = None
        self._shape, self._caption_width = (1, 1), 0
        self._lines = self._abreast = 1
        self._zoom, self._across, self._cell = 1, 1, (1, 1)
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setProperty("takes_arrows", True)

    def show_tiles(self, count: int, tile: Callable[[int], Tile], abreast: int = 1) -> None:
        """So many stand `abreast`, if the smallest pictures allow it."""
        self.count, self.tile, self._abreast = count, tile, abreast
        if count:
            metrics, first = self.fontMetrics(), [tile(k) for k in range(min(count, 30))]
            captions = [each.caption.split("\n") for each in first]
            widest = max(metrics.horizontalAdvance(line) for lines in captions for line in lines)
            self._lines = max(map(len, captions))
            self._caption_width = min(widest + 2, 7 * metrics.height())
            self._shape = first[0].pixels.shape
        self._arrange()

    def mark(self, index: int | None) -> None:
        self.marked = index
        if index is not None:
            box, bar = self.tile_box(index), self.verticalScrollBar()
            hidden = min(box.top(), 0) or max(box.bottom() - self.viewport().height(), 0)
            bar.setValue(bar.value() + hidden)
        self.viewport().update()

    def tile_box(self, index: int) -> QRect:
        (row, column), (width, height) = divmod(index, self._across), self._cell
        spare = self.viewport().width() - min(self.count, self._across) * width
        return QRect(
            column * width + self._centred * spare // 2,
            row * height - self.verticalScrollBar().value(),
            width,
            height,
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(theme().paper))
            for index in self._in_sight():
                self._paint_tile(painter, index)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index in self._in_sight():
            if self.tile_box(index).contains(event.position().toPoint()):
                self.chosen.emit(index)
                return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        if step and self.marked is not None:
            self.chosen.emit((self.marked + step) % self.count)
        else:
            super().keyPressEvent(event)

    def _arrange(self) -> None:
        """The pictures are as large as lets them all be seen, within limits."""
        (rows, columns), bar, scale = self._shape, self.verticalScrollBar(), theme().scale
        # Room for the scroll bar is always left, or its coming would change the arrangement.
        room, tall = self.width() - bar.sizeHint().width(), self.viewport().height()
        least, most = (max(1, round(s * scale / max(self._shape))) for s in (_SMALLEST, _LARGEST))
        for self._zoom in range(most, least - 1, -1):
            width = max(columns * self._zoom, self._caption_width) + _GAP
            height = rows * self._zoom + self._lines * self.fontMetrics().height() + _GAP
            self._cell, self._across = (width, height), max(1, room // width)
            needed = -(-self.count // self._across) * height
            if needed <= tall and self._across >= self._abreast:
                break
        bar.setRange(0, max(0, needed - tall))
        bar.setPageStep(tall)
        bar.setSingleStep(height // 3)
        self.viewport().update()

    def _in_sight(self) -> range:
        top, height = self.verticalScrollBar().value(), self._cell[1]
        first, last = top // height, (top + self.viewport().height()) // height
        return range(first * self._across, min(self.count, (last + 1) * self._across))

    def _paint_tile(self, painter: QPainter, index: int) -> None:
        assert self.tile
        (pixels, caption, limit), box = self.tile(index), self.tile_box(index)
        height, width = (side * self._zoom for side in pixels.shape)
        picture = QRect(box.left() + (box.width() - width) // 2, box.top() + 6, width, height)
        painter.drawImage(picture, image_of(theme().colours(pixels, limit)))
        below = QRect(box.left(), picture.bottom() + 2, box.width(), self.fontMetrics().height())
        painter.setPen(QColor(theme().ink))
        for line in caption.split("\n")[: self._lines]:
            text = self.fontMetrics().elidedText(
                line, Qt.TextElideMode.ElideMiddle, box.width() - 4
            )
            painter.drawText(below, Qt.AlignmentFlag.AlignCenter, text)
            below.translate(0, below.height())
        if index == self.marked:
            painter.setPen(QPen(QColor(theme().accent), 2))
            painter.drawRect(box.adjusted(1, 2, -1, -1))
