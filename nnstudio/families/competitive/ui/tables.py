"""The weights, the data, the tour and the classes as tables."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from PySide6.QtWidgets import QApplication, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.core.work import Work
from nnstudio.families.competitive import edits
from nnstudio.families.competitive.data import BUILT_IN
from nnstudio.families.competitive.frame import CompetitiveFrame
from nnstudio.families.competitive.imports import named_rows
from nnstudio.families.competitive.ui.parts import present_weights, set_weights
from nnstudio.files.datasets import exported_headers
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.confusion import TEST, ConfusionView, Counted, counted_part
from nnstudio.ui.live_view import LiveView
from nnstudio.ui.rows_view import EDIT, RowsView
from nnstudio.ui.studio import Studio
from nnstudio.ui.view import Place
from nnstudio.ui.weights_view import WeightsView
from nnstudio.ui.widgets.controls import column, note
from nnstudio.ui.widgets.number_table import Cells, NumberTable
from nnstudio.ui.widgets.text_table import Lazy, TextTable


def weights_table(studio: Studio) -> Table:
    setup, weights = studio.project.competitive, present_weights(studio)
    rows = np.column_stack([np.arange(1, len(weights) + 1), weights])
    return Table([tr("Neuron"), *setup.data.input_labels], rows)


class PrototypesView(WeightsView):
    key = "prototypes"
    help = Message("Each neuron's weights, to type or paste into. Training restarts from them.")

    def build(self) -> QWidget:
        self.cells = self.titled(NumberTable())
        self.cells.filled.connect(self._fill)
        self.cells.hovered.connect(lambda cell: self.studio.point(cell and cell[0]))
        return self.cells

    def draw(self, snapshot: Snapshot) -> None:
        setup, weights = snapshot.frame.setup, snapshot.frame.own_weights
        labels, names, limit = setup.neuron_labels, setup.data.class_labels, np.abs(weights).max()
        self.cells.show_cells(
            Cells(
                len(weights),
                weights.shape[1],
                value=lambda i, j: weights[i, j],
                limit=lambda i, j: 1.6 * limit,
                row_name=lambda i: (
                    str(i + 1) if labels is None else f"{i + 1} {names[labels[i]]:.16}"
                ),
                column_name=setup.data.input_labels.__getitem__,
                digits=5,
            )
        )
        self.cells.rename_rows()

    def point(self, target: Hashable) -> None:
        self.cells.point(lambda row, _: row == target)

    def table(self) -> Table:
        return weights_table(self.studio)

    def report_caption(self) -> str:
        return tr("Each neuron's weights, in the units of the data.")

    def _fill(self, top: int, left: int, block: Floats) -> None:
        set_weights(self.studio, top, left, block, self.cells)


class _TextPastingTable(NumberTable):
    """Rows that are pasted at the top left may hold names and words. `take_text` says whether it
    has taken them."""

    def __init__(self, take_text: Callable[[str], bool]) -> None:
        super().__init__()
        self.take_text = take_text

    def paste(self) -> None:
        rows, columns = self.selected() or (range(1), range(1))
        if rows.start or columns.start or not self.take_text(QApplication.clipboard().text()):
            super().paste()


class RowsToOrganiseView(RowsView):
    key = "competitive-data"
    title = Message("Data")
    help = Message("The patterns, to type or paste into.")

    def build(self) -> QWidget:
        tip = tr("Type a number, or paste rows. A table pasted at the top left replaces the data.")
        self._shown: tuple[Any, ...] = (None, None)
        return self.build_around(_TextPastingTable(self._take_text), tip)

    def refresh(self, project: Project) -> None:
        setup = project.competitive
        self.show_credit(BUILT_IN[setup.source.key].credit if setup.source else None)
        if self._shown[0] is not setup.data or self._shown[1] != setup.row_names:
            self._shown, rows, names = (
                (setup.data, setup.row_names),
                setup.data.rows(),
                setup.data.headers,
            )
            self.cells.show_cells(
                Cells(
                    len(rows),
                    len(names),
                    value=lambda i, j: rows[i, j],
                    row_name=lambda row: setup.row_name(row)[:20],
                    column_name=names.__getitem__,
                    digits=5,
                )
            )
            self.cells.rename_rows()

    def table(self) -> Table:
        setup = self.studio.project.competitive
        headers, rows = exported_headers(setup.data), setup.data.rows()
        if not setup.row_names:
            return Table(headers, rows)
        named = [[setup.row_name(k), *row] for k, row in enumerate(rows.tolist())]
        return Table([tr("Name"), *headers], named)

    def report_caption(self) -> str:
        return tr("The patterns.")

    def fill(self, top: int, left: int, block: Floats) -> None:
        self.edit(lambda setup: edits.with_cells(setup, top, left, block))

    def _take_text(self, text: str) -> bool:
        """One row or one column is a change of cells."""
        try:
            found = named_rows(text, self.cells.locale().decimalPoint())
        except InputError:
            return False
        data: Dataset = found.data
        if min(data.inputs.shape) < 2:
            return False
        self.studio.edit_afresh(EDIT, lambda s: edits.with_data(s, data, found.names), self.cells)
        return True

    def add_row(self) -> None:
        data = self.studio.project.competitive.data
        self.fill(len(data), 0, data.rows()[-1:])
        self.cells.scrollToBottom()

    def remove_rows(self, rows: Sequence[int]) -> None:
        self.edit(lambda setup: edits.without_rows(setup, rows))


class TourView(LiveView):
    key = "tour"
    title = Message("Tour")
    help = Message("The patterns in the order of their winners on the ring.")
    place = Place.EDITOR
    interval = 0.2

    def build(self) -> QWidget:
        self.rows, self.words = self.titled(TextTable()), note()
        return column(self.rows, self.words, spacing=0)

    def obstacle(self, project: Project) -> Message | None:
        if project.competitive.is_ring:
            return None
        return Message("A tour needs a Kohonen map whose grid is a ring.")

    @staticmethod
    def compute(frame: CompetitiveFrame, options: Any) -> Work[list[tuple[str, str, float, float]]]:
        measures = yield from frame.measuring()
        names = list(map(frame.setup.row_name, measures.tour.tolist()))
        legs, totals = measures.legs.tolist(), measures.legs.cumsum().tolist()
        return list(zip(names, names[1:] + names[:1], legs, totals, strict=True))

    def show_result(self, frame: CompetitiveFrame, legs: Any) -> None:
        texts = Lazy(len(legs), lambda k: [*legs[k][:2], *(short(x, 5) for x in legs[k][2:])])
        self.rows.show_rows(self._headers(), texts)
        self.words.setText(tr("The tour's length is {length:.5g}.", length=legs[-1][-1]))

    def _headers(self) -> list[str]:
        return [tr("From point"), tr("To point"), tr("Distance"), tr("Total so far")]

    def table(self) -> Table | None:
        return Table(self._headers(), self.shown[1]) if self.shown else None

    def report_caption(self) -> str:
        return self.words.text()


class ClassesView(ConfusionView):
    key = "lvq-classes"
    place = Place.EDITOR

    def obstacle(self, project: Project) -> Message | None:
        if project.competitive.classifies:
            return None
        return Message("Only LVQ learns classes. Choose it as the method.")

    def part_sizes(self, project: Project) -> tuple[int, ...]:
        return sum(project.competitive.test_counts), project.competitive.training_count

    @staticmethod
    def compute(frame: CompetitiveFrame, options: Any) -> Work[Counted]:
        problem, measures = frame.problem, (yield from frame.measuring())
        part = counted_part(options, (len(problem.test_rows), len(problem.rows)))
        return Counted(part, measures.confusion(part == TEST), problem.data.class_labels)
