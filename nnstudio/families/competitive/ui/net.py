"""The main picture: the neurons, and their net, over the data."""

from collections.abc import Hashable
from typing import Annotated, Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Flag
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.core.work import Work
from nnstudio.families.competitive import edits
from nnstudio.families.competitive.frame import CompetitiveFrame
from nnstudio.families.competitive.scene import PRINCIPAL, NetScene, ScenePlane, drawing_scene
from nnstudio.families.competitive.ui import net_painting
from nnstudio.families.competitive.ui.parts import (
    class_keys,
    pointed_neuron,
    present_weights,
    set_weights,
)
from nnstudio.families.competitive.ui.tables import weights_table
from nnstudio.project.project import Project
from nnstudio.ui.live_view import LiveView, Picker, chosen_pair
from nnstudio.ui.rows_view import EDIT
from nnstudio.ui.theme import POSITIVE, RED, font, theme
from nnstudio.ui.widgets.chart import Chart

_LISTED_INPUTS = 200
_REACH = 9  # pixels


class DraggingChart(Chart):
    pressed = Signal(object, bool)  # (x, y), and whether Shift is held
    dragged = Signal(object)
    released = Signal()
    doubled = Signal(object)

    def _place(self, event: QMouseEvent) -> Floats:
        point = self.box.mapSceneToView(self.mapToScene(event.position().toPoint()))
        return np.array([point.x(), point.y()])

    def _inside(self, event: QMouseEvent) -> bool:
        return self.box.sceneBoundingRect().contains(self.mapToScene(event.position().toPoint()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._inside(event) and event.button() == Qt.MouseButton.LeftButton:
            shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.pressed.emit(self._place(event), bool(shift))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons() & Qt.MouseButton.LeftButton:
            super().mouseMoveEvent(event)
        elif self._inside(event):
            self.dragged.emit(self._place(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._inside(event) and event.button() == Qt.MouseButton.LeftButton:
            self.doubled.emit(self._place(event))


class NetView(LiveView):
    key = "net"
    title = Message("Neurons and data")
    help = Message(
        "Each neuron is drawn where its weights are. Drag a neuron or a pattern. Double-click to "
        "add a pattern, and Shift-click to delete one."
    )
    interval = 0.025
    always_reported = True

    class Options(Value, frozen=True):
        cells: Annotated[
            bool,
            Flag(Message("Voronoi cells"), Message("The region in which each neuron wins.")),
        ] = False
        across: int = PRINCIPAL
        up: int = 1

    def build(self) -> QWidget:
        self.plot = plot = self.titled(DraggingChart())
        self._data = plot.layer(self._paint_data)
        self._net = net_painting.LiveLayer(self._paint_net)
        plot.addItem(self._net)
        self._across = Picker(
            self, "across", tr("Horizontal"), tr("What the horizontal axis shows.")
        )
        self._up = Picker(self, "up", tr("Vertical"), tr("What the vertical axis shows."))
        plot.hovered.connect(self._on_hover)
        plot.pressed.connect(self._on_press)
        plot.dragged.connect(self._on_drag)
        plot.released.connect(self._on_release)
        plot.doubled.connect(self._on_double)
        self._painted: tuple[Any, ...] = ()
        self._held: tuple[bool, int, ScenePlane, Hashable] | None = None  # a neuron, or else a row
        return plot

    def suited_options(self, project: Project) -> dict[str, Any]:
        return {"cells": not project.competitive.is_map}

    def refresh(self, project: Project) -> None:
        assert self.form
        names = project.competitive.data.input_labels
        (across, up), listed = (
            _axes(self.options, len(names)),
            dict(enumerate(names[:_LISTED_INPUTS])),
        )
        self.form.set_shown("cells", len(names) == 2)
        self._across.offer({PRINCIPAL: tr("Principal components"), **listed}, across, least=4)
        self._up.offer({} if across == PRINCIPAL else listed, up, least=3)

    def computing_options(self) -> Any:
        return self.options, self.shown[1].projection if self.shown else None

    @staticmethod
    def compute(frame: CompetitiveFrame, options: Any) -> Work[NetScene]:
        chosen, earlier = options  # the earlier projection has the data worked out already
        projection = ScenePlane(frame.problem, *_axes(chosen, frame.weights.shape[1]))
        return drawing_scene(frame, earlier if earlier == projection else projection, chosen.cells)

    def show_result(self, frame: CompetitiveFrame, scene: NetScene) -> None:
        projection, names = scene.projection, frame.problem.data.input_labels
        if self._painted != (painted := (projection, frame.setup.row_names)):
            self._painted = painted
            self._data.repaint()
            if projection.across == PRINCIPAL:
                self.plot.label(tr("First principal component"), tr("Second principal component"))
            else:
                self.plot.label(names[projection.across], names[projection.up] * (len(names) > 1))
        if self._held is None:
            low, high = projection.box
            alike = projection.across == PRINCIPAL or not frame.setup.scaled
            alike = alike and 0.1 < (high - low)[0] / (high - low)[1] < 10
            self.plot.box.setAspectLocked(bool(alike))
            self.plot.set_range(*projection.box.T)
        self.plot.legend(_keys(frame, scene))
        self._net.update()

    def point(self, target: Hashable) -> None:
        self._net.update()

    def table(self) -> Table:
        return weights_table(self.studio)

    def report_caption(self) -> str:
        setup = self.studio.project.competitive
        if setup.is_ring:
            return tr("The patterns, and the ring of neurons or the tour that it gives.")
        if setup.is_map:
            return tr("The neurons among the patterns. Lines join neighbours on the grid.")
        return tr("The neurons among the patterns.")

    def _paint_data(self, painter: QPainter) -> None:
        if self.shown:
            net_painting.paint_data(painter, *self.shown, self.plot.pixels)

    def _paint_net(self, painter: QPainter) -> None:
        if self.shown:
            painter.setFont(font(0.85, bold=True))
            pointed = pointed_neuron(self.studio.target, len(self.shown[1].neurons))
            net_painting.paint_net(painter, *self.shown, self.plot.pixels, pointed)
            painter.setFont(font(0.95))
            net_painting.paint_names(painter, *self.shown, self.plot.pixels)

    def _neuron_at(self, place: Any) -> int | None:
        if place is None or not self.shown:
            return None
        return self.plot.nearest(self.shown[1].neurons, place, _REACH)

    def _on_hover(self, place: Any) -> None:
        self.studio.point(self._neuron_at(place))

    def _projection(self) -> ScenePlane | None:
        """That on screen, if its patterns and neurons are still the project's."""
        if not self.shown:
            return None
        shown, present = (
            (setup.data.inputs.shape, setup.neuron_count)
            for setup in (self.shown[0].setup, self.studio.project.competitive)
        )
        return self.shown[1].projection if shown == present else None

    def _on_press(self, place: Any, deleting: bool) -> None:
        if (projection := self._projection()) is None:
            return
        neuron, near = self._neuron_at(place), self.plot.nearest(projection.points, place, _REACH)
        row = None if near is None else int(projection.rows[near])
        if deleting and row is not None:
            self.studio.edit_setup(EDIT, lambda setup: edits.without_rows(setup, [row]), self)
        elif row is not None and (neuron is None or projection.problem.setup.is_ring):
            self._held = False, row, projection, object()  # a ring's neurons end on its cities
        elif neuron is not None and not deleting:
            self._held = True, neuron, projection, object()

    def _on_drag(self, place: Floats) -> None:
        if self._held is None or self._projection() is None:
            return
        is_neuron, index, projection, gesture = self._held
        studio = self.studio
        rows = present_weights(studio) if is_neuron else studio.project.competitive.data.inputs
        moved = projection.moved(rows[index], _rounded(place, projection))[None]
        if is_neuron:
            studio.playback.pause()
            set_weights(studio, index, 0, moved, self, gesture)
        else:
            studio.edit_setup(EDIT, lambda s: edits.with_cells(s, index, 0, moved), self, gesture)

    def _on_release(self) -> None:
        self._held = None
        if self.shown:
            self.show_result(*self.shown)

    def _on_double(self, place: Floats) -> None:
        if projection := self._projection():
            problem = projection.problem
            row = projection.moved(problem.scale.undone(problem.mean), _rounded(place, projection))
            self.studio.edit_setup(EDIT, lambda setup: edits.with_point(setup, row), self)


def _keys(frame: CompetitiveFrame, scene: NetScene) -> list[tuple[str, str]]:
    keys = class_keys(frame.problem.data) or [(tr("patterns"), theme().muted)]
    if net_painting.dead_neurons(frame, scene):
        return [*keys, (tr("a ringed neuron wins no pattern"), RED)]
    if frame.finished or len(keys) > 1 or frame.setup.is_k_means:
        return keys
    return [*keys, (tr("this pattern, and the neurons that it moves"), POSITIVE)]


def _axes(options: Any, inputs: int) -> tuple[int, int]:
    if inputs <= 2:
        return 0, inputs - 1
    return chosen_pair(options, inputs) if 0 <= options.across < inputs else (PRINCIPAL, 1)


def _rounded(place: Floats, projection: ScenePlane) -> Floats:
    """To about a pixel, so that the numbers stay short."""
    digits = 2 - np.floor(np.log10(np.ptp(projection.box, axis=0))).astype(int)
    return np.array([round(x, n) for x, n in zip(place.tolist(), digits.tolist(), strict=True)])
