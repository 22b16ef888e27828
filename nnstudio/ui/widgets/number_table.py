"""A heat-mapped table of numbers, to type and paste into. It reads only the cells in sight."""

import html
import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError
from nnstudio.core.noise import denoised_entry
from nnstudio.core.numbers import parse_number
from nnstudio.core.symbols import short
from nnstudio.files.matrices import matrix_text
from nnstudio.files.pasting import parse_pasted
from nnstudio.ui.theme import ink_on, theme
from nnstudio.ui.widgets.notice import notify
from nnstudio.ui.widgets.painting import active_pen, pointed_pen

Index = QModelIndex | QPersistentModelIndex
_MOST_COPIED = 1_100_000
_WIDEST_NAME = 10  # in heights of a line


@dataclass(frozen=True)
class Cells:
    rows: int = 0
    columns: int = 0
    value: Callable[[int, int], float] = lambda row, column: 0.0
    # The value shown in full colour; None leaves a cell uncoloured.
    limit: Callable[[int, int], float | None] = lambda row, column: None
    row_name: Callable[[int], str] = lambda row: str(row + 1)
    column_name: Callable[[int], str] = lambda column: str(column + 1)
    locked: Callable[[int, int], bool] = lambda row, column: False
    digits: int = 3
    narrow: int = 0  # how many of the first columns hold only whole numbers of one digit


class NumberTable(QTableView):
    filled = Signal(int, int, object)  # the top row, the left column, and a block of new numbers
    hovered = Signal(object)  # (row, column), or None

    def __init__(self) -> None:
        super().__init__()
        self.cells = Cells()
        self.pointed: Callable[[int, int], bool] = lambda row, column: False
        # Offered a block that is pasted at the top left; true if it has replaced the whole table.
        self.take_whole: Callable[[Floats], bool] = lambda block: False
        self._widened = range(0)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setMouseTracking(True)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        palette = self.palette()  # or a header runs on in grey past its last name
        palette.setColor(QPalette.ColorRole.Window, QColor(theme().paper))
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
            header.setPalette(palette)
            header.setMinimumSectionSize(1)
            header.setHighlightSections(False)  # it would ask about every cell of a selection

    def show_cells(self, cells: Cells) -> None:
        if (cells.rows, cells.columns) == (self.cells.rows, self.cells.columns):
            self.cells = cells
            for part in (self, self.horizontalHeader(), self.verticalHeader()):
                part.viewport().update()
            self._size_cells()
            return
        self._model.beginResetModel()
        self.cells = cells
        self._model.endResetModel()
        self._size_cells()

    def text(self, row: int, column: int) -> str:
        return _shown(_shown_value(self.cells, row, column), self.cells.digits)

    def rename_rows(self) -> None:
        """Ask for the rows' names again, and make room for them."""
        self._model.headerDataChanged.emit(Qt.Orientation.Vertical, 0, self.cells.rows - 1)
        self.updateGeometries()

    def point(self, pointed: Callable[[int, int], bool]) -> None:
        self.pointed = pointed
        self.viewport().update()

    def selected(self) -> tuple[range, range] | None:
        for block in self.selectionModel().selection():  # type: ignore[attr-defined]
            return range(block.top(), block.bottom() + 1), range(block.left(), block.right() + 1)
        return None

    def copy(self) -> None:
        rows, columns = self.selected() or (range(self.cells.rows), range(self.cells.columns))
        try:
            if len(rows) * len(columns) > _MOST_COPIED:
                raise InputError("That is too much for the clipboard. Export it to a file instead.")
            block = np.array([[self.cells.value(i, j) for j in columns] for i in rows])
            QApplication.clipboard().setText(matrix_text(block, self.locale().decimalPoint()))
        except InputError as error:
            notify(error.message, self)

    def paste(self) -> None:
        try:
            block = parse_pasted(QApplication.clipboard().text(), self.locale().decimalPoint())
        except InputError as error:
            notify(error.message, self)
        else:
            self.fill(block)

    def fill(self, block: Floats) -> None:
        """From the corner of the selection. One number fills all of it."""
        rows, columns = self.selected() or (range(1), range(1))
        if block.size == 1:
            if len(rows) * len(columns) <= _MOST_COPIED:
                block = self._spread(block.item(), rows, columns)
        elif self._needs_turning(block, rows, columns):
            block = block.T
        elif rows.start == columns.start == 0 and self.take_whole(block):
            return
        self.filled.emit(rows.start, columns.start, block)

    def _spread(self, number: float, rows: range, columns: range) -> Floats:
        """In a selection of several, locked cells keep their values."""
        cells, block = self.cells, np.full((len(rows), len(columns)), number)
        for i, j in product(rows, columns) if number and block.size > 1 else ():
            if cells.locked(i, j):
                block[i - rows.start, j - columns.start] = cells.value(i, j)
        return block

    def _needs_turning(self, block: Floats, rows: range, columns: range) -> bool:
        """Whether a row is meant for a column, or a column for a row."""
        if 1 not in block.shape:
            return False
        if block.shape == (len(columns), len(rows)):
            return True
        overruns = columns.start + block.shape[1] > self.cells.columns
        return overruns and rows.start == 0 and block.shape[1] == self.cells.rows

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editing = self.state() == QTableView.State.EditingState
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.selected():
            self.fill(np.zeros((1, 1)))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not editing:
            if self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable:
                self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        self.hovered.emit((index.row(), index.column()) if index.isValid() else None)
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_cells()

    @property
    def _narrow(self) -> int:
        return self.fontMetrics().horizontalAdvance("−0") + 4

    def _after_narrow(self) -> range:
        return range(self.cells.narrow or self.cells.columns, self.cells.columns)

    def _size_cells(self) -> None:
        line, cells = self.fontMetrics().height(), self.cells
        width = (self.width() - 3 * line) // max(cells.columns, 1)
        height = (self.height() - 3 * line) // max(cells.rows, 1)
        names = map(cells.column_name, range(min(cells.columns, 20)))
        named = max(map(self.fontMetrics().horizontalAdvance, names), default=0) + 12
        least = max(int((1.8 + cells.digits / 2) * line), min(named, _WIDEST_NAME * line))
        usual, header = max(min(width, 6 * line), least), self.horizontalHeader()
        if cells.narrow:  # they share what the other columns leave
            width = (self.width() - 3 * line - usual * len(self._after_narrow())) // cells.narrow
        header.setDefaultSectionSize(
            max(min(width, usual), self._narrow) if cells.narrow else usual
        )
        for column in {*self._widened, *(others := self._after_narrow())}:
            header.resizeSection(column, usual if column in others else header.defaultSectionSize())
        self._widened = others
        lowest = line + 8
        if cells.narrow and height >= self.fontMetrics().ascent() + 2:
            lowest = height  # digits need no more, and then the whole matrix is in sight
        self.verticalHeader().setDefaultSectionSize(min(max(height, lowest), 3 * line))


