"""Weight vectors that turn in the cloud of data."""

from itertools import zip_longest
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from nnstudio.core.messages import Message, tr
from nnstudio.core.symbols import indexed, short
from nnstudio.core.table import Table
from nnstudio.families.layered.encoding.weight_cloud import WeightCloud, weight_cloud
from nnstudio.families.layered.trainers.hebbian import HebbianRule, Outstar
from nnstudio.families.layered.ui.class_dots import ClassDots
from nnstudio.families.layered.ui.parts import Frame, LiveView, table_of
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.theme import GREEN, VERMILION, font, theme
from nnstudio.ui.widgets.chart import Chart, Legend, barbs, draw_segments, stroke
from nnstudio.ui.widgets.controls import column, note
from nnstudio.ui.widgets.painting import pointed_pen


def needs_weight_vectors(project: Project) -> Message | None:
    setup = project.learning
    if not isinstance(setup.trainer, HebbianRule):
        return Message("This view is for the rules of Hebb, Oja and Sanger, instars and outstars.")
    if setup.sizes[-1 if isinstance(setup.trainer, Outstar) else 0] < 2:
        return Message("An arrow needs a vector of at least two weights. Open Weights.")
    return None


class WeightCloudView(LiveView):
    key = "weight-vectors"
    title = Message("Weight vectors")
    help = Message(
        "Each neuron's weights as an arrow among the patterns, as the network sees them."
    )
    interval = 0.04

    def build(self) -> QWidget:
        self.chart, self.legend = self.titled(Chart()), Legend()
        self.dots, self.caption = ClassDots(self.chart, 0.45), note()
        self.cloud: WeightCloud | None = None
        self._layer, self._running = self.chart.layer(self._paint), False
        self._layer.setZValue(10)
        self._problem: Any = None
        self.chart.box.sigResized.connect(self._frame_cloud)
        return column(self.legend, self.chart, self.caption, spacing=0, shares=(0, 1))

    def obstacle(self, project: Project) -> Message | None:
        return needs_weight_vectors(project)

    def draw(self, snapshot: Snapshot) -> None:
        self._running = snapshot.running or bool(snapshot.ending)
        super().draw(snapshot)

    @staticmethod
    def compute(frame: Frame, options: Any) -> WeightCloud | None:
        return weight_cloud(frame)

    def show_result(self, frame: Frame, cloud: WeightCloud | None) -> None:
        self.cloud = cloud
        self.chart.setVisible(cloud is not None)
        self.caption.setText(self.report_caption())
        if cloud and frame.problem is not self._problem:
            self._problem, data = frame.problem, table_of(frame)
            self.dots.show_points(cloud.points, frame.setup.data, frame.problem.training_rows)
            names = (
                data.target_labels if type(frame.setup.trainer) is Outstar else data.input_labels
            )
            principal = [tr("principal axis {number}", number=number) for number in (1, 2)]
            self.chart.label(*(principal if cloud.projected else names))
            keys = [("●", colour, name) for name, colour in self.dots.keys]
            keys.append(("→", VERMILION, tr("weights")))
            if len(cloud.axes):
                keys += [("—", GREEN, tr("principal axes")), ("○", theme().muted, tr("length 1"))]
            self.legend.show_keys(keys)
            self._frame_cloud()
        self._layer.repaint()

    def _frame_cloud(self) -> None:
        """With one scale on both axes, so that angles are true."""
        if not (cloud := self.cloud) or not (size := self.chart.box.size()).height():
            return
        reach = cloud.unit * bool(len(cloud.axes))
        corners = np.vstack([cloud.points, [[-reach] * 2, [reach] * 2]])
        low, high = corners.min(axis=0), corners.max(axis=0)
        room = np.array([max(size.width(), 1), size.height()])
        half = 0.56 * room * (((high - low) / room).max() or 1 / room.min())
        self.chart.set_range(*np.array([(low + high) / 2 - half, (low + high) / 2 + half]).T)

    def _paint(self, painter: QPainter) -> None:
        if not (cloud := self.cloud):
            return
        pixels, scale = self.chart.pixels, theme().scale
        origin, far = pixels((0, 0)), 8 * np.abs(cloud.points).max()
        for axis, opacity in zip(cloud.axes, (0.9, 0.4), strict=False):
            ends = cloud.mean + far * np.array([-axis, axis])
            draw_segments(painter, pixels(ends), stroke(GREEN, 1.5, opacity))
        if len(cloud.axes):
            dotted, radii = stroke(theme().muted), np.abs(pixels([cloud.unit] * 2) - origin)
            dotted.setStyle(Qt.PenStyle.DashLine)
            painter.setPen(dotted)
            painter.drawEllipse(QPointF(*origin), *radii)
        trails = pixels(_within(cloud.trails, far))
        steps = np.stack([trails[:-1], trails[1:]], 2).reshape(-1, 2, 2)
        draw_segments(painter, steps, stroke(VERMILION, 1, 0.6))
        painter.setFont(font(bold=True))
        for index, tip in enumerate(trails[-1]):
            length = float(np.hypot(*(tip - origin)))
            if length < 10:
                continue
            along = (tip - origin) / length
            arrow = np.vstack([[[origin, tip]], barbs(tip[None], along[None], 9 * scale)])
            draw_segments(painter, arrow, stroke(VERMILION, 2.5 if len(trails[-1]) < 4 else 1.5))
            painter.setPen(QColor(theme().ink))
            painter.drawText(QPointF(*(tip + scale * (13 * along + (-7, 4)))), indexed("w", index))
        if cloud.presented is not None and not self._running:
            painter.setPen(pointed_pen(2))
            painter.drawEllipse(QPointF(*pixels(cloud.presented)), 7 * scale, 7 * scale)

    def table(self) -> Table | None:
        if not self.cloud:
            return None
        numbers = range(1, len(self.cloud.lengths) + 1)
        rows = zip_longest(numbers, self.cloud.lengths.tolist(), self.cloud.angles.tolist())
        return Table([tr("Neuron"), tr("Length"), tr("Angle to its axis, °")], list(rows))

    def report_caption(self) -> str:
        if not (cloud := self.cloud):
            return tr("This data is too small, or too large, to be drawn on a plane.")
        if not len(cloud.axes):
            return tr("Each weight vector moves to the mean of the patterns that it learns from.")
        return tr(
            "The weight vector w₁ has length {length}, and lies {angle:.1f}° from the first "
            "principal axis.",
            length=short(float(cloud.lengths[0]), 3),
            angle=float(cloud.angles[0]),
        )


def _within(points: np.ndarray, far: float) -> np.ndarray:
    """Hebb's vectors outgrow any screen, and must keep their direction."""
    points = np.nan_to_num(points)
    return points / np.maximum(1, np.abs(points).max(axis=-1, keepdims=True) / (far or 1))
