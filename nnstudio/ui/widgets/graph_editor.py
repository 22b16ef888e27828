"""The mouse and keys on a graph. It reports gestures; its view turns them into edits."""

import math
from collections.abc import Callable, Hashable

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from nnstudio.ui.widgets.graph_canvas import GraphCanvas
from nnstudio.ui.widgets.graph_scene import Edge, GraphNode
from nnstudio.ui.widgets.notice import notify
from nnstudio.ui.widgets.number_field import NumberField
from nnstudio.ui.widgets.painting import pointed_pen

_RIM = 9  # pixels around a neuron from which a link is drawn
_CLICK = 4  # pixels that a click may wander
_PIXELS_PER_NUDGE = 5


def ask_number(
    parent: QWidget, centre: QPointF, value: float, take: Callable[[float], object]
) -> None:
    """A field over the picture, for one number."""
    field = NumberField(digits=7, parent=parent)
    field.set_value(value)
    field.resize(field.sizeHint())
    field.move((centre - QPointF(field.rect().center())).toPoint())
    field.committed.connect(take)
    field.refused.connect(lambda message: notify(message, parent))
    field.editingFinished.connect(field.deleteLater)
    field.left.connect(field.deleteLater)
    field.show()
    field.setFocus()


class GraphEditor(GraphCanvas):
    hovered = Signal(object)  # a key, or None
    node_clicked = Signal(object)
    node_moved = Signal(object, float, float, object)  # key, x, y, gesture
    nodes_joined = Signal(object, object)  # source, target
    space_double_clicked = Signal(float, float)
    weight_set = Signal(object, float, object)  # key, weight, gesture
    deleted = Signal(object)
    menu_wanted = Signal(object, object)  # the key under the mouse or None, and a global point

    def __init__(self, movable: bool = True) -> None:
        """Unless `movable`, neurons keep their places and their links."""
        super().__init__()
        self._movable = movable
        self._pressed: QPointF | None = None
        self._subject: GraphNode | Edge | None = None
        self._linking = self._dragging = False
        self._mouse, self._gesture = QPointF(), object()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def ask_weight(self, key: Hashable) -> None:
        weight = next(edge.weight for edge in self.scene.edges if edge.key == key)
        ask_number(self, self.centre_of(key), weight, lambda w: self.weight_set.emit(key, w, None))

    def _subject_at(self, point: QPointF) -> GraphNode | Edge | None:
        return self.node_at(point, _RIM if self._movable else 0) or self.edge_at(point)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self._pressed = self._mouse = event.position()
        self._subject, self._gesture = self._subject_at(self._mouse), object()
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        on_node = isinstance(self._subject, GraphNode) and self._movable
        self._linking = on_node and (shift or not self.node_at(self._mouse, -2))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, earlier, subject = event.position(), self._mouse, self._subject
        self._mouse = point
        if self._pressed is None:
            self._hover(point)
            return
        self._dragging |= (point - self._pressed).manhattanLength() > _CLICK
        if not self._dragging:
            return
        if self._linking:
            self.update()
        elif isinstance(subject, Edge):
            nudge = 10 ** (math.floor(math.log10(max(abs(subject.weight), 0.1) * 2)) - 1)
            nudges = round((self._pressed.y() - point.y()) / _PIXELS_PER_NUDGE)
            weight = round(round(subject.weight / nudge + nudges) * nudge, 12)
            self.weight_set.emit(subject.key, weight, self._gesture)
        elif subject and self._movable:
            self._held = True
            self.node_moved.emit(subject.key, *self.position_at(point), self._gesture)
        else:
            self._pan += point - earlier
            self._lay_out()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        subject, dragged, linking = self._subject, self._dragging, self._linking
        self._pressed = self._subject = None
        self._held = self._dragging = self._linking = False
        self._lay_out()
        if subject and dragged and linking:
            if (target := self.node_at(event.position(), _RIM)) and target.key != subject.key:
                self.nodes_joined.emit(subject.key, target.key)
        elif isinstance(subject, GraphNode) and not dragged:
            self.node_clicked.emit(subject.key)
        elif subject and not dragged and any(e.key == subject.key for e in self.scene.edges):
            self.ask_weight(subject.key)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._subject_at(event.position()):
            self.mousePressEvent(event)
        else:
            self.space_double_clicked.emit(*self.position_at(event.position()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        subject = self._subject_at(QPointF(event.pos()))
        self.menu_wanted.emit(subject and subject.key, event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.pointed is not None:
            self.deleted.emit(self.pointed)
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def paint_over_edges(self, painter: QPainter) -> None:
        super().paint_over_edges(painter)
        if self._linking and self._dragging and self._subject and self._subject.key in self._places:
            painter.setPen(pointed_pen(2))
            painter.drawLine(self.centre_of(self._subject.key), self._mouse)

    def _hover(self, point: QPointF) -> None:
        subject, shape = self._subject_at(point), Qt.CursorShape.ArrowCursor
        if isinstance(subject, Edge):
            shape = Qt.CursorShape.SizeVerCursor
        elif subject:
            inside = self.node_at(point, -2) or not self._movable
            shape = Qt.CursorShape.PointingHandCursor if inside else Qt.CursorShape.CrossCursor
        self.setCursor(shape)
        self.hovered.emit(subject and subject.key)
