"""Numbers as coloured cells, which can be pointed at and painted."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.symbols import indexed, short
from nnstudio.ui.theme import font, ink_on, theme
from nnstudio.ui.widgets.painting import image_of, legend_height, paint_legend, pointed_pen

_MOST_OUTLINES = 256
_ARROWS = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


class PixelGrid(QWidget):
    """Cells are counted row by row; the last row may be short."""

    pressed = Signal(int)  # also Enter on the cell that the arrow keys chose
    dragged = Signal(int)  # into another cell, with the button down
    released = Signal()
    hovered = Signal(object)  # a cell, or None

    def __init__(self, numbered: bool = False, legend: bool = False) -> None:
        super().__init__()
        self.values: Floats = np.zeros(1)
        self.columns, self.span = 1, (-1.0, 1.0)
        self.marks: Sequence[tuple[str, QPen, Sequence[int] | np.ndarray]] = ()
        self.pointed: int | None = None
        self.letter = "x"  # of a numbered cell's name
        self.titles = ("", "")  # of the columns and the rows, which are then numbered
        self._numbered, self._legend = numbered, legend
        self._last: int | None = None
        self._cursor = 0
        self.setMouseTracking(True)
        self.setMinimumSize(60, 50)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setProperty("takes_arrows", True)

    def show_values(
        self, values: Floats, columns: int, span: tuple[float, float] = (-1, 1)
    ) -> None:
        self.values, self.columns, self.span = values, columns, span
        self.update()

    def point(self, cell: int | None) -> None:
        if cell != self.pointed:
            self.pointed = cell
            self.update()

    @property
    def rows(self) -> int:
        return -(-len(self.values) // self.columns)

    def cell_box(self, cell: int) -> QRectF:
        frame, (row, column) = self._frame(), divmod(int(cell), self.columns)
        side = frame.width() / self.columns
        return QRectF(frame.left() + column * side, frame.top() + row * side, side, side)

    def cell_at(self, point: QPointF) -> int | None:
        frame = self._frame()
        side = frame.width() / self.columns
        column, row = (point.x() - frame.left()) // side, (point.y() - frame.top()) // side
        cell = int(row * self.columns + column)
        return cell if 0 <= column < self.columns and 0 <= cell < len(self.values) else None

    def _frame(self) -> QRectF:
        gutter = 34 * theme().scale if any(self.titles) else 0
        below = legend_height() if self._legend else 0
        room = QRectF(self.rect()).adjusted(4 + gutter, 4 + gutter, -4, -4 - below)
        side = max(0.01, min(room.width() / self.columns, room.height() / self.rows))
        side = min(side, (44 if gutter else 120) * theme().scale)
        side = side // 1 if side > 3 else side
        frame = QRectF(0, 0, side * self.columns, side * self.rows)
        frame.moveCenter(room.center())
        frame.moveTo(round(frame.left()), round(frame.top()))
        return frame

    def paintEvent(self, event: QPaintEvent) -> None:
        frame, limit = self._frame(), max(map(abs, self.span))
        side = frame.width() / self.columns
        colours = np.zeros(self.rows * self.columns, np.uint32)
        colours[: len(self.values)] = theme().colours(self.values, limit)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme().paper))
            painter.drawImage(frame, image_of(colours.reshape(self.rows, -1)))
            if side >= 7:
                self._paint_lines(painter, frame, side)
            if self._numbered and side >= 56 * theme().scale:
                self._paint_numbers(painter, limit)
            if any(self.titles):
                self._paint_titles(painter, frame, side)
            focus = [self._cursor] if self.hasFocus() else [self.pointed]
            outlines = [(pen, cells) for _, pen, cells in self.marks]
            for pen, cells in [*outlines, (pointed_pen(3), focus)]:
                self._paint_outlines(painter, pen, cells, side)
            if self._legend:
                named = [(name, pen) for name, pen, cells in self.marks if len(cells)]
                paint_legend(painter, QRectF(self.rect()), self.span, named)

    def _paint_lines(self, painter: QPainter, frame: QRectF, side: float) -> None:
        left, top, right, bottom = frame.left(), frame.top(), frame.right(), frame.bottom()
        painter.setPen(QPen(QColor(theme().paper), 1 if side < 50 else 3))
        painter.drawLines(
            [QLineF(x, top, x, bottom) for x in left + side * np.arange(1, self.columns)]
            + [QLineF(left, y, right, y) for y in top + side * np.arange(1, self.rows)]
        )

    def _paint_numbers(self, painter: QPainter, limit: float) -> None:
        for cell, value in enumerate(self.values):
            box = self.cell_box(cell)
            painter.setPen(ink_on(theme().colour(value, limit)))
            painter.setFont(font(1.1))
            painter.drawText(
                box.adjusted(9, 7, 0, 0), Qt.AlignmentFlag.AlignLeft, indexed(self.letter, cell)
            )
            painter.setFont(font(1.35, bold=True))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, short(round(value, 2)))

    def _paint_titles(self, painter: QPainter, frame: QRectF, side: float) -> None:
        centred, line = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, 17 * theme().scale
        every = next(
            k
            for k in (1, 2, 5, 10, 20, 50, 100, 10**6)
            if k * side >= (0.9 if max(self.rows, self.columns) < 10 else 1.3) * line
        )
        painter.setPen(QColor(theme().muted))
        painter.setFont(font(0.9))
        for k in range(every - 1, self.columns, every):
            box = QRectF(frame.left() + k * side, frame.top() - line, side, line)
            painter.drawText(box, centred, str(k + 1))
        for k in range(every - 1, self.rows, every):
            box = QRectF(frame.left() - line - 2, frame.top() + k * side, line, side)
            painter.drawText(box, centred, str(k + 1))
        above = QRectF(frame.left(), frame.top() - 2 * line, frame.width(), line)
        painter.drawText(above, centred, self.titles[0])
        painter.save()
        painter.translate(frame.left() - 2 * line - 2, frame.bottom())
        painter.rotate(-90)
        painter.drawText(QRectF(0, 0, frame.height(), line), centred, self.titles[1])
        painter.restore()

    def _paint_outlines(
        self, painter: QPainter, pen: QPen, cells: Sequence[int | None] | np.ndarray, side: float
    ) -> None:
        if len(cells) > _MOST_OUTLINES:  # then a dot in each, which costs one image
            dots = np.zeros((self.rows, 3, self.columns, 3), np.uint32)
            rows, columns = np.divmod(np.asarray(cells), self.columns)
            dots[rows[rows < self.rows], 1, columns[rows < self.rows], 1] = pen.color().rgba()
            painter.drawImage(self._frame(), image_of(dots.reshape(3 * self.rows, -1)))
            return
        width = min(pen.widthF(), max(1.0, side / 7) * theme().scale, max(1.0, side / 4))
        inset = (
            width / 2
            + (side >= 7)
            + (3 if pen.style() != Qt.PenStyle.SolidLine else 0) * (side > 24)
        )
        if len(cells) == 1 and width < pen.widthF():  # a lone small cell is framed from outside
            width, inset = pen.widthF(), -pen.widthF() / 2
        painter.setPen(QPen(pen.color(), width, pen.style(), j=Qt.PenJoinStyle.MiterJoin))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        frame, count = self._frame(), len(self.values)
        places = (divmod(int(c), self.columns) for c in cells if c is not None and c < count)
        left, top, inner = frame.left() + inset, frame.top() + inset, side - 2 * inset
        if boxes := [QRectF(left + j * side, top + i * side, inner, inner) for i, j in places]:
            painter.drawRects(boxes)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._last = self.cell_at(event.position())
            if self._last is not None:
                self.pressed.emit(self._last)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell = self.cell_at(event.position())
        self.hovered.emit(cell)
        if self._last is None or cell is None or cell == self._last:
            return
        ends = np.array([divmod(self._last, self.columns), divmod(cell, self.columns)])
        self._last = cell
        path = (
            np.linspace(ends[0], ends[1], np.abs(ends[1] - ends[0]).max() + 1).round().astype(int)
        )
        for row, column in path[1:]:  # a quick stroke skips cells
            if row * self.columns + column < len(self.values):
                self.dragged.emit(int(row * self.columns + column))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._last = None
        self.released.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows, columns = _ARROWS.get(Qt.Key(event.key()), (0, 0))
        self._cursor = (self._cursor + rows * self.columns + columns) % len(self.values)
        self.update()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.pressed.emit(self._cursor)
            self.released.emit()
        elif not (rows or columns):
            super().keyPressEvent(event)
