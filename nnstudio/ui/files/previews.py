"""What the import dialog shows: a table with its columns' roles, or patterns as pictures."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from nnstudio.core.messages import Message, tr
from nnstudio.core.symbols import short
from nnstudio.files.patterns import PatternSet
from nnstudio.files.roles import Role
from nnstudio.files.sheet import Sheet
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.controls import described
from nnstudio.ui.widgets.number_table import Index
from nnstudio.ui.widgets.painting import image_of
from nnstudio.ui.widgets.plot import tinted

_DATA = Qt.ItemDataRole
_MOST_THUMBNAILS = 200
_THUMBNAIL = 70  # pixels
_STANDING_BOXES = 20  # at each end of a wide table; the others open on a click


class SheetPreview(QTableView):
    """Where there are roles to choose, they are its first row."""

    role_chosen = Signal(int, object)

    def __init__(self) -> None:
        super().__init__()
        self.cells = _Cells(self)
        self.setModel(self.cells)
        self.setItemDelegate(_RoleDelegate(self))
        self.setEditTriggers(QTableView.EditTrigger.AllEditTriggers)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)

    def show_sheet(
        self, sheet: Sheet, roles: Sequence[Role], names: Mapping[Role, Message]
    ) -> None:
        cells = self.cells
        if sheet is cells.sheet and names == cells.names:
            cells.roles = roles
            for column in range(sheet.width if names else 0):
                if isinstance(box := self.indexWidget(cells.index(0, column)), QComboBox):
                    with QSignalBlocker(box):
                        box.setCurrentIndex(list(names).index(roles[column]))
            self.viewport().update()
            return
        cells.beginResetModel()
        cells.sheet, cells.roles, cells.names = sheet, roles, names
        cells.endResetModel()
        shown = [*sheet.headers[:100], *(name.translated() for name in names.values()), "0000"]
        widest = max(self.fontMetrics().horizontalAdvance(text[:24]) for text in shown)
        self.horizontalHeader().setDefaultSectionSize(widest + (36 if names else 10))
        for column in range(sheet.width if names else 0):
            if min(column, sheet.width - 1 - column) < _STANDING_BOXES:
                self.openPersistentEditor(cells.index(0, column))

    def reveal(self, row: int, column: int) -> None:
        index = self.cells.index(row + bool(self.cells.names), column)
        self.executeDelayedItemsLayout()
        self.scrollTo(index)

    def reveal_column(self, column: int) -> None:
        self.executeDelayedItemsLayout()
        self.scrollTo(self.cells.index(max(self.rowAt(0), 0), column))


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.sheet: Sheet | None = None
        self.roles: Sequence[Role] = ()
        self.names: Mapping[Role, Message] = {}

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.sheet) + bool(self.names) if self.sheet else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return self.sheet.width if self.sheet else 0

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = Qt.ItemFlag.ItemIsEditable if self.names and not index.row() else Qt.ItemFlag(0)
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | editable

    def headerData(self, section: int, side: Qt.Orientation, role: int = _DATA.DisplayRole) -> Any:
        if role != _DATA.DisplayRole or not self.sheet:
            return None
        if side == Qt.Orientation.Horizontal:
            return self.sheet.header(section)[:60] or str(self.sheet.columns[section])
        row = section - bool(self.names)
        return tr("Use as") if row < 0 else str(self.sheet.rows[row])

    def data(self, index: Index, role: int = _DATA.DisplayRole) -> Any:
        row, column = index.row() - bool(self.names), index.column()
        if not self.sheet:
            return None
        use = self.roles[column] if self.names else None
        if row < 0:
            return self.names[use].translated() if use and role == _DATA.DisplayRole else None
        value = float(self.sheet.numbers[row, column])
        number = math.isfinite(value)
        if role == _DATA.DisplayRole:
            return short(value, 8) if number else self.sheet.text(row, column)[:80]
        if role == _DATA.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if number else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == _DATA.ForegroundRole and use == Role.IGNORE:
            return QColor(theme().muted)
        if role == _DATA.BackgroundRole:
            return self._background(use, number, column)
        return None

    def _background(self, use: Role | None, number: bool, column: int) -> QColor | None:
        assert self.sheet
        if use == Role.IGNORE:
            return QColor(theme().window)
        faulty = not number and not self.sheet.is_text(column)
        if not faulty and use not in (Role.TARGET, Role.CLASS):
            return None
        return tinted(theme().error, 0.35) if faulty else tinted(theme().accent, 0.1)


class _RoleDelegate(QStyledItemDelegate):
    def __init__(self, table: SheetPreview) -> None:
        super().__init__(table)
        self._table = table

    def createEditor(self, parent: QWidget, option: Any, index: Index) -> QWidget:
        cells, column = self._table.cells, index.column()
        name = tr("Role of column {column}", column=column + 1)
        box = described(QComboBox(parent), name, tr("What this column is used as."))
        roles = list(cells.names)
        box.addItems([text.translated() for text in cells.names.values()])
        box.setCurrentIndex(roles.index(cells.roles[column]))
        box.currentIndexChanged.connect(lambda at: self._table.role_chosen.emit(column, roles[at]))
        return box

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The box was filled as it was made."""

    def setModelData(self, editor: QWidget, model: Any, index: Index) -> None:
        """The dialog hears of each choice at once."""


class PatternPreview(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setViewportMargins(4, 8, 0, 0)
        self.setStyleSheet(f"QListWidget {{ background: {theme().paper} }}")
        self.setIconSize(QSize(_THUMBNAIL, _THUMBNAIL))
        self.setGridSize(QSize(_THUMBNAIL + 14, _THUMBNAIL + 2 * self.fontMetrics().height()))

    def show_patterns(self, found: PatternSet) -> None:
        self.clear()
        for name, pixels in zip(found.names[:_MOST_THUMBNAILS], found.pixels, strict=False):
            grid = np.reshape(pixels, (-1, found.columns or len(pixels)))
            picture = image_of(theme().colours(grid))
            size = picture.size().scaled(self.iconSize(), Qt.AspectRatioMode.KeepAspectRatio)
            picture = picture.scaled(size.expandedTo(QSize(2, 2)))
            QListWidgetItem(QIcon(QPixmap.fromImage(picture)), name[:30], self)
        if (more := len(found.names) - _MOST_THUMBNAILS) > 0:
            QListWidgetItem(f"+{more}", self)
