"""Sheets of coloured cells, one cell for each neuron of a map."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.symbols import short
from nnstudio.families.competitive.prototypes import Lattice
from nnstudio.ui.colour_arrays import Colours, channels_of, gradient
from nnstudio.ui.theme import DARK, POSITIVE, font, ink_on, theme
from nnstudio.ui.widgets.chart import stroke
from nnstudio.ui.widgets.discs import draw_discs
from nnstudio.ui.widgets.painting import image_of, pointed_pen
from nnstudio.ui.widgets.plot import pixel_ratio

_HEXAGON = np.array([[0, 2], [1, 1], [1, -1], [0, -2], [-1, -1], [-1, 1]]) * (0.5, 12**-0.5)
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
_GAP = 8
_MOST_HEXAGONS = 150  # that are painted one by one
_LEAST_LABELLED = 13


def shades(shares: Floats) -> Colours:
    """From 0, which is near the colour of the paper, to 1."""
    dark = theme().paper == DARK.paper
    stops = (
        ("#232c38", "#2c5f92", "#6fb1e6", "#eaf4fd")
        if dark
        else ("#f6f9fc", "#a9cbe8", "#3f7fbd", "#0d2b52")
    )
    return gradient(channels_of(*stops), shares)


@lru_cache(4)
def _hexagon_pixels(rows: int, columns: int, side: float) -> Integers:
    """The neuron whose hexagon holds each pixel, or −1. `side` is a hexagon's width in pixels."""
    step, top = 0.75**0.5, 3**-0.5
    width, height = columns + 0.5 * (rows > 1), (rows - 1) * step + 2 * top
    x, y = ((np.arange(n := int(side * each) + 1) + 0.5) * each / n for each in (width, height))
    x, y, best, owners = x[None] - 0.5, y[:, None] - top, np.inf, np.array(-1)
    for row in (np.floor(y / step), np.floor(y / step) + 1):
        column = (x - row % 2 / 2).round()
        squares = (x - row % 2 / 2 - column) ** 2 + (y - row * step) ** 2
        inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
        owners = np.where(squares < best, np.where(inside, row * columns + column, -1), owners)
        best = squares
    return owners.astype(np.int64)


@dataclass(frozen=True, eq=False)
class GridPicture:
    colours: Colours
    title: str = ""
    span: tuple[float, float] | None = None  # of the values that `shades` has coloured
    labels: Sequence[str] = ()
    badges: Colours | None = None  # behind the labels; 0 for none


def shaded(values: Floats, title: str = "", **rest: object) -> GridPicture:
    low, high = float(values.min()), float(values.max())
    return GridPicture(shades((values - low) / (high - low or 1)), title, (low, high), **rest)  # type: ignore[arg-type]


