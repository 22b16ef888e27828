"""Painting the data, and the neurons over it."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from nnstudio.core.arrays import Floats
from nnstudio.families.competitive.frame import CompetitiveFrame
from nnstudio.families.competitive.prototypes import Lattice
from nnstudio.families.competitive.scene import NetScene
from nnstudio.families.competitive.ui.parts import holds_colours, series_colours
from nnstudio.ui.colour_arrays import Colours, channels_of, gradient, packed
from nnstudio.ui.theme import DARK, NEGATIVE, POSITIVE, RED, theme
from nnstudio.ui.widgets.chart import draw_segments, stroke
from nnstudio.ui.widgets.discs import draw_discs
from nnstudio.ui.widgets.painting import pointed_pen
from nnstudio.ui.widgets.plot import WholeViewItem, tinted

Pixels = Callable[[Floats], Floats]
# The corners of a map. Orange is kept for the winner.
_CORNERS = "#1450c8", "#00a6a0", "#a43bd0", "#e5488a"
_DARK_CORNERS = "#4d9cff", "#2fe0c8", "#c58bff", "#ff7fb2"
_SHADES = 8  # along each side of a map
_LINK_SHADES = 3  # fewer, since each colour of lines takes a call
_MOST_FILLED = 100  # cells
_MOST_WIDE = 500  # links: a wider line than one pixel is many times slower
_MOST_NUMBERED = 20
_MOST_NAMED = 40
_FAINT = 0.04  # of h


class LiveLayer(WholeViewItem):
    """Painted in pixels, afresh for each frame."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setWorldTransform(self.sceneTransform().inverted()[0] * painter.worldTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint(painter)


def grid_colours(grid: Lattice, shades: int = _SHADES) -> Colours:
    """By each neuron's place on the grid, so that a fold shows as colours out of order."""
    corners = channels_of(*(_DARK_CORNERS if theme().paper == DARK.paper else _CORNERS))
    return _grid_colours(grid.rows, grid.columns, grid.layout, corners.tobytes(), shades)