def _shown_value(cells: Cells, row: int, column: int) -> float:
    return denoised_entry(float(cells.value(row, column)), cells.limit(row, column) or 0)


def _shown(value: float, digits: int) -> str:
    return "?" if math.isnan(value) else short(value, digits)


class _Model(QAbstractTableModel):
    def __init__(self, table: NumberTable) -> None:
        super().__init__(table)
        self._table = table

    def rowCount(self, parent: Index | None = None) -> int:
        return self._table.cells.rows

    def columnCount(self, parent: Index | None = None) -> int:
        return self._table.cells.columns

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        return self._table.text(index.row(), index.column())

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        cells, across = self._table.cells, orientation == Qt.Orientation.Horizontal
        name = cells.column_name(section) if across else cells.row_name(section)
        if len(name) <= _WIDEST_NAME:  # it fits, and need not be measured for every frame
            return name if role == Qt.ItemDataRole.DisplayRole else None
        if role == Qt.ItemDataRole.ToolTipRole:
            return f"<p>{html.escape(name)}</p>"
        metrics = self._table.fontMetrics()
        room = _WIDEST_NAME * metrics.height() - 10
        return metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        locked = not index.isValid() or self._table.cells.locked(index.row(), index.column())
        return flags if locked else flags | Qt.ItemFlag.ItemIsEditable


class _Delegate(QStyledItemDelegate):
    def __init__(self, table: NumberTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cells, place = self._table.cells, (index.row(), index.column())
        value, limit = _shown_value(cells, *place), cells.limit(*place)
        colour = theme().colour(0 if limit is None or math.isnan(value) else value, limit or 1)
        box = QRectF(option.rect).adjusted(1, 1, -1, -1)
        locked = cells.locked(*place)
        painter.fillRect(box, QColor(theme().paper) if locked and not value else colour)
        painter.setPen(QColor(theme().muted) if locked and not value else ink_on(colour))
        text = _shown(value, digits := cells.digits - (abs(value) <= 0.1))
        while (
            len(text) > 6
            and digits > 1
            and option.fontMetrics.horizontalAdvance(text) > box.width()
        ):
            text = _shown(value, digits := digits - 1)  # cut off, it would read as another number
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        selected = option.state & QStyle.StateFlag.State_Selected
        if selected or self._table.pointed(*place):
            painter.setPen(active_pen(2) if selected else pointed_pen(2))
            painter.drawRect(box.adjusted(1, 1, -1, -1))

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        return QLineEdit(parent, alignment=Qt.AlignmentFlag.AlignCenter)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        editor.setText(_shown(float(self._table.cells.value(index.row(), index.column())), 12))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        try:
            if editor.isModified():
                block = np.array([[parse_number(editor.text())]])
                rows, columns = self._table.selected() or ((), ())
                if index.row() in rows and index.column() in columns:
                    self._table.fill(block)
                else:  # a click has already moved the selection
                    self._table.filled.emit(index.row(), index.column(), block)
        except InputError as error:
            notify(error.message, editor)
