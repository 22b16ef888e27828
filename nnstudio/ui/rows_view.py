"""What the workspaces' tables of data share."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message, tr
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import button, column, described, note
from nnstudio.ui.widgets.number_table import NumberTable

EDIT = Message("Edit the data")


class RowsView(View):
    """Rows to type into, add and delete, above the credit for their source."""

    place = Place.EDITOR

    def build_around(self, cells: NumberTable, tip: str) -> QWidget:
        self.cells = described(cells, tr("Data"), tip)
        self.cells.filled.connect(self.fill)
        self.add = button(tr("Add a row"), tr("Add a row."), self.add_row, "table-row-plus-after")
        self.remove = button(
            tr("Delete rows"), tr("Delete the selected rows."), self._remove, "table-row-remove"
        )
        self.bar.add(self.add, self.remove)
        self.credit = note(muted=True)
        return column(self.cells, self.credit, spacing=0)

    def show_credit(self, credit: Message | None) -> None:
        self.credit.setVisible(bool(credit))
        self.credit.setText(credit.translated() if credit else "")

    def edit(self, change: Callable[[Any], Any]) -> None:
        self.studio.edit_setup(EDIT, change, self.cells)

    def fill(self, top: int, left: int, block: Floats) -> None:
        raise NotImplementedError

    def add_row(self) -> None:
        raise NotImplementedError

    def remove_rows(self, rows: Sequence[int]) -> None:
        raise NotImplementedError

    def _remove(self) -> None:
        self.remove_rows((self.cells.selected() or [[self.cells.cells.rows - 1]])[0])
