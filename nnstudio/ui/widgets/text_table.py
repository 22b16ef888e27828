"""A read-only table of text, whose rows can be chosen."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from nnstudio.ui.theme import font, theme
from nnstudio.ui.widgets.chart import mixed
from nnstudio.ui.widgets.number_table import Index

Role = Qt.ItemDataRole
_MEASURED_ROWS = 64
_MEASURED_CELLS = 1000


class Lazy(Sequence[Any]):
    """A table asks only for the rows in sight, of perhaps a million."""

    def __init__(self, count: int, item: Callable[[int], Any]) -> None:
        self._places, self._item = range(count), item

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, place: Any) -> Any:
        found = self._places[place]
        return self._item(found) if isinstance(found, int) else list(map(self._item, found))


class TextTable(QTableView):
    chosen = Signal(int)  # by a click, or by Enter

    def __init__(self) -> None:
        super().__init__()
        self.contents = _Contents(self)
        self.setModel(self.contents)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setProperty("takes_arrows", True)
        self.setFont(font(1.1))
        self.setIconSize(QSize(10, 10) * theme().scale)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.horizontalHeader().setFont(font())
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setStyleSheet(
            f"QHeaderView::section {{ background: {theme().paper}; color: {theme().muted};"
            f" border: none; border-bottom: 1px solid {theme().line}; padding: 4px }}"
        )
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))
        self._widths: list[int] = []

    def show_rows(
        self,
        headers: Sequence[str] = (),
        rows: Sequence[Sequence[str]] = (),
        colours: Sequence[str] = (),
        coloured: int = 0,
    ) -> None:
        """Each row has its colour, if any, in the column `coloured`, which is set to the left."""
        contents, measure = self.contents, self.fontMetrics().horizontalAdvance
        contents.beginResetModel()
        contents.headers, contents.rows, contents.marked = headers, rows, None
        contents.colours, contents.coloured = colours, coloured
        contents.endResetModel()
        measured = min(_MEASURED_ROWS, 1 + _MEASURED_CELLS // max(1, len(headers)))
        sample = rows[:: 1 + len(rows) // measured]
        widest = [max(header.split("\n"), key=measure) for header in headers]
        columns = zip(widest, *sample, strict=True)
        self._widths = [min(max(map(measure, texts)), 420) + 16 for texts in columns]
        if rows and colours:
            self._widths[coloured] += self.iconSize().width() + 8
        self._spread()

    def mark(self, row: int | None) -> None:
        if row != self.contents.marked:
            self.contents.marked = row
            self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.chosen.emit(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def _spread(self) -> None:
        spare = (self.viewport().width() - sum(self._widths)) // max(1, len(self._widths))
        spare = spare if spare >= -6 else 0  # a little less padding is better than scrolling
        for column, width in enumerate(self._widths):
            self.setColumnWidth(column, width + spare)


class _Contents(QAbstractTableModel):
    headers: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    colours: Sequence[str] = ()
    coloured = 0
    marked: int | None = None

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headers)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.AccessibleTextRole):
            return self.rows[index.row()][index.column()]
        if role == Role.TextAlignmentRole:
            beside = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
            return beside if index.column() == self.coloured else Qt.AlignmentFlag.AlignCenter
        if role == Role.BackgroundRole and index.row() == self.marked:
            return mixed(theme().accent, 0.22)
        if role == Role.DecorationRole and index.column() == self.coloured and self.colours:
            return QColor(self.colours[index.row()])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == Role.TextAlignmentRole and section == self.coloured:
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        shown = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headers[section] if shown else None
