"""The network as a graph that the mouse edits."""

from collections.abc import Callable, Hashable

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QStackedWidget, QWidget

from nnstudio.core.matrix import Matrix
from nnstudio.core.messages import Message, tr
from nnstudio.core.symbols import indexed
from nnstudio.core.table import Table
from nnstudio.families.recurrent import edits
from nnstudio.families.recurrent.frame import RecurrentFrame
from nnstudio.families.recurrent.graph_layout import arranged, positions_of
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.ui.inputs import edit_network
from nnstudio.families.recurrent.ui.states import SET_START, StateGrid, set_neuron_start
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import button, described, label
from nnstudio.ui.widgets.dialog import pop_up_menu
from nnstudio.ui.widgets.graph_editor import GraphEditor, ask_number
from nnstudio.ui.widgets.graph_scene import Edge, GraphNode, GraphScene
from nnstudio.ui.widgets.painting import active_pen, cycling_pen

GRAPH_UP_TO = 36  # neurons; more are a pixel grid


class GraphView(View):
    key = "graph"
    title = Message("Graph")
    small_figure = True
    help = Message("The neurons and their links, to edit with the mouse.")
    place = Place.EDITOR
    interval = 0.03

    def build(self) -> QWidget:
        tip = tr(
            "Click a neuron to set its start, and drag it to move it.\nDrag from its edge to "
            "another neuron to link them.\nDrag a weight up or down, or click it to type.\n"
            "Double-click to add a neuron; right-click to delete. The wheel zooms."
        )
        self.graph = graph = described(GraphEditor(), tr("Graph"), tip)
        graph.hovered.connect(self.studio.point)
        graph.node_clicked.connect(self._set_start)
        graph.node_moved.connect(self._move)
        graph.nodes_joined.connect(self._link)
        graph.space_double_clicked.connect(lambda x, y: self._add((x, y)))
        graph.weight_set.connect(self._set_weight)
        graph.deleted.connect(self._delete)
        graph.menu_wanted.connect(self._show_menu)
        self.grid = StateGrid(self.studio)
        self.add_button = button(tr("Add neuron"), tr("Add a neuron with no links."), self._add)
        self.arrange_button = button(
            tr("Arrange"), tr("Lay the graph out and fit it."), self._arrange
        )
        self._hint = label(muted=True)
        self.bar.add(self.add_button, self.arrange_button, self._hint)
        self._drawn: tuple[Matrix, bool] | None = None
        self._edges: list[Edge] = []
        self._stack = QStackedWidget()
        self._stack.addWidget(graph)
        self._stack.addWidget(self.grid)
        return self._stack

    def refresh(self, project: Project) -> None:
        setup = project.recurrent
        small = setup.network.size <= GRAPH_UP_TO
        self._stack.setCurrentWidget(self.graph if small else self.grid)
        self.arrange_button.setVisible(small)
        self._hint.setText(
            tr("Drag from a neuron's edge to link it")
            if small
            else tr("Too many links to draw: see Matrix")
        )
        if not small:
            return
        matrix = setup.network.matrix
        if not self._drawn or self._drawn[0] is not matrix or self._drawn[1] != setup.symmetric:
            self._drawn, self._edges = (matrix, setup.symmetric), _edges(matrix, setup.symmetric)
        snapshot = self.studio.snapshot
        self._show(setup, snapshot.frame if snapshot else None)

    def draw(self, snapshot: Snapshot) -> None:
        if self._stack.currentWidget() is self.grid:
            self.grid.show_frame(snapshot.frame)
        else:
            self._show(self.studio.project.recurrent, snapshot.frame)

    def point(self, target: Hashable) -> None:
        mirrored = isinstance(target, tuple) and self.studio.project.recurrent.symmetric
        self.graph.point(tuple(sorted(target)) if mirrored else target)  # type: ignore[call-overload]
        self.grid.point(target if isinstance(target, int) else None)

    def report_caption(self) -> str:
        return tr("The neurons and their weights")

    def table(self) -> Table:
        return Table([], self.studio.project.recurrent.network.weights)

    def _show(self, setup: RecurrentSetup, frame: RecurrentFrame | None) -> None:
        size = setup.network.size
        if frame and len(frame.outputs) != size:
            frame = None
        outputs = frame.outputs if frame else setup.start
        marks = [(tr("just updated"), active_pen(), frame.active if frame else ())]
        marks.append((tr("cycling"), cycling_pen(), frame.cycling if frame else ()))
        letter = "y" if setup.continuous else "x"
        nodes = [
            GraphNode(
                i,
                x,
                y,
                indexed(letter, i),
                float(outputs[i]),
                [p for _, p, among in marks if i in among],
            )
            for i, (x, y) in enumerate(positions_of(setup).tolist())
        ]
        legend = [(name, pen) for name, pen, among in marks if len(among)]
        self.graph.show_scene(GraphScene(nodes, self._edges, (setup.network.kind.low, 1), legend))

    def _set_start(self, i: int) -> None:
        studio, setup = self.studio, self.studio.project.recurrent
        if setup.network.kind.discrete:
            studio.edit_setup(SET_START, lambda setup: edits.next_start(setup, i))
        else:
            centre = self.graph.centre_of(i)
            ask_number(self.graph, centre, setup.start[i], lambda x: set_neuron_start(studio, i, x))

    def _move(self, i: int, x: float, y: float, gesture: Hashable) -> None:
        if i < self.studio.project.recurrent.network.size:
            self.studio.edit_setup(
                Message("Move a neuron"), lambda s: edits.move_neuron(s, i, (x, y)), gesture=gesture
            )

    def _link(self, source: int, target: int) -> None:
        if not self.studio.project.recurrent.network.matrix[target, source]:
            self._set_weight((target, source), 1.0)

    def _set_weight(self, entry: tuple[int, int], weight: float, gesture: Hashable = None) -> None:
        if max(entry) < self.studio.project.recurrent.network.size:
            self.studio.edit_setup(
                Message("Set a weight"),
                lambda s: edits.set_weights(s, {entry: weight}),
                self,
                gesture,
            )

    def _add(self, position: tuple[float, float] | None = None) -> None:
        self._resize(Message("Add a neuron"), lambda setup: edits.add_neuron(setup, position))

    def _delete(self, key: int | tuple[int, int]) -> None:
        self.studio.point(None)
        if isinstance(key, tuple):
            self._set_weight(key, 0.0)
        elif key < self.studio.project.recurrent.network.size:
            self._resize(Message("Delete a neuron"), lambda setup: edits.remove_neuron(setup, key))

    def _resize(self, what: Message, change: Callable[[RecurrentSetup], RecurrentSetup]) -> None:
        edit_network(self.studio, what, change, self, self.studio.project.recurrent.network.size)

    def _arrange(self) -> None:
        self.studio.edit_setup(
            Message("Arrange"), lambda s: s.replace(positions=arranged(s.network.weights))
        )
        self.graph.fit()

    def _show_menu(self, key: int | tuple[int, int] | None, point: QPoint) -> None:
        menu = pop_up_menu(self)
        if key is None:
            position = self.graph.position_at(self.graph.mapFromGlobal(point).toPointF())
            menu.addAction(tr("Add neuron"), lambda: self._add(position))
        elif isinstance(key, tuple):
            menu.addAction(tr("Delete this link"), lambda: self._delete(key))
        else:
            if not self.studio.project.recurrent.no_self_links:
                menu.addAction(tr("Link it to itself"), lambda: self._link(key, key))
            menu.addAction(tr("Delete this neuron"), lambda: self._delete(key))
        menu.popup(point)


def _edges(matrix: Matrix, locked: bool) -> list[Edge]:
    """One line for each pair while symmetry is locked, and otherwise an arrow each way."""
    weights = matrix.dense()
    edges = []
    for i, j in np.argwhere(np.triu(weights) if locked else weights).tolist():
        bend = 0.0 if locked or not weights[j, i] else 0.13
        crossing = locked and 1 < abs(i - j) < len(weights) - 1  # chords meet near their middles
        edges.append(Edge((i, j), j, i, weights[i, j], not locked, bend, 0.3 if crossing else 0.5))
    return edges
