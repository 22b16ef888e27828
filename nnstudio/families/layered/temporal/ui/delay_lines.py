"""The delay lines and context neurons of a network in time, as the graph draws them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen, QPolygonF

from nnstudio.core.messages import tr
from nnstudio.core.symbols import raised
from nnstudio.families.layered.temporal.designs import input_names
from nnstudio.families.layered.temporal.networks import TemporalNetwork
from nnstudio.ui.theme import font, theme

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


@dataclass(frozen=True)
class DelayLines:
    """Inputs go by their place in the graph's first column. Only those that are drawn are here."""

    names: Mapping[int, str]
    delay_lines: Sequence[Mapping[int, int]]  # each input's delay
    context: Sequence[int]
    copied: Sequence[tuple[int, int]]  # the neurons whose outputs the context holds

    @classmethod
    def of(cls, network: TemporalNetwork, drawn: Sequence[tuple[int, int]]) -> "DelayLines":
        inputs, names = [j for column, j in drawn if not column], input_names(network)
        delays, taps = network.input_delays + network.value_delays, network.taps
        lines = (range(taps), range(taps, len(delays)))
        return cls(
            {j: names[j] for j in inputs},
            [{j: delays[j] for j in line if j in inputs} for line in lines],
            [j for j in inputs if j >= len(delays)],
            [key for key in drawn if key[0] == network.context_layer > 0],
        )

    @property
    def _name_width(self) -> float:
        return max(map(QFontMetrics(font(0.9)).horizontalAdvance, self.names.values()))

    def margins(self) -> QMarginsF:
        unit = theme().scale
        return QMarginsF(self._name_width + 46 * unit, 8, 8, 8 + 26 * unit * bool(self.context))

    def paint(self, painter: QPainter, graph: Any) -> None:
        unit, places = theme().scale, {j: graph.centre_of((0, j)) for j in self.names}
        right = places[0].x() - graph.radius - 4 * unit
        wire = right - self._name_width - 16 * unit
        painter.setFont(font(0.9))
        painter.setPen(QColor(theme().ink))
        for j, name in self.names.items():
            box = QRectF(wire, places[j].y() - 10, right - wire, 20)
            painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, name)
        painter.setPen(QPen(QColor(theme().muted), 1.2 * unit))
        painter.setFont(font(0.8))
        for line in self.delay_lines:
            if len(line) > 1:
                heights = [places[j].y() for j in line]
                _rail(painter, wire, heights, tr("delay line"))
                for (top, first), (bottom, second) in pairwise(
                    zip(heights, line.values(), strict=True)
                ):
                    _delay(painter, QPointF(wire, (top + bottom) / 2), second - first, bottom - top)
        if self.context:
            heights = [places[j].y() for j in self.context]
            source = graph.centre_of(self.copied[-1]) + QPointF(0, graph.radius)
            lowest = max(graph.centre_of(node.key).y() for node in graph.scene.nodes)
            under = min(lowest + graph.radius + 26 * unit, graph.height() - 10 * unit)
            corners = [(source.x(), source.y()), (source.x(), under), (wire, under)]
            painter.drawPolyline(
                QPolygonF([QPointF(*at) for at in (*corners, (wire, heights[-1]))])
            )
            _rail(painter, wire, heights, tr("context"))
            _delay(painter, QPointF((wire + source.x()) / 2, under), 1, 100 * unit)


def _rail(painter: QPainter, x: float, heights: Sequence[float], title: str) -> None:
    """An upright wire with its name beside it, and an arrow to each input that it feeds."""
    unit = theme().scale
    painter.drawLine(QPointF(x, heights[0]), QPointF(x, heights[-1]))
    painter.setBrush(QColor(theme().muted))
    for y in heights:
        tip = QPointF(x + 12 * unit, y)
        painter.drawLine(QPointF(x, y), tip)
        painter.drawPolygon([tip, tip + QPointF(-3, -2) * unit, tip + QPointF(-3, 2) * unit])
    painter.save()
    painter.translate(x - 19 * unit, (heights[0] + heights[-1]) / 2)
    painter.rotate(-90)
    painter.drawText(QRectF(), _CENTRED, title)
    painter.restore()


def _delay(painter: QPainter, centre: QPointF, steps: int, room: float) -> None:
    unit, text = theme().scale, "z⁻" + raised(steps)
    box = QRectF(0, 0, (15 + 5 * len(str(steps))) * unit, min(15 * unit, room - 6 * unit))
    box.moveCenter(centre)
    painter.setBrush(QColor(theme().paper))
    painter.drawRect(box)
    if box.height() >= 10 * unit:
        painter.drawText(box, _CENTRED, text)
