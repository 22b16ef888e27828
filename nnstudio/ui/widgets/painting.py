"""Pieces that hand-painted canvases share."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from nnstudio.core.symbols import short
from nnstudio.ui.theme import PURPLE, font, theme


def image_of(colours: np.ndarray) -> QImage:
    """From rows of 0xAARRGGBB, as `Theme.colours` gives them."""
    rows = np.ascontiguousarray(colours, np.uint32)
    height, width = rows.shape
    return QImage(rows.data, width, height, 4 * width, QImage.Format.Format_ARGB32).copy()


def active_pen(width: float = 3) -> QPen:
    return QPen(QColor(theme().ink), width * theme().scale)


def cycling_pen() -> QPen:
    return QPen(QColor(PURPLE), 2 * theme().scale, Qt.PenStyle.DotLine)


def pointed_pen(width: float = 4) -> QPen:
    return QPen(QColor("#18b39b"), width * theme().scale)


def legend_height() -> float:
    return 24 * theme().scale


def paint_legend(
    painter: QPainter,
    area: QRectF,
    span: tuple[float, float] | None,
    marks: Sequence[tuple[str, QPen]] = (),
) -> None:
    """Along the bottom of `area`: the colour scale over `span`, and what each outline means."""
    unit = theme().scale
    x, y = area.left() + 10, area.bottom() - legend_height() / 2
    painter.setFont(font(0.9))

    def write(text: str, gap: float) -> None:
        nonlocal x
        width = painter.fontMetrics().horizontalAdvance(text)
        painter.setPen(QColor(theme().muted))
        box = QRectF(x, y - 20, width + 2, 40)
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
        x += width + gap

    if span:
        write(short(span[0], 2), 5)
        colours = theme().colours(np.linspace(*span, 64)[None], max(map(abs, span)))
        painter.drawImage(QRectF(x, y - 4 * unit, 64 * unit, 8 * unit), image_of(colours))
        x += 64 * unit + 5
        write(short(span[1], 2), 16)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for text, outline in marks:
        painter.setPen(outline)
        painter.drawEllipse(QPointF(x + 6 * unit, y), 5 * unit, 5 * unit)
        x += 16 * unit
        write(text, 12)