class GridCanvas(QWidget):
    hovered = Signal(object)  # a neuron, or None

    def __init__(self) -> None:
        super().__init__(mouseTracking=True)
        self.grid, self.sheets = Lattice(1, 1, "rectangular"), list[GridPicture]()
        self.winner: int | None = None
        self.pointed: int | None = None

    def show_sheets(self, grid: Lattice, sheets: Sequence[GridPicture], winner: int | None) -> None:
        self.grid, self.sheets, self.winner = grid, list(sheets), winner
        self.update()

    def _arrangement(self) -> tuple[list[Floats], Floats]:
        """Each sheet's top left corner, and a cell's width and height."""
        count, line = len(self.sheets), self.fontMetrics().height() + 4
        above, below = (
            line * any(s.title for s in self.sheets),
            line * any(s.span for s in self.sheets),
        )
        extent = self._extent
        across = np.arange(1, count + 1)
        down = -(-count // across)
        rooms = np.column_stack([(self.width() - _GAP) / across, (self.height() - _GAP) / down])
        units = (rooms - (_GAP, _GAP + above + below)) / extent
        best = int(units.min(axis=1).argmax())
        cell = np.full(2, max(0.05, units[best].min()))
        if self.grid.rows == 1:  # a chain is a strip
            cell[1] = max(cell[1], min(units[best, 1], 40))
        offset = (rooms[best] - cell * extent + (_GAP, _GAP + above - below)) / 2
        return [offset + rooms[best] * divmod(k, across[best])[::-1] for k in range(count)], cell

    @property
    def _outline(self) -> Floats:
        return _HEXAGON if self.grid.layout == "hexagonal" else _SQUARE

    @property
    def _extent(self) -> Floats:
        return np.ptp(self.grid.places, axis=0) + np.ptp(self._outline, axis=0)

    def centres(self, corner: Floats, cell: Floats) -> Floats:
        return corner + (self.grid.places + self._outline.max(axis=0)) * cell

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme().paper))
            if self.sheets:
                corners, cell = self._arrangement()
                for sheet, corner in zip(self.sheets, corners, strict=True):
                    self._paint_sheet(painter, sheet, corner, cell)

    def _paint_sheet(
        self, painter: QPainter, sheet: GridPicture, corner: Floats, cell: Floats
    ) -> None:
        centres, box = self.centres(corner, cell), QRectF(*corner, *(cell * self._extent))
        outline = QPolygonF([QPointF(*point) for point in self._outline * cell])
        colours = sheet.colours.reshape(self.grid.rows, -1)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if self.grid.layout != "hexagonal":
            painter.drawImage(box, image_of(colours))
        elif len(centres) * len(self.sheets) > _MOST_HEXAGONS:
            zoom = pixel_ratio(painter) * painter.worldTransform().m11()
            owners = _hexagon_pixels(self.grid.rows, self.grid.columns, float(cell[0] * zoom))
            painter.drawImage(box, image_of(np.append(sheet.colours, np.uint32(0))[owners]))
        else:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for (x, y), colour in zip(centres.tolist(), sheet.colours.tolist(), strict=True):
                painter.setBrush(QColor.fromRgba(colour))
                painter.drawConvexPolygon(outline.translated(x, y))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_labels(painter, sheet, centres, float(cell.min()))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for neuron, pen in ((self.winner, stroke(POSITIVE, 2.5)), (self.pointed, pointed_pen(2.5))):
            if neuron is not None and neuron < len(centres):
                painter.setPen(pen)
                painter.drawPolygon(outline.translated(*centres[neuron]))
        self._paint_words(painter, sheet, box)

    def _paint_labels(
        self, painter: QPainter, sheet: GridPicture, centres: Floats, side: float
    ) -> None:
        behind = sheet.colours
        if sheet.badges is not None:
            marked, size = sheet.badges > 0, (0.62 if side >= _LEAST_LABELLED else 0.55) * side
            draw_discs(painter, centres[marked], sheet.badges[marked], size / theme().scale)
            behind = sheet.badges
        if side < _LEAST_LABELLED:
            return
        lettering = font(bold=True)
        lettering.setPixelSize(int(min(0.3 * side + 2, 14 * theme().scale)))
        painter.setFont(lettering)
        for (x, y), text, colour in zip(
            centres.tolist(), sheet.labels, behind.tolist(), strict=False
        ):
            if text:
                painter.setPen(ink_on(QColor.fromRgba(colour)))
                painter.drawText(
                    QRectF(x - 50, y - 50, 100, 100), Qt.AlignmentFlag.AlignCenter, text
                )

    def _paint_words(self, painter: QPainter, sheet: GridPicture, box: QRectF) -> None:
        painter.setFont(font(0.9))
        metrics, line = painter.fontMetrics(), self.fontMetrics().height() + 4
        title = metrics.elidedText(
            sheet.title, Qt.TextElideMode.ElideMiddle, int(box.width()) + _GAP
        )
        painter.setPen(QColor(theme().ink))
        painter.drawText(
            box.adjusted(-_GAP, -line, _GAP, -box.height()), Qt.AlignmentFlag.AlignCenter, title
        )
        if not sheet.span:
            return
        least = 1e-4 * (sheet.span[1] - sheet.span[0])  # which no shade tells from zero
        low, high = (short(end * (abs(end) > least), 3) for end in sheet.span)
        width = min(80, box.width() - 2 * max(map(metrics.horizontalAdvance, (low, high))) - 8)
        if width > 8:
            bar = QRectF(box.center().x() - width / 2, box.bottom() + line / 2 - 3, width, 7)
            painter.drawImage(bar, image_of(shades(np.linspace(0, 1, 64)[None])))
            painter.setPen(QColor(theme().muted))
            y = bar.center().y() + metrics.capHeight() / 2
            painter.drawText(QPointF(bar.left() - 4 - metrics.horizontalAdvance(low), y), low)
            painter.drawText(QPointF(bar.right() + 4, y), high)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        corners, cell = self._arrangement() if self.sheets else ([], np.ones(2))
        place, found = np.array([event.position().x(), event.position().y()]), None
        for corner in corners:
            if (corner <= place).all() and (place <= corner + cell * self._extent).all():
                found = int(np.linalg.norm(self.centres(corner, cell) - place, axis=1).argmin())
        self.hovered.emit(found)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)
