"""The patterns as thumbnails, each with its tick for "stored" and its stability."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionButton,
    QStyleOptionViewItem,
)

from nnstudio.core.messages import Message, Plural, tr
from nnstudio.families.recurrent.memory.patterns import Pattern
from nnstudio.families.recurrent.ui.colours import regime_colour
from nnstudio.ui.theme import font, theme
from nnstudio.ui.widgets.number_table import Index
from nnstudio.ui.widgets.painting import image_of


class PatternList(QListView):
    toggled = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.patterns: tuple[Pattern, ...] = ()
        self.grid = (1, 1)
        self.unstable: np.ndarray | None = None  # pixels of each pattern, once known
        self._model = _PatternModel(self)
        self.setModel(self._model)
        self.setItemDelegate(_PatternDelegate(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, the arrows still step the run
        self.setFrameShape(QListView.Shape.NoFrame)

    def show_patterns(self, patterns: tuple[Pattern, ...], grid: tuple[int, int]) -> None:
        resized = len(patterns) != len(self.patterns)
        if resized:
            self._model.beginResetModel()
            self.unstable = None
        self.patterns, self.grid = patterns, grid
        if resized:
            self._model.endResetModel()
        self.viewport().update()

    def card_size(self) -> QSize:
        """The largest at which all the cards are in sight, or else the smallest."""
        unit, room = theme().scale, self.width() - self.verticalScrollBar().sizeHint().width() - 2
        for side in range(round(120 * unit), round(58 * unit), -2):
            size = QSize(side, side + round(26 * unit))
            if (room // side) * (self.height() // size.height()) >= len(self.patterns):
                return size
        return QSize(58, 76) * unit

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scheduleDelayedItemsLayout()

    def selected(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())

    def tick_box(self, row: int) -> QRect:
        card, side = self.visualRect(self._model.index(row)), round(14 * theme().scale)
        return QRect(card.left() + 4, card.top() + 4, side, side)

    def stability(self, row: int) -> Message | None:
        if self.unstable is None:
            return None
        if count := int(self.unstable[row]):
            return Plural("Unstable: {n} pixel flips.", "Unstable: {n} pixels flip.", n=count)
        return Message("Stable: no pixel flips.")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        row = self.indexAt(point).row()
        if row >= 0 and self.tick_box(row).adjusted(-3, -3, 3, 3).contains(point):
            self.toggled.emit(row)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)


class _PatternModel(QAbstractListModel):
    def __init__(self, view: PatternList) -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._view.patterns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self._view.patterns[index.row()].name
        if role == Qt.ItemDataRole.ToolTipRole and (said := self._view.stability(index.row())):
            return said.translated()
        return None


class _PatternDelegate(QStyledItemDelegate):
    def __init__(self, view: PatternList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.card_size()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, row, card = self._view, index.row(), option.rect.adjusted(1, 1, -2, -2)
        pattern, line = view.patterns[row], round(18 * theme().scale)
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.setPen(QPen(QColor(theme().accent if selected else theme().line), 1 + selected))
        painter.drawRect(card)
        tick = QStyleOptionButton()
        tick.rect, tick.palette = view.tick_box(row), view.palette()
        flags = QStyle.StateFlag
        tick.state = flags.State_Enabled | (flags.State_On if pattern.stored else flags.State_Off)
        view.style().drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorCheckBox, tick, painter)
        name_box = QRect(card.left() + line + 2, card.top() + 1, card.width() - line - 4, line)
        name = option.fontMetrics.elidedText(
            pattern.name, Qt.TextElideMode.ElideRight, name_box.width()
        )
        painter.setPen(QColor(theme().ink))
        painter.drawText(name_box, Qt.AlignmentFlag.AlignVCenter, name)
        rows, columns = view.grid
        room = card.adjusted(3, line + 3, -3, 2 - line)
        picture = QRect(
            room.topLeft(),
            QSize(columns, rows).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio),
        )
        picture.moveCenter(room.center())
        pixels = np.pad(pattern.pixels, (0, rows * columns - len(pattern.pixels)))
        painter.setOpacity(1 if pattern.stored else 0.45)
        painter.drawImage(picture, image_of(theme().colours(pixels).reshape(rows, columns)))
        if view.unstable is not None:
            stable = not view.unstable[row]
            painter.setFont(font(0.85))
            painter.setPen(QColor(regime_colour("stationary" if stable else "chaotic")))
            below = QRect(card.left(), card.bottom() - line + 2, card.width(), line - 2)
            painter.drawText(
                below, Qt.AlignmentFlag.AlignCenter, tr("stable") if stable else tr("unstable")
            )
        painter.restore()
