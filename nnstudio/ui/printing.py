"""The printed form of a view's widgets: figures, tables and worked steps, and no controls."""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QBuffer, QEvent, QMarginsF, QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QProgressBar,
    QScrollArea,
    QWidget,
)

from nnstudio.core.blocks import HALF_WIDTH, WIDTH, Content, Picture, Words, Working
from nnstudio.core.grids import MOST_ROWS, WIDEST_TABLE, cut_note, excerpt
from nnstudio.core.messages import tr
from nnstudio.core.table import Table
from nnstudio.ui.files.pictures import paint_widget, png_of, rgb
from nnstudio.ui.theme import LIGHT, font, theme
from nnstudio.ui.widgets.chart import Legend
from nnstudio.ui.widgets.controls import Bar
from nnstudio.ui.widgets.number_table import NumberTable
from nnstudio.ui.widgets.painting import image_of
from nnstudio.ui.widgets.picture_sheet import PictureSheet, Tile
from nnstudio.ui.widgets.text_table import TextTable
from nnstudio.ui.widgets.worked_text import WorkedText

_CONTROLS = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QProgressBar, Bar)
_ADVICE = re.compile(r'<span class="advice">.*?</span>')
_SCALE = 2.5  # 240 dots an inch
_LARGEST_VECTOR = 300_000  # bytes: a cloud of points is smaller, and opens sooner, as pixels
_MOST_TILES = 120
_TILES_HEIGHT = 420
_GAP = 10


def printed_content(view: QWidget, canvas: QWidget, size: QSize) -> list[Content]:
    """All that is drawn makes one figure. Tables, sheets of pictures and worked text follow."""
    parts = list(_parts(canvas))
    drawn = [part for part in parts if _is_drawn(part)]
    content: list[Content] = [_drawn_figure(view, canvas, drawn, size)] if drawn else []
    title = ""
    for part in parts:
        if isinstance(part, WorkedText):
            kept = (_ADVICE.sub("", paragraph) for paragraph in part.paragraphs)
            content.append(Working(tuple(filter(None, kept))))
        elif isinstance(part, NumberTable | TextTable):
            content += _shown_table(part, title)
        elif isinstance(part, PictureSheet) and part.tile:
            content += tiles_figure(part.count, part.tile, size.width(), title)
        title = part.text() if isinstance(part, QLabel) and part.font().bold() else ""
    return content


def _parts(widget: QWidget) -> Iterator[QWidget]:
    """The innermost visible widgets that mean something, in reading order."""
    whole = isinstance(widget, (*_CONTROLS, QLabel, QAbstractScrollArea)) or _is_drawn(widget)
    if isinstance(widget, QScrollArea):
        yield from _parts(inner) if (inner := widget.widget()) else ()
    elif whole:
        yield widget
    else:
        children = [c for c in widget.children() if isinstance(c, QWidget) and c.isVisible()]
        for child in sorted(children, key=lambda child: (child.y(), child.x())):
            yield from _parts(child)


def _is_drawn(widget: QWidget) -> bool:
    if isinstance(widget, (*_CONTROLS, QLabel, QAbstractScrollArea)):
        return isinstance(widget, QGraphicsView)
    return inspect.isfunction(type(widget).paintEvent)  # one of ours, and not Qt's own


def _shown_table(table: NumberTable | TextTable, title: str) -> list[Content]:
    """With the numbers as the screen rounds them, and all the rows and columns."""
    model, named = table.model(), isinstance(table, NumberTable)
    rows, columns = model.rowCount(), model.columnCount()
    across, down = range(min(columns, WIDEST_TABLE + 1)), range(min(rows, MOST_ROWS))
    if isinstance(table, NumberTable):
        headers = ["", *map(table.cells.column_name, across)]
        cells = [[table.cells.row_name(i), *(table.text(i, j) for j in across)] for i in down]
    else:
        headers, cells = [*table.contents.headers], [[*table.contents.rows[i]] for i in down]
    if not cells:
        return []
    shown = excerpt(Table(headers, cells), title)[0]
    assert not isinstance(shown, Words)
    whole = (len(shown.rows), len(shown.headers) - named) == (rows, columns)
    return [shown] if whole else [shown, cut_note(rows, columns)]


def printed_notes(canvas: QWidget) -> str:
    """The sentences around what is drawn, which are in the labels that wrap."""
    labels = [part for part in _outside_figure(canvas) if isinstance(part, QLabel)]
    return " ".join(filter(None, (each.text() for each in labels if each.wordWrap())))


def _outside_figure(canvas: QWidget) -> list[QWidget]:
    """Legends, and the labels between the plots, belong to the figure."""
    parts = list(_parts(canvas))
    drawn = [part for part in parts if _is_drawn(part)]
    if not drawn:
        return [part for part in parts if not isinstance(part, Legend)]
    frame = drawn[0]
    while not all(frame is part or frame.isAncestorOf(part) for part in drawn):
        frame = frame.parentWidget() or canvas
    among_controls = [part.parentWidget() for part in parts if isinstance(part, _CONTROLS)]

    def belongs(part: QWidget) -> bool:
        if isinstance(part, QLabel) and part.parentWidget() not in among_controls:
            return part.textFormat() == Qt.TextFormat.RichText or frame.isAncestorOf(part)
        return part in drawn

    return [part for part in parts if not belongs(part)]


