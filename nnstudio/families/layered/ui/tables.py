"""The weights and the data as tables, to type or paste into."""

from collections.abc import Hashable, Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLabel, QScrollArea, QVBoxLayout, QWidget

from nnstudio.content.datasets import BUILT_IN
from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.parameters import Number
from nnstudio.core.table import Table, check_fit
from nnstudio.families.layered import edits
from nnstudio.families.layered.first_network import first_network
from nnstudio.families.layered.names import column_names, is_width, layer_names
from nnstudio.families.layered.network import layer_tables, weight_count, weight_index
from nnstudio.families.layered.problems import problem_of
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.ui.parts import present_weights, set_weights
from nnstudio.files.datasets import exported_headers
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.rows_view import RowsView
from nnstudio.ui.studio import Studio
from nnstudio.ui.weights_view import WeightsView
from nnstudio.ui.widgets.controls import described, label
from nnstudio.ui.widgets.form import Form
from nnstudio.ui.widgets.number_table import Cells, NumberTable

_COLUMNS = {
    name: Number(title, tip, low=1, high=MAX_NEURONS, whole=True)
    for name, title, tip in [
        ("inputs", Message("Inputs"), Message("How many inputs each pattern has.")),
        ("outputs", Message("Targets"), Message("How many targets each pattern has.")),
    ]
}


def weights_table(studio: Studio) -> Table:
    """A row for each neuron: its bias, then its weights. Any scaling goes before and after."""
    setup, seed, weights = studio.project.learning, studio.project.seed, present_weights(studio)
    scaling = problem_of(setup, seed).scaling(first_network(setup, seed))
    rows: list[list[float | str | None]] = [
        [layer + 1, j + 1, row[-1], *row[:-1]]
        for layer, table in enumerate(layer_tables(weights, setup.sizes))
        for j, row in enumerate(table.tolist())
    ]
    if scaling.inputs.changes_values:
        centre, unit = scaling.input_columns.tolist()
        rows.insert(0, [tr("Subtract from the inputs"), None, None, *centre])
        rows.insert(1, [tr("Then divide by"), None, None, *unit])
    if scaling.outputs.changes_values and not setup.recodes_classes:
        centre, unit = scaling.output_columns.tolist()
        rows.append([tr("Multiply the outputs by"), None, None, *unit])
        rows.append([tr("Then add"), None, None, *centre])
    widest = max(map(len, rows)) - 3
    rows = [row + [None] * (3 + widest - len(row)) for row in rows]
    sources = [tr("From {number}", number=i + 1) for i in range(widest)]
    bias = tr("Width or bias") if is_width(setup, 0) else tr("Bias")
    return Table([tr("Layer"), tr("Neuron"), bias, *sources], rows)


class LayerWeightsView(WeightsView):
    key = "weights"
    help = Message("Each layer's weights and biases, to type or paste into.")

    def build(self) -> QWidget:
        self.layers: list[tuple[QLabel, NumberTable]] = []
        self._column = QVBoxLayout(content := QWidget())
        self._column.setContentsMargins(6, 0, 6, 4)
        self._column.setSpacing(2)
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QScrollArea.Shape.NoFrame)
        area.setWidget(content)
        area.viewport().setAutoFillBackground(False)
        content.setAutoFillBackground(False)
        return area

    def untyped_origin(self, project: Project) -> str:
        if project.learning.design.spread == 0:
            return tr("Training starts from zero weights")
        return super().untyped_origin(project)

    def draw(self, snapshot: Snapshot) -> None:
        setup, weights = snapshot.frame.setup, snapshot.frame.weights
        tables, limit = layer_tables(weights, setup.sizes), float(np.abs(weights).max()) or 1.0
        while len(self.layers) < len(tables):
            self._add_layer()
        for layer, (title, cells) in enumerate(self.layers):
            title.setVisible(layer < len(tables))
            cells.setVisible(layer < len(tables))
            if layer < len(tables):
                title.setText(layer_names(setup)[layer])
                cells.show_cells(_layer_cells(setup, layer, tables[layer], limit))
                lines = min(len(tables[layer]), 6) + 1
                cells.setMinimumHeight(lines * (self.fontMetrics().height() + 9) + 14)
                self._column.setStretchFactor(cells, lines)

    def _add_layer(self) -> None:
        tip = tr("Row j holds the weights into neuron j. Training restarts from what you type.")
        title, cells = label(bold=True), described(NumberTable(), tr("Weights"), tip)
        cells.filled.connect(partial(self._fill, len(self.layers)))
        cells.hovered.connect(partial(self._hover, len(self.layers)))
        self._column.addWidget(title)
        self._column.addWidget(cells)
        self.layers.append((title, cells))

    def point(self, target: Hashable) -> None:
        sizes = self.studio.project.learning.sizes

        def pointed(layer: int, j: int, i: int) -> bool:
            return target in ((layer + 1, j), weight_index(sizes, layer, j, i))

        for layer, (_, cells) in enumerate(self.layers[: len(sizes) - 1]):
            cells.point(partial(pointed, layer))

    def report_caption(self) -> str:
        return tr("The weights and biases, with a row for each neuron")

    def table(self) -> Table:
        return weights_table(self.studio)

    def _hover(self, layer: int, cell: tuple[int, int] | None) -> None:
        sizes = self.studio.project.learning.sizes
        if cell and layer < len(sizes) - 1:
            bias = cell[1] == sizes[layer]
            self.studio.point((layer + 1, cell[0]) if bias else weight_index(sizes, layer, *cell))
        else:
            self.studio.point(None)

    def _fill(self, layer: int, top: int, left: int, block: Floats) -> None:
        sizes = self.studio.project.learning.sizes
        for indices in layer_tables(np.arange(weight_count(sizes)), sizes)[layer : layer + 1]:
            try:
                check_fit(indices.shape, top, left, block)
            except InputError as error:
                self.studio.complain(error.message, self.layers[layer][1])
                return
            places = indices[top:, left:][: len(block), : block.shape[1]].ravel().tolist()
            set_weights(self.studio, dict(zip(places, block.ravel(), strict=True)), self)


