"""Shows a graph, zooms it, and finds what lies under the mouse."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.graph_scene import (
    Edge,
    GraphNode,
    GraphScene,
    edge_path,
    paint_edge,
    paint_node,
    paint_weight,
    weight_label,
)
from nnstudio.ui.widgets.painting import legend_height, paint_legend, pointed_pen

_LABELLED_UP_TO = 21  # edges, at the fitted zoom
_LABEL_GAP = 5
_SMOOTH_UP_TO = 300
_CROWD = 70  # edges


class GraphCanvas(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.scene = GraphScene()
        self.pointed: Hashable = None
        self.radius = 20.0
        self.margins = QMarginsF()  # room for what is painted beside the neurons
        self._unit, self._origin = 100.0, QPointF()
        self._zoom, self._pan = 1.0, QPointF()
        self._held = False  # the picture keeps still while a neuron is dragged
        self._places: dict[Hashable, tuple[float, float]] = {}
        self._centres: dict[Hashable, QPointF] = {}
        self._paths: dict[tuple[Hashable, Hashable, float], QPainterPath] = {}  # by ends and bend
        self._backdrop: QPixmap | None = None
        self.labelled: set[Hashable] = set()  # the links whose weights are written
        self.setMinimumSize(120, 100)

    def show_scene(self, scene: GraphScene) -> None:
        places = {node.key: (node.x, node.y) for node in scene.nodes}
        changed = places != self._places or scene.edges is not self.scene.edges
        self.scene, self._places = scene, places
        if changed:
            self._lay_out()
        self.update()

    def point(self, key: Hashable) -> None:
        if key != self.pointed:
            self.pointed = key
            self.update()

    def fit(self) -> None:
        self._zoom, self._pan = 1.0, QPointF()
        self._lay_out()

    def centre_of(self, key: Hashable) -> QPointF:
        """Of a neuron, or of a link's label."""
        if key in self._centres:
            return QPointF(self._centres[key])
        return next(p.pointAtPercent(e.label_at) for e, p in self.edge_paths() if e.key == key)

    def position_at(self, point: QPointF) -> tuple[float, float]:
        position = (point - self._origin) / self._unit
        return position.x(), position.y()

    def node_at(self, point: QPointF, margin: float = 0) -> GraphNode | None:
        def gap(node: GraphNode) -> float:
            return float(np.hypot(*(self.centre_of(node.key) - point).toTuple()))

        nearest = min(self.scene.nodes, key=gap, default=None)
        return nearest if nearest and gap(nearest) <= self.radius + margin else None

    def edge_at(self, point: QPointF) -> Edge | None:
        best, least = None, 6.0
        for edge, path in self.edge_paths():
            if not path.controlPointRect().adjusted(-14, -14, 14, 14).contains(point):
                continue
            shares = np.linspace(0, 1, 2 if path.elementCount() == 2 else 9)
            corners = np.array([(path.pointAtPercent(s) - point).toTuple() for s in shares])
            runs = np.diff(corners, axis=0)
            along = -(corners[:-1] * runs).sum(axis=1) / ((runs**2).sum(axis=1) + 1e-9)
            gap = np.hypot(*(corners[:-1] + along.clip(0, 1)[:, None] * runs).T).min()
            on_label = (path.pointAtPercent(edge.label_at) - point).manhattanLength() < 16
            if (gap := -1.0 if on_label and edge.key in self.labelled else gap) < least:
                best, least = edge, gap
        return best

    def covers_neuron(self, box: QRectF, but: Hashable = None) -> bool:
        near = box.adjusted(-self.radius, -self.radius, self.radius, self.radius)
        for key, centre in self._centres.items():
            if key == but or not near.contains(centre):
                continue
            across = max(box.left() - centre.x(), 0, centre.x() - box.right())
            down = max(box.top() - centre.y(), 0, centre.y() - box.bottom())
            if across**2 + down**2 < self.radius**2:
                return True
        return False

    def written_boxes(self) -> list[QRectF]:
        """Of other text, which the weights keep clear of."""
        return []

    def _clear_labels(self, size: float) -> set[Hashable]:
        """The links whose labels, at this size, collide with nothing."""
        if len(self.scene.edges) > _LABELLED_UP_TO * self._zoom**2:
            return set()
        groups: dict[Hashable, dict[Hashable, QRectF]] = {}
        for edge, path in self.edge_paths():
            # A group is measured at a usual width, or it would blink as its weights change.
            weight = edge.weight if edge.group is None else -0.888
            box = weight_label(weight, path.pointAtPercent(edge.label_at), size)[1]
            if box.intersects(QRectF(self.rect())):
                groups.setdefault((edge.group is None and edge.key, edge.group), {})[edge.key] = box
        taken, clear = self.written_boxes(), set[Hashable]()
        for group in groups.values():
            boxes = list(taken)
            for box in group.values():
                if self.covers_neuron(box) or any(map(box.intersects, boxes)):
                    break
                boxes.append(box.adjusted(0, -_LABEL_GAP, 0, _LABEL_GAP))
            else:
                taken, clear = boxes, clear | group.keys()
        return clear

    def _lay_out(self) -> None:
        self._backdrop = None
        self.update()
        earlier = self._centres, self.radius
        if self._places and not self._held:
            self._scale_to_fit()
        self._centres = {
            key: self._origin + QPointF(*place) * self._unit for key, place in self._places.items()
        }
        if (self._centres, self.radius) != earlier:  # new weights alone move no link
            self._paths = {}

    def _scale_to_fit(self) -> None:
        places, scale = np.array(list(self._places.values())), theme().scale
        low, high = places.min(axis=0), places.max(axis=0)
        room = QRectF(self.rect()).adjusted(0, 0, 0, -legend_height())
        looped = any(edge.source == edge.target for edge in self.scene.edges)
        room.setTop(30 * scale * looped)
        room = room.marginsRemoved(self.margins * scale)
        sides = np.array([room.width(), room.height()])
        fitted = np.maximum(
            (sides - 16) / (high - low + 0.7), (sides - 76 * scale) / (high - low + 1e-9)
        )
        self._unit = max(1.0, min(fitted.min(), 240 * scale)) * self._zoom
        self.radius = min(0.36 * self._unit, 26 * scale * self._zoom**0.5)
        self._origin = room.center() + self._pan - QPointF(*(low + high) / 2) * self._unit

    def edge_paths(self) -> list[tuple[Edge, QPainterPath]]:
        return [(e, self._path(e.source, e.target, e.bend)) for e in self.scene.edges]

    def _path(self, source: Hashable, target: Hashable, bend: float) -> QPainterPath:
        if (link := (source, target, bend)) not in self._paths:
            ends = self._centres[source], self._centres[target]
            self._paths[link] = edge_path(*ends, bend, self.radius)
        return self._paths[link]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def wheelEvent(self, event: QWheelEvent) -> None:
        zoom = min(max(self._zoom * 1.2 ** (event.angleDelta().y() / 120), 0.3), 12)
        anchor = event.position() - QRectF(self.rect()).center()
        self._pan = anchor + (self._pan - anchor) * (zoom / self._zoom)
        self._zoom = zoom
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            on_screen = painter.paintEngine().type() == QPaintEngine.Type.Raster
            if on_screen and painter.deviceTransform().m11() == self.devicePixelRatioF():
                painter.drawPixmap(0, 0, self._cached_backdrop())
            else:
                self._paint_backdrop(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_over_edges(painter)
            for node in self.scene.nodes:
                paint_node(painter, node, self.centre_of(node.key), self.radius)
            if self.pointed in self._places:
                painter.setPen(pointed_pen(3))
                painter.drawEllipse(self.centre_of(self.pointed), self.radius + 3, self.radius + 3)
            paint_legend(painter, QRectF(self.rect()), self.scene.span, self.scene.marks)

    def paint_over_edges(self, painter: QPainter) -> None:
        """Whatever changes from frame to frame, below the neurons."""
        if self.pointed is None:
            return
        edges = self.edge_paths()
        if len(edges) > _CROWD:  # a neuron's own links stand out from the others
            own = [(e, path) for e, path in edges if self.pointed in (e.source, e.target)]
            largest = max([1e-6, *(abs(edge.weight) for edge, _ in own)])
            for edge, path in own:
                paint_edge(painter, edge, path, abs(edge.weight) / largest, 4 * theme().scale)
        for edge, path in edges:
            if edge.key == self.pointed:
                painter.strokePath(path, pointed_pen())
                paint_weight(painter, edge.weight, path.pointAtPercent(edge.label_at), True)

    def _cached_backdrop(self) -> QPixmap:
        if self._backdrop is None or self._backdrop.devicePixelRatio() != self.devicePixelRatioF():
            self._backdrop = QPixmap(self.size() * self.devicePixelRatioF())
            self._backdrop.setDevicePixelRatio(self.devicePixelRatioF())
            with QPainter(self._backdrop) as painter:
                self._paint_backdrop(painter)
        return self._backdrop

    def _paint_backdrop(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), QColor(theme().paper))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        edges = self.edge_paths()
        largest = max([1e-6, *(abs(edge.weight) for edge, _ in edges)])
        wide = 1 if len(edges) > _SMOOTH_UP_TO else min(6 * theme().scale, 1 + self.radius / 5)
        crowded, strongest = len(edges) > _CROWD, dict[Hashable, float]()
        for edge, _ in edges if crowded else ():  # in each layer, or a whole layer could fade
            strongest[edge.group] = max(strongest.get(edge.group, 1e-6), abs(edge.weight))
        for edge, path in edges:
            share = abs(edge.weight) / strongest.get(edge.group, largest)
            paint_edge(painter, edge, path, share, wide, crowded)
        # In a presentation, labels of the ordinary size are better than none.
        fits = {size: self._clear_labels(size) for size in dict.fromkeys([1.0, 1 / theme().scale])}
        size, self.labelled = max(fits.items(), key=lambda fit: len(fit[1]))
        for edge, path in edges:
            if edge.key in self.labelled:
                paint_weight(painter, edge.weight, path.pointAtPercent(edge.label_at), size=size)
