"""The network as a graph: its layers to edit, and each step of learning shown in it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QMarginsF, QPoint, Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QWidget

from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message, tr
from nnstudio.core.table import Table
from nnstudio.families.layered import edits
from nnstudio.families.layered.analysis.pictures import neuron_maps
from nnstudio.families.layered.dynamic_neuron import Delays
from nnstudio.families.layered.names import column_names, is_width
from nnstudio.families.layered.network import MAX_LAYERS, weight_count, weight_index
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.temporal.ui.delay_lines import DelayLines
from nnstudio.families.layered.ui.graph_layout import (
    MOST_NOTED,
    MOST_SHOWN,
    drawable,
    edge_signals,
    neuron_notes,
    neuron_places,
    weight_edges,
)
from nnstudio.families.layered.ui.layer_graph import LayerGraph
from nnstudio.families.layered.ui.parts import Frame, LiveView, Neuron, present_weights, set_weights
from nnstudio.families.layered.ui.tables import weights_table
from nnstudio.families.layered.worked_step import FORWARD, UPDATE
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.asked_rows import asked_rows
from nnstudio.ui.theme import font, theme
from nnstudio.ui.view import Place
from nnstudio.ui.widgets.controls import button, described, label, row
from nnstudio.ui.widgets.dialog import pop_up_menu
from nnstudio.ui.widgets.graph_editor import ask_number
from nnstudio.ui.widgets.graph_scene import GraphNode, GraphScene
from nnstudio.ui.widgets.number_field import NumberField
from nnstudio.ui.widgets.painting import active_pen, image_of

_MAPPED_WEIGHTS = 20_000
_EDIT = Message("Edit the layers")


class LayersView(LiveView):
    key = "layers"
    title = Message("Graph")
    help = Message("The neurons and their weights, to edit with the mouse.")
    place = Place.EDITOR
    interval = 0.1

    def build(self) -> QWidget:
        tip = tr(
            "Drag a weight up or down, or click it to type. Click a neuron to type its bias.\n"
            "Double-click beside a hidden layer to add a neuron; right-click one to delete it."
        )
        self.graph = graph = described(LayerGraph(), tr("Graph"), tip)
        graph.hovered.connect(self.studio.point)
        graph.node_clicked.connect(self._ask_bias)
        graph.weight_set.connect(lambda k, w, drag: set_weights(self.studio, {k: w}, self, drag))
        graph.space_double_clicked.connect(self._add_near)
        graph.deleted.connect(self._delete)
        graph.menu_wanted.connect(self._show_menu)
        self.add_layer = button(
            tr("Add a layer"), tr("Add a hidden layer."), self._add_layer, "layers-plus"
        )
        self.remove_layer = button(
            tr("Remove a layer"),
            tr("Remove the last hidden layer."),
            lambda: self._resize(lambda sizes: sizes[:-1]),
            "layers-minus",
        )
        self._layer_controls = row(label(tr("Hidden layers")), self.remove_layer, self.add_layer)
        self.counts: list[NumberField] = []
        self._counters = [self._counter(layer) for layer in range(MAX_LAYERS - 1)]
        self.hint = label(muted=True)
        self.bar.add(self._layer_controls, *self._counters, self.hint)
        self._stepped: tuple[object, int, bool] = None, 0, False  # run, position, by one step
        self._animated: tuple[object, int] | None = None
        self._asked = asked_rows(self.studio)
        self._asked.answered.connect(self._show_again)
        self._asked.edited.connect(self._leave_step)
        return graph

    def _counter(self, layer: int) -> QWidget:
        name = tr("Neurons in layer {number}", number=layer + 1)
        field = described(NumberField(whole=True, digits=3), name, name)
        field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        field.committed.connect(lambda count: self._set_count(layer, lambda _: count))
        field.refused.connect(lambda message: self.studio.complain(message, field))
        self.counts.append(field)
        fewer, more = (
            button(text, text, partial(self._set_count, layer, change), symbol)
            for text, change, symbol in [
                (tr("Remove a neuron"), lambda count: count - 1, "minus"),
                (tr("Add a neuron"), lambda count: count + 1, "plus"),
            ]
        )
        counter = row(fewer, field, more)
        counter.layout().setSpacing(0)  # type: ignore[union-attr]
        return counter

    def refresh(self, project: Project) -> None:
        setup = project.learning
        hidden = setup.sizes[1:-1]
        self._layer_controls.setVisible(setup.trainer.backpropagates)
        self.remove_layer.setEnabled(bool(hidden))
        for layer, counter in enumerate(self._counters):
            counter.setVisible(layer < len(hidden) and not is_width(setup, layer))
        for field, count in zip(self.counts, hidden, strict=False):
            field.set_value(count)
        self.hint.setText(tr("The first {count} of a layer are drawn", count=MOST_SHOWN))
        self.interval = 0.1 if weight_count(setup.sizes) < 100 else 0.25  # type: ignore[misc]
        self.hint.setVisible(max(setup.sizes) > MOST_SHOWN)

    def draw(self, snapshot: Snapshot) -> None:
        run, position, stepped = self._stepped
        if (run, position) != (snapshot.run_id, snapshot.position):
            stepped = abs(snapshot.position - (position if run is snapshot.run_id else 0)) <= UPDATE
        self._stepped = snapshot.run_id, snapshot.position, stepped and not snapshot.running
        super().draw(snapshot)

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        setup = frame.setup
        flat = isinstance(setup.data, Dataset) and setup.sizes[0] == 2
        if flat and len(frame.weights) <= _MAPPED_WEIGHTS:
            return [maps[:MOST_SHOWN] for maps in neuron_maps(frame.problem, frame.layers)]
        return None

    def show_result(self, frame: Frame, maps: Any) -> None:
        setup, step = frame.setup, frame.step
        stepping, asked = bool(step and self._stepped[2]), self._asked.answers
        if stepping or (asked and asked.frame.setup.sizes != setup.sizes):
            asked = None
        maps = None if asked else maps
        colours = [theme().colours(np.nan_to_num(layer)) for layer in maps or ()]
        in_time = setup.design.temporal
        names = [column_names(setup, column) for column in range(len(setup.sizes))]
        beside = {} if in_time else self._names_beside(setup, names)
        left, right = (self._room_for(beside, column) for column in (0, len(names) - 1))
        width = self.graph.width() - (100 * in_time + left + right) * theme().scale
        places = neuron_places(setup, width / max(1, self.graph.height() - 60))
        lines = DelayLines.of(frame.network, list(places)) if in_time else None
        nodes, above = [], {}
        for (column, j), (x, y) in places.items():
            name, value, picture, outlines = names[column][j], None, None, []
            if asked:
                value = drawable(asked.signal[column][j])
            elif step and (stepping or maps is None):
                value = drawable(step.outputs[column][j])
                if column and step.chances is not None and step.phase == FORWARD:
                    value = None  # it is still to be drawn
                if column and step.group is not None and len(step.group) < setup.sizes[-1]:
                    outlines = [active_pen(2)] if stepping and j in step.group else []
            if column and maps is not None and not stepping:
                picture = image_of(colours[column - 1][j][::-1])
            if (lines and not column) or (column, j) in beside:
                name = ""  # it is named outside
            elif len(name) > 4 or "(" in name:
                above[column, j], name = name if len(name) <= 14 else name[:13] + "…", ""
            nodes.append(GraphNode((column, j), x, y, name, value, outlines, picture))
        self.graph.notes = replace(neuron_notes(frame, places, above, stepping), beside=beside)
        self.graph.margins = QMarginsF(
            34 if self.graph.notes.feedback else 8 + left, 8, 8 + right, 8
        )
        if lines:
            self.graph.notes = replace(self.graph.notes, in_time=lines)
            self.graph.margins = lines.margins()
        self.graph.show_scene(GraphScene(nodes, weight_edges(frame, places)))
        if not stepping:
            self.graph.motion.stop()
        elif step and self._animated != (frame.problem, frame.position):
            self._animated = frame.problem, frame.position
            self.graph.send(
                step.phase, len(step.fields), edge_signals(frame, self.graph.scene.edges)
            )

    def _names_beside(
        self, setup: LearningSetup, names: Sequence[Sequence[str]]
    ) -> dict[Neuron, str]:
        """The data's own names, where the neurons stand too close for a name above each."""
        if isinstance(setup.design, Delays) or max(setup.sizes) <= MOST_NOTED:
            return {}
        metrics, widest = QFontMetrics(font(0.9)), self.graph.width() // 4
        return {
            (column, j): metrics.elidedText(name, Qt.TextElideMode.ElideRight, widest)
            for column in (0, len(names) - 1)
            if any(len(name) > 3 for name in names[column][:MOST_SHOWN])
            or (column and isinstance(setup.data, Dataset) and len(setup.data.classes) > 2)
            for j, name in enumerate(names[column][:MOST_SHOWN])
        }

    @staticmethod
    def _room_for(beside: dict[Neuron, str], column: int) -> float:
        metrics = QFontMetrics(font(0.9))
        widths = [
            metrics.horizontalAdvance(name) for key, name in beside.items() if key[0] == column
        ]
        return max(widths, default=0) / theme().scale

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_again()

    def _leave_step(self) -> None:
        self._stepped = *self._stepped[:2], False

    def _show_again(self) -> None:
        if self.shown:
            self.show_result(*self.shown)

    def point(self, target: Hashable) -> None:
        self.graph.point(target)

    def report_caption(self) -> str:
        return tr("The network and its weights")

    def table(self) -> Table:
        return weights_table(self.studio)

    def _resize(self, change: Callable[[list[int]], Sequence[int]]) -> None:
        seed = self.studio.project.seed
        self.studio.edit_setup(
            _EDIT, lambda s: edits.with_hidden(s, change(list(s.sizes[1:-1])), seed), self.bar
        )
        self.refresh(self.studio.project)

    def _add_layer(self) -> None:
        self._resize(lambda sizes: [*sizes, sizes[-1] if sizes else 4])

    def _set_count(self, layer: int, change: Callable[[int], int]) -> None:
        self._resize(
            lambda sizes: [
                n for k, old in enumerate(sizes) if (n := change(old) if k == layer else old)
            ]
        )

    def _add_near(self, x: float, _y: float) -> None:
        setup = self.studio.project.learning
        hidden = [node for node in self.graph.scene.nodes if self._is_hidden(node.key)]
        if hidden:
            column, _ = min(hidden, key=lambda node: abs(node.x - x)).key  # type: ignore[misc]
            self._set_count(column - 1, lambda count: count + 1)  # type: ignore[has-type]
        elif setup.trainer.backpropagates:
            self._add_layer()

    def _is_hidden(self, key: Any) -> bool:
        sizes = self.studio.project.learning.sizes
        return isinstance(key, tuple) and 0 < key[0] < len(sizes) - 1 and key[1] < sizes[key[0]]

    def _delete(self, key: Any) -> None:
        self.studio.point(None)
        if self._is_hidden(key):
            self.studio.edit_setup(
                _EDIT, lambda s: edits.remove_neuron(s, key[0] - 1, key[1]), self
            )
        elif isinstance(key, int):
            set_weights(self.studio, {key: 0.0}, self)

    def _ask_bias(self, neuron: Neuron) -> None:
        setup, (column, j) = self.studio.project.learning, neuron
        sizes = setup.sizes
        if 0 < column < len(sizes) and j < sizes[column] and setup.design.bias_mode != "off":
            index = weight_index(sizes, column - 1, j, sizes[column - 1])
            bias, centre = present_weights(self.studio)[index], self.graph.centre_of(neuron)
            ask_number(
                self.graph, centre, bias, lambda b: set_weights(self.studio, {index: b}, self)
            )

    def _show_menu(self, key: Any, point: QPoint) -> None:
        menu = pop_up_menu(self)
        if isinstance(key, int):
            menu.addAction(tr("Set this weight to zero"), lambda: self._delete(key))
        elif self._is_hidden(key):
            menu.addAction(tr("Delete this neuron"), lambda: self._delete(key))
        if self.studio.project.learning.trainer.backpropagates:
            position = self.graph.position_at(self.graph.mapFromGlobal(point).toPointF())
            menu.addAction(tr("Add a neuron"), lambda: self._add_near(*position))
            menu.addAction(tr("Add a layer"), self._add_layer)
        menu.popup(point) if menu.actions() else menu.close()