def _layer_cells(setup: LearningSetup, layer: int, table: Floats, limit: float) -> Cells:
    last = "σ" if is_width(setup, layer) else tr("bias")
    sources, neurons = [*column_names(setup, layer), last], column_names(setup, layer + 1)
    return Cells(
        len(neurons),
        len(sources),
        value=lambda j, i: table[j, i],
        limit=lambda j, i: limit,
        row_name=neurons.__getitem__,
        column_name=sources.__getitem__,
        locked=lambda j, i: i == len(sources) - 1 and setup.design.bias_mode == "off",
        digits=4,
    )


class DataView(RowsView):
    key = "data"
    title = Message("Data")
    help = Message("The patterns or the series, to type or paste into.")

    def build(self) -> QWidget:
        tip = tr("Type a number, or paste rows from a spreadsheet. File > Import opens a file.")
        canvas = self.build_around(NumberTable(), tip)
        self.shape = Form(_COLUMNS, bar=self.bar)
        self.shape.edited.connect(self._set_columns)
        self._data: Dataset | Series | None = None
        self._parts: tuple[object, set[int], set[int]] = None, set(), set()  # test, validation
        return canvas

    def refresh(self, project: Project) -> None:
        setup = project.learning
        data, entry = setup.data, BUILT_IN.get(setup.source.key if setup.source else "")
        for name, count in zip(_COLUMNS, (setup.sizes[0], data.targets.shape[1]), strict=True):
            self.shape.set_shown(name, isinstance(data, Dataset) and count > 0)
            self.shape.set_value(name, count)
        self.show_credit(entry.credit if entry else None)
        if data is not self._data:
            self._data = data
            self.cells.show_cells(self._cells(data))

    def draw(self, snapshot: Snapshot) -> None:
        problem = snapshot.frame.problem
        if problem is not self._parts[0]:
            rows = problem.test_rows, problem.validation_rows
            self._parts = problem, set(rows[0].tolist()), set(rows[1].tolist())
            self.cells.rename_rows()

    def _cells(self, data: Dataset | Series) -> Cells:
        rows, names = data.rows(), data.headers
        first_target = len(names) - data.targets.shape[1]
        limit = 1.6 * float(np.abs(rows[:, first_target:]).max(initial=0)) or 1.0

        def row_name(row: int) -> str:
            if row in self._parts[1]:
                return tr("{row} test", row=row + 1)
            return tr("{row} validation", row=row + 1) if row in self._parts[2] else str(row + 1)

        return Cells(
            len(rows),
            len(names),
            value=lambda i, j: rows[i, j],
            limit=lambda i, j: limit if j >= first_target else None,
            row_name=row_name,
            column_name=names.__getitem__,
            digits=5,
        )

    def report_caption(self) -> str:
        return tr("The data")

    def table(self) -> Table:
        data = self.studio.project.learning.data
        headers = exported_headers(data) if isinstance(data, Dataset) else data.headers
        return Table(headers, data.rows())

    def fill(self, top: int, left: int, block: Floats) -> None:
        self.edit(lambda setup: edits.with_cells(setup, top, left, block))

    def add_row(self) -> None:
        self.edit(edits.add_row)
        self.cells.scrollTo(self.cells.model().index(self.studio.project.learning.own_count - 1, 0))

    def remove_rows(self, rows: Sequence[int]) -> None:
        self.edit(lambda setup: edits.remove_patterns(setup, rows))

    def _set_columns(self, name: str, count: int, _control: QWidget, _gesture: Hashable) -> None:
        def change(setup: LearningSetup) -> LearningSetup:
            counts = {"inputs": setup.sizes[0], "outputs": setup.data.targets.shape[1]}
            return edits.with_columns(setup, **{**counts, name: _COLUMNS[name].checked(count)})

        self.edit(change)
        self.refresh(self.studio.project)