def _drawn_figure(view: QWidget, canvas: QWidget, drawn: list[QWidget], size: QSize) -> Picture:
    others = _outside_figure(canvas)
    others += [
        area
        for area in canvas.findChildren(QScrollArea)
        if area.isVisible() and not any(map(area.isAncestorOf, drawn))
    ]
    with _rearranged(view, canvas, others, size):
        return figure_of(lambda painter: paint_widget(canvas, painter), canvas.size())


@contextmanager
def _rearranged(
    view: QWidget, canvas: QWidget, hidden: Sequence[QWidget], size: QSize
) -> Iterator[None]:
    """At the page's size, so that type is printed at its own, whatever the shape of the pane."""
    earlier = canvas.geometry()
    for widget in hidden:
        widget.hide()
    _lay_out(view)
    canvas.resize(size)
    _lay_out(canvas)
    try:
        yield
    finally:
        for widget in hidden:
            widget.show()
        canvas.setGeometry(earlier)
        _lay_out(view)


def _lay_out(root: QWidget) -> None:
    widgets = [root, *root.findChildren(QWidget)]
    for widget in [*widgets[::-1], *widgets]:
        QApplication.sendPostedEvents(widget, QEvent.Type.LayoutRequest)


def figure_of(paint: Callable[[QPainter], None], size: QSize, caption: str = "") -> Picture:
    """What `paint` draws, less its empty margins, as pixels and as vectors."""
    image = QImage(size * _SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SCALE)
    image.fill(QColor(LIGHT.paper))
    with QPainter(image) as painter:
        paint(painter)
    image.setDevicePixelRatio(1)
    box = _inked(image).intersected(QRect(0, 0, size.width(), size.height()))
    pixels = png_of(image.copy(*(round(_SCALE * n) for n in box.getRect())))  # type: ignore[attr-defined]
    vectors = _pdf(paint, box)
    return Picture(
        np.frombuffer(pixels, np.uint8),
        box.width(),
        box.height(),
        np.frombuffer(vectors, np.uint8) if len(vectors) <= _LARGEST_VECTOR else None,
        caption,
    )


def _inked(image: QImage) -> QRect:
    ink = rgb(image)[::2, ::2, 1] < 250
    rows, columns = (np.flatnonzero(ink.any(axis=axis)) * 2 / _SCALE for axis in (1, 0))
    if not rows.size:
        return QRect(0, 0, 8, 8)
    box = QRect(int(columns[0]), int(rows[0]), int(np.ptp(columns)), int(np.ptp(rows)))
    return box.adjusted(-3, -3, 4, 4)


def _pdf(paint: Callable[[QPainter], None], box: QRect) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    dots = QImage(1, 1, QImage.Format.Format_RGB32).logicalDpiX()  # as the widgets measure type
    writer.setResolution(dots)
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(QSizeF(box.size()) * (72 / dots), QPageSize.Unit.Point, "", exact))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.translate(-box.left(), -box.top())
        paint(painter)
    return bytes(buffer.data().data())


def tiles_figure(
    count: int, tile: Callable[[int], Tile], width: int = WIDTH, caption: str = ""
) -> list[Content]:
    """Small pictures in rows, each above its name."""
    tiles = [tile(k) for k in range(min(count, _MOST_TILES))]
    if not tiles:
        return []
    metrics, (rows, columns) = QFontMetrics(font()), tiles[0].pixels.shape
    line, longer = metrics.height(), max(rows, columns)
    captions = [each.caption.split("\n") for each in tiles]
    widest = max(metrics.horizontalAdvance(text) for texts in captions for text in texts)
    named, below = min(widest + 2, HALF_WIDTH // 2), line * max(map(len, captions))
    for side in range(min(max(80, 4 * longer), HALF_WIDTH - _GAP), 27, -2):
        wide, tall = (max(1, side * n // longer) for n in (columns, rows))
        cell = QSize(max(wide, named) + _GAP, tall + below + _GAP)
        lines = -(-len(tiles) // max(1, width // cell.width()))
        if lines * cell.height() <= _TILES_HEIGHT and (lines == 1 or side <= max(64, longer // 2)):
            break
    across = -(-len(tiles) // lines) if lines == 2 else max(1, width // cell.width())

    def paint(painter: QPainter) -> None:
        painter.setFont(font())
        for index, each in enumerate(tiles):
            row, column = divmod(index, across)
            left, top = column * cell.width(), row * cell.height() + 2
            box = QRect(left + (cell.width() - wide) // 2, top, wide, tall)
            painter.drawImage(box, image_of(theme().colours(each.pixels, each.limit)))
            painter.setPen(QColor(theme().ink))
            for place, text in enumerate(captions[index]):
                name = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, cell.width())
                box = QRect(left, top + tall + 2 + place * line, cell.width(), line)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)

    figure = figure_of(paint, QSize(width, lines * cell.height()), caption)
    note = tr("These are the first {shown} of {count} pictures.", shown=len(tiles), count=count)
    return [figure] if len(tiles) == count else [figure, Words(note, small=True)]
