"""The weights as a table, with each neuron's bias, inertia and start."""

from collections.abc import Hashable
from functools import partial

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QHBoxLayout, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.blocks import Content
from nnstudio.core.matrix import Matrix
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.table import Table
from nnstudio.families.recurrent import edits
from nnstudio.families.recurrent.ui.fill_dialog import FillDialog
from nnstudio.families.recurrent.ui.inputs import take_matrix
from nnstudio.families.recurrent.words import weight_grid
from nnstudio.files.matrices import matrix_text
from nnstudio.files.pasting import parse_pasted
from nnstudio.project.project import Project
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import button, described, label
from nnstudio.ui.widgets.number_table import Cells, NumberTable
from nnstudio.ui.widgets.pixel_grid import PixelGrid

_OVERVIEW_FROM = 13  # neurons
_OVERVIEW_SIDE = 200
_COPIED_UP_TO = 1024
_PRINTED_UP_TO = 100


class MatrixView(View):
    key = "matrix"
    title = Message("Matrix")
    help = Message("The weights and biases as a table, to type or paste into.")
    place = Place.EDITOR

    def build(self) -> QWidget:
        tip = tr("Row i holds the weights into neuron i. Type a number, or paste a block.")
        self.cells = described(NumberTable(), tr("Weights"), tip)
        self.cells.filled.connect(self._fill)
        self.cells.take_whole = self._take_whole
        self.cells.hovered.connect(self._hover)
        tip = tr("The whole matrix. Click to go to that part of the table.")
        self.overview = described(PixelGrid(legend=True), tr("Heat map"), tip)
        self.overview.pressed.connect(self._jump)
        self.overview.dragged.connect(self._jump)
        self.fill_button = button(
            tr("Fill…"),
            tr("Make a random, ring or lattice network of any size."),
            lambda: FillDialog(self.studio, self).open(),
        )
        self.copy_button = button(tr("Copy"), tr("Copy all the weights."), self.copy)
        tip = tr("Replace all the weights, from a spreadsheet or from text like [0 1; 1 0].")
        self.paste_button = button(tr("Paste"), tip, self._paste)
        self._hint = label(tr("Row i: the weights into neuron i"), muted=True)
        self.bar.add(self.fill_button, self.copy_button, self.paste_button, self._hint)
        self._sampled: Matrix | None = None
        self._stride, self._limit, self._single_digits = 1, 1.0, False
        self._pooling = BackgroundTask(self)
        self._pooling.finished.connect(self._show_overview)
        canvas = QWidget()
        self._sides = layout = QHBoxLayout(canvas)
        layout.setContentsMargins(4, 2, 4, 2)
        layout.addWidget(self.overview, 1)
        layout.addWidget(self.cells, 1)
        self.overview.setMinimumWidth(7 * self.fontMetrics().height())  # for its legend
        return canvas

    def refresh(self, project: Project) -> None:
        setup = project.recurrent
        matrix, size = setup.network.matrix, setup.network.size
        if matrix is not self._sampled:
            self._sample(matrix)
        vectors = edits.neuron_columns(setup)
        names = [{"bias": "b", "tau": "τ", "start": tr("start")}[name] for name in vectors]
        columns, limits = list(vectors.values()), {"bias": self._limit, "start": 1.0}
        limit_of = [limits.get(name) for name in vectors]
        self.cells.show_cells(
            Cells(
                size,
                size + len(vectors),
                lambda i, j: matrix[i, j] if j < size else columns[j - size][i],
                lambda i, j: self._limit if j < size else limit_of[j - size],
                column_name=lambda j: str(j + 1) if j < size else names[j - size],
                locked=lambda i, j: i == j and setup.no_self_links,
                narrow=size if self._single_digits else 0,
            )
        )

    def point(self, target: Hashable) -> None:
        mirrored = self.studio.project.recurrent.symmetric
        self.cells.point(lambda i, j: target in (i, (i, j), (j, i) if mirrored else (i, j)))

    def report_caption(self) -> str:
        return tr("The weight matrix, where row i holds the weights into neuron i")

    def report_content(self, size: QSize) -> list[Content]:
        """Whole if a few pages hold it, and otherwise as a heat map."""
        network = self.studio.project.recurrent.network
        if network.size <= _PRINTED_UP_TO:
            return [weight_grid(network).replace(caption="")]
        return super().report_content(size)[:1]

    def table(self) -> Table:
        return Table([], self.studio.project.recurrent.network.weights)

    def copy(self) -> None:
        network = self.studio.project.recurrent.network
        if network.size > _COPIED_UP_TO:
            too_much = Message("That is too much for the clipboard. Export it to a file instead.")
            self.studio.complain(too_much, self.copy_button)
        else:
            text = matrix_text(network.weights, self.locale().decimalPoint())
            QApplication.clipboard().setText(text)

    def _paste(self) -> None:
        try:
            weights = parse_pasted(QApplication.clipboard().text(), self.locale().decimalPoint())
        except InputError as error:
            self.studio.complain(error.message, self.paste_button)
        else:
            self._take(weights, self.paste_button)

    def _take(self, block: Floats, source: QWidget) -> None:
        """One column more than a square is [W | b]."""
        if block.shape[1] == len(block) + 1:
            take_matrix(self.studio, block[:, :-1], source, bias=block[:, -1])
        else:
            take_matrix(self.studio, block, source)

    def _take_whole(self, block: Floats) -> bool:
        rows, columns = block.shape
        size = self.studio.project.recurrent.network.size
        whole = rows == columns or (columns == rows + 1 and rows >= size)
        if whole:
            self._take(block, self)
        return whole

    def _sample(self, matrix: Matrix) -> None:
        self._sampled, self._stride = matrix, -(-len(matrix) // _OVERVIEW_SIDE)
        self.overview.setVisible(len(matrix) >= _OVERVIEW_FROM)
        narrowed = _OVERVIEW_FROM <= len(matrix) < 100  # longer names would not fit
        self._single_digits = narrowed and bool(np.isin(matrix.dense(), range(-9, 10)).all())
        self._sides.setStretch(1, 7 if self._single_digits else 1)
        if self._stride > 1:
            self._pooling.call(partial(matrix.pooled, self._stride))
        else:
            self._pooling.cancel()
            self._show_overview(matrix.dense())

    def _show_overview(self, tiles: Floats) -> None:
        self._limit = float(np.abs(tiles).max() or 1)
        self.overview.show_values(tiles.ravel(), len(tiles), (-self._limit, self._limit))
        self.cells.viewport().update()

    def _jump(self, cell: int) -> None:
        i, j = divmod(cell, self.overview.columns)
        index = self.cells.model().index(i * self._stride, j * self._stride)
        self.cells.setCurrentIndex(index)
        self.cells.scrollTo(index, NumberTable.ScrollHint.PositionAtCenter)

    def _hover(self, cell: tuple[int, int] | None) -> None:
        size = self.studio.project.recurrent.network.size
        self.studio.point(cell if cell is None or cell[1] < size else cell[0])

    def _fill(self, top: int, left: int, block: Floats) -> None:
        size = self.studio.project.recurrent.network.size
        rows, columns = block.shape
        if rows == 1 and left >= size and columns == size > 2:  # a vector typed as a row
            block = block.T
        what = Message("Set a weight") if left < size else Message("Edit the table")
        self.studio.edit_setup(what, lambda setup: edits.set_cells(setup, top, left, block), self)