@lru_cache(4)
def _grid_colours(rows: int, columns: int, layout: str, corners: bytes, shades: int) -> Colours:
    a, b, c, d = np.frombuffer(corners).reshape(4, 3)
    if min(rows, columns) == 1:
        stops = np.array([b, a, c, d, *[b] * (layout == "ring")])
        return gradient(stops, (np.linspace(0, 1, rows * columns) * shades**2).round() / shades**2)
    v, u = ((np.arange(n) * shades // n + 0.5) / shades for n in (rows, columns))
    v, u = v[:, None, None], u[None, :, None]
    return packed((1 - v) * ((1 - u) * a + u * b) + v * ((1 - u) * c + u * d)).ravel()


def _with_opacity(colours: Colours, opacity: float) -> Colours:
    return colours & np.uint32(0xFFFFFF) | np.uint32(round(255 * opacity) << 24)


_ALL_OWN = np.sort(packed(np.indices((5, 5, 5)).reshape(3, -1).T / 4))
_GLOWS = np.array(
    [[(20 * k << 24) | int(each[1:], 16) for k in range(1, 9)] for each in (NEGATIVE, POSITIVE)],
    np.uint32,
)


def _own_colours(rows: Floats) -> Colours:
    return packed((rows * 4).round() / 4)


def paint_data(painter: QPainter, frame: CompetitiveFrame, scene: NetScene, pixels: Pixels) -> None:
    data, rows = frame.problem.data, scene.projection.rows
    places, count = pixels(scene.projection.points), len(rows)
    colours = packed(channels_of(theme().ink if count <= _MOST_NAMED else theme().muted))
    opacity = 0.9 if count <= _MOST_NAMED else 0.38 if count <= 3000 else 0.2
    if holds_colours(frame.setup):
        colours, opacity = _own_colours(data.inputs[rows]), 0.5
    elif data.labels is not None:
        colours, opacity = series_colours(data.labels[rows]), min(0.9, opacity + 0.3)
    size = 10 if count <= _MOST_NAMED else 6.5 if count <= 500 else 4.5 if count <= 3000 else 3
    draw_discs(painter, places, _with_opacity(colours, opacity), size)


def paint_names(
    painter: QPainter, frame: CompetitiveFrame, scene: NetScene, pixels: Pixels
) -> None:
    """Each on the side of its pattern that faces away from the middle."""
    places, metrics = pixels(scene.projection.points), painter.fontMetrics()
    if len(places) > _MOST_NAMED or not (frame.setup.row_names or frame.setup.is_ring):
        return
    for row, (x, y) in enumerate(places.tolist()):
        name = metrics.elidedText(frame.setup.row_name(row), Qt.TextElideMode.ElideRight, 120)
        box = QRectF(0, 0, metrics.horizontalAdvance(name) + 6, metrics.height())
        box.moveCenter(QPointF(x, y + 15 * theme().scale * (1 if y > places[:, 1].mean() else -1)))
        painter.fillRect(box, tinted(theme().paper, 0.75))
        painter.setPen(QColor(theme().ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine, name)


def paint_net(
    painter: QPainter, frame: CompetitiveFrame, scene: NetScene, pixels: Pixels, pointed: int | None
) -> None:
    setup, count = frame.setup, len(scene.neurons)
    places = np.clip(pixels(scene.neurons), -1e5, 1e5)
    if setup.is_map:
        plain = frame.problem.data.labels is not None or holds_colours(setup)
        colours = links = packed(channels_of(theme().ink)).repeat(count)
        if not plain:
            colours, links = grid_colours(setup.grid), grid_colours(setup.grid, _LINK_SHADES)
    elif frame.problem.data.labels is not None and not setup.classifies:
        colours = packed(channels_of(theme().muted)).repeat(count)  # colours stand for the classes
    else:
        colours = series_colours(
            np.arange(count) if setup.neuron_labels is None else setup.neuron_labels
        )
    size = float(np.clip(85 / np.sqrt(count), 3, 9 if setup.is_map else 19))
    _paint_cells(painter, scene.cells, colours, pixels)
    touring = bool(scene.measures and scene.measures.is_tour and frame.finished)
    if setup.is_map and not touring:
        _paint_links(painter, places, setup.grid, links, 0.55 if plain else 0.9)
    if touring:
        assert scene.measures
        stops = pixels(scene.projection.points[scene.measures.tour])
        painter.setPen(stroke(theme().accent, 2.5))
        painter.setBrush(tinted(theme().accent, 0.08))
        painter.drawPolygon(_polygon(stops))
        return
    _paint_step(painter, frame, scene, places, pixels, size)
    if holds_colours(setup):
        colours, size = _own_colours(frame.own_weights), max(size, 7)
    elif setup.is_map and plain:
        size *= 0.6
    rim = theme().paper if setup.is_map else theme().ink
    palette = _ALL_OWN if holds_colours(setup) else None
    draw_discs(painter, places, colours, size, rim if size > 5 else "", palette)
    if not setup.is_map and count <= _MOST_NUMBERED:
        painter.setPen(QColor("white"))
        for k, (x, y) in enumerate(places.tolist()):
            painter.drawText(
                int(x) - 15, int(y) - 15, 31, 31, Qt.AlignmentFlag.AlignCenter, str(k + 1)
            )
    painter.setBrush(Qt.BrushStyle.NoBrush)
    rings = [(k, stroke(RED, 2)) for k in dead_neurons(frame, scene)[:200]]
    if scene.pattern is not None and frame.step:
        rings.append((frame.step.winner, stroke(POSITIVE, 2.5)))
    for neuron, pen in rings + [(pointed, pointed_pen(2.5))] * (pointed is not None):
        painter.setPen(pen)
        radius = (size / 2 + 4) * theme().scale
        painter.drawEllipse(QPointF(*places[neuron]), radius, radius)


def dead_neurons(frame: CompetitiveFrame, scene: NetScene) -> list[int]:
    return scene.measures.dead.tolist() if scene.measures and not frame.setup.is_map else []


def _polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in np.clip(points, -1e6, 1e6).tolist()])


def _paint_cells(painter: QPainter, cells: list[Floats], colours: Colours, pixels: Pixels) -> None:
    if not cells:
        return
    corners, sizes = pixels(np.concatenate(cells)), np.array(list(map(len, cells)))
    ends = np.cumsum(sizes)
    if len(cells) <= _MOST_FILLED:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        points, tints = _polygon(corners).toList(), _with_opacity(colours, 0.13).tolist()
        for end, size, tint in zip(ends.tolist(), sizes.tolist(), tints, strict=True):
            painter.setBrush(QColor.fromRgba(tint))
            painter.drawConvexPolygon(points[end - size : end])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    following = np.arange(1, len(corners) + 1)
    following[(ends - 1)[sizes > 0]] = (ends - sizes)[sizes > 0]
    edges = np.stack([corners, corners[following]], axis=1)
    once = edges[:, 0] @ (1, 0.37) < edges[:, 1] @ (1, 0.37)  # two cells share each edge
    draw_segments(painter, edges[once], _hairline(theme().muted, 0.6))


def _hairline(colour: str | QColor, opacity: float) -> QPen:
    pen = stroke(colour, 1, opacity)
    pen.setWidthF(1)
    return pen


def _paint_links(
    painter: QPainter, places: Floats, grid: Lattice, colours: Colours, opacity: float
) -> None:
    segments, own = places[grid.links], colours[grid.links[:, 0]]
    length = np.abs(segments[:, 0] - segments[:, 1]).sum()
    wide = len(segments) <= _MOST_WIDE and length < 14_000
    for colour in np.unique(own).tolist():
        ink = QColor.fromRgba(colour)
        pen = (
            stroke(ink, 2.2 if grid.is_line else 1.6, opacity) if wide else _hairline(ink, opacity)
        )
        draw_segments(painter, segments[own == colour], pen)


def _paint_step(
    painter: QPainter,
    frame: CompetitiveFrame,
    scene: NetScene,
    places: Floats,
    pixels: Pixels,
    size: float,
) -> None:
    """A glow as strong as each neuron's h, the moves that were made, and the pattern."""
    if scene.before is None or frame.step is None:
        return
    if scene.pattern is not None:
        h = frame.step.pulls / frame.scheduled("rate")
        near = np.abs(h) > _FAINT
        glows = _GLOWS[(h[near] > 0).astype(int), (np.abs(h[near]) * 7).round().astype(int)]
        draw_discs(painter, places[near], glows, 1.9 * size + 2, palette=np.sort(_GLOWS.ravel()))
    if not frame.setup.is_map:
        moves = np.stack([pixels(scene.before), places], axis=1)
        moved = np.abs(moves[:, 0] - moves[:, 1]).sum(axis=1) > 2
        draw_segments(painter, moves[moved][:100], stroke(theme().ink, 1.5, 0.6))
    if scene.pattern is not None:
        pattern = pixels(scene.pattern[None])
        draw_segments(
            painter, np.vstack([pattern, places[frame.step.winner]])[None], stroke(POSITIVE, 2)
        )
        draw_discs(painter, pattern, QColor(POSITIVE).rgba(), 11, theme().ink)
