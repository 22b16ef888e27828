"""The transition graph, laid out by energy."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPainterPath
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message, tr
from nnstudio.core.table import Table
from nnstudio.families.recurrent.analysis.notation import state_text, states_of
from nnstudio.families.recurrent.analysis.state_graph import MAX_GRAPH_STATES, state_graph
from nnstudio.families.recurrent.analysis.states import exploring
from nnstudio.families.recurrent.dynamics import Dynamics
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.ui.analysis.state_tables import (
    StateSpaceStudy,
    census,
    fate_colour,
)
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.study import Computation
from nnstudio.ui.theme import font, ink_on, theme
from nnstudio.ui.widgets.chart import Chart, barbs, draw_segments, equation, mixed, stroke


class StateGraphView(StateSpaceStudy):
    key = "state-graph"
    title = Message("Transition graph")
    help = Message("Where each state of a small network goes, with lower energies lower down.")

    @staticmethod
    def compute(network: Network, dynamics: Dynamics) -> Computation:
        space = yield from exploring(network, dynamics, MAX_GRAPH_STATES)
        states = states_of(network, np.arange(len(space)))
        return space, state_graph(space), [state_text(network, state) for state in states]

    def picture(self) -> QWidget:
        self.plot = Chart()
        self.plot.hideAxis("bottom")
        self.graph, self.ring = self.plot.layer(self._paint), self.plot.layer(self._paint_ring)
        self.plot.clicked.connect(self._on_click)
        self.plot.hovered.connect(self._on_hover)
        self.places = np.empty((0, 2))
        self._live: int | None = None
        return self.plot

    def clear(self) -> None:
        self.places = np.empty((0, 2))
        self.graph.repaint()
        self.ring.repaint()

    def present(self, result: Any) -> None:
        space, graph, _ = result
        self.places = np.column_stack([graph.x, graph.y])
        margin = 0.09 * (np.ptp(graph.y) or 10)
        self.plot.set_range((-0.01, 1.01), (graph.y.min() - margin, graph.y.max() + margin))
        self.plot.label("", tr("Steps to an attractor") if space.energy is None else tr("Energy"))
        keys = [("●", theme().ink, tr("Attractor")), ("○", theme().ink, tr("State in its basin"))]
        if space.random:
            keys += [
                ("○", theme().muted, tr("Depends on chance")),
                ("→", theme().muted, tr("Possible tick")),
            ]
        else:
            keys.append(("→", theme().muted, tr("One sweep")))
        self.legend.show_keys(keys)
        self.summarise(census(space))
        self.graph.repaint()
        self.ring.repaint()

    def draw(self, snapshot: Snapshot) -> None:
        if (code := self.live_code(snapshot)) != self._live:
            self._live = code
            self.ring.repaint()

    def report_caption(self) -> str:
        return tr("The transition graph of the network's states")

    def tabulate(self, result: Any) -> Table:
        _, graph, texts = result
        return Table(
            [tr("State"), tr("Next state")], [[texts[a], texts[b]] for a, b in graph.arrows]
        )

    def _half_size(self) -> tuple[Floats, bool]:
        """Of a state's box in pixels, and whether there is room for its name."""
        _, graph, texts = self.result
        metrics, room = QFontMetrics(font(0.9)), self.plot.box.width() / graph.columns
        width = metrics.horizontalAdvance(max(texts, key=len)) + 9
        if width < room:
            return np.array([width, metrics.height() + 3]) / 2, True
        return np.full(2, np.clip(room / 2.6, 2.5, 7 * theme().scale)), False

    def _box(self, code: int, half: Floats) -> QRectF:
        return QRectF(*(self.plot.pixels(self.places[code]) - half), *(2 * half))

    def _paint(self, painter: QPainter) -> None:
        if self.result is None or not len(self.places):
            return
        (space, graph, texts), (half, named) = self.result, self._half_size()
        self._paint_arrows(painter, graph.arrows, half, 1.2 if named else 0.7)
        for code, text in enumerate(texts):
            colour = fate_colour(space.fates[code])
            fill = QColor(colour) if space.on_attractor[code] else mixed(colour, 0.14)
            painter.setPen(stroke(colour, 1.3))
            painter.setBrush(fill)
            painter.drawRoundedRect(box := self._box(code, half), half[1], half[1])
            if named:
                painter.setPen(ink_on(fill))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _paint_arrows(self, painter: QPainter, arrows: Any, half: Floats, width: float) -> None:
        """Each bends to its own left, so that the two arrows of a 2-cycle stay apart."""
        tails, heads = (self.plot.pixels(self.places[codes]) for codes in arrows.T)
        across = (heads - tails)[:, ::-1] * (1, -1)
        lengths = np.maximum(np.linalg.norm(across, axis=1, keepdims=True), 1e-9)
        level = np.abs(heads - tails)[:, 1:] < half[1]
        bends = (tails + heads) / 2 + across / lengths * np.where(level, 3.6 * half[1], lengths / 9)

        def rim(centres: Floats) -> tuple[Floats, Floats]:
            out = bends - centres
            out /= np.maximum(np.linalg.norm(out, axis=1, keepdims=True), 1e-9)
            reach = (((out / (half + 2)) ** 4).sum(axis=1, keepdims=True) + 1e-12) ** -0.25
            return centres + reach * out, -out

        (starts, _), (tips, directions) = rim(tails), rim(heads)
        pen = stroke(theme().muted, width, 0.9 if len(arrows) < 150 else 0.45)
        for start, bend, tip in zip(starts, bends, tips, strict=True):
            path = QPainterPath(QPointF(*start))
            path.quadTo(QPointF(*bend), QPointF(*tip))
            painter.strokePath(path, pen)
        draw_segments(painter, barbs(tips, directions, 6 * width * theme().scale), pen)

    def _paint_ring(self, painter: QPainter) -> None:
        if self.result is not None and self._live is not None and self._live < len(self.places):
            half = self._half_size()[0] + 3
            painter.setPen(stroke(theme().ink, 2.2))
            painter.drawRoundedRect(self._box(self._live, half), half[1], half[1])

    def _at(self, place: Any) -> int | None:
        if self.result is None or place is None:
            return None
        return self.plot.nearest(self.places, place, 26)

    def _on_click(self, x: float, y: float) -> None:
        if (code := self._at((x, y))) is not None:
            self.start_from(states_of(self.result[0].network, code))

    def _on_hover(self, place: Any) -> None:
        if (code := self._at(place)) is None:
            self.remark(None)
            return
        space, _, texts = self.result
        targets = ", ".join(texts[to] for to in dict.fromkeys(space.moves[code]))
        energy = "" if space.energy is None else equation("E", round(space.energy[code], 12))
        self.remark(f"{texts[code]} → {targets}     {energy}")
