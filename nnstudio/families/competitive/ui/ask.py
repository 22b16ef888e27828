"""The winners of rows that the user types, pastes or opens."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import columns_of
from nnstudio.core.messages import InputError, Joined, Message, tr
from nnstudio.core.table import Table, pasted
from nnstudio.core.work import Work
from nnstudio.families.competitive.answers import answering
from nnstudio.families.competitive.frame import CompetitiveFrame
from nnstudio.families.competitive.ui.tables import TextPastingTable, TextView
from nnstudio.files.columns import read_rows
from nnstudio.files.sheet import Reading
from nnstudio.files.source import open_source, text_source
from nnstudio.project.project import Project
from nnstudio.ui.files.asking import choose_files
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.widgets.controls import button, column, described
from nnstudio.ui.widgets.number_table import Cells

_HEADERS = {
    "class": Message("Class"),
    "winner": Message("Winner"),
    "row": Message("Row"),
    "column": Message("Column"),
    "distance": Message("Distance"),
}


class AskWinnersView(TextView):
    """The rows are no part of the project, so asking neither edits it nor disturbs its run."""

    key = "ask-winners"
    title = Message("Ask")
    help = Message("The winner of any pattern that you give.")

    def build(self) -> QWidget:
        cells = TextPastingTable(self._take_text)
        self.cells = described(cells, tr("Rows to ask about"), tr("Type or paste inputs."))
        self.cells.filled.connect(self._fill)
        self.bar.add(
            button(tr("Add a row"), tr("Add a row."), self._add, "table-row-plus-after"),
            button(tr("Open rows…"), tr("Ask about every row of a file."), self._choose),
        )
        self._reading = BackgroundTask(self)
        self._reading.finished.connect(self._take)
        self._reading.refused.connect(self._refuse)
        self._asked: Floats = np.empty((0, 0))
        self._names: tuple[str, ...] = ()
        return column(self.cells, super().build(), spacing=0)

    def refresh(self, project: Project) -> None:
        data = project.competitive.data
        if data.input_labels != self._names:
            self._names = data.input_labels
            self._reading.cancel()
            self._take(data.inputs[:1])

    def computing_options(self) -> Floats:
        return self._asked

    @staticmethod
    def compute(frame: CompetitiveFrame, rows: Any) -> Work[tuple[Table, Message]]:
        if rows.shape[1] != frame.weights.shape[1]:  # the run is still behind an edit
            return Table([], []), Joined()
        columns = yield from answering(frame, rows)
        words: Message = Joined()
        if not frame.position:
            words = Message("Training has not begun, so this comes from the first weights.")
        headers = ["", *(_HEADERS[name].translated() for name in columns)]
        return Table(
            headers, list(zip(range(1, len(rows) + 1), *columns.values(), strict=True))
        ), words

    def report_caption(self) -> str:
        return tr("The winner of each pattern that was asked about.")

    def _take(self, rows: Floats) -> None:
        self._asked = rows
        names = self._names.__getitem__
        self.cells.show_cells(
            Cells(len(rows), rows.shape[1], lambda i, j: rows[i, j], column_name=names, digits=5)
        )
        if snapshot := self.studio.snapshot:
            self.draw(snapshot)

    def _refuse(self, message: Message) -> None:
        self.studio.complain(message, self.cells)

    def _fill(self, top: int, left: int, block: Floats) -> None:
        rows = np.pad(
            self._asked, ((0, max(0, top + len(block) - len(self._asked))), (0, 0)), "edge"
        )
        try:
            self._take(columns_of(pasted(rows, top, left, block), Message("Inputs")))
        except InputError as error:
            self._refuse(error.message)

    def _take_text(self, text: str) -> bool:
        """Rows with headers or words are read as a file would be."""
        if not any(letter.isalpha() for letter in text.lower().replace("e", "")):  # as in 1e-3
            return False
        data = self.studio.project.competitive.data
        self._reading.call(lambda: read_rows(data, text_source(text), Reading()))
        return True

    def _add(self) -> None:
        self._fill(len(self._asked), 0, self._asked[-1:])

    def _choose(self) -> None:
        choose_files(self.window(), tr("Open rows…"), [f"{tr('All files')} (*)"], self._open)

    def _open(self, paths: Sequence[Path]) -> None:
        data = self.studio.project.competitive.data
        self._reading.call(lambda: read_rows(data, open_source(paths[0]), Reading()))
