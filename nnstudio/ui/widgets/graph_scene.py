"""A graph of neurons, and how it is painted."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPainterPath, QPen, QPolygonF

from nnstudio.core.symbols import short
from nnstudio.ui.theme import NEGATIVE, POSITIVE, font, ink_on, theme
from nnstudio.ui.widgets.painting import pointed_pen

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_FLAT = Qt.PenCapStyle.FlatCap
_HAIRLINE = 1.7  # pixels


@dataclass(frozen=True)
class GraphNode:
    key: Hashable
    x: float  # in units of about the distance between neighbours, with y downwards
    y: float
    name: str = ""
    value: float | None = None  # colours it, and is written in it where there is room
    outlines: Sequence[QPen] = ()  # from the inside out
    picture: QImage | None = None  # shown in place of the colour


@dataclass(frozen=True)
class Edge:
    key: Hashable
    source: Hashable
    target: Hashable
    weight: float
    arrow: bool = False
    bend: float = 0.0  # sideways, as a share of its length
    label_at: float = 0.5  # from the source
    group: Hashable = None  # the labels of a group are drawn all or none


@dataclass(frozen=True)
class GraphScene:
    nodes: Sequence[GraphNode] = ()
    edges: Sequence[Edge] = ()  # keep the same object while they stay the same: it is cached
    span: tuple[float, float] | None = (-1, 1)  # of the legend's colour scale
    marks: Sequence[tuple[str, QPen]] = field(default_factory=tuple)  # the legend's outlines


def edge_path(start: QPointF, end: QPointF, bend: float, radius: float) -> QPainterPath:
    """From rim to rim. A link to itself is a loop above the neuron."""
    along = end - start
    length = math.hypot(along.x(), along.y())
    if length < 1e-6:
        path = QPainterPath(start + QPointF(-0.6, -0.8) * radius)
        left, right = QPointF(-1.6, -2.6) * radius, QPointF(1.6, -2.6) * radius
        path.cubicTo(start + left, start + right, start + QPointF(0.6, -0.8) * radius)
        return path
    middle = (start + end) / 2 + QPointF(-along.y(), along.x()) * bend

    def rim(centre: QPointF) -> QPointF:
        outwards = middle - centre
        return centre + outwards * min(1.0, radius / math.hypot(outwards.x(), outwards.y()))

    path = QPainterPath(rim(start))
    path.quadTo(middle, rim(end)) if bend else path.lineTo(rim(end))
    return path


def paint_edge(
    painter: QPainter,
    edge: Edge,
    path: QPainterPath,
    share: float,
    wide: float,
    crowded: bool = False,
) -> None:
    """`share` is its size beside the largest weight, and `wide` that weight's width.

    In a crowd the weak links fade, so that the strong ones can be followed.
    """
    colour = QColor(POSITIVE if edge.weight > 0 else NEGATIVE if edge.weight else theme().muted)
    share = share**2 if crowded else share
    faintest = 0.07 if crowded else 0.3
    opacity, width = faintest + (0.9 - faintest) * share, 1 + (wide - 1) * share
    if crowded and width < _HAIRLINE:  # as much ink in a line of one pixel, which is far quicker
        opacity, width = min(1.0, opacity * width), 1
    colour.setAlphaF(opacity)
    painter.strokePath(path, QPen(colour, width, c=_FLAT))
    if edge.arrow:
        tip, angle = path.pointAtPercent(1), math.radians(path.angleAtPercent(0.97))
        back = QPointF(-math.cos(angle), math.sin(angle)) * (7 + 1.6 * width)
        side = QPointF(-back.y(), back.x()) * 0.45
        colour.setAlphaF(1)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawPolygon(QPolygonF([tip, tip + back + side, tip + back - side]))


def weight_label(weight: float, centre: QPointF, size: float = 1.0) -> tuple[str, QRectF]:
    text, metrics = short(round(weight, 3) or round(weight, 12), 3), QFontMetrics(font(size))
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + 10, metrics.height() + 2)
    box.moveCenter(centre)
    return text, box


def paint_weight(
    painter: QPainter, weight: float, centre: QPointF, pointed: bool = False, size: float = 1.0
) -> None:
    text, box = weight_label(weight, centre, size)
    painter.setFont(font(size, bold=pointed))
    painter.setPen(pointed_pen(2) if pointed else QPen(QColor(theme().line)))
    painter.setBrush(QColor(theme().paper))
    painter.drawRoundedRect(box, 7, 7)
    painter.setPen(QColor(theme().ink))
    painter.drawText(box, _CENTRED, text)


def paint_node(painter: QPainter, node: GraphNode, centre: QPointF, radius: float) -> None:
    colour = theme().colour(node.value or 0.0)
    box = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
    painter.setPen(QPen(QColor(theme().muted), 1))
    painter.setBrush(colour)
    painter.drawEllipse(box)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if node.picture is not None:
        disc = QPainterPath()
        disc.addEllipse(box)
        painter.save()
        painter.setClipPath(disc, Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box, node.picture)
        painter.restore()
        painter.drawEllipse(box)
    reach = radius - 1
    for outline in node.outlines:
        reach += outline.widthF() / 2 + 1
        painter.setPen(outline)
        painter.drawEllipse(centre, reach, reach)
        reach += outline.widthF() / 2 + 1
    size = radius / 22 / theme().scale
    if node.picture is None and size > 0.35:
        painter.setPen(ink_on(colour))
        both = node.value is not None and size > 0.8 and node.name
        lift = QPointF(0, 0.36 * radius if both else 0)
        painter.setFont(font(max(0.75, min(size, 1.1)), bold=True))
        painter.drawText(box.translated(-lift), _CENTRED, node.name)
        if node.value is not None and size > 0.8:
            painter.setFont(font(min(size, 1.1)))
            painter.drawText(box.translated(lift), _CENTRED, short(round(node.value, 2)))
