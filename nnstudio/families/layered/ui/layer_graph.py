"""The graph of a layered network or a delay line, with the signal moving through it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen, QPolygonF

from nnstudio.families.layered.temporal.ui.delay_lines import DelayLines
from nnstudio.families.layered.ui.parts import Neuron
from nnstudio.families.layered.worked_step import DELTAS, UPDATE
from nnstudio.ui.theme import font, theme
from nnstudio.ui.widgets.graph_editor import GraphEditor
from nnstudio.ui.widgets.plot import tinted

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_MILLISECONDS_A_LAYER = 450


@dataclass(frozen=True)
class Notes:
    above: dict[Neuron, str] = field(default_factory=dict)
    below: dict[Neuron, str] = field(default_factory=dict)
    delay_lines: Sequence[Sequence[Neuron]] = ()
    feedback: tuple[Neuron, Neuron] | None = None  # from the neuron to its first delay
    in_time: DelayLines | None = None
    beside: dict[Neuron, str] = field(default_factory=dict)  # left of inputs, right of outputs


class LayerGraph(GraphEditor):
    def __init__(self) -> None:
        super().__init__(movable=False)
        self.notes = Notes()
        self._phase, self._layers = 0, 1
        self._signals: dict[int, float] = {}
        self.motion = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self.motion.valueChanged.connect(lambda _: self.update())
        self.motion.finished.connect(self.update)

    def send(self, phase: int, layers: int, signals: dict[int, float]) -> None:
        """Show a phase: `signals` is what each weight carries, or by how much it changes."""
        self._phase, self._layers, self._signals = phase, layers, signals
        self.motion.stop()
        self.motion.setDuration(_MILLISECONDS_A_LAYER * (2 if phase == UPDATE else min(layers, 4)))
        self.motion.start()

    def paint_over_edges(self, painter: QPainter) -> None:
        super().paint_over_edges(painter)
        self._paint_delays(painter)
        if self.notes.in_time:
            painter.save()
            self.notes.in_time.paint(painter, self)
            painter.restore()
        if self.motion.state() != QVariantAnimation.State.Running:
            return
        progress = self.motion.currentValue()
        front = (1 - progress if self._phase == DELTAS else progress) * self._layers
        largest = max(map(abs, self._signals.values()), default=0) or 1
        for edge, path in self.edge_paths():
            signal = self._signals.get(edge.key, 0) / largest  # type: ignore[call-overload]
            along = front - edge.source[0]  # type: ignore[index]
            if signal and self._phase == UPDATE:
                glow = tinted(theme().colour(1 if signal > 0 else -1), 0.6 * (1 - progress))
                painter.strokePath(path, QPen(glow, (3 + 12 * abs(signal)) * theme().scale))
            elif signal and 0 <= along <= 1:
                size = (3 + 4 * abs(signal) ** 0.5) * theme().scale
                painter.setPen(QPen(QColor(theme().ink), 1))
                painter.setBrush(theme().colour(1 if signal > 0 else -1))
                painter.drawEllipse(path.pointAtPercent(along), size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setFont(font(0.9))
            for text, box, colour in self._placed_notes(self.pointed):
                painter.setPen(QColor(colour))
                painter.fillRect(box, tinted(theme().paper, 0.8))
                painter.drawText(box, _CENTRED, text)

    def written_boxes(self) -> list[QRectF]:
        return [box for _, box, _ in self._placed_notes()]

    def _placed_notes(self, pointed: Hashable = None) -> list[tuple[str, QRectF, str]]:
        """Those that collide with nothing, and those of the neuron that is pointed at."""
        metrics, placed = QFontMetrics(font(0.9)), list[tuple[str, QRectF, str]]()
        reach = self.radius + 0.6 * metrics.height()
        sides = (self.notes.above, -1, theme().ink), (self.notes.below, 1, theme().muted)
        for key, text in self.notes.beside.items():
            box = metrics.boundingRect(text).toRectF().adjusted(-2, 1, 2, -1)
            aside = self.radius + 3 + box.width() / 2
            box.moveCenter(self.centre_of(key) + QPointF(aside if key[0] else -aside, 0))
            placed.append((text, box, theme().ink))
        for notes, side, colour in sides:
            for key, text in notes.items():
                box = metrics.boundingRect(text).toRectF().adjusted(-2, 1, 2, -1)
                box.moveCenter(self.centre_of(key) + QPointF(0, side * reach))
                box.moveLeft(max(0, min(box.left(), self.width() - box.width())))
                ink = box.adjusted(2, 2, -2, -2)
                crossed = any(ink.intersects(other) for _, other, _ in placed)
                if key == pointed or not (crossed or self.covers_neuron(ink, but=key)):
                    placed.append((text, box, colour))
        return placed

    def _paint_delays(self, painter: QPainter) -> None:
        for line in self.notes.delay_lines:
            for first, second in pairwise(line):
                start, end = self.centre_of(first), self.centre_of(second)
                self._paint_wire(painter, [start, end], (start + end) / 2)
        if self.notes.feedback:
            start, end = map(self.centre_of, self.notes.feedback)
            side = min(start.x(), end.x()) - self.radius - 16 * theme().scale
            corners = [start, QPointF(side, start.y()), QPointF(side, end.y()), end]
            self._paint_wire(painter, corners, (corners[1] + corners[2]) / 2)

    def _paint_wire(self, painter: QPainter, corners: list[QPointF], delay: QPointF) -> None:
        """It ends going right, in an arrow at a neuron's rim, and has a delay box on it."""
        unit, ink = theme().scale, QColor(theme().muted)
        tip = corners[-1] - QPointF(self.radius, 0)
        painter.setPen(QPen(ink, 1.2 * unit))
        painter.drawPolyline(QPolygonF([*corners[:-1], tip]))
        painter.setBrush(ink)
        painter.drawPolygon([tip, tip + QPointF(-4, -2.5) * unit, tip + QPointF(-4, 2.5) * unit])
        box = QRectF(0, 0, 22 * unit, 17 * unit)
        box.moveCenter(delay)
        painter.setFont(font(0.85))
        if len(corners) > 2 or tip.x() - delay.x() > 17 * unit:
            painter.setBrush(QColor(theme().paper))
            painter.drawRect(box)
        else:
            box.translate(0, -12 * unit)
        painter.drawText(box, _CENTRED, "z⁻¹")
